"""Whole collections in and out: start an empty one, take one in from a ZIP, export one as a ZIP."""

from __future__ import annotations

import os
import zipfile
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import pandas as pd

from plantlab.data.about import ABOUT, KINDS, About, write_about
from plantlab.data.archives import MAX_UNPACKED_BYTES, unpack
from plantlab.data.collection import Collection
from plantlab.data.listing import is_clutter
from plantlab.data.opening import open_collection
from plantlab.data.places import EDITS, own_folder
from plantlab.data.staging import locked, staged
from plantlab.data.stored import stored_bytes
from plantlab.data.values import tidy
from plantlab.errors import PlantlabError, require_choice
from plantlab.files import atomic_write
from plantlab.text import csv_bytes, file_name


def create_collection(name: str, kind: str, home: Path | None = None) -> Path:
    """Make an empty collection of "leaves" or "flowers", by default in the data folder."""
    require_choice("kind", kind, KINDS)
    folder = _new_folder(name, home)
    with locked(folder.parent / ".lock"):
        if folder.exists():
            raise PlantlabError(f"There is a collection called {folder.name} already. Choose another name.")
        with staged(folder) as draft:
            (draft / EDITS).mkdir()
            write_about(draft, About(kind))
    return folder


def import_zip(
    archive: BinaryIO, name: str, kind: str, home: Path | None = None, max_bytes: int = MAX_UNPACKED_BYTES
) -> Collection:
    """Keep a ZIP's content as a new collection; `kind` counts only if the ZIP does not tell."""
    archive.seek(0)
    if archive.read(2) != b"PK":
        raise PlantlabError(f"{name} is not a ZIP file. Compress the collection's folder and try again.")
    first = folder = _new_folder(PurePosixPath(name).stem, home)
    with locked(folder.parent / ".lock"):
        copies = 1
        while folder.exists():
            copies += 1
            folder = first.with_name(f"{first.name} {copies}")
        with staged(folder) as draft:
            unpack(archive, name, draft, max_bytes=max_bytes)
            about = _about(open_collection(draft, name=name))
            (draft / EDITS).mkdir(exist_ok=True)
            write_about(draft, replace(about, kind=about.kind or kind))
    return open_collection(folder)


def export_zip(collection: Collection, target: str | os.PathLike[str] | BinaryIO) -> None:
    """Write the untouched photos with a sheet of everything known of them, exclusions included."""
    if isinstance(target, str | os.PathLike):
        with atomic_write(target) as file:
            return export_zip(collection, file)
    table = pd.concat([collection.table.assign(excluded="no"), collection.excluded.assign(excluded="yes")])
    names = _portable_names(list(table["file"]))
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("specimens.csv", csv_bytes(table.assign(file=names).drop(columns="digest")))
        archive.writestr(ABOUT, stored_bytes(asdict(_about(collection))))
        for file_in_table, name in zip(table["file"], names, strict=True):
            archive.writestr(name, collection.photo_by_file[file_in_table].file_bytes())
    return None


def _about(collection: Collection) -> About:
    return About(collection.kind, collection.known_as, collection.credit, collection.generated)


def _new_folder(name: str, home: Path | None) -> Path:
    safe = file_name(tidy(name))
    if not tidy(name) or is_clutter(safe):
        raise PlantlabError("Give the collection a name, such as Garden trees.")
    return (home or own_folder()) / safe


def _portable_names(files: list[str]) -> list[str]:
    """Paths that every system can unpack, and that stay distinct where case is ignored."""
    names, taken = [], set()
    for file in files:
        path = first = PurePosixPath(*(file_name(tidy(part)) for part in file.split("/")))
        copies = 1
        while str(path).casefold() in taken:
            copies += 1
            path = first.with_stem(f"{first.stem}-{copies}")
        taken.add(str(path).casefold())
        names.append(str(path))
    return names
