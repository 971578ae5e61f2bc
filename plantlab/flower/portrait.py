"""A flower brought to a standard size and place, and the pooling that turns its pixels into one vector."""

from dataclasses import dataclass

import cv2
import numpy as np

from plantlab.cutout.masks import Field, Mask, resized
from plantlab.images import Pixels

RADIUS = 64  # of a disc with the flower's area
SIDE = 208


@dataclass(frozen=True)
class Portrait:
    """A square of `SIDE` pixels with the flower's centroid in the middle."""

    pixels: Pixels
    cover: Field
    """How much of each pixel is flower."""
    lab: Field

    @classmethod
    def of(cls, image: Pixels, mask: Mask) -> "Portrait":
        moments = cv2.moments(mask.view(np.uint8), binaryImage=True)
        centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
        scale = RADIUS / np.sqrt(moments["m00"] / np.pi)
        left, top = np.maximum(centre - SIDE / 2 / scale, 0).astype(int)
        right, bottom = (centre + SIDE / 2 / scale + 2).astype(int)
        window = np.s_[top:bottom, left:right]
        shape = tuple(max(1, round(side * scale)) for side in mask[window].shape)
        shift = np.column_stack([np.eye(2), np.rint(SIDE / 2 - (centre - (left, top) + 0.5) * scale)])
        pixels = cv2.warpAffine(
            resized(image[window], shape), shift, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE
        )
        cover = cv2.warpAffine(resized(mask[window].astype(np.float32), shape), shift, (SIDE, SIDE))
        if cover.sum() < RADIUS**2 / 4:
            # Scattered pieces, with next to nothing at their centroid: describe what lies there.
            cover = (abs(PLACES) < 1).astype(np.float32)
        return cls(pixels, cover, cv2.cvtColor(pixels * np.float32(1 / 255), cv2.COLOR_RGB2Lab))


def _places() -> np.ndarray:
    steps = (np.arange(SIDE) - (SIDE - 1) / 2) / RADIUS
    return (steps + 1j * steps[:, None]).astype(np.complex64)


PLACES = _places()
"""Each pixel's place as a complex number, in radii from the centre."""


def second_order(samples: np.ndarray, weights: np.ndarray, floor: float) -> np.ndarray:
    """Pool (n, d) samples into the logarithm of their second moments, flattened to d(d + 1)/2 values.

    The logarithm lets a rare feature count beside a common one, down to the variance `floor`. Unlike a
    histogram of visual words, this needs no vocabulary to be learnt.
    """
    moments = (samples * weights[:, None]).T @ samples / weights.sum()
    values, vectors = np.linalg.eigh(moments.astype(np.float64))
    logarithm = (vectors * np.log1p(np.maximum(values, 0) / floor)) @ vectors.T
    identity = np.eye(len(logarithm), dtype=bool)
    return np.where(identity, logarithm, np.sqrt(2) * logarithm)[~np.tri(len(logarithm), k=-1, dtype=bool)]
