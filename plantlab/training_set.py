"""What a model remembers of its training images, so that it can show them wherever it is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from plantlab import cache
from plantlab.answer import Example
from plantlab.describing import Describer, GivenBox
from plantlab.images import Photo, jpeg_bytes
from plantlab.learn import Parts, stored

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


def with_thumbnail(describe: Describer, photo: Photo, box: GivenBox) -> tuple[Parts, np.ndarray]:
    def compute() -> cache.Arrays:
        return {"jpeg": np.frombuffer(jpeg_bytes(photo.pixels(THUMBNAIL_SIDE), 75), np.uint8)}

    return describe(photo, box), cache.remember(photo, "example/1", THUMBNAIL_SIDE, compute)["jpeg"]
