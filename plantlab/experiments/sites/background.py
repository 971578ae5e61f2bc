"""The control: a description of the paper around a leaf, with none of the leaf in it."""

from __future__ import annotations

import cv2
import numpy as np

from plantlab import cache
from plantlab.images import Photo
from plantlab.leaf import Ffirst, segment

# Small radii see a scanner's grain, and reach no further than the margin that is kept around the leaf.
_GRAIN = Ffirst(scales=4, descriptors=1)
_MARGIN = 12
_TONES = 32


def describe_background(photo: Photo) -> np.ndarray:
    """(1, d): the paper's texture, and a histogram of each of its colour channels."""

    def describe() -> cache.Arrays:
        pixels = photo.pixels()
        leaf = segment(pixels, "paper").astype(np.uint8)
        paper = cv2.dilate(leaf, np.ones((2 * _MARGIN + 1,) * 2, np.uint8)) == 0
        if not paper.any():
            return {"values": np.zeros((1, len(_GRAIN.feature_names) + 3 * _TONES), np.float32)}
        tones = [cv2.calcHist([pixels], [k], paper.view(np.uint8), [_TONES], [0, 256]) for k in range(3)]
        values = [_GRAIN.describe(pixels, paper).whole.ravel(), np.ravel(tones) / paper.sum()]
        return {"values": np.concatenate(values, dtype=np.float32)[None]}

    return cache.remember(photo, "leaf-background/1", _GRAIN, describe)["values"]
