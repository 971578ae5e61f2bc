"""Single values as people type them: names, numbers, coordinates, dates and splits."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

UNKNOWN = {"", "na", "n/a", "nan", "null", "none", "-", "–", "—", "?", "#n/a"}  # ways to leave a cell empty
SPLITS = {
    **dict.fromkeys(("train", "training", "trainset", "trainingset", "learn"), "train"),
    **dict.fromkeys(("test", "testing", "testset"), "test"),
    **dict.fromkeys(("val", "valid", "validation", "validationset"), "validation"),
}

_NUMBER = r"\d+(?:[.,．]\d+)?"
_ANGLE = re.compile(
    rf"(?P<before>[NSEW])?\s*(?P<sign>[+-])?\s*(?P<degrees>{_NUMBER}(?:E[+-]\d+)?)\s*[°º]?"
    rf"(?:(?<=[°º\s:])\s*(?P<minutes>{_NUMBER})\s*['′’]?(?:(?<=['′’\s:])\s*(?P<seconds>{_NUMBER})\s*[\"″”']*)?)?"
    r"\s*(?P<after>[NSEW])?"
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/:.](\d\d?)[-/:.](\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)(?!\d)")


def tidy(text: object) -> str:
    """One spelling for text that looks the same: composed accents, single spaces, nothing invisible."""
    visible = re.sub("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]", "", str(text))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def letters(text: str) -> str:
    """A header or folder name reduced to its lower-case letters and digits, without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def number(text: str) -> float:
    value = float(unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-"))
    if not abs(value) < 1e9:
        raise ValueError(text)
    return value


def angle(text: str, hemispheres: str) -> float:
    """Degrees from "48.85", "48,85 N" or "48°51'0\"N". `hemispheres` is "NS" or "EW"."""
    match = _ANGLE.fullmatch(re.sub("[−–－]", "-", text[:60].upper()).replace(":", " "))
    if not match:
        raise ValueError(text)
    degrees, minutes, seconds = (number(match[part] or "0") for part in ("degrees", "minutes", "seconds"))
    side = match["before"] or match["after"] or hemispheres[0]
    value = degrees + minutes / 60 + seconds / 3600
    if side not in hemispheres or max(minutes, seconds) > 60 or value > (90 if hemispheres == "NS" else 180):
        raise ValueError(text)
    return -value if match["sign"] == "-" or side == hemispheres[1] else value


def day_comes_first(dates: list[str]) -> bool | None:
    """Whether a column's dates put the day first; None if none of them settles it."""
    orders = set()
    for match in filter(None, map(_YEAR_LAST.match, dates)):
        if int(match[1]) > 12 or match[2] == ".":
            orders.add(True)
        if int(match[3]) > 12:
            orders.add(False)
    return orders.pop() if len(orders) == 1 else None


def iso_date(text: str, day_first: bool | None = None) -> str | None:
    """The date as YYYY-MM-DD, or None if it is no whole date or could be read in two ways."""
    with suppress(ValueError, OverflowError, ArithmeticError):
        if match := _YEAR_FIRST.match(text):
            return date(*map(int, match.groups())).isoformat()
        # A part that is missing or ambiguous makes the two readings differ.
        readings = {
            parser.parse(text[:60], default=filler, dayfirst=order, ignoretz=True).date()
            for filler, order in (
                (datetime(2000, 1, 1), day_first is not False and not text.isdigit()),
                (datetime(2004, 3, 3), day_first is True and not text.isdigit()),
            )
        }
        if len(readings) == 1:
            return readings.pop().isoformat()
    return None


def binomial(name: str) -> str:
    """A scientific name without its authority: "Quercus robur L." becomes "Quercus robur"."""
    words = name.split()
    return " ".join(words[: 3 if words[1:2] in (["x"], ["×"]) else 2])
