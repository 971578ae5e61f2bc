"""A picture and the pixels of it that count."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plantlab import cache, texture
from plantlab.errors import require_choice
from plantlab.images import ImageSource, Photo
from plantlab.leaf.ffirst import Ffirst, LeafTexture
from plantlab.leaf.paper import threshold_mask

WORKING_SIDE = 800
SURFACES = ("brick", "grass", "gravel")
_SHOWN_ROWS = 384  # of a surface's 512; the rest trains `surface_model`


@dataclass(frozen=True, eq=False, repr=False)
class Specimen:
    """RGB or grey `pixels`, and the `mask` of those that are described."""

    pixels: np.ndarray
    mask: np.ndarray
    name: str
    _histograms: dict[tuple[texture.Circle, ...], np.ndarray] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, image: ImageSource, *, whole: bool = False, max_side: int = WORKING_SIDE) -> Specimen:
        """A leaf found as in the paper, or the `whole` picture. Larger pictures shrink to `max_side`."""
        photo = Photo.of(image)
        return cls.of_pixels(photo.pixels(max_side), photo.name, whole)

    @classmethod
    def of_pixels(cls, pixels: np.ndarray, name: str, whole: bool) -> Specimen:
        return cls(pixels, np.ones(pixels.shape[:2], bool) if whole else threshold_mask(pixels, name), name)

    def __repr__(self) -> str:
        return f"<Specimen {self.name!r}: {self.mask.shape[1]} × {self.mask.shape[0]} pixels>"

    @cached_property
    def grey(self) -> np.ndarray:
        return texture.to_grey(self.pixels)

    @cached_property
    def whole(self) -> bool:
        return bool(self.mask.all())

    def remember(self, stage: str, settings: object, compute: Callable[[], cache.Arrays]) -> cache.Arrays:
        """`compute`'s result, kept in memory for any specimen with these pixels and this mask."""
        photo, mask = self._identity
        return cache.remember(photo, f"explore-{stage}/1", (mask.digest, settings), compute)

    @cached_property
    def _identity(self) -> tuple[Photo, Photo]:
        return Photo.of(self.pixels), Photo.of(self.mask)

    def maps(self, circle: texture.Circle) -> texture.PatternMaps:
        """Every pixel's patterns at one scale."""

        def compute() -> cache.Arrays:
            return vars(texture.pattern_maps(self.grey, self.mask, circle))

        return texture.PatternMaps(**self.remember("maps", circle, compute))

    def smoothed(self, circle: texture.Circle) -> np.ndarray:
        return self.remember("smoothed", circle, lambda: {"grey": texture.smooth(self.grey, circle)})["grey"]

    def histogram(self, circle: texture.Circle) -> np.ndarray:
        """(sign or magnitude, bins) counts at one scale, interior and border together."""
        return texture.histograms(texture.count_patterns(self.grey, self.mask, [circle]))[0].sum(0)

    def histograms(self, ffirst: Ffirst) -> np.ndarray:
        """(radii, border or interior, sign or magnitude, bins) counts."""
        circles = tuple(ffirst.circles)
        if circles not in self._histograms:
            self._histograms[circles] = ffirst.histograms(self.grey, self.mask)
        return self._histograms[circles]

    def describe(self, ffirst: Ffirst) -> LeafTexture:
        return ffirst.from_histograms(self.histograms(ffirst))


def surface(name: str) -> Specimen:
    """The upper three quarters of scikit-image's "brick", "grass" or "gravel"."""
    return Specimen.of_pixels(surface_parts(name)[0], name, whole=True)


def surface_parts(name: str) -> list[np.ndarray]:
    """The part of a surface that is shown, and the part that is kept for training."""
    from skimage import data

    require_choice("surface", name, SURFACES)
    return np.vsplit(getattr(data, name)(), [_SHOWN_ROWS])
