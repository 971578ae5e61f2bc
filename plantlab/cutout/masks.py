"""Small operations on masks."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.cutout.marks import Shape
from plantlab.images import Box

Mask = NDArray[np.bool_]
Field = NDArray[np.float32]


def outer_boundary(mask: Mask) -> NDArray[np.intp]:
    """The boundary pixels of the largest piece in order, (n, 2), row then column."""
    pieces, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not pieces:
        return np.empty((0, 2), np.intp)
    return max(pieces, key=cv2.contourArea).reshape(-1, 2)[:, ::-1].astype(np.intp)


def bounding_box(mask: Mask) -> Box:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return left, top, left + width, top + height


def large_pieces(mask: Mask, share: float, anchors: Mask | None = None) -> Mask:
    """The pieces with at least this share of the largest one's area, and those that hold an anchor."""
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = statistics[:, cv2.CC_STAT_AREA]
    keep = areas >= share * areas[1:].max(initial=0)
    if anchors is not None:
        keep[pieces[anchors]] = True
    keep[0] = False
    return keep[pieces]


def resized(values: NDArray, shape: Shape) -> NDArray:
    """An image or a field at another size: averaged when it shrinks, interpolated when it grows."""
    method = cv2.INTER_AREA if shape[0] < values.shape[0] else cv2.INTER_LINEAR
    return cv2.resize(values, (shape[1], shape[0]), interpolation=method)


def resized_mask(mask: Mask, shape: Shape) -> Mask:
    """A mask at another size, without the steps that repeating pixels would leave."""
    if mask.shape == shape[:2]:
        return mask
    coverage = resized(mask.view(np.uint8) * np.uint8(255), shape)
    return np.greater(coverage, 127, out=coverage.view(bool))


def overlap(first: Mask, second: Mask) -> float:
    """Intersection over union."""
    return int(np.count_nonzero(first & second)) / max(1, int(np.count_nonzero(first | second)))


def edge_distance(first: Mask, second: Mask) -> float:
    """The mean distance in pixels from each mask's edge pixels to the other's edge, holes included."""
    edges = [mask & ~cv2.erode(mask.view(np.uint8), np.ones((3, 3))).view(bool) for mask in (first, second)]
    away = [
        cv2.distanceTransform((~edge).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE) for edge in edges
    ]
    return float(away[0][edges[1]].mean() + away[1][edges[0]].mean()) / 2
