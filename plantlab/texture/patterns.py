"""Sign and magnitude local binary patterns of a masked image."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from plantlab.errors import PlantlabError
from plantlab.texture import _blur, _kernels
from plantlab.texture.fourier import bin_count
from plantlab.texture.sampling import Circle

_NO_TRACE = np.empty((3, 0), np.int32)


@dataclass(frozen=True)
class PatternMaps:
    """Every pixel's patterns at one scale. Maps have the image's shape, and codes are −1 outside the mask."""

    sign: np.ndarray
    magnitude: np.ndarray
    sign_bin: np.ndarray
    magnitude_bin: np.ndarray
    interior: np.ndarray
    thresholds: np.ndarray
    """Equation 6's t_p for each direction."""
    counts: np.ndarray
    """As one scale of `count_patterns`."""


def to_grey(image: np.ndarray) -> np.ndarray:
    """Grey levels 0–255 of an RGB image; a grey image is returned as it is."""
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def smooth(grey: np.ndarray, circle: Circle) -> np.ndarray:
    """The float32 image that `circle` samples."""
    window = _Window(grey, None, circle.reach)
    return window.image_part(window.smoothed(circle))


def count_patterns(image: np.ndarray, mask: np.ndarray | None, circles: Sequence[Circle]) -> np.ndarray:
    """Count the masked pixels' patterns at each scale (equations 1, 5 and 6).

    Parameters
    ----------
    image : (rows, columns) grey levels 0–255, or (rows, columns, 3) RGB
    mask : (rows, columns) bool, or None for every pixel
    circles : scales with the same number of points

    Returns
    -------
    (scales, 2, bins, bins) counts by scale, region (border, interior), sign bin and magnitude bin
    """
    window = _Window(image, mask, max(circle.reach for circle in circles))
    return np.stack([window.count(circle)[0] for circle in circles])


def pattern_maps(image: np.ndarray, mask: np.ndarray | None, circle: Circle) -> PatternMaps:
    """What `count_patterns` counts, pixel by pixel."""
    window = _Window(image, mask, circle.reach)
    trace = np.empty((3, np.count_nonzero(window.mask)), np.int32)
    counts, thresholds = window.count(circle, trace)
    bins = bin_count(circle.points)
    maps = np.full((5, *window.mask.shape), -1, np.int32)
    for target, values in zip(maps, [*trace[:2], *np.unravel_index(trace[2], (2, bins, bins))], strict=True):
        target[window.mask] = values
    sign, magnitude, region, sign_bin, magnitude_bin = maps
    return PatternMaps(sign, magnitude, sign_bin, magnitude_bin, region == 1, thresholds, counts)


def differences_at(image: np.ndarray, row: int, column: int, circle: Circle) -> np.ndarray:
    """Neighbour minus centre for each of one pixel's neighbours, on the smoothed image."""
    pixel = np.zeros(image.shape[:2], bool)
    pixel[row, column] = True
    window = _Window(image, pixel, circle.reach)
    return _kernels.differences_at(
        window.smoothed(circle), window.runs[0, 0], *circle.bilinear_taps(window.width)
    )


def pattern_bin(code: int, points: int) -> int:
    """The histogram bin of a code."""
    return int(_kernels.pattern_bin(code, points))


def interior_mask(mask: np.ndarray, circle: Circle) -> np.ndarray:
    """The pixels of `mask` whose neighbours are all in it."""
    margin = int(np.ceil(circle.radius)) + 1
    inside = np.pad(mask.astype(bool), margin).view(np.uint8)
    flat = inside.ravel()
    interior = _kernels.interior_of(flat, _kernels.find_runs(flat), circle.nearest_taps(inside.shape[1]))
    return interior.reshape(inside.shape)[margin:-margin, margin:-margin].view(bool)


class _Window:
    """The mask's bounding box and a margin, in which the image repeats its edge and the mask is empty."""

    def __init__(self, image: np.ndarray, mask: np.ndarray | None, margin: int) -> None:
        rows, columns = image.shape[:2]
        self.mask = np.ones((rows, columns), bool) if mask is None else np.ascontiguousarray(mask, bool)
        if self.mask.shape != (rows, columns):
            raise PlantlabError(
                f"The mask is {self.mask.shape} but the image is {(rows, columns)}. Make them agree."
            )
        left, top, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        self.height, self.width = height + 2 * margin, width + 2 * margin
        size = self.height * self.width + _kernels.SLACK
        self.inside = np.zeros(size, np.uint8)
        self._grid(self.inside)[margin:-margin, margin:-margin] = self.mask[
            top : top + height, left : left + width
        ]
        self.runs = _kernels.find_runs(self.inside)
        above, before = min(top, margin), min(left, margin)
        crop = image[top - above : top + height + margin, left - before : left + width + margin]
        self.top, self.left = margin - above, margin - before
        self.bottom, self.right = self.top + crop.shape[0], self.left + crop.shape[1]
        self.original, self.blurred = np.zeros((2, size), np.float32)
        self.image_part(self.original)[:] = to_grey(crop)
        self._repeat_edges(self.original)

    def _grid(self, flat: np.ndarray) -> np.ndarray:
        return flat[: -_kernels.SLACK].reshape(self.height, self.width)

    def image_part(self, flat: np.ndarray) -> np.ndarray:
        return self._grid(flat)[self.top : self.bottom, self.left : self.right]

    def _repeat_edges(self, flat: np.ndarray) -> None:
        padded = self._grid(flat)
        padded[: self.top], padded[self.bottom :] = padded[self.top], padded[self.bottom - 1]
        if self.left:
            padded[:, : self.left] = padded[:, self.left, None].copy()
        if self.right < self.width:
            padded[:, self.right :] = padded[:, self.right - 1, None].copy()

    def smoothed(self, circle: Circle) -> np.ndarray:
        if not circle.sigma:
            return self.original
        spans = _blur.spans_near(self.runs, self.height, self.width, circle.reach - circle.blur_radius)
        _blur.blur(self.original, self.width, spans, circle.blur_weights, self.blurred)
        self._repeat_edges(self.blurred)
        return self.blurred

    def count(self, circle: Circle, trace: np.ndarray = _NO_TRACE) -> tuple[np.ndarray, np.ndarray]:
        grey = self.smoothed(circle)
        taps, weights = circle.bilinear_taps(self.width)
        thresholds = _kernels.mean_magnitudes(grey, self.runs, taps, weights)
        counts = _kernels.count_patterns(
            grey,
            self.inside,
            self.runs,
            taps,
            weights,
            circle.nearest_taps(self.width),
            thresholds,
            trace,
        )
        return counts, thresholds
