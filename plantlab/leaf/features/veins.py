"""Which way the veins run and how they stand out, whatever the camera's contrast."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from plantlab.compiled import kernel
from plantlab.leaf.features.tally import circular, linear, tally
from plantlab.leaf.features.upright import Upright
from plantlab.leaf.masks import quantile

_WIDTHS = (0.8, 1.6, 3.2)
_GRID = 3


class Veins:
    """Ridges and valleys of three widths, sampled on a grid over the blade."""

    def __init__(self, upright: Upright) -> None:
        inside = (upright.cover >= max(upright.cover.max() // 2, 1)).view(np.uint8)
        inside[0, 0] = 0  # a much enlarged speck can fill the picture, and would be infinitely deep
        depth = cv2.distanceTransform(inside, cv2.DIST_L2, 3)
        brightness = _without_edge(
            cv2.LUT(upright.grey, np.log(np.arange(256, dtype=np.float32) + 10)), depth
        )
        coarse = np.ascontiguousarray(depth[::_GRID, ::_GRID])
        cells = np.nonzero(coarse >= min(4, coarse.max() / 2))
        rows, columns = (
            np.clip(_GRID * cell, 1, side - 2) for cell, side in zip(cells, depth.shape, strict=True)
        )
        self.points = columns + 1j * rows
        body = coarse > 0
        widths = body.sum(1)
        middle = np.where(widths, body @ np.arange(body.shape[1]) / np.maximum(widths, 1), body.shape[1] / 2)
        middle, reach = gaussian_filter1d(np.stack([middle, widths / 2]), 8 / _GRID)
        across = ((cells[1] - middle[cells[0]]) / (reach[cells[0]] + 0.3)).astype(np.float32)
        self.side, self.across = np.copysign(np.float32(1), across), np.abs(across)
        self.along, self.depth = rows / len(depth), coarse[cells] / max(coarse.max(), 1)
        slope = cv2.GaussianBlur(coarse, None, 5 / _GRID)
        self.inward = np.arctan2(
            cv2.Sobel(slope, -1, 0, 1)[cells], cv2.Sobel(slope, -1, 1, 0)[cells] * self.side
        )
        self.ridges = []
        for width in _WIDTHS:
            size = 2 * round(2.5 * width) + 1
            xx, yy, xy = _second_derivatives(cv2.GaussianBlur(brightness, (size, size), width), rows, columns)
            valley = np.copysign(np.float32(1), xx + yy)
            straight, slanted = (xx - yy) * valley, 2 * xy * self.side * valley
            strength = np.sqrt(straight**2 + slanted**2)
            usual = quantile(strength[::4]) + 1e-6
            strength = np.minimum(strength / usual, 4)
            self.ridges.append(
                (np.arctan2(slanted, straight) / 2, strength * np.sqrt(strength), (xx + yy) / usual)
            )

    def chevron(self) -> float:
        """From −1 to 1: positive when side veins point upwards, as they do on an upright leaf."""
        return float(
            np.mean(
                [np.sin(2 * normal) @ strength / (strength.sum() + 1) for normal, strength, _ in self.ridges]
            )
        )

    def features(self, weights: np.ndarray) -> np.ndarray:
        depth, along = linear(self.depth, 0.05, 0.7, 3), linear(self.along, 0.15, 0.85, 3)
        across, from_midrib = linear(self.across, 0, 0.9, 3), linear(self.across, 0, 0.6, 3)
        found = []
        for normal, strength, relief in self.ridges:
            for importance, counts in (
                (1.0, tally(weights * strength, depth, circular(normal - self.inward, np.pi, 12))),
                (0.8, tally(weights, from_midrib, linear(np.arcsinh(relief), -3, 3, 9))),
                (0.4, tally(weights * strength, along, across, circular(normal, np.pi, 12))),
            ):
                found.append(importance * np.sqrt(counts / (counts.sum(-1, keepdims=True) + 0.5)))
        return np.concatenate(found, axis=None)


def _without_edge(brightness: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """Continue the blade's shade beyond its edge, which would otherwise be the strongest vein of all."""
    safe = depth > 2
    weight = safe.astype(np.float32)
    total, share = (cv2.blur(picture[::2, ::2], (7, 7)) for picture in (brightness * weight, weight))
    return np.where(safe, brightness, cv2.resize(total / (share + np.float32(1e-4)), depth.shape[::-1]))


@kernel
def _second_derivatives(picture: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    found = np.empty((3, len(rows)), np.float32)
    for at in range(len(rows)):
        y, x = rows[at], columns[at]
        twice = 2 * picture[y, x]
        found[0, at] = picture[y, x - 1] + picture[y, x + 1] - twice
        found[1, at] = picture[y - 1, x] + picture[y + 1, x] - twice
        found[2, at] = (
            picture[y + 1, x + 1] + picture[y - 1, x - 1] - picture[y + 1, x - 1] - picture[y - 1, x + 1]
        ) / 4
    return found
