"""Where the neighbours lie, and how much the image is smoothed for them."""

from dataclasses import dataclass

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

    @property
    def offsets(self) -> np.ndarray:
        """(points, 2) row and column offsets, anticlockwise from the right."""
        angles = 2 * np.pi * np.arange(self.points) / self.points
        # Rounding puts neighbours that belong on the pixel grid exactly there.
        return np.round(self.radius * np.column_stack([-np.sin(angles), np.cos(angles)]), 9)

    @property
    def disc_radius(self) -> float:
        """Radius of the area that one sample stands for; neighbouring discs touch."""
        return float(self.radius * np.sin(np.pi / self.points))

    @property
    def sigma(self) -> float:
        """Algorithm 1's Gaussian width, or 0 where the image is left as it is."""
        sigma = self.smoothing * self.disc_radius / 1.96
        return sigma if sigma > _SMALLEST_SIGMA else 0.0

    @property
    def blur_radius(self) -> int:
        return int(4 * self.sigma + 0.5)

    @property
    def reach(self) -> int:
        """How many pixels away the image can still affect a code."""
        return int(np.ceil(self.radius)) + 1 + self.blur_radius

    def bilinear_taps(self, width: int) -> tuple[np.ndarray, np.ndarray]:
        """(points, 4) flat offsets and weights in an image `width` wide, heaviest first."""
        offsets = self.offsets
        corner = np.floor(offsets)
        down, right = (offsets - corner).T
        weights = np.column_stack(
            [(1 - down) * (1 - right), (1 - down) * right, down * (1 - right), down * right]
        )
        taps = (corner @ [width, 1])[:, None] + [0, 1, width, width + 1]
        order = np.argsort(-weights, axis=1)
        return (
            np.take_along_axis(taps, order, 1).astype(np.int64),
            np.take_along_axis(weights, order, 1).astype(np.float32),
        )

    def nearest_taps(self, width: int) -> np.ndarray:
        """Flat offsets of the pixel nearest to each neighbour."""
        return (np.rint(self.offsets) @ [width, 1]).astype(np.int64)
