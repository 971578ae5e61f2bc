"""Pick out the leaves on a sheet from specks, rulers, colour cards, labels and the table."""

from dataclasses import dataclass

import cv2
import numpy as np

from plantlab.leaf.foreground import Foreground
from plantlab.leaf.masks import enclosed_area, filled, outlines

MAX_LEAVES = 100
_LEAST_PIXELS = 40
_SMALLEST_LEAF = 0.04  # of the largest on the sheet
_GAP = 0.02  # of the image's long side: pieces this close are one leaf whose thin stalk was lost


@dataclass(frozen=True)
class _Piece:
    contour: np.ndarray
    area: float
    plant_colour: float
    man_made: bool

    @property
    def merit(self) -> float:
        return self.area * (0.1 + self.plant_colour) * (0.003 if self.man_made else 1)


def leaf_masks(image: np.ndarray, foreground: Foreground) -> list[tuple[tuple[slice, slice], np.ndarray]]:
    """Each leaf's window in the image and its mask there, the most leaf-like first."""
    pieces = sorted(_pieces(image, foreground), key=lambda piece: -piece.merit)
    if not pieces:
        return []
    best = pieces[0]
    kept = [best] + [
        piece
        for piece in pieces[1:]
        if not piece.man_made
        and piece.area > 0.002 * best.area
        and piece.plant_colour >= 0.4 * best.plant_colour
    ]
    clusters = _clusters(kept, foreground.mask.shape)
    areas = [sum(piece.area for piece in cluster) for cluster in clusters]
    leaves = [
        cluster for cluster, area in zip(clusters, areas, strict=True) if area >= _SMALLEST_LEAF * areas[0]
    ]
    return [_cut(cluster, foreground) for cluster in leaves[:MAX_LEAVES]]


def _pieces(image: np.ndarray, foreground: Foreground) -> list[_Piece]:
    def outermost(mask: np.ndarray) -> list[_Piece]:
        contours = outlines(mask)[: 10 * MAX_LEAVES]
        return [
            _examine(contour, image, foreground) for contour in contours if enclosed_area(contour) >= smallest
        ]

    smallest = max(_LEAST_PIXELS, 1.5e-4 * foreground.mask.size)
    pieces = outermost(foreground.mask)
    if pieces and pieces[0].man_made and np.count_nonzero(foreground.mask) < 0.95 * pieces[0].area:
        # A rim of table or a printed frame hides the leaf that lies inside it.
        without_frame = foreground.mask.astype(np.uint8)
        cv2.floodFill(without_frame, None, pieces[0].contour[0, 0].tolist(), 0, flags=8)
        return outermost(without_frame) or pieces
    return pieces


def _window(points: np.ndarray, margin: int = 0) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(points)
    return slice(max(top - margin, 0), top + height + margin), slice(
        max(left - margin, 0), left + width + margin
    )


def _examine(contour: np.ndarray, image: np.ndarray, foreground: Foreground) -> _Piece:
    area, window = enclosed_area(contour), _window(contour)
    step = max(1, int(area**0.5 / 30))
    inside = filled([contour - (window[1].start, window[0].start)], foreground.mask[window].shape)
    chosen = (inside & foreground.mask[window])[::step, ::step]
    red, green, blue = image[window][::step, ::step][chosen].T.astype(np.float32) + 10
    # Green, yellow, brown and red all lack blue; ink, metal and shadow do not.
    plant_colour = float(np.mean(np.maximum(red, green) > 1.12 * blue)) if len(red) else 0.0
    sides = cv2.minAreaRect(contour)[1]
    rectangular = min(sides) > 6 and cv2.contourArea(contour) > 0.91 * sides[0] * sides[1]
    columns, rows = contour[:: len(contour) // 400 + 1, 0].T
    beyond = np.zeros(len(rows), bool)
    for down, right in ((-2, 0), (2, 0), (0, -2), (0, 2)):
        there = np.clip(rows + down, 0, image.shape[0] - 1), np.clip(columns + right, 0, image.shape[1] - 1)
        beyond |= (there[0] != rows + down) | (there[1] != columns + right) | ~foreground.sheet[there]
    return _Piece(contour, area, plant_colour, bool(rectangular or beyond.mean() > 0.42))


def _clusters(pieces: list[_Piece], shape: tuple[int, ...]) -> list[list[_Piece]]:
    if len(pieces) == 1:
        return [pieces]
    drawn = np.zeros(shape, np.uint8)
    cv2.drawContours(drawn, [piece.contour for piece in pieces], -1, 1, max(1, round(_GAP * max(shape))))
    numbers = cv2.connectedComponents(drawn)[1]
    clusters: dict[int, list[_Piece]] = {}
    for piece in pieces:
        column, row = piece.contour[0, 0]
        clusters.setdefault(numbers[row, column], []).append(piece)
    return sorted(clusters.values(), key=lambda cluster: -sum(piece.merit for piece in cluster))


def _cut(cluster: list[_Piece], foreground: Foreground) -> tuple[tuple[slice, slice], np.ndarray]:
    window = _window(np.vstack([piece.contour for piece in cluster]), margin=4)
    seen, departure = foreground.mask[window], foreground.departure[window]
    mask = filled([piece.contour - (window[1].start, window[0].start) for piece in cluster], seen.shape)
    # Gaps between leaflets show paper and stay open. Glints and pale patches are leaf.
    smallest = 0.001 * sum(piece.area for piece in cluster)
    for hole in outlines(mask & ~seen):
        if enclosed_area(hole) < smallest:
            break
        around = _window(hole)
        gap = filled([hole - (around[1].start, around[0].start)], seen[around].shape) & ~seen[around]
        if np.median(departure[around][gap]) < 0.3:
            mask[around][gap] = False
    return window, mask
