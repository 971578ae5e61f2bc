"""The paper's way from a photo to its descriptors: Otsu's threshold, hole filling, then Ffirst."""

import cv2
import numpy as np

from plantlab import cache
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.leaf.ffirst import Ffirst, LeafTexture
from plantlab.leaf.masks import enclosed_area, filled, outlines
from plantlab.texture import to_grey

_SPECK = 0.02  # of the largest piece; leaflets are far larger
_LEAST_CONTRAST = 12
_LEAST_PIXELS = 50


def otsu_threshold(image: np.ndarray) -> int:
    """The grey level at or below which a pixel counts as leaf."""
    return int(cv2.threshold(to_grey(image), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[0])


def threshold_mask(image: np.ndarray, name: str, threshold: float | None = None) -> np.ndarray:
    """Dark pixels with holes filled and specks dropped."""
    grey = to_grey(image)
    rule = cv2.THRESH_BINARY_INV | (cv2.THRESH_OTSU if threshold is None else 0)
    dark = cv2.threshold(grey, threshold or 0, 1, rule)[1]
    darkest, lightest = cv2.minMaxLoc(grey)[:2]
    count = cv2.countNonZero(dark)
    split = 0 < count < grey.size
    if lightest - darkest < _LEAST_CONTRAST or (
        threshold is None and not (split and _stands_out(grey, dark))
    ):
        raise PlantlabError(
            f"{name} is blank: nothing stands out from the background. Use a photo of a leaf."
        )
    pieces = outlines(dark)
    largest = enclosed_area(pieces[0]) if pieces else 0
    if not _LEAST_PIXELS <= largest < 0.98 * grey.size:
        raise PlantlabError(
            f"{name}: no leaf was found. The paper's method needs a dark leaf with light paper around it; "
            "correct the threshold or use the enhanced method."
        )
    return filled([piece for piece in pieces if enclosed_area(piece) >= _SPECK * largest], grey.shape)


def _stands_out(grey: np.ndarray, dark: np.ndarray) -> bool:
    return bool(cv2.mean(grey, 1 - dark)[0] - cv2.mean(grey, dark)[0] >= _LEAST_CONTRAST)


def paper_texture(photo: Photo, ffirst: Ffirst, threshold: float | None = None) -> LeafTexture:
    """A photo's descriptors. Settings that only rearrange the same histograms describe nothing again."""

    def count() -> cache.Arrays:
        grey = to_grey(photo.pixels())
        return {"counts": ffirst.histograms(grey, threshold_mask(grey, photo.name, threshold))}

    settings = (ffirst.circles, threshold)
    return ffirst.from_histograms(cache.remember(photo, "leaf-histograms/1", settings, count)["counts"])
