"""Specimen sheets: which one belongs to a collection, and what its rows say of which image."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from plantlab.data.cells import Row, read_cells
from plantlab.data.headers import column_places, is_header, plain
from plantlab.data.records import BOX, COLUMNS, Problems, Record, Records
from plantlab.data.values import (
    SPLITS,
    UNKNOWN,
    angle,
    binomial,
    day_comes_first,
    iso_date,
    letters,
    number,
    tidy,
)
from plantlab.errors import PlantlabError

_YES_NO = {"yes": True, "true": True, "1": True, "x": True, "no": False, "false": False, "0": False}


def _corners(text: str) -> list[float]:
    left, top, right, bottom = map(number, re.split(r"[\s,;]+", text.strip("()[] ")))
    return [left, top, right, bottom]


_READERS: dict[str, tuple[Callable[[str], Any], str]] = {
    "latitude": (lambda text: angle(text, "NS"), "degrees from -90 to 90"),
    "longitude": (lambda text: angle(text, "EW"), "degrees from -180 to 180"),
    "split": (lambda text: SPLITS[letters(text)], "train, test or validation"),
    "excluded": (lambda text: _YES_NO[text.lower()], "yes or no"),
    "box": (_corners, "four numbers: left, top, right, bottom"),
    **dict.fromkeys(BOX, (number, "a number of pixels")),
}


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Row
    rows: list[tuple[int, Row]]

    @property
    def names_species(self) -> bool:
        return "species" in column_places(self.header)


def find_sheets(root: Path, files: list[str], problems: Problems) -> list[Sheet]:
    """The sheets called "specimens", one a folder, or else the only sheet that has a column of files."""
    named = [file for file in files if PurePosixPath(file).stem.casefold() == "specimens"]
    candidates = named or files
    top = min((file.count("/") for file in candidates), default=0)
    sheets: list[Sheet] = []
    for file in sorted(candidates, key=lambda file: file.endswith((".xls", ".ods"))):
        beside = [sheet for sheet in sheets if posixpath.dirname(sheet.name) == posixpath.dirname(file)]
        if file.count("/") > top or (named and beside):
            problems.append((file, "Not read: another sheet takes its place."))
            continue
        try:
            sheets.append(read_sheet(root / file, file))
        except PlantlabError as error:
            if named:
                raise
            problems.append((file, str(error)))
    sheets = [sheet for sheet in sheets if sheet.names_species] or sheets
    splits_only = all(letters(PurePosixPath(sheet.name).stem) in SPLITS for sheet in sheets)
    if not splits_only and len({posixpath.dirname(sheet.name) for sheet in sheets}) < len(sheets):
        names = " and ".join(sheet.name for sheet in sheets)
        raise PlantlabError(f'{names} could each be the specimen sheet. Rename the right one "specimens".')
    return sheets


def read_sheet(path: Path, name: str) -> Sheet:
    rows = read_cells(path, name, is_header)
    if not rows:
        raise PlantlabError(f'{name} has no row of headers with "file" and "species". Add one at the top.')
    return Sheet(name, rows[0][1], [(line, row) for line, row in rows[1:] if row != rows[0][1]])


def sheet_records(root: Path, sheet: Sheet, files: list[str], problems: Problems) -> Records:
    """The record of each of `files` that the sheet lists."""
    places = column_places(sheet.header)
    for place, header in enumerate(sheet.header):
        if header and place not in places.values() and plain(header) not in COLUMNS:
            places.setdefault(header, place)
    rows = {line: _known_cells(row, places) for line, row in sheet.rows}
    _harmonise(sheet, list(rows.values()), problems)
    finder = _FileFinder(root, posixpath.dirname(sheet.name), files)
    records: Records = {}
    for line, row in sheet.rows:
        cells, where = rows[line], f"Row {line} of {sheet.name}"
        written = cells.pop("file", "")
        try:
            if len(row) > len(sheet.header) and {"latitude", "longitude", *BOX} & places.keys():
                raise LookupError("has more cells than headers. Put values that hold a comma in quotes")
            file = finder.find(written)
        except LookupError as error:
            problems.append((written or sheet.name, f"{where} {error}."))
            continue
        record = _typed(cells, file, where, problems)
        if file not in records:
            records[file] = record
        elif records[file] != record:
            problems.append((file, f"{where} lists it again with other values. The first row is used."))
    return records


def _known_cells(row: Row, places: dict[str, int]) -> dict[str, str]:
    return {
        column: row[place]
        for column, place in places.items()
        if place < len(row) and row[place].lower() not in UNKNOWN
    }


def _harmonise(sheet: Sheet, rows: list[dict[str, str]], problems: Problems) -> None:
    """Settle what only a whole column can: the order of day and month, and each species' spelling."""
    day_first = day_comes_first([row["date"] for row in rows if "date" in row])
    dates = {text: iso_date(text, day_first) for text in {row["date"] for row in rows if "date" in row}}
    if unclear := sorted(text for text, date in dates.items() if date is None):
        message = (
            f'Dates such as "{unclear[0]}" are unclear and are kept as written. Write them as 2024-05-31.'
        )
        problems.append((sheet.name, message))
    headers = {plain(header): header for header in sheet.header}
    split = SPLITS.get(letters(PurePosixPath(sheet.name).stem))
    for row in rows:
        if "date" in row:
            row["date"] = dates[row["date"]] or row["date"]
        if split:
            row.setdefault("split", split)
        if "species" in row and "mediaid" in headers:  # LifeCLEF's names carry their authority
            row["species"] = binomial(row["species"])
        genus = row.get(headers.get("genus", ""))
        if genus and row.get("species", "").islower() and not row["species"].startswith(genus.lower()):
            row["species"] = f"{genus} {row['species']}"
    counts = Counter(row["species"] for row in rows if "species" in row)
    usual = {name.casefold(): name for name, _ in counts.most_common()[::-1]}
    for row in rows:
        if "species" in row:
            row["species"] = usual[row["species"].casefold()]


