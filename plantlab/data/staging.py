"""Make a folder appear whole or not at all, one process at a time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from plantlab.errors import PlantlabError


class DiskError(PlantlabError):
    """The fault lies with the disk, not with what was being written."""


@contextmanager
def plain_disk_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DiskError(
            f"{path} cannot be written ({error.strerror or error}). Free some space or check its permissions."
        ) from error


@contextmanager
def locked(lock: Path) -> Iterator[None]:
    """Keep other threads and processes out. The system lifts the lock if its holder is killed."""
    with plain_disk_errors(lock.parent):
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock):
            yield


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A hidden draft that becomes `folder` if the block ends well. Hold a lock around it."""
    draft = folder.with_name(f".{folder.name}.draft")
    try:
        with plain_disk_errors(folder):
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            yield draft
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
