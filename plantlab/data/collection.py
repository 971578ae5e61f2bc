"""A set of labelled photos, held as a table and lazy handles, never as pixels."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from plantlab.data.records import BOX
from plantlab.grouping import group_numbers
from plantlab.images import Box, Photo, file_stamp

Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """What `open_collection` returns. It is a snapshot: open it again to see an edit.

    Attributes
    ----------
    table
        One row a usable image: file, species, latitude, longitude, site, plant, photographer, date, split,
        left, top, right, bottom, digest, and any other column of the sheet. Unknown values are NA.
    problems
        What was skipped or needs a look, as `file` and `problem`.
    excluded
        The images that were taken out by an edit, in the columns of `table`.
    source, root
        The folder or archive that was opened, and the folder in which its files lie.
    """

    name: str
    source: Path
    root: Path
    table: pd.DataFrame
    problems: pd.DataFrame
    excluded: pd.DataFrame
    photo_by_file: dict[str, Photo]
    kind: str | None = None
    generated: bool = False
    known_as: str | None = None
    credit: str | None = None
    stamps: Stamps = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Collection {self.name!r}: {self.summary}>"

    def _repr_html_(self) -> str:
        from plantlab.plots.gallery import gallery

        heading = f"<p><b>{escape(self.name)}</b>: {self.summary}. {escape(self.credit or '')}</p>"
        firsts = self.table["species"].dropna().drop_duplicates().head(10)
        pictures = gallery(((name, self.photos[row]) for row, name in firsts.items()), height=110)
        counts = self.counts.to_html(index=False, max_rows=200)
        return f"{heading}{pictures._repr_html_()}<details><summary>Counts</summary>{counts}</details>"

    @property
    def summary(self) -> str:
        images = ("generated " if self.generated else "") + ("image" if len(self) == 1 else "images")
        return f"{len(self):,} {images} of {self.table['species'].nunique()} species"

    @cached_property
    def photos(self) -> list[Photo]:
        return [self.photo_by_file[file] for file in self.table["file"]]

    @cached_property
    def paths(self) -> list[Path]:
        return [photo.path for photo in self.photos if photo.path]

    @cached_property
    def boxes(self) -> list[Box | None]:
        """Left, top, right and bottom in the upright image's pixels, where a box is known."""
        corners = self.table[list(BOX)].fillna(-1).to_numpy(int).tolist()
        return [tuple(box) if box[0] >= 0 else None for box in corners]

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """A number for each row, shared by the rows of one plant and by identical images."""
        return group_numbers(self.table["digest"], self.table["species"], self.table["plant"])

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever an image or anything said of it does, and differs between copies."""
        return hashlib.sha256(f"{self.root!r} {self.table.to_csv()}".encode()).hexdigest()[:32]

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Images and named plants of each species."""
        by_species = self.table.groupby("species")
        return by_species.agg(images=("file", "size"), plants=("plant", "nunique")).reset_index()

    @cached_property
    def duplicates(self) -> pd.DataFrame:
        """Identical images: those of one `set` are copies, and `conflict` marks sets whose labels differ."""
        copies = self.table[self.table["digest"].duplicated(keep=False)]
        sets = copies.groupby("digest", sort=False)
        found = copies.assign(set=sets.ngroup() + 1, conflict=sets["species"].transform("nunique") > 1)
        return found[["set", "file", "species", "conflict"]].sort_values("set", kind="stable")

    def subset(self, rows: Sequence[Any] | NDArray[Any] | pd.Series | pd.Index | slice) -> Collection:
        """The collection cut down to these row numbers, or to where this mask is true."""
        if not isinstance(rows, slice):
            rows = np.asarray(rows) if len(rows) else np.empty(0, int)
        return replace(self, table=self.table.iloc[rows].reset_index(drop=True))

    def is_stale(self) -> bool:
        """Whether a file has come or gone, or a sheet or the edits have changed, since it was opened."""
        return self.stamps != stamps_of(list(self.stamps))


def stamps_of(paths: list[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            stamps[path] = file_stamp(path)
        except OSError:
            stamps[path] = None
    return stamps
