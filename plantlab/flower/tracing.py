"""The paper's boundary tracing (section 2.1.3): a best-first search in each quarter of the box."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.compiled import kernel
from plantlab.errors import PlantlabError, require_choice
from plantlab.flower.edge_points import SIDES, Profile, box_centre, local_cost, scan_profiles, stamen_mask
from plantlab.images import Box, Pixels

Points = NDArray[np.intp]
PATH_COSTS = ("average", "sum")
QUARTERS = ((0, 3), (3, 1), (1, 2), (2, 0))  # e1 to e4, e4 to e2, e2 to e3, e3 to e1


@dataclass(frozen=True)
class Tracer:
    """The settings of the paper's tracer.

    The defaults are the paper's but for `avoid_stamen`: the paper leaves the stamen window out of the
    profiles only, and its search is then often drawn into the flower's centre.
    """

    percentile: float = 5.0
    stamen_window: float = 1 / 3
    path_cost: str = "average"
    avoid_stamen: bool = True

    def __post_init__(self) -> None:
        if not (0 <= self.percentile <= 100 and 0 <= self.stamen_window < 1):
            raise PlantlabError("The percentile runs from 0 to 100, and the stamen window from 0 to below 1.")
        require_choice("path_cost", self.path_cost, PATH_COSTS)


@dataclass(frozen=True)
class Search:
    """The search from one edge point to the next. Points are (row, column)."""

    visited: Points  # in the order of expansion; the last is the end point
    parents: NDArray[np.intp]  # for each visited pixel, its parent's place in `visited`

    def path(self, step: int = -1) -> Points:
        """The best path from the start to the pixel expanded at this step."""
        chain = [step % len(self.visited)]
        while chain[-1]:
            chain.append(self.parents[chain[-1]])
        return self.visited[chain[::-1]]


@dataclass(frozen=True)
class Trace:
    """Every step of one tracing, in the pixels of the image that was traced."""

    box: Box
    cost: NDArray[np.float64]
    profiles: tuple[Profile, ...]
    edge_points: Points  # one for each of SIDES
    searches: tuple[Search, ...]  # one for each of QUARTERS

    @property
    def boundary(self) -> Points:
        return np.concatenate([search.path() for search in self.searches])

    @property
    def mask(self) -> NDArray[np.bool_]:
        filled = np.zeros(self.cost.shape, np.uint8)
        cv2.fillPoly(filled, [self.boundary[:, ::-1].astype(np.int32)], 1)
        return filled.view(bool)


def trace(
    image: Pixels, box: Box, tracer: Tracer, moved: Mapping[str, tuple[float, float]] | None = None
) -> Trace:
    """Trace the flower in a box. `moved` replaces edge points, as in {"top": (row, column)}."""
    cost = local_cost(image)
    profiles = scan_profiles(cost, box, tracer.percentile, tracer.stamen_window)
    points = np.array([profile.pixels[profile.edge_index] for profile in profiles])
    left, top, right, bottom = box
    for side, point in (moved or {}).items():
        points[SIDES.index(side)] = np.clip(np.rint(point), (top, left), (bottom - 1, right - 1))
    corners = ((bottom - 1, left), (bottom - 1, right - 1), (top, right - 1), (top, left))
    stamen = stamen_mask(cost.shape, box, tracer.stamen_window)
    # Dearer than any way round, yet passable, so that the search always arrives.
    detour = np.where(stamen, cost.sum(), cost) if tracer.avoid_stamen else cost
    searches = []
    for (start, end), corner in zip(QUARTERS, corners, strict=True):
        # A point that was moved off its scan line stretches the quarter to reach it.
        extent = np.array([corner, box_centre(box), points[start], points[end]])
        low, high = extent.min(axis=0), extent.max(axis=0) + 1
        ends_in_stamen = stamen[*points[start]] or stamen[*points[end]]
        quarter = (cost if ends_in_stamen else detour)[low[0] : high[0], low[1] : high[1]]
        found = search(quarter, points[start] - low, points[end] - low, tracer.path_cost == "average")
        searches.append(Search(found.visited + low, found.parents))
    return Trace(box, cost, profiles, points, tuple(searches))


def search(cost: NDArray[np.float64], start: Points, end: Points, average: bool = True) -> Search:
    """Spread from `start` until `end` is expanded. A step costs (G + c) / 2 if `average`, else G + c."""
    columns = cost.shape[1]
    first, last = (int(point[0] * columns + point[1]) for point in (start, end))
    order, parents = _expand(np.ascontiguousarray(cost), first, last, 0.5 if average else 1.0)
    return Search(np.column_stack(np.divmod(order, columns)), parents)


@kernel
def _expand(cost: NDArray[np.float64], start: int, end: int, factor: float) -> tuple[Points, Points]:
    rows, columns = cost.shape
    best = np.full(cost.size, np.inf)
    expanded = np.zeros(cost.size, np.bool_)
    order, parents = np.empty(cost.size, np.intp), np.empty(cost.size, np.intp)
    count = 0
    active = [(0.0, 0, start)]  # among equal costs, the pixel reached first comes first
    while not expanded[end]:
        so_far, parent, pixel = heapq.heappop(active)
        if expanded[pixel]:
            continue
        expanded[pixel] = True
        order[count], parents[count] = pixel, parent
        row, column = divmod(pixel, columns)
        for y in range(max(row - 1, 0), min(row + 2, rows)):
            for x in range(max(column - 1, 0), min(column + 2, columns)):
                neighbour, offer = y * columns + x, (so_far + cost[y, x]) * factor
                if not expanded[neighbour] and offer < best[neighbour]:
                    best[neighbour] = offer
                    heapq.heappush(active, (offer, count, neighbour))
        count += 1
    return order[:count], parents[:count]
