"""The published protocols and figures, and the protocol that suits a collection."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from plantlab.data.cells import read_cells
from plantlab.data.collection import Collection
from plantlab.data.headers import plain
from plantlab.errors import PlantlabError
from plantlab.experiments.protocols import Protocol, UnmetProtocol, make_splits


@dataclass(frozen=True)
class Quoted:
    """A column of Šulc and Matas's Table 1, in percent: whole, interior, border, sum, product."""

    dataset: str
    protocol: Protocol
    means: tuple[float, ...]
    spreads: tuple[float, ...] = (float("nan"),) * 5

    @property
    def accuracies(self) -> list[float]:
        return [round(mean / 100, 3) for mean in self.means]

    @property
    def deviations(self) -> list[float]:
        return [round(spread / 100, 3) for spread in self.spreads]

    @property
    def caption(self) -> str:
        return f"Quoted from Šulc and Matas, Table 1: the whole {self.dataset} set, {self.protocol}."


TABLE_1 = (
    Quoted("AFF", Protocol("count", 8), (97.8, 97.6, 98.9, 99.8, 100.0), (1.0, 1.4, 1.6, 0.5, 0.0)),
    Quoted("Flavia", Protocol("count", 40, 10), (98.9, 98.1, 98.9, 99.6, 99.7), (0.6, 0.8, 0.4, 0.3, 0.3)),
    Quoted("Flavia", Protocol("halves"), (98.4, 97.9, 98.4, 99.5, 99.4), (0.3, 0.4, 0.3, 0.2, 0.2)),
    Quoted("Foliage", Protocol("given"), (98.6, 96.7, 96.1, 98.8, 99.0)),
    Quoted("Swedish", Protocol("count", 25), (99.7, 99.6, 98.8, 99.8, 99.8), (0.2, 0.4, 0.5, 0.3, 0.3)),
    Quoted("MEW", Protocol("halves"), (97.7, 96.9, 96.0, 98.7, 99.2), (0.3, 0.3, 0.4, 0.1, 0.1)),
)
TABLE_2_CAPTION = (
    "Šulc and Matas report 85 to 90 % for the fused variants on four species, with ten leaves a side, "
    "each from a different tree."
)
# These three have no layout of their own to know them by, only their numbers of species and images.
_SIZES = {"aff": (5, 134), "foliage": (60, 7200), "mew": (153, 9745)}


def quoted_row(collection: Collection, protocol: Protocol | None = None) -> Quoted | None:
    """The paper's figures for this set, under this kind of protocol if it used more than one."""
    size = (collection.table["species"].nunique(), len(collection))
    words = re.findall("[a-z]+", collection.name.lower())
    names = {
        name for name, known in _SIZES.items() if size == known or (name in words and size[0] == known[0])
    }
    rows = [row for row in TABLE_1 if row.dataset.lower() in {collection.known_as, *names}]
    return next(
        (row for row in rows if protocol and row.protocol.kind == protocol.kind), rows[0] if rows else None
    )


def default_protocol(collection: Collection) -> Protocol:
    """The paper's protocol for its own sets, then a given split that keeps plants apart, then five folds."""
    table, quoted = collection.table, quoted_row(collection)
    candidates = [quoted.protocol] if quoted else []
    if table["split"].groupby(collection.groups).nunique().max() == 1:
        candidates.append(Protocol("given"))
    for protocol in candidates:
        with suppress(UnmetProtocol):
            make_splits(table, collection.groups, replace(protocol, repeats=1))
            return protocol
    return Protocol("folds")


def read_folds(path: str | os.PathLike[str], collection: Collection) -> Protocol:
    """A protocol from a CSV file with the columns file and fold. Leaves with no fold always train."""
    place = next(filter(Path.is_file, (Path(path), collection.source.parent / path)), None)
    if place is None:
        raise PlantlabError(f"{path}: no such file, here or beside the collection. Check the path.")
    cells = [row for _, row in read_cells(place, os.fspath(path), _names_file_and_fold)]
    if not cells:
        raise PlantlabError(f"{path} has no columns named file and fold. Add that header row.")
    file, fold = (list(map(plain, cells[0])).index(column) for column in ("file", "fold"))
    folds = {row[file].replace("\\", "/"): row[fold] for row in cells[1:] if len(row) > max(file, fold)}
    files = collection.table["file"]
    found = files.map(folds).fillna(files.str.rpartition("/")[2].map(folds)).fillna("")
    assignment = tuple((name, fold) for name, fold in zip(files, found, strict=True) if fold)
    if not assignment:
        raise PlantlabError(f"{path} gives a fold to no image of {collection.name}. Check its file column.")
    return Protocol("file", assignment=assignment, source=os.fspath(path))


def folds_beside(collection: Collection) -> Path | None:
    """The file NAME-folds.csv next to a collection called NAME, if there is one."""
    path = collection.source.parent / f"{collection.source.stem}-folds.csv"
    return path if path.is_file() else None


def _names_file_and_fold(row: list[str]) -> bool:
    return {"file", "fold"} <= set(map(plain, row))
