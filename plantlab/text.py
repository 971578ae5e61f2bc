"""Keep users' text as text in Markdown, spreadsheets and file names."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_AUTOMATIC_MARKUP = re.compile(
    r"(?<=www)(?=\.)|(?<=:)(?=//|streamlit:|material/)|(?=@\w+\.)|(?<= [-<>~])(?=[-=>])"
)
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def markdown_text(text: object) -> str:
    """Escape everything that Markdown would read as markup."""
    # Streamlit makes links, icons and arrows even of escaped text; an invisible joiner breaks those patterns.
    joined = _AUTOMATIC_MARKUP.sub("\u2060", " ".join(str(text).splitlines()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def spreadsheet_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value


def csv_text(frame: pd.DataFrame) -> str:
    """A table as CSV in which no cell is a formula."""
    safe = frame.copy(deep=False)
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        safe[column] = frame[column].astype(object).map(spreadsheet_text)
    return safe.rename(columns=spreadsheet_text).to_csv(index=False, lineterminator="\n")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """`csv_text` as a file, with the byte-order mark that tells Excel it is UTF-8."""
    return csv_text(frame).encode("utf-8-sig")


def file_name(text: str) -> str:
    """One harmless path component, on any system, that still reads like `text`."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", text).encode()[:120].decode(errors="ignore").strip(" .")
    return f"_{name}" if not name or _WINDOWS_DEVICE.match(name) else name
