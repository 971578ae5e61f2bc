"""Writing generated specimens into the cache as an ordinary collection."""

from __future__ import annotations

import csv
import hashlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plantlab.data.staging import locked, staged
from plantlab.files import cache_folder

SHEET = "specimens.csv"
JPEG_QUALITY = 92

Job = TypeVar("Job")


@dataclass(frozen=True)
class Specimen:
    """One generated photo and its row of the specimen sheet, which must have a "file" entry."""

    pixels: NDArray[np.uint8]
    row: Mapping[str, object]


def practice_folder(name: str, recipe: object, jobs: Sequence[Job], draw: Callable[[Job], Specimen]) -> Path:
    """Return the folder `name` for this recipe, drawing one specimen a job if it is not there.

    The recipe's `repr` must hold everything that the pictures depend on, with a version. The
    folder appears whole or not at all, and of several processes only one draws it.
    """
    home = cache_folder() / "practice" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    folder = home / name
    if _is_whole(folder, len(jobs)):
        return folder
    with locked(home / f"{name}.lock"):
        if not _is_whole(folder, len(jobs)):
            shutil.rmtree(folder, ignore_errors=True)
            with staged(folder) as draft:
                _fill(draft, jobs, draw)
    return folder


def _is_whole(folder: Path, count: int) -> bool:
    """Cache cleaners delete single files, so the folder's presence alone proves nothing."""
    return (folder / SHEET).is_file() and sum(1 for _ in folder.rglob("*.jpg")) == count


def _fill(folder: Path, jobs: Sequence[Job], draw: Callable[[Job], Specimen]) -> None:
    def save(job: Job) -> Mapping[str, object]:
        specimen = draw(job)
        path = folder / str(specimen.row["file"])
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(specimen.pixels).save(path, "JPEG", quality=JPEG_QUALITY)
        return specimen.row

    with ThreadPoolExecutor(max_workers=4) as pool:
        rows = list(pool.map(save, jobs))
    with (folder / SHEET).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, fieldnames=list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
