"""Small versioned JSON files."""

import json
from pathlib import Path
from typing import Any

from plantlab.errors import PlantlabError
from plantlab.files import atomic_write

VERSION = 1


def read_stored(path: Path) -> dict[str, Any]:
    """The file's content, or nothing if there is no such file."""
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("version")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(path) from error
    if version != VERSION:
        raise PlantlabError(f"{path} was written by another version of plantlab. Update plantlab.")
    return dict(content)


def write_stored(path: Path, content: dict[str, Any], *, durable: bool = True) -> None:
    with atomic_write(path, durable=durable) as file:
        file.write(stored_bytes(content))


def stored_bytes(content: dict[str, Any]) -> bytes:
    return json.dumps({"version": VERSION, **content}).encode()


def damaged(path: Path) -> PlantlabError:
    return PlantlabError(f"{path} is damaged or cannot be read. Restore it from a copy, or delete it.")
