"""The same specimen as another photographer might have taken it."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from plantlab.explore.specimen import Specimen
from plantlab.images import jpeg_bytes, read_image
from plantlab.texture import to_grey

_MARGIN = 32  # beyond the reach of the widest circle and its blur


def turned(specimen: Specimen, degrees: float) -> Specimen:
    """Turned anticlockwise, in a square of the same size at every angle.

    A whole picture is cut to a disc, so that the same pixels count however it lies.
    """
    mask = _disc(specimen.mask.shape) if specimen.whole else specimen.mask.view(np.uint8)
    outline = np.vstack(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    middle, radius = cv2.minEnclosingCircle(outline)
    # About a pixel's centre, quarter turns need no interpolation.
    centre, half = np.rint(middle), int(radius) + _MARGIN
    matrix = cv2.getRotationMatrix2D(centre.tolist(), degrees, 1)
    matrix[:, 2] += half - centre
    size = (2 * half + 1, 2 * half + 1)
    grey = cv2.warpAffine(specimen.grey, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Specimen(grey, cv2.warpAffine(mask * 255, matrix, size) > 127, specimen.name)


def _disc(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = shape
    return cv2.circle(
        np.zeros(shape, np.uint8), (columns // 2, rows // 2), (min(shape) - 1) // 2, 1, cv2.FILLED
    )


def zoomed(specimen: Specimen, factor: float) -> Specimen:
    """Enlarged or reduced, with its mask."""
    size = [max(1, round(factor * side)) for side in specimen.mask.shape[::-1]]
    grey = cv2.resize(specimen.grey, size, interpolation=cv2.INTER_CUBIC if factor > 1 else cv2.INTER_AREA)
    return Specimen(grey, cv2.resize(specimen.mask.view(np.uint8) * 255, size) > 127, specimen.name)


@lru_cache(8)
def _unit_noise(shape: tuple[int, ...]) -> np.ndarray:
    return np.random.default_rng(0).standard_normal(shape, np.float32)


@dataclass(frozen=True)
class Changes:
    """Changes of light and of camera. The defaults change nothing.

    Parameters
    ----------
    brightness : grey levels added
    contrast : multiplies each grey level's distance from mid grey
    noise : standard deviation of the added noise, in grey levels
    blur : σ of a Gaussian blur, in pixels
    quality : of JPEG compression; 100 leaves it out
    """

    brightness: float = 0
    contrast: float = 1.0
    noise: float = 0
    blur: float = 0.0
    quality: int = 100

    def apply(self, specimen: Specimen) -> Specimen:
        """The changed picture in grey, with the leaf found afresh as the classifier would have to."""
        grey: np.ndarray = specimen.grey.astype(np.float32)
        if self.blur:
            grey = cv2.GaussianBlur(grey, (0, 0), self.blur)
        grey = (grey - 128) * self.contrast + 128 + self.brightness
        if self.noise:
            grey += self.noise * _unit_noise(grey.shape)
        levels = np.rint(grey).clip(0, 255).astype(np.uint8)
        if self.quality < 100:
            levels = to_grey(read_image(jpeg_bytes(levels, self.quality)))
        return Specimen.of_pixels(levels, f"{specimen.name} after these changes", specimen.whole)
