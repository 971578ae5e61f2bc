"""The paper's local cost and its four edge points (sections 2.1.1 and 2.1.2)."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.images import Box, Pixels

SIDES = ("left", "right", "top", "bottom")  # where the scan lines of e1 to e4 start


@dataclass(frozen=True)
class Profile:
    """The local costs along one scan line, from the side of the box to the stamen window."""

    pixels: NDArray[np.intp]  # (n, 2), row then column
    costs: NDArray[np.float64]
    threshold: float

    @property
    def edge_index(self) -> int:
        """The candidate nearest to the side of the box."""
        return int(np.argmax(self.costs <= self.threshold))


def local_cost(image: Pixels) -> NDArray[np.float64]:
    """Equations 1 to 5: 1 + MG − G, where G is the largest Sobel magnitude of red, green and blue."""
    across, down = (
        cv2.Sobel(image, cv2.CV_32F, dx, 1 - dx, borderType=cv2.BORDER_REPLICATE) for dx in (1, 0)
    )
    squared = across * across + down * down
    gradient = np.sqrt(np.maximum.reduce(cv2.split(squared)), dtype=np.float64)
    return 1 + gradient.max() - gradient


def box_centre(box: Box) -> tuple[int, int]:
    """Row and column of P0."""
    return (box[1] + box[3] - 1) // 2, (box[0] + box[2] - 1) // 2


def stamen_mask(shape: tuple[int, ...], box: Box, stamen_window: float) -> NDArray[np.bool_]:
    """The pixels well inside the stamen window, which no profile reaches."""
    row, column = box_centre(box)
    near_row = abs(np.arange(shape[0]) - row) < stamen_window * (box[3] - box[1]) / 2 - 1
    near_column = abs(np.arange(shape[1]) - column) < stamen_window * (box[2] - box[0]) / 2 - 1
    return near_row[:, None] & near_column


def scan_profiles(
    cost: NDArray[np.float64], box: Box, percentile: float = 5.0, stamen_window: float = 1 / 3
) -> tuple[Profile, ...]:
    """One profile for each of `SIDES`. `stamen_window` is the share of the box's width that is left out."""
    row, column = centre = box_centre(box)
    left, top, right, bottom = box
    profiles = []
    for start in np.array([(row, left), (row, right - 1), (top, column), (bottom - 1, column)]):
        to_centre = centre - start
        length = max(1, round(np.abs(to_centre).max() * (1 - stamen_window)))
        pixels = start + np.arange(length)[:, None] * np.sign(to_centre)
        costs = cost[pixels[:, 0], pixels[:, 1]]
        lowest = costs[costs <= np.percentile(costs, percentile, method="higher")]
        # The mean of equal numbers can round to just below them, which would leave no candidate.
        profiles.append(Profile(pixels, costs, float(max(lowest.mean(), lowest.min()))))
    return tuple(profiles)
