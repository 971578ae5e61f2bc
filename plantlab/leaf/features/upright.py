"""Turn a blade tip upwards and bring it to a standard area, which undoes the camera's distance and angle."""

from dataclasses import dataclass

import cv2
import numpy as np

SIDE = 260.0
"""The square root of the standard blade's area, in pixels."""
_MARGIN = 6


@dataclass(frozen=True)
class Upright:
    grey: np.ndarray
    cover: np.ndarray
    """How much of each pixel is blade, 0–255."""
    transform: np.ndarray
    """The (2, 3) affine map from the photo's crop to here."""

    def turned_over(self) -> "Upright":
        transform = -self.transform
        transform[:, 2] += np.subtract(self.grey.shape[::-1], 1)
        return Upright(cv2.flip(self.grey, -1), cv2.flip(self.cover, -1), transform)


def blade_axes(blade: np.ndarray, base: np.ndarray | None) -> np.ndarray:
    """The (2, 2) rotation and scaling that stands the blade on its base, or failing that on either end."""
    moments = cv2.moments(blade.view(np.uint8), True)
    area = moments["m00"]
    spread, directions = np.linalg.eigh(
        np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / area
    )
    up = directions[:, 1]
    if base is not None:
        outward = np.array([moments["m10"], moments["m01"]]) / area - base + 1e-6
        outward /= np.linalg.norm(outward)
        is_long = spread[1] > 2 * spread[0] and abs(up @ outward) > 0.8
        up = up * np.sign(up @ outward) if is_long else outward
    # A needle at the standard area would be thousands of pixels long.
    scale = SIDE * min(area**-0.5, 0.9 / (spread[1] + 1) ** 0.5)
    return scale * np.array([[-up[1], up[0]], [-up[0], -up[1]]])


def stand_upright(grey: np.ndarray, blade: np.ndarray, axes: np.ndarray) -> Upright:
    edge = np.vstack(cv2.findContours(blade.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
    points = axes @ edge[:, 0].T
    corner = points.min(1) - _MARGIN
    size = (points.max(1) + _MARGIN + 1 - corner).astype(int).tolist()
    transform = np.column_stack([axes, -corner])
    return Upright(
        warp(grey, transform, size, cv2.BORDER_REPLICATE),
        warp(blade.view(np.uint8) * np.uint8(255), transform, size, cv2.BORDER_CONSTANT),
        transform,
    )


def warp(picture: np.ndarray, transform: np.ndarray, size: list[int], border: int) -> np.ndarray:
    """An affine warp that first blurs away what the smaller grid could not hold."""
    scale = abs(np.linalg.det(transform[:, :2])) ** 0.5
    if scale < 0.8:
        picture = cv2.GaussianBlur(picture, None, 0.45 * (scale**-2 - 1) ** 0.5, borderType=border)
    return cv2.warpAffine(picture, transform, size, borderMode=border)
