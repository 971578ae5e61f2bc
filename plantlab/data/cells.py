"""The cells of a CSV, TSV or XLSX file, as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer

from plantlab.data.values import tidy
from plantlab.errors import PlantlabError
from plantlab.text import FORMULA_STARTS

MAX_SHEET_BYTES = 50_000_000
MAX_ROWS = 250_000
MAX_COLUMNS = 100
TITLE_ROWS = 30
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel writes, the least easily mistaken first

Row = list[str]


def read_cells(path: Path, name: str, is_header: Callable[[Row], bool]) -> list[tuple[int, Row]]:
    """The header and the non-empty rows below it, each with its row number; nothing if no row is a header."""
    if path.suffix.lower() in (".xls", ".ods"):
        raise PlantlabError(f"{name} is in a format that plantlab does not read. Save it as XLSX or CSV.")
    try:
        if not path.is_file() or path.stat().st_size > MAX_SHEET_BYTES:
            raise _too_large(name)
        content = path.read_bytes()
        tables = _worksheets(content, name) if content.startswith(b"PK\3\4") else _text_tables(content, name)
        for table in tables:
            rows = _filled(table, name)
            for number, row in islice(rows, TITLE_ROWS):
                if is_header(row):
                    return [(number, row), *rows]
    except PlantlabError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its innermost parser does
        raise PlantlabError(f"{name} is not a readable sheet ({error}). Save it again as CSV.") from error
    return []


def _text_tables(content: bytes, name: str) -> Iterator[Iterable[Iterable[object]]]:
    """The text split by each usual separator in turn; only the right one shows a header."""
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    if not readings:
        raise PlantlabError(f'{name} is not text in a known encoding. Save it as "CSV UTF-8".')
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
    for separator in "\t;,|":
        yield _split(text, separator, name)


def _split(text: str, separator: str, name: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for row in reader:
        # A stray quotation mark would silently swallow the rows after it.
        if len(own := lines[start : reader.line_num]) > 1:
            try:
                next(csv.reader(own, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error as error:
                if len(row) > 1 or start > TITLE_ROWS:
                    raise PlantlabError(
                        f"Line {start + 1} of {name} opens a quotation mark. Close it."
                    ) from error
        start = reader.line_num
        yield row


def _worksheets(content: bytes, name: str) -> Iterator[Iterable[Iterable[object]]]:
    import openpyxl

    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_SHEET_BYTES:
        raise _too_large(name)
    with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        yield sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True)


def _filled(table: Iterable[Iterable[object]], name: str) -> Iterator[tuple[int, Row]]:
    filled = 0
    for number, cells in enumerate(islice(table, 2**20), start=1):  # Excel's own limit
        row = [_text(cell) if cell not in (None, "") else "" for cell in islice(cells, MAX_COLUMNS)]
        while row and not row[-1]:
            row.pop()
        if row:
            filled += 1
            if filled > MAX_ROWS:
                raise _too_large(name)
            yield number, row


def _text(cell: object) -> str:
    text = tidy(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    # Exports put an apostrophe before text that a spreadsheet would run.
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text


def _too_large(name: str) -> PlantlabError:
    return PlantlabError(
        f"{name} is not a sheet of at most {MAX_SHEET_BYTES // 10**6} MB and {MAX_ROWS:,} rows. Split it."
    )
