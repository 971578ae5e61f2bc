"""The two automatic methods that the paper compares itself with.

It only sketches them, so these are approximations; docs/methods/flowers.md lists the choices.
"""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from plantlab.cutout.masks import Mask, outer_boundary
from plantlab.flower.paper_features import Measurements, Values, boundary_length, centre_distances, roundness

CURVE_POINTS = 64
ANGLE_CODES = 8
MOST_PETALS = 20


def hong_features(mask: Mask, measured: Measurements) -> Values:
    """Colour histogram, centroid-contour distances and angle codes, scaled for a plain L1 distance.

    Colour can add up to 1 to a distance, and each of the two shape features up to a half.
    """
    points = _resampled(mask, CURVE_POINTS)
    distances = np.abs(points - points.mean())
    # Starting at the farthest point makes the curve independent of how the flower is turned.
    curve = np.roll(distances, -distances.argmax()) / max(distances.max(), 1)
    angles = np.angle((np.roll(points, -1) - points) * np.conj(np.roll(points, 1) - points)) % (2 * np.pi)
    codes, _ = np.histogram(angles, bins=ANGLE_CODES, range=(0, 2 * np.pi))
    return np.concatenate(
        [measured.histogram.ravel() / 2, curve / CURVE_POINTS / 2, codes / CURVE_POINTS / 4]
    )


def saitoh_features(mask: Mask, measured: Measurements) -> Values:
    """Route ratio, petal count, central moment and roundness, then the two largest colour cells."""
    boundary = outer_boundary(mask)
    route_ratio = 2 * np.pi * centre_distances(boundary)[1].mean() / boundary_length(boundary)
    moments = cv2.moments(mask.view(np.uint8), binaryImage=True)
    # 1 for a disc, and less as the region spreads.
    compactness = 1 / max(1.0, 2 * np.pi * (moments["nu20"] + moments["nu02"]))
    petals = min(petal_count(mask), MOST_PETALS) / MOST_PETALS
    return np.concatenate(
        [[route_ratio, petals, compactness, roundness(mask, boundary)], measured.features[:6]]
    )


def petal_count(mask: Mask) -> int:
    """Peaks of the centroid-contour distance that stand out by a twentieth of the longest."""
    points = _resampled(mask, 256)
    distances = gaussian_filter1d(np.abs(points - points.mean()), 1.0, mode="wrap")
    from_lowest = np.append(np.roll(distances, -distances.argmin()), distances.min())
    return len(find_peaks(from_lowest, prominence=distances.max() / 20)[0])


def _resampled(mask: Mask, count: int) -> np.ndarray:
    """Points at equal steps along the boundary, as complex numbers."""
    points = outer_boundary(mask) @ np.array([1j, 1])
    closed = np.append(points, points[0])
    travelled = np.append(0, np.cumsum(np.abs(np.diff(closed))))
    return np.interp(np.linspace(0, travelled[-1], count, endpoint=False), travelled, closed)
