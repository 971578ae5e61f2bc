"""Find collections by name, and list those in a folder without opening them."""

import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from plantlab.data.about import ABOUT, kind_from_name, read_about
from plantlab.data.archives import ARCHIVE_SUFFIXES
from plantlab.data.listing import SHEET_SUFFIXES, is_clutter, is_mask_folder
from plantlab.data.places import EDITS, home_folders, own_folder
from plantlab.data.staging import locked
from plantlab.data.stored import read_stored, write_stored
from plantlab.errors import PlantlabError
from plantlab.files import cache_folder
from plantlab.images import SUFFIXES

PRACTICE = {"practice-leaves": "leaves", "practice-flowers": "flowers"}
_LINKS = f"{EDITS}/links.json"


@dataclass(frozen=True)
class Entry:
    name: str
    source: Path | str  # what to give `open_collection`
    kind: str | None


def locate(source: str | os.PathLike[str]) -> Path:
    """The folder, archive or sheet that `source` stands for."""
    if not isinstance(source, str | os.PathLike) or not os.fspath(source) or "\0" in os.fspath(source):
        raise PlantlabError("Name a collection by its folder, its archive or its name in the data folder.")
    if source == "practice-leaves":
        from plantlab.data.practice.leaves import practice_leaves

        return practice_leaves()
    if source == "practice-flowers":
        from plantlab.data.practice.flowers import practice_flowers

        return practice_flowers()
    for path in (Path(os.path.expanduser(source)), *(home / source for home in home_folders())):  # noqa: PTH111
        if path.exists():
            return path.resolve()
    names = ", ".join(entry.name for entry in known_collections())
    raise PlantlabError(
        f"{source}: no such folder, archive or collection. Give a path or one of these: {names}. "
        'The command "plantlab download" fetches published sets.'
    )


def folder_name(folder: Path) -> str:
    """A nested set goes by its path in the data folder, as in "uci-leaf/photos"."""
    homes = [home for home in home_folders() if home in folder.parents]
    return folder.relative_to(homes[0]).as_posix() if homes else folder.name


def is_practice(source: Path) -> bool:
    return source.is_relative_to(cache_folder() / "practice")


def known_collections() -> list[Entry]:
    """The collections in the data folder, then the practice ones."""
    entries = [entry for home in home_folders() for entry in collections_in(home)]
    return entries + [Entry(name, name, kind) for name, kind in PRACTICE.items()]


def linked_collections() -> list[Entry]:
    """Folders and archives elsewhere on this machine that were opened in the lab."""
    links = read_stored(own_folder() / _LINKS).get("kinds", {})
    return [Entry(Path(path).name, Path(path), kind) for path, kind in links.items() if Path(path).exists()]


def set_link(source: Path, kind: str | None) -> None:
    """List a collection in the lab as one of this kind, or with None stop listing it."""
    with locked(own_folder() / EDITS / ".lock"):
        links = read_stored(own_folder() / _LINKS).get("kinds", {}) | {str(source): kind}
        write_stored(own_folder() / _LINKS, {"kinds": {path: kind for path, kind in links.items() if kind}})


def collections_in(home: Path) -> list[Entry]:
    """Folders of masks or of metadata alone are left out; "set/photos" stands for a set that has both."""
    entries = []
    for path in _children(home):
        if path.is_file() and path.name.lower().endswith(ARCHIVE_SUFFIXES):
            entries.append(Entry(path.name, path, kind_from_name(path.name)))
        elif path.is_dir() and (not is_mask_folder(path.name) or (path / EDITS).is_dir()):
            for folder in filter(_holds_photos, _sets_in(path)):
                name = folder.relative_to(home).as_posix()
                entries.append(Entry(name, folder, _stated_kind(folder) or kind_from_name(name)))
    return entries


def _children(folder: Path) -> list[Path]:
    with suppress(OSError):
        return [folder / name for name in sorted(os.listdir(folder)) if not is_clutter(name)]  # noqa: PTH208
    return []


def _sets_in(folder: Path) -> list[Path]:
    _, folders, files = next(os.walk(folder), ("", [], []))
    folders = sorted(name for name in folders if not is_clutter(name))
    photos = [folder / name for name in folders if not is_mask_folder(name)]
    labelled_here = (folder / EDITS).is_dir() or any(name.lower().endswith(SHEET_SUFFIXES) for name in files)
    return photos if len(photos) == 1 < len(folders) and not labelled_here else [folder]


def _holds_photos(folder: Path) -> bool:
    names = (name for _, _, files in islice(os.walk(folder, followlinks=True), 200) for name in files)
    return (folder / EDITS).is_dir() or any(name.lower().endswith(SUFFIXES) for name in names)


def _stated_kind(folder: Path) -> str | None:
    with suppress(PlantlabError):
        return read_about(folder / ABOUT).kind
    return None
