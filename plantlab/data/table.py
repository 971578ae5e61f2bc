"""From records to a collection's table, checking what can only be checked across records."""

from collections import defaultdict

import pandas as pd

from plantlab.data.records import BOX, COLUMNS, Problems, Record
from plantlab.images import Box

_TYPES = {"latitude": "float64", "longitude": "float64", **dict.fromkeys(BOX, "Int64")}


def make_table(records: list[Record]) -> pd.DataFrame:
    columns = dict.fromkeys([*COLUMNS, *(column for record in records for column in record)])
    return pd.DataFrame(
        {
            column: pd.Series([record.get(column) for record in records], dtype=_TYPES.get(column, "str"))
            for column in columns
        }
    )


def fitted_box(corners: list[float], rows: int, columns: int) -> Box | None:
    """The box in whole pixels, cut to the image; None if nothing of it is left."""
    limits = (columns, rows, columns, rows)
    left, top, right, bottom = (
        round(min(max(c, 0), limit)) for c, limit in zip(corners, limits, strict=True)
    )
    return (left, top, right, bottom) if right - left > 1 and bottom - top > 1 else None


def check_box(record: Record, rows: int, columns: int, problems: Problems) -> None:
    corners = [value for side in BOX if (value := record.pop(side, None)) is not None]
    if len(corners) == 4 and (box := fitted_box(corners, rows, columns)):
        record.update(zip(BOX, box, strict=True))
    elif corners:
        remedy = f"give left, top, right and bottom in pixels, within {columns} × {rows}"
        problems.append((record["file"], f"Its box is left out: {remedy}."))


def check_copies(records: list[Record], problems: Problems) -> None:
    """Flag identical images whose labels differ, and keep identical images on one side of the split."""
    by_digest = defaultdict(list)
    for record in records:
        by_digest[record["digest"]].append(record)
    for copies in by_digest.values():
        splits = {record.get("split") for record in copies}
        split = next((side for side in ("train", "validation", "test") if side in splits), None)
        one_of_each = {record["species"]: record["file"] for record in copies}
        for record in copies:
            if other := next((name for name in one_of_each if name != record["species"]), None):
                message = f"Conflicting labels: identical to {one_of_each[other]}, which is labelled {other}."
                problems.append((record["file"], f"{message} Relabel or exclude one."))
            if record.get("split") != split:
                record["split"] = split
                problems.append(
                    (record["file"], f"Moved to the {split} split, which has an identical image.")
                )
