"""The paper's 18 features of the flower and its pistil/stamen area (section 2.2)."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.cutout.masks import Mask, outer_boundary
from plantlab.errors import PlantlabError
from plantlab.images import Pixels

Values = NDArray[np.float64]

FEATURE_GROUPS = {
    "flower colour": tuple(f"CF{number}" for number in range(1, 10)),
    "flower shape": ("SF1", "SF2", "SF3"),
    "pistil colour": ("PCF1", "PCF2", "PCF3"),
    "pistil shape": ("PSF1", "PSF2", "PSF3"),
}
FEATURE_NAMES = tuple(name for names in FEATURE_GROUPS.values() for name in names)
APPROACHES = {
    1: ("flower shape",),
    2: ("flower colour",),
    3: ("flower colour", "flower shape"),
    4: ("flower colour", "flower shape", "pistil shape"),
    5: ("flower colour", "flower shape", "pistil colour"),
    6: tuple(FEATURE_GROUPS),
}


@dataclass(frozen=True)
class Measurements:
    """The 18 features, with what they were read from."""

    features: Values  # in the order of FEATURE_NAMES
    histogram: Values  # (hue cells, saturation cells): each cell's share of the flower
    pistil: Mask
    pistil_cell: int | None  # its place in the flattened histogram


@dataclass(frozen=True)
class PaperFeatures:
    """The settings of the features; the defaults are the paper's. Widths are in petal lengths."""

    hue_cells: int = 12
    saturation_cells: int = 6
    pistil_search_width: float = 2 / 3
    pistil_width: float = 4 / 3

    def __post_init__(self) -> None:
        for count in (self.hue_cells, self.saturation_cells):
            if not (isinstance(count, int | np.integer) and 1 <= count <= 360):
                raise PlantlabError(f"Cannot make {count!r} colour cells. Give a whole number, 1 to 360.")
        if not (0 < self.pistil_search_width <= 10 and 0 < self.pistil_width <= 10):
            raise PlantlabError("The pistil widths must be above 0 and at most 10 petal lengths.")

    def measure(self, image: Pixels, mask: Mask) -> Measurements:
        """Measure the flower under a mask that is not empty."""
        cells = self.colour_cells(image)
        shares = self._shares(cells[mask])
        dominant = np.argsort(-shares, kind="stable")[:3]
        colour = np.zeros((3, 3))
        colour[: len(dominant)] = [self._colour_features(cell, shares) for cell in dominant]

        boundary = outer_boundary(mask)
        centre, distances = centre_distances(boundary)
        near, far, normalised = normalised_distances(distances)
        shape = [near / far if far else 1.0, normalised.mean(), roundness(mask, boundary)]

        central = self._shares(cells[_square(centre, self.pistil_search_width * far)])
        central[dominant[0]] = 0
        pistil_cell = int(central.argmax()) if central.any() else None
        pistil = np.zeros_like(mask)
        if pistil_cell is not None:
            square = _square(centre, self.pistil_width * far)
            pistil[square] = cells[square] == pistil_cell
        pistil_colour = self._colour_features(pistil_cell or 0, central)
        features = np.concatenate([colour.ravel(), shape, pistil_colour, _pistil_shape(pistil)])
        return Measurements(features, shares.reshape(self.hue_cells, -1), pistil, pistil_cell)

    def colour_cells(self, image: Pixels) -> NDArray[np.int32]:
        """Each pixel's cell, numbered by hue from red and within a hue by saturation."""
        hue, saturation, _ = cv2.split(cv2.cvtColor(image.astype(np.float32), cv2.COLOR_RGB2HSV))
        # Pure yellow and its like lie exactly on a cell's edge, where rounding must not decide.
        hue_cell = (hue * (self.hue_cells / 360) + 1e-4).astype(np.int32) % self.hue_cells
        saturation_cell = (saturation * self.saturation_cells + 1e-4).astype(np.int32)
        return hue_cell * self.saturation_cells + np.minimum(saturation_cell, self.saturation_cells - 1)

    def _shares(self, cells: NDArray[np.int32]) -> Values:
        counts = np.bincount(cells.ravel(), minlength=self.hue_cells * self.saturation_cells)
        return counts / max(cells.size, 1)

    def _colour_features(self, cell: int, shares: Values) -> list[float]:
        """S cos H and S sin H of a cell's centre, and its share; zeros for a colour that is absent."""
        if not shares[cell]:
            return [0.0, 0.0, 0.0]
        hue_cell, saturation_cell = divmod(cell, self.saturation_cells)
        hue = 2 * np.pi * (hue_cell + 0.5) / self.hue_cells
        saturation = (saturation_cell + 0.5) / self.saturation_cells
        return [saturation * np.cos(hue), saturation * np.sin(hue), shares[cell]]


def feature_columns(groups: tuple[str, ...]) -> list[int]:
    """Where these groups' features stand among the 18."""
    if not groups or not set(groups) <= set(FEATURE_GROUPS):
        raise PlantlabError(f"Choose one or more feature groups from: {', '.join(FEATURE_GROUPS)}.")
    return sorted({FEATURE_NAMES.index(name) for group in groups for name in FEATURE_GROUPS[group]})


def centre_distances(points: NDArray[np.intp]) -> tuple[Values, Values]:
    """Equations 6 to 8 and 16 to 18: the points' centroid, and each one's distance from it."""
    centre = points.mean(axis=0)
    return centre, np.hypot(*(points - centre).T)


def normalised_distances(distances: Values) -> tuple[float, float, Values]:
    """Equations 10, 11 and 13: R10, R90, and the distances mapped from that range to 0-1."""
    ordered = np.sort(distances)
    tenth = max(1, len(ordered) // 10)
    near, far = float(ordered[:tenth].mean()), float(ordered[-tenth:].mean())
    if far - near < 1e-9:
        return near, far, np.ones_like(distances)
    return near, far, np.clip((distances - near) / (far - near), 0, 1)


def boundary_length(boundary: NDArray[np.intp]) -> float:
    """The length of a closed chain of pixels, and at least 1 so that it can divide."""
    return max(1.0, cv2.arcLength(boundary.astype(np.int32), closed=True))


def roundness(mask: Mask, boundary: NDArray[np.intp]) -> float:
    """Equation 14, held to 1, which a region of a few pixels or in several pieces would exceed."""
    return min(1.0, 4 * np.pi * np.count_nonzero(mask) / boundary_length(boundary) ** 2)


def _square(centre: Values, width: float) -> tuple[slice, ...]:
    return tuple(slice(max(0, int(np.ceil(at - width / 2))), int(at + width / 2) + 1) for at in centre)


def _pistil_shape(pistil: Mask) -> list[float]:
    """Equations 22 to 24."""
    if not pistil.any():
        return [0.0, 0.0, 0.0]
    *_, spread = normalised_distances(centre_distances(np.argwhere(pistil))[1])
    return [spread.mean(), spread.std(), np.cbrt(np.mean((spread - spread.mean()) ** 3))]
