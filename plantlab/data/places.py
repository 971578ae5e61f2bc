"""Where new collections and edits go, given that the folder of collections may be read-only."""

import hashlib
import os
import stat
from pathlib import Path

import platformdirs

from plantlab.files import data_folder
from plantlab.text import file_name

EDITS = "plantlab-edits"


def home_folders() -> list[Path]:
    """The folders that hold collections: the data folder, and the one that stands in if it is read-only."""
    return list(dict.fromkeys([data_folder(), own_folder()]))


def own_folder() -> Path:
    """Where plantlab may write what must last."""
    return data_folder() if _is_writable(data_folder()) else _user_folder()


def edits_folder(source: Path) -> Path:
    """Where a collection's edits are kept: inside it if the lab made it, otherwise away from its files."""
    if (source / EDITS).is_dir():
        return source / EDITS
    # A relative key lets the edits move with the data folder.
    inside = source.relative_to(data_folder()) if source.is_relative_to(data_folder()) else source
    beside, away = data_folder() / EDITS / _key(inside), _user_folder() / EDITS / _key(source)
    for folder in (beside, away):
        if folder.is_dir():
            return folder
    return beside if _is_writable(data_folder()) else away


def _key(path: Path) -> str:
    return f"{file_name(path.name)}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"


def _user_folder() -> Path:
    return Path(platformdirs.user_data_dir("plantlab", False)).resolve()


def _is_writable(folder: Path) -> bool:
    existing = next(place for place in (folder, *folder.parents) if place.exists())
    # An administrator could write anywhere, but a folder marked read-only is meant to stay as it is.
    return os.access(existing, os.W_OK) and bool(existing.stat().st_mode & stat.S_IWUSR)
