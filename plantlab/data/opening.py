"""Open a folder, an archive or a known name as a collection."""

import os
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from plantlab.batch import Progress
from plantlab.data.about import About, kind_from_name, read_about
from plantlab.data.archives import archive_name, unpacked
from plantlab.data.catalogue import folder_name, is_practice, locate
from plantlab.data.collection import Collection, stamps_of
from plantlab.data.edits import added_paths, edits_file, read_edits
from plantlab.data.index import Facts, index_images
from plantlab.data.labels import gather_records, with_exif
from plantlab.data.listing import SHEET_SUFFIXES, list_files
from plantlab.data.places import EDITS
from plantlab.data.records import Problems, Record, Records
from plantlab.data.table import check_box, check_copies, make_table
from plantlab.errors import PlantlabError
from plantlab.images import Photo


def open_collection(
    source: str | os.PathLike[str] | Collection, progress: Progress | None = None, *, name: str | None = None
) -> Collection:
    """Open labelled photos without keeping their pixels.

    `source` is a folder, a ZIP or tar archive, a specimen sheet, the name of a collection in the data
    folder, "practice-leaves" or "practice-flowers". `progress(done, total)` reports on the first reading.
    `name` replaces the name of the folder or archive.
    """
    if isinstance(source, Collection):
        return source
    try:
        path = locate(source)
        if path.is_file() and path.suffix.lower() in SHEET_SUFFIXES:
            return _open(path.parent, path.name, name, progress)
        return _open(path, None, name, progress)
    except OSError as error:
        raise PlantlabError(f"{source} cannot be read ({error.strerror}). Check the path.") from error


def _open(source: Path, sheet: str | None, name: str | None, progress: Progress | None) -> Collection:
    name = name or (folder_name(source) if source.is_dir() else archive_name(source))
    stamps = stamps_of([source, edits_file(source)])
    root = source if source.is_dir() else unpacked(source, progress)
    problems: Problems = []
    listing = list_files(root, problems)
    listing.chosen_sheet = sheet
    stamps |= stamps_of(listing.folders + [root / file for file in listing.sheets])

    edits = read_edits(source)
    added = added_paths(source, edits)
    paths = {file: root / file for file in sorted(listing.images + listing.others)} | added
    index = index_images(root, paths, progress)
    images = {file: facts for file in paths if isinstance(facts := index[file], Facts)}
    problems += [(file, str(index[file])) for file in paths if file not in images]

    originals = {file: facts for file, facts in images.items() if file not in added}
    records, about = gather_records(root, name, listing, originals, problems)
    records |= {file: with_exif({}, images[file]) for file in added if file in images}
    usable, excluded = _edited(records, edits, images, problems)
    check_copies(usable, problems)
    if not usable and not excluded and not (source / EDITS).is_dir():
        raise _nothing_usable(name, problems)

    if listing.about:
        about = read_about(root / listing.about[0])
    photos = {
        file: Photo.indexed(paths[file], file, (facts.size, facts.modified), facts.digest)
        for file, facts in images.items()
    }
    return Collection(
        name=name,
        source=source,
        root=root,
        table=make_table(usable),
        problems=pd.DataFrame(problems, columns=["file", "problem"], dtype="str"),
        excluded=make_table(excluded),
        photo_by_file=photos,
        stamps=stamps,
        **asdict(_completed(about, source)),
    )


def _edited(
    records: Records, edits: Records, images: dict[str, Facts], problems: Problems
) -> tuple[list[Record], list[Record]]:
    """The usable and the excluded records, after the edits."""
    usable: list[Record] = []
    excluded: list[Record] = []
    for file, original in records.items():
        facts, edit = images[file], edits.get(file, {})
        if edit.get("digest") != facts.digest:  # the edit was made to another photo of this name
            edit = {}
        record = original | edit | {"file": file, "digest": facts.digest}
        record.pop("added", None)
        missing = record.pop("missing", "No species.")
        if record.get("species"):
            check_box(record, facts.rows, facts.columns, problems)
            (excluded if record.pop("excluded", False) else usable).append(record)
        else:
            problems.append((file, missing))
    return usable, excluded


def _completed(about: About, source: Path) -> About:
    kind = about.kind or kind_from_name(source.name) or kind_from_name(source.parent.name)
    return replace(about, kind=kind, generated=about.generated or is_practice(source))


def _nothing_usable(name: str, problems: Problems) -> PlantlabError:
    reasons = dict(reversed([(problem, file) for file, problem in problems[:200]]))
    found = "".join(f" {file}: {problem}" for problem, file in list(reasons.items())[::-1][:2])
    advice = " Put each species' photos in a folder of its name, or add a specimens.csv."
    return PlantlabError(f"{name} holds no labelled images.{found}{'' if 'folder' in found else advice}")
