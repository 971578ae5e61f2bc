"""Change a collection without touching its files.

Edits are one JSON file that is laid over whatever the folders and sheets say. Each function stores its change
at once; open the collection again to see it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from plantlab.data.index import inspect
from plantlab.data.places import edits_folder
from plantlab.data.records import BOX, Record, Records
from plantlab.data.staging import locked
from plantlab.data.stored import damaged, read_stored, write_stored
from plantlab.data.table import fitted_box
from plantlab.data.values import UNKNOWN, tidy
from plantlab.errors import PlantlabError
from plantlab.files import atomic_write
from plantlab.images import SUFFIXES, ImageSource, Photo
from plantlab.text import file_name

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

MAX_NAME_LENGTH = 200
_ADDED = "added-in-lab/"
_FIELD_TYPES = {
    "digest": str,
    "species": str,
    "plant": str,
    "excluded": bool,
    "added": bool,
    **dict.fromkeys(BOX, int),
}


def add_photo(
    collection: Collection,
    image: ImageSource,
    species: str,
    *,
    box: Sequence[float] | None = None,
    plant: str | None = None,
) -> str:
    """Keep a copy of a photo in the collection and return its `file`. Adding it again only updates it."""
    photo = Photo.of(image)
    copy = Photo(photo.file_bytes(), photo.name)
    record: Record = {"digest": inspect(copy).digest, "species": _species(species), "excluded": False}
    if plant and tidy(plant):
        record["plant"] = tidy(plant)
    if box is not None:
        record |= _box_record(copy, box)
    original = PurePosixPath(photo.name.replace("\\", "/"))
    with copy.opened() as opened:
        suffix = original.suffix if original.suffix.lower() in SUFFIXES else f".{str(opened.format).lower()}"
    with _editing(collection) as edits:
        same = [file for file in edits if edits[file].get("added") and edits[file]["digest"] == copy.digest]
        file = same[0] if same else f"{_ADDED}{file_name(original.stem)}-{copy.digest[:8]}{suffix}"
        with atomic_write(edits_folder(collection.source) / file) as target:
            target.write(copy.file_bytes())
        edits[file] = edits.get(file, {}) | record | {"added": True}
    return file


def relabel(collection: Collection, files: str | Iterable[str], species: str) -> None:
    _change(collection, files, {"species": _species(species)})


def exclude(collection: Collection, files: str | Iterable[str], excluded: bool = True) -> None:
    """Take images out of the table, or with `excluded=False` put them back."""
    _change(collection, files, {"excluded": bool(excluded)})


def set_box(collection: Collection, file: str, box: Sequence[float] | None) -> None:
    """Store left, top, right and bottom in the upright image's pixels, or with None remove the box."""
    photo = _photo(collection, file)
    _change(collection, file, dict.fromkeys(BOX) if box is None else _box_record(photo, box))


def edits_file(source: Path) -> Path:
    return edits_folder(source) / "edits.json"


def read_edits(source: Path) -> Records:
    edits = read_stored(edits_file(source)).get("files", {})
    if not isinstance(edits, dict) or not all(map(_is_edit, edits.values())):
        raise damaged(edits_file(source))
    return edits


def added_paths(source: Path, edits: Records) -> dict[str, Path]:
    folder = edits_folder(source) / _ADDED
    return {file: folder / Path(file).name for file in edits if edits[file].get("added")}


def _is_edit(edit: object) -> bool:
    return (
        isinstance(edit, dict)
        and "digest" in edit
        and all(value is None or type(value) is _FIELD_TYPES.get(field) for field, value in edit.items())
    )


@contextmanager
def _editing(collection: Collection) -> Iterator[Records]:
    with locked(edits_folder(collection.source) / ".lock"):
        edits = read_edits(collection.source)
        yield edits
        write_stored(edits_file(collection.source), {"files": edits})


def _change(collection: Collection, files: str | Iterable[str], change: Record) -> None:
    digests = {
        file: _photo(collection, file).digest for file in ([files] if isinstance(files, str) else files)
    }
    with _editing(collection) as edits:
        for file, digest in digests.items():
            earlier = edits.get(file, {})
            edits[file] = (earlier if earlier.get("digest") == digest else {"digest": digest}) | change


def _photo(collection: Collection, file: str) -> Photo:
    if file not in collection.photo_by_file:
        raise PlantlabError(f"{file} is not in {collection.name}. Use a name from the table's file column.")
    return collection.photo_by_file[file]


def _species(name: str) -> str:
    if tidy(name).lower() in UNKNOWN or len(tidy(name)) > MAX_NAME_LENGTH:
        raise PlantlabError(f"Give the species a real name, of at most {MAX_NAME_LENGTH} characters.")
    return tidy(name)


def _box_record(photo: Photo, box: Sequence[float]) -> Record:
    try:
        return dict(zip(BOX, fitted_box([float(side) for side in box], *photo.shape) or (), strict=True))
    except (TypeError, ValueError) as error:
        raise PlantlabError(
            f"{box} is not a box inside {photo.name}. Give left, top, right and bottom in pixels."
        ) from error
