"""Outlines, boxes and strokes drawn on photos. Points are (row, column); nothing is changed in place."""

import cv2
import numpy as np

from plantlab.cutout.masks import Mask, resized_mask
from plantlab.images import Pixels
from plantlab.plots.style import rgb


def with_lines(
    picture: Pixels, lines: list[np.ndarray], colour: str, width: int = 2, closed: bool = False
) -> Pixels:
    """Lines with a dark rim, so that they show on any colour. A line of one point is a dot."""
    drawn = picture.copy()
    paths = [np.rint(line[:, ::-1]).astype(np.int32).repeat(2 if len(line) == 1 else 1, 0) for line in lines]
    cv2.polylines(drawn, paths, closed, (20, 20, 20), width + 2, cv2.LINE_AA)
    cv2.polylines(drawn, paths, closed, rgb(colour), width, cv2.LINE_AA)
    return drawn


def with_outline(picture: Pixels, mask: Mask, colour: str, width: int = 1) -> Pixels:
    """The edges of a mask of any size, holes included."""
    fitted = resized_mask(mask, picture.shape).view(np.uint8)
    contours, _ = cv2.findContours(fitted, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return with_lines(picture, [contour[:, 0, ::-1] for contour in contours], colour, width, closed=True)


def with_box(picture: Pixels, box: tuple[float, ...], colour: str = "#FFFFFF") -> Pixels:
    left, top, right, bottom = np.subtract(box, (0, 0, 1, 1))
    corners = np.array([(top, left), (top, right), (bottom, right), (bottom, left)])
    return with_lines(picture, [corners], colour, 1, closed=True)


def dimmed(picture: Pixels, mask: Mask, brightness: float = 0.55) -> Pixels:
    """The picture, darker outside a mask of any size."""
    fitted = resized_mask(mask, picture.shape).view(np.uint8)
    return cv2.copyTo(picture, fitted, cv2.convertScaleAbs(picture, alpha=brightness))


def squared(pixels: Pixels) -> Pixels:
    """Padded with its own edge colour, so that a row of pictures lines up."""
    rows, columns = pixels.shape[:2]
    side = max(rows, columns)
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    square = np.full((side, side, 3), np.median(edge, axis=0), np.uint8)
    top, left = (side - rows) // 2, (side - columns) // 2
    square[top : top + rows, left : left + columns] = pixels
    return square
