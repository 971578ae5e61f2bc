"""Small operations on masks and the pixels under them."""

import cv2
import numpy as np


def outlines(mask: np.ndarray) -> list[np.ndarray]:
    """The outer contour of each piece as (n, 1, 2) column and row, largest piece first."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return sorted(contours, key=enclosed_area, reverse=True)


def enclosed_area(contour: np.ndarray) -> float:
    """Pixels in a piece with its holes filled, by Pick's theorem."""
    return float(cv2.contourArea(contour)) + len(contour) / 2 + 1


def filled(contours: list[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape[:2], np.uint8)
    cv2.drawContours(mask, contours, -1, 1, cv2.FILLED)
    return mask.view(bool)


def quantile(values: np.ndarray, share: float = 0.5) -> float:
    """Of a flat array, and 0 of an empty one. On small arrays this is several times quicker than NumPy's."""
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank]) if len(values) else 0.0