def _typed(cells: dict[str, str], file: str, where: str, problems: Problems) -> Record:
    record: Record = {}
    for column, text in cells.items():
        read, expected = _READERS.get(column, (str, ""))
        try:
            record[column] = read(text)
        except (ValueError, KeyError):
            problems.append((file, f'{where}: {column} "{text}" is left out. It should be {expected}.'))
    if "box" in record:
        record.update(zip(BOX, record.pop("box"), strict=True))
    return record


class _FileFinder:
    """Match what a sheet calls a file with the files that were listed, so that it can name no other."""

    def __init__(self, root: Path, folder: str, files: list[str]) -> None:
        self._root = f"{root.as_posix()}/"
        self._folder = folder
        self._exact = set(files)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for file in files:
            parts = tidy(file).casefold().split("/")
            for start in range(len(parts)):
                ending = ("/" if start == 0 else "") + "/".join(parts[start:])
                for key in {ending, ending.lstrip("/")}:
                    for spelling in {key, posixpath.splitext(key)[0]}:
                        self._by_ending[spelling].append(file)

    def find(self, written: str) -> str:
        if not written:
            raise LookupError("names no file")
        relative = posixpath.normpath(written.replace("\\", "/"))
        path = posixpath.normpath(posixpath.join(self._folder, relative)).removeprefix(self._root)
        if path.startswith(("/", "../")) or re.match(r"\w+:/", path):
            raise LookupError("points outside the collection. Give the path from the sheet's folder")
        if path in self._exact:
            return path
        matches = self._by_ending.get(f"/{path.casefold()}") or self._by_ending.get(relative.casefold())
        if not matches:
            raise LookupError("names a file that is not there")
        if len(matches) > 1:
            raise LookupError(f"could mean {matches[0]} or {matches[1]}. Give its folder too")
        return matches[0]
