"""One pixel's way from its neighbours to its two histogram bins."""

from dataclasses import dataclass

import numpy as np

from plantlab import texture
from plantlab.errors import PlantlabError
from plantlab.explore.specimen import Specimen
from plantlab.texture import Circle


@dataclass(frozen=True)
class Pattern:
    code: int
    points: int

    @property
    def bits(self) -> np.ndarray:
        return (self.code >> np.arange(self.points)) & 1

    @property
    def transitions(self) -> int:
        """Changes between 0 and 1 on the way round the circle."""
        return int((self.bits != np.roll(self.bits, 1)).sum())

    @property
    def bin(self) -> int:
        return texture.pattern_bin(self.code, self.points)

    @property
    def uniform(self) -> bool:
        return texture.bin_pattern(self.bin, self.points) is not None


@dataclass(frozen=True)
class Pixel:
    """`region` is "interior", "border" or "background"; a background pixel is in no histogram."""

    row: int
    column: int
    circle: Circle
    grey: float
    differences: np.ndarray
    thresholds: np.ndarray
    region: str
    sign: Pattern | None
    magnitude: Pattern | None


def inspect_pixel(specimen: Specimen, row: int, column: int, circle: Circle) -> Pixel:
    rows, columns = specimen.mask.shape
    if not (0 <= row < rows and 0 <= column < columns):
        raise PlantlabError(
            f"{specimen.name} has no pixel at row {row}, column {column}. "
            f"Use a row below {rows} and a column below {columns}, counted from 0."
        )
    maps, at = specimen.maps(circle), (row, column)
    counted = specimen.mask[at]
    return Pixel(
        row,
        column,
        circle,
        grey=float(specimen.smoothed(circle)[at]),
        differences=texture.differences_at(specimen.grey, row, column, circle),
        thresholds=maps.thresholds,
        region="interior" if maps.interior[at] else "border" if counted else "background",
        sign=Pattern(int(maps.sign[at]), circle.points) if counted else None,
        magnitude=Pattern(int(maps.magnitude[at]), circle.points) if counted else None,
    )


def telling_pixel(specimen: Specimen) -> tuple[int, int]:
    """A good first pixel: near the middle and, if there is one, on an edge where both codes are uniform."""

    def find() -> dict[str, np.ndarray]:
        circle = Circle(radius=2)
        maps = specimen.maps(circle)
        on_edge = (maps.sign_bin // circle.points == 3) & (maps.magnitude_bin // circle.points == 2)
        places = np.argwhere(on_edge if on_edge.any() else specimen.mask)
        return {"place": places[np.square(places - places.mean(0)).sum(1).argmin()]}

    row, column = specimen.remember("telling-pixel", None, find)["place"]
    return int(row), int(column)
