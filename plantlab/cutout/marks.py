"""What a user marks on a photo: a box around the object, and strokes that correct its outline."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from plantlab.errors import PlantlabError
from plantlab.images import Box

Shape = tuple[int, ...]  # rows and columns first
SMALLEST_SIDE = 8


@dataclass(frozen=True)
class Stroke:
    """A painted line: on the object if `keep`, otherwise on the background.

    `points` are (row, column) and, like `width`, in the image's own pixels.
    """

    points: Sequence[tuple[float, float]]
    keep: bool
    width: float = 9.0

    def scaled(self, factor: float) -> Stroke:
        points = tuple((row * factor, column * factor) for row, column in self.points)
        return Stroke(points, self.keep, self.width * factor)


def checked_box(box: Iterable[float], shape: Shape, name: str = "The image") -> Box:
    """The box with its corners in order and inside the image, or an error if too little is left."""
    try:
        left, top, right, bottom = (round(float(side)) for side in box)
    except (TypeError, ValueError, OverflowError) as error:
        raise PlantlabError(
            f"{name}: {box!r} is not a box. Give four numbers in pixels: left, top, right, bottom."
        ) from error
    rows, columns = shape[:2]
    if min(rows, columns) < SMALLEST_SIDE:
        raise PlantlabError(f"{name} is only {columns} × {rows} pixels. Use a larger photo.")
    given = (left, top, right, bottom)
    left, right = max(0, min(left, right)), min(columns, max(left, right))
    top, bottom = max(0, min(top, bottom)), min(rows, max(top, bottom))
    if right < left or bottom < top:
        raise PlantlabError(
            f"{name}: the box {given} lies outside its {columns} × {rows} pixels. Draw it on the photo."
        )
    if min(right - left, bottom - top) < SMALLEST_SIDE:
        raise PlantlabError(
            f"{name}: the box {given} covers only {right - left} × {bottom - top} pixels of the photo. "
            f"Draw one of at least {SMALLEST_SIDE} pixels a side."
        )
    return left, top, right, bottom


def scaled_box(box: Box, shape: Shape, new_shape: Shape) -> Box:
    """The same box on a resized copy of the image, at least two pixels a side where there is room."""
    down, across = new_shape[0] / shape[0], new_shape[1] / shape[1]
    left = max(0, min(round(box[0] * across), new_shape[1] - 2))
    top = max(0, min(round(box[1] * down), new_shape[0] - 2))
    right = min(new_shape[1], max(round(box[2] * across), left + 2))
    bottom = min(new_shape[0], max(round(box[3] * down), top + 2))
    return left, top, right, bottom


def box_size(box: Box) -> float:
    """The side of a square of the same area."""
    return math.sqrt((box[2] - box[0]) * (box[3] - box[1]))


def grown_box(box: Box, share: float, shape: Shape) -> Box:
    """The box with a margin of this share of its size, as far as the image allows."""
    margin = math.ceil(share * box_size(box))
    left, top, right, bottom = box
    return (
        max(0, left - margin),
        max(0, top - margin),
        min(shape[1], right + margin),
        min(shape[0], bottom + margin),
    )
