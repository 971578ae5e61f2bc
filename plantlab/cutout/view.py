"""The part of a photo that one stage of the cut-out works on."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from plantlab.cutout.marks import Stroke
from plantlab.cutout.masks import Field, Mask, resized
from plantlab.images import Box, Pixels

_SMALLEST_SIDE, _LARGEST_SIDE = 8, 4096


class View:
    """A window of the image at some scale, with the box and the strokes laid over it.

    `x` and `y` run from −1 to 1 across the box.
    """

    def __init__(self, image: Pixels, window: Box, scale: float, box: Box, strokes: Sequence[Stroke]) -> None:
        left, top, right, bottom = window
        sides = np.array([bottom - top, right - left])
        shape = tuple(np.clip(np.rint(sides * scale), _SMALLEST_SIDE, _LARGEST_SIDE).astype(int).tolist())
        self.pixels = resized(image[top:bottom, left:right], shape)
        self.x = _box_coordinates(left, right, shape[1], box[0], box[2])[None, :]
        self.y = _box_coordinates(top, bottom, shape[0], box[1], box[3])[:, None]
        self.inside: Mask = (abs(self.x) <= 1) & (abs(self.y) <= 1)
        paint = np.zeros(shape, np.uint8)
        for stroke in strokes:
            points = (np.array(stroke.points, float).reshape(-1, 2) + 0.5 - (top, left)) * (shape / sides)
            # Doubling the points makes a single click a dot.
            line = np.floor(points[:, ::-1]).astype(np.int32).repeat(2, axis=0)
            thickness = int(np.clip(stroke.width * scale, 1, max(shape)))
            cv2.polylines(paint, [line], False, 1 if stroke.keep else 2, thickness)
        self.kept: Mask = paint == 1
        self.dropped: Mask = paint == 2

    @cached_property
    def radius(self) -> Field:
        return np.hypot(self.x, self.y)

    @cached_property
    def rim(self) -> Mask:
        """Where the box reaches the photo's frame, so that no surroundings show."""
        rim = self.inside.copy()
        rim[1:-1, 1:-1] = False
        return rim


def _box_coordinates(start: int, stop: int, count: int, low: int, high: int) -> Field:
    centres = start + (np.arange(count) + 0.5) * (stop - start) / count
    return ((2 * centres - low - high) / (high - low)).astype(np.float32)
