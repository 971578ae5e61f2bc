"""Which coordinates can be trusted, and which side of a divide each leaf is on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics.pairwise import haversine_distances

from plantlab.errors import PlantlabError

SOUTH, NORTH, NEITHER = 0, 1, -1

MISSING = "missing or placeholder coordinates"
PLACEHOLDER = "placeholder coordinates"
NO_LATITUDE = "no usable latitude; it may be swapped with the longitude"
SWAPPED = "latitude and longitude look swapped"
MISPLACED = "far from the other plants of its site"
OUTLIER = "far from all other plants"
IN_GAP = "in the gap"
OTHER_SITE = "from neither site"
BOTH_SIDES = "the same plant name is on both sides; give each plant a name of its own"

_EARTH_KM = 6371.0
_FAR_KM = 300.0
# What forms hold when left blank, and what geocoders answer when given only a country's name.
_PLACEHOLDERS = np.array(
    [
        *[(0, 0), (1, 1), (-1, -1), (90, 0), (-90, 0), (90, 180), (-90, -180)],
        (46.2276, 2.2137),  # France
        (46.6034, 1.8883),  # France
        (51.1657, 10.4515),  # Germany
        (40.4637, -3.7492),  # Spain
        (41.8719, 12.5674),  # Italy
        (55.3781, -3.4360),  # United Kingdom
        (60.1282, 18.6435),  # Sweden
        (47.5162, 14.5501),  # Austria
        (49.8175, 15.4730),  # Czechia
        (37.0902, -95.7129),  # United States
    ]
)


@dataclass(frozen=True)
class Divide:
    """Two sides: of a latitude, leaving out a band `gap` degrees wide, or of two lists of site names."""

    latitude: float | None = None
    gap: float = 0.0
    keep_outliers: bool = False
    north: tuple[str, ...] = ()
    south: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.by_site and (not self.north or not self.south or set(self.north) & set(self.south)):
            raise PlantlabError("Name at least one site for each side, and no site for both.")
        if not (abs(self.latitude or 0) <= 90 and 0 <= self.gap <= 180):
            raise PlantlabError("The latitude must be from -90 to 90, and the gap from 0 to 180 degrees.")

    @property
    def by_site(self) -> bool:
        return bool(self.north or self.south)

    @property
    def names(self) -> tuple[str, str]:
        """What to call the sides, indexed by SOUTH and NORTH."""
        return (" + ".join(self.south), " + ".join(self.north)) if self.by_site else ("south", "north")

    @property
    def places(self) -> tuple[str, str]:
        """`names` as they read after "from"."""
        return self.names if self.by_site else ("the south", "the north")

    def __str__(self) -> str:
        if self.by_site:
            return f"{self.names[NORTH]} against {self.names[SOUTH]}"
        gap = f", leaving out a band {self.gap:g}° wide" if self.gap else ""
        return f"north against south of latitude {self.latitude:g}°{gap}"


def coordinate_problems(table: pd.DataFrame, plants: np.ndarray) -> np.ndarray:
    """For each row, why its coordinates cannot be taken at face value, or ""."""
    points = table[["latitude", "longitude"]].to_numpy(float, na_value=np.nan)
    latitude, longitude = points.T
    problems = np.select(
        [
            np.isnan(latitude) & np.isnan(longitude),
            np.isnan(latitude),
            (latitude == 0) | (np.abs(points[:, None] - _PLACEHOLDERS) < 1e-3).all(axis=2).any(axis=1),
        ],
        [MISSING, NO_LATITUDE, PLACEHOLDER],
        "",
    ).astype(object)
    regions = table["site"].astype("string").str.split(" - ").str[0].to_numpy(object, na_value="")
    for problem, find in (
        (SWAPPED, lambda rows: _swapped(points[rows], plants[rows])),
        (MISPLACED, lambda rows: _misplaced(points[rows], plants[rows], regions[rows])),
        (OUTLIER, lambda rows: _outliers(points[rows], plants[rows])),
    ):
        # A latitude alone is enough to tell the side, but not to measure distances.
        if (rows := np.flatnonzero((problems == "") & ~np.isnan(longitude))).size:
            problems[rows[find(rows)]] = problem
    return problems


def widest_gap(latitudes: np.ndarray, plants: np.ndarray) -> float | None:
    """The middle of the widest gap in latitude that leaves at least two plants on each side."""
    spans = pd.Series(latitudes).groupby(plants).agg(["min", "max"])
    if len(spans) < 4:
        return None
    lowest, highest = np.sort(spans["min"])[1], np.sort(spans["max"])[-2]
    steps = np.unique(latitudes[(latitudes >= lowest) & (latitudes <= highest)])
    if len(steps) < 2:
        return None
    widest = np.diff(steps).argmax()
    width, middle = steps[widest + 1] - steps[widest], steps[widest : widest + 2].mean()
    return round(float(middle), max(1, 1 - int(np.floor(np.log10(width)))))


def _kilometres(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return _EARTH_KM * haversine_distances(np.radians(points), np.radians(others))


def _places(points: np.ndarray, plants: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Distinct places to about 10 km, each row's place, and the number of plants at each."""
    places, place = np.unique(points.round(1), axis=0, return_inverse=True)
    return places, place, pd.Series(plants).groupby(place).nunique().to_numpy()


def _centre(points: np.ndarray, plants: np.ndarray) -> np.ndarray:
    """The place nearest to all plants. Unlike a mean, it is not dragged away by wrong coordinates."""
    places, _, counts = _places(points, plants)
    return places[[(_kilometres(places, places) @ counts).argmin()]]


def _swapped(points: np.ndarray, plants: np.ndarray) -> np.ndarray:
    centre = _centre(points, plants)
    as_given, swapped = (_kilometres(order, centre)[:, 0] for order in (points, points[:, ::-1]))
    return (as_given > 3 * _FAR_KM) & (swapped < as_given / 3) & (np.abs(points[:, 1]) <= 90)


def _misplaced(points: np.ndarray, plants: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """Strays from a named region in which nine plants out of ten lie close together."""
    strays = np.zeros(len(points), bool)
    plants_in_region = pd.Series(plants).groupby(regions).nunique().drop("", errors="ignore")
    for region, count in plants_in_region[plants_in_region >= 10].items():
        rows = np.flatnonzero(regions == region)
        distance = _kilometres(points[rows], _centre(points[rows], plants[rows]))[:, 0]
        if len(set(plants[rows][distance < _FAR_KM / 6])) >= 0.9 * count:
            strays[rows] = distance > _FAR_KM
    return strays


def _outliers(points: np.ndarray, plants: np.ndarray) -> np.ndarray:
    """A minority that is further from the main body of plants than that body is wide."""
    places, place, counts = _places(points, plants)
    outside = np.zeros(len(places), bool)
    if len(places) < 2:
        return outside[place]
    distances = _kilometres(places, places)
    tree = linkage(squareform(distances, checks=False), "single")
    for clusters in range(2, min(len(places), 8) + 1):
        cluster = fcluster(tree, clusters, "maxclust")
        body = cluster == np.bincount(cluster, counts).argmax()
        if body.all() or counts[body].sum() < 0.75 * counts.sum():
            continue
        apart = distances[body][:, ~body].min() > max(_FAR_KM, distances[body][:, body].max())
        # If the body has no north and south of its own, a distant group is the other side, not an outlier.
        if apart and (np.ptp(places[body, 0]) >= 2 or counts[~body].sum() < 2):
            outside = ~body
    return outside[place]
