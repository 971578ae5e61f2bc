"""Where the neighbours lie, and how much the image is smoothed for them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plantlab.errors import PlantlabError

POINT_COUNTS = (4, 8, 12, 16, 24)
MAX_RADIUS = 512
_SMALLEST_SIGMA = 0.6


@dataclass(frozen=True)
class Circle:
    """One scale: `points` neighbours at `radius` pixels. `smoothing` multiplies the paper's σ."""

    points: int = 8
    radius: float = 1.0
    smoothing: float = 1.0

    def __post_init__(self) -> None:
        if self.points not in POINT_COUNTS:
            raise PlantlabError(f"points is {self.points}. Use one of {POINT_COUNTS}.")
        if not 0 < self.radius <= MAX_RADIUS:
            raise PlantlabError(
                f"A radius of {self.radius:.4g} pixels is outside 0 to {MAX_RADIUS}. "
                "Use fewer scales or a smaller radius step."
            )
        if not 0 <= self.smoothing <= 4:
            raise PlantlabError(f"smoothing is {self.smoothing}. Use a value from 0 to 4.")

    @cached_property
    def offsets(self) -> np.ndarray:
        """(points, 2) row and column offsets, anticlockwise from the right."""
        angles = 2 * np.pi * np.arange(self.points) / self.points
        # Rounding puts neighbours that belong on the pixel grid exactly there.
        return np.round(self.radius * np.column_stack([-np.sin(angles), np.cos(angles)]), 9)

    @property
    def disc_radius(self) -> float:
        """Radius of the area that one sample stands for; neighbouring discs touch."""
        return float(self.radius * np.sin(np.pi / self.points))

    @cached_property
    def sigma(self) -> float:
        """Algorithm 1's Gaussian width, or 0 where the image is left as it is."""
        sigma = self.smoothing * self.disc_radius / 1.96
        return sigma if sigma > _SMALLEST_SIGMA else 0.0

    @property
    def blur_radius(self) -> int:
        return int(4 * self.sigma + 0.5)

    @cached_property
    def blur_weights(self) -> np.ndarray:
        """The Gaussian's taps, from its centre outwards."""
        weights = np.exp(-0.5 * (np.arange(self.blur_radius + 1) / self.sigma) ** 2)
        return (weights / (2 * weights.sum() - 1)).astype(np.float32)

    @cached_property
    def reach(self) -> int:
        """How many pixels away the image can still affect a code."""
        return int(np.ceil(self.radius)) + 1 + self.blur_radius

    def bilinear_taps(self, width: int) -> tuple[np.ndarray, np.ndarray]:
        """(points, 4) flat offsets and weights in an image `width` wide, heaviest first."""
        pixels, weights = self._bilinear
        return pixels @ (width, 1), weights

    @cached_property
    def _bilinear(self) -> tuple[np.ndarray, np.ndarray]:
        pixels = np.floor(self.offsets).astype(np.int64)[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]
        weights = np.prod(1 - np.abs(pixels - self.offsets[:, None]), axis=2).astype(np.float32)
        heaviest_first = np.arange(self.points)[:, None], np.argsort(-weights, axis=1)
        return pixels[heaviest_first], weights[heaviest_first]

    def nearest_taps(self, width: int) -> np.ndarray:
        """Flat offsets of the pixel nearest to each neighbour."""
        return (np.rint(self.offsets) @ [width, 1]).astype(np.int64)
