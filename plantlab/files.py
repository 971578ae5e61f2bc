"""Where plantlab keeps things, and how it writes them safely."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from plantlab.errors import PlantlabError


def data_folder() -> Path:
    """The folder of collections."""
    return Path(os.environ.get("PLANTLAB_DATA") or platformdirs.user_data_dir("plantlab", False)).resolve()


def cache_folder() -> Path:
    """The folder of everything that can be computed again."""
    return Path(os.environ.get("PLANTLAB_CACHE") or platformdirs.user_cache_dir("plantlab", False)).resolve()


def visitors_folder() -> Path:
    """Where a shared lab keeps each visitor's files until they leave."""
    return cache_folder() / "visitors"


@contextmanager
def atomic_write(path: str | os.PathLike[str], *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write a file so that it is either wholly replaced or left as it was.

    `durable=False` skips the wait for the disk, for files that are rebuilt if a power cut damages them.
    """
    target = Path(path)
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise PlantlabError(
            f"{target}: cannot be written ({error.strerror or error}). Free some space or save elsewhere."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
