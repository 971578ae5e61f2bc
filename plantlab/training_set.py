"""What a model remembers of its training images, so that it can show them wherever it is loaded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from plantlab import cache
from plantlab.answer import Example
from plantlab.errors import PlantlabError
from plantlab.images import Photo, jpeg_bytes
from plantlab.learn import stored

THUMBNAIL_SIDE = 160


@stored("training-set")
@dataclass(frozen=True)
class TrainingSet:
    files: tuple[str, ...]
    digests: tuple[str, ...]
    rows: np.ndarray
    labels: np.ndarray
    thumbnails: np.ndarray
    """JPEG files, end to end."""
    thumbnail_starts: np.ndarray

    @classmethod
    def of(
        cls, photos: Sequence[Photo], rows: np.ndarray, labels: np.ndarray, thumbnails: Sequence[np.ndarray]
    ) -> "TrainingSet":
        # Models get shared, and a full path would tell where on whose disk the images lay.
        files = tuple("/".join(PurePath(photo.name).parts[-2:]) for photo in photos)
        starts = np.cumsum([0, *map(len, thumbnails)])
        return cls(
            files, tuple(photo.digest for photo in photos), rows, labels, np.concatenate(thumbnails), starts
        )

    def example(self, index: int, species: Any, distance: float) -> Example:
        start, stop = self.thumbnail_starts[index : index + 2]
        return Example(
            self.files[index], species, distance, int(self.rows[index]), self.thumbnails[start:stop].tobytes()
        )


def thumbnail(photo: Photo) -> np.ndarray:
    def compute() -> cache.Arrays:
        return {"jpeg": np.frombuffer(jpeg_bytes(photo.pixels(THUMBNAIL_SIDE), 75), np.uint8)}

    return cache.remember(photo, "example/1", THUMBNAIL_SIDE, compute)["jpeg"]


def species_array(species: Iterable[Any], photos: Sequence[Photo]) -> np.ndarray:
    names = list(species)
    if len(names) != len(photos):
        raise PlantlabError(
            f"There are {len(photos)} images but {len(names)} species. Give one for each image."
        )
    for name, photo in zip(names, photos, strict=True):
        if pd.isna(name) or name == "":
            raise PlantlabError(f"{photo.name} has no species. Label it or leave it out.")
    return np.array(names)
