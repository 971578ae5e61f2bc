"""Ffirst: multi-scale texture descriptors of a leaf's interior and border (Šulc and Matas)."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral

import numpy as np

from plantlab import texture
from plantlab.errors import PlantlabError, require_choice
from plantlab.images import ImageSource, Photo
from plantlab.texture import Circle

CODES = ("both", "sign", "magnitude")
MAX_SCALES = 24


@dataclass(frozen=True)
class LeafTexture:
    """Descriptors of each region, (n_conc, d), before the feature map."""

    whole: np.ndarray
    interior: np.ndarray
    border: np.ndarray


@dataclass(frozen=True)
class Ffirst:
    """Settings of the descriptor; the defaults are the paper's.

    Parameters
    ----------
    points : P, neighbours on each circle
    scales : c, adjacent scales in a descriptor
    descriptors : n_conc, descriptors an image, each starting one scale further out
    radius_step : ratio of each radius to the one before; the first is 1 pixel
    smoothing : multiplies the Gaussian's σ; 0 turns it off
    codes : "both", "sign" or "magnitude"
    histogram : "fourier", "invariant" (one bin for all rotations) or "plain"
    """

    points: int = 8
    scales: int = 6
    descriptors: int = 3
    radius_step: float = 2**0.5
    smoothing: float = 1.0
    codes: str = "both"
    histogram: str = "fourier"

    def __post_init__(self) -> None:
        require_choice("codes", self.codes, CODES)
        require_choice("histogram", self.histogram, texture.HISTOGRAMS)
        for name, count in (("scales", self.scales), ("descriptors", self.descriptors)):
            if not isinstance(count, Integral) or not 1 <= count <= MAX_SCALES:
                raise PlantlabError(f"{name} is {count!r}. Use a whole number from 1 to {MAX_SCALES}.")
        if not 1 < self.radius_step <= 4:
            raise PlantlabError(f"radius_step is {self.radius_step}. Use a value above 1 and at most 4.")
        _ = self.circles  # each checks its own settings

    @property
    def circles(self) -> tuple[Circle, ...]:
        return _circles(self.points, self.radius_step, self.smoothing, self.scales + self.descriptors - 1)

    @property
    def feature_names(self) -> list[str]:
        """Names of one descriptor's values."""
        codes = CODES[1:] if self.codes == "both" else [self.codes]
        names = texture.feature_names(self.points, self.histogram)
        return [
            f"scale{scale + 1}_{code}_{name}"
            for scale in range(self.scales)
            for code in codes
            for name in names
        ]

    def describe(self, image: ImageSource, mask: np.ndarray | None = None) -> LeafTexture:
        """Algorithm 1, on the pixels of an RGB or grey image where `mask` is true (all, without one)."""
        return self.from_histograms(self.histograms(image, mask))

    def histograms(self, image: ImageSource, mask: np.ndarray | None = None) -> np.ndarray:
        """Pattern counts: (radii, border or interior, sign or magnitude, bins)."""
        is_grey = isinstance(image, np.ndarray) and image.ndim == 2 and image.dtype == np.uint8
        pixels = np.asarray(image) if is_grey else Photo.of(image).pixels()
        return texture.histograms(texture.count_patterns(pixels, mask, self.circles))

    def from_histograms(self, histograms: np.ndarray) -> LeafTexture:
        """Descriptors from `histograms`, which may hold more radii than these settings use."""
        chosen = {"both": slice(2), "sign": slice(1), "magnitude": slice(1, 2)}[self.codes]
        border, interior = histograms[:, 0, chosen], histograms[:, 1, chosen]
        features = texture.histogram_features(
            np.stack([border + interior, interior, border]), self.points, self.histogram
        )
        windows = np.arange(self.descriptors)[:, None] + np.arange(self.scales)
        return LeafTexture(*features[:, windows].reshape(3, self.descriptors, -1))


@lru_cache(maxsize=32)
def _circles(points: int, step: float, smoothing: float, count: int) -> tuple[Circle, ...]:
    """Shared, so that each circle works out its taps once and not for every image."""
    return tuple(Circle(points, float(step**index), float(smoothing)) for index in range(count))


def regions(mask: np.ndarray, radius: float, points: int = 8) -> tuple[np.ndarray, np.ndarray]:
    """The interior (all neighbours on the leaf) and the border (the rest of it) at one radius."""
    interior = texture.interior_mask(mask, Circle(points, radius))
    return interior, np.asarray(mask, bool) & ~interior
