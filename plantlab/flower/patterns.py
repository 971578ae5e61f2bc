"""Local patterns of edges and colour, sampled all over a flower.

A pattern is a rosette of seven cells, each with the strength of its edges in six directions and its colour.
The rosette turns with the local grain, so a pattern does not depend on which way a petal points.
"""

from functools import cache

import cv2
import numpy as np

from plantlab.flower.portrait import PLACES, SIDE, Portrait, second_order

_RING = 6
_DIRECTIONS = 6
_OFFSETS = np.append(0, 1.5 * np.exp(2j * np.pi * np.arange(_RING) / _RING)).astype(np.complex64)
# Edge directions are held as four circular harmonics, which turn exactly, and only then put into bins.
_HARMONICS = np.arange(4)
_BINS = (
    np.array([1, 1.6, 0.9, 0.35])[:, None]
    * np.exp(-2j * np.pi * np.outer(_HARMONICS, np.arange(_DIRECTIONS)) / _DIRECTIONS)
).astype(np.complex64)
_MIRRORED_RING = -np.arange(_RING) % _RING
_MIRRORED_EDGES = np.add.outer(
    np.append(0, 1 + _MIRRORED_RING) * _DIRECTIONS, -np.arange(_DIRECTIONS) % _DIRECTIONS
).ravel()
_MIRRORED_TINTS = np.add.outer(2 * _MIRRORED_RING, (0, 1)).ravel()
_FLOOR = 5e-5
_AVERAGE = np.full(len(_OFFSETS), 1 / len(_OFFSETS), np.float32)  # NumPy's mean is slow on so short an axis


class Patterns:
    """The patterns of one portrait, at any cell size."""

    def __init__(self, portrait: Portrait, stride: int = 3) -> None:
        cover = portrait.cover
        # The brightest channel shows folds and veins in a petal of any colour; its logarithm evens out shade.
        brightness = np.log1p(np.maximum.reduce(cv2.split(portrait.pixels)) / np.float32(20))
        brightness *= 0.3 + 0.7 * cover
        gradient = cv2.Sobel(brightness, -1, 1, 0) + 1j * cv2.Sobel(brightness, -1, 0, 1)
        strength = abs(gradient)
        turn = gradient / (strength + 1e-7)
        self._edges = np.dstack([strength, gradient, gradient * turn, gradient * turn * turn]).view(
            np.float32
        )
        weight = cover[..., None] + 1e-3
        self._colours = np.dstack([portrait.lab * weight, weight])
        self._at = tuple(stride * index for index in np.nonzero(cover[::stride, ::stride] > 0))
        self._weights, self._stride = cover[self._at], stride

    def pooled(self, cell: float, upright: bool = False) -> np.ndarray:
        """One vector for cells of this size. `upright` rosettes do not turn, so up and down count."""
        edges = cv2.GaussianBlur(self._edges, (0, 0), cell / 2).view(np.complex64)
        heading = np.full(len(self._weights), 1j, np.complex64) if upright else self._grain(edges, cell)
        points = (self._at[1] + 1j * self._at[0])[:, None] + heading[:, None] * (cell * _OFFSETS)
        rows, columns = (
            np.rint(axis).astype(np.intp).clip(0, SIDE - 1) for axis in (points.imag, points.real)
        )
        cells = rows * SIDE + columns

        turned = (
            edges.reshape(-1, 4).take(cells, 0)
            * np.vander(heading.conj(), 4, True).astype(np.complex64)[:, None]
        )
        strengths = np.maximum((turned.reshape(-1, 4) @ _BINS).real, 0).reshape(len(cells), -1)
        total = strengths.sum(axis=1, keepdims=True)
        usual = np.median(total) + 1e-3
        shape = np.sqrt(strengths / (total + 0.3 * usual))
        level = shape.mean(axis=1, keepdims=True)

        sampled = cv2.GaussianBlur(self._colours, (0, 0), cell / 2).reshape(-1, 4).take(cells, 0)
        colours = sampled[..., :3] / sampled[..., 3:] / 100
        colour = _AVERAGE @ colours
        tints = (colours[:, 1:, 1:] - colour[:, None, 1:]).reshape(len(cells), -1) / 0.6

        place = PLACES[self._at]
        radius = abs(place)
        outward = (heading * place.conj()).real / radius
        # The factors bring each quantity to about the spread of one edge strength.
        context = [
            np.full_like(radius, 0.3),
            3 * level,
            0.1 * np.log(total / usual + 0.1),
            colour - np.array([0.6, 0, 0], np.float32),
            2 * np.sqrt(_AVERAGE @ np.square(colours - colour[:, None])),
            0.4 * (radius - 0.65),
            0.5 * np.exp(-np.square(radius / 0.3)),
            0.5 * (1 - sampled[..., 3].mean(axis=1)),
            0.15 * outward,
            0.15 * (2 * outward**2 - 1),
        ]
        (even_shape, odd_shape), (even_tints, odd_tints) = (
            _folded(shape - level, _MIRRORED_EDGES),
            _folded(tints, _MIRRORED_TINTS),
        )
        halves = np.column_stack([even_shape, even_tints, *context]), np.hstack([odd_shape, odd_tints])
        return np.concatenate([second_order(half, self._weights, _FLOOR) for half in halves])

    def _grain(self, edges: np.ndarray, cell: float) -> np.ndarray:
        """The direction across the local edges and ridges, towards the brighter side."""
        blur = _strided_blur(0.87 * cell, self._stride)
        rows = blur @ edges[..., 1:3].copy().view(np.float32).reshape(SIDE, -1)
        around = (blur @ rows.reshape(len(blur), SIDE, -1)).view(np.complex64)
        slope, doubled = around[self._at[0] // self._stride, self._at[1] // self._stride].T
        axis = np.exp(0.5j * np.angle(doubled))
        return np.where((slope * axis.conj()).real < 0, -axis, axis)


def _folded(values: np.ndarray, mirrored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The parts that a mirror keeps and negates. Pooled apart, they equal those of a mirror image."""
    columns = np.arange(len(mirrored))
    first, second = values[:, columns < mirrored], values[:, mirrored[columns < mirrored]]
    kept = np.hstack([values[:, columns == mirrored], (first + second) * 0.5**0.5])
    return kept, (first - second) * 0.5**0.5


@cache
def _strided_blur(sigma: float, stride: int) -> np.ndarray:
    """A Gaussian blur along one axis as a matrix, with only the rows that are sampled."""
    return cv2.GaussianBlur(np.eye(SIDE, dtype=np.float32), (1, 0), sigma)[::stride].copy()
