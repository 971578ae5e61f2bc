"""One leaf in a photo, and its measurements."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from plantlab.cutout.masks import resized_mask
from plantlab.errors import PlantlabError
from plantlab.leaf.features.upright import blade_axes
from plantlab.leaf.masks import outlines
from plantlab.leaf.stalk import split_stalk

MILLIMETRES_PER_INCH = 25.4


class Measurements(NamedTuple):
    """Of the blade, without its stalk. The area is in the unit squared."""

    area: float
    length: float
    width: float
    perimeter: float
    unit: str


@dataclass(frozen=True, eq=False)
class FoundLeaf:
    """A leaf as a crop of the photo, which may have been reduced."""

    pixels: np.ndarray
    mask: np.ndarray
    """Blade and stalk, shaped like the crop."""
    box: tuple[int, int, int, int]
    """The crop's left, top, right and bottom in the photo's own pixels."""
    photo_shape: tuple[int, int]

    @cached_property
    def _split(self) -> tuple[np.ndarray, np.ndarray | None]:
        return split_stalk(self.mask)

    @property
    def blade(self) -> np.ndarray:
        return self._split[0]

    @property
    def base(self) -> np.ndarray | None:
        """Column and row in the crop where the stalk meets the blade, if a stalk shows."""
        return self._split[1]

    @cached_property
    def size(self) -> float:
        """The square root of the blade's area, in the crop's pixels."""
        return float(np.count_nonzero(self.blade) ** 0.5)

    @cached_property
    def stalk_length(self) -> float:
        stalk = cv2.findNonZero((self.mask & ~self.blade).view(np.uint8))
        return 0.0 if stalk is None else float(np.linalg.norm(stalk.reshape(-1, 2) - self.base, axis=1).max())

    def photo_mask(self, shape: tuple[int, ...] | None = None, *, stalk: bool = False) -> np.ndarray:
        """The blade's mask on the whole photo, or on a copy of it with another `shape`."""
        mask = np.zeros((shape or self.photo_shape)[:2], bool)
        window = mask[self.window(mask.shape)]
        window[:] = resized_mask(self.mask if stalk else self.blade, window.shape)
        return mask

    def window(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """Where the crop lies on a copy of the photo with this shape."""
        scale = np.divide(shape[:2], self.photo_shape)[::-1]
        left, top = np.minimum(np.rint(self.box[:2] * scale).astype(int), np.subtract(shape[1::-1], 1))
        right, bottom = np.rint(self.box[2:] * scale).astype(int)
        return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))

    def measure(self, *, dpi: float | None = None, pixels_per_mm: float | None = None) -> Measurements:
        """In millimetres given the scan's resolution or the photo's scale, otherwise in the photo's pixels.

        Length runs along the axis from base to tip, and width across it.
        """
        density = pixels_per_mm if dpi is None else dpi / MILLIMETRES_PER_INCH
        if density is not None and not 0 < density < np.inf:
            raise PlantlabError("The resolution must be a number above zero.")
        crop_area = (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])
        unit = (crop_area / self.mask.size) ** 0.5 / (density or 1)
        edges = [outline[:, 0].astype(float) for outline in outlines(self.blade)]
        axes = blade_axes(self.blade, self.base)
        width, length = np.ptp(np.vstack(edges) @ axes.T / np.linalg.norm(axes[0]), axis=0) + 1
        # Smoothing removes the pixel staircase; π makes up for contours running half a pixel inside.
        smooth = [gaussian_filter1d(edge, 1.2, axis=0, mode="wrap").astype(np.float32) for edge in edges]
        perimeter = sum(cv2.arcLength(edge, True) + np.pi for edge in smooth)
        lengths = (float(value * unit) for value in (length, width, perimeter))
        return Measurements((self.size * unit) ** 2, *lengths, "px" if density is None else "mm")  # type: ignore[call-arg, arg-type]
