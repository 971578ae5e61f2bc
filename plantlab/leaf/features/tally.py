"""Soft histograms: a sample is shared between its nearest bins, so features change smoothly."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plantlab.compiled import kernel


class Axis(NamedTuple):
    """Samples as positions among `bins` bins. Past the last bin, a circular axis starts again."""

    positions: np.ndarray
    bins: int


def linear(values: ArrayLike, low: float, high: float, bins: int) -> Axis:
    positions = (np.asarray(values, np.float32) - np.float32(low)) * np.float32((bins - 1) / (high - low))
    return Axis(np.minimum(np.maximum(positions, 0), bins - 1), bins)


def circular(angles: np.ndarray, period: float, bins: int) -> Axis:
    turns = np.asarray(angles, np.float32) * np.float32(1 / period)
    return Axis((turns - np.floor(turns)) * bins, bins)


def tally(weights: np.ndarray, *axes: Axis) -> np.ndarray:
    """The joint histogram of up to three axes."""
    first, second, third = [*axes, *[Axis(axes[0].positions, 1)] * (3 - len(axes))][:3]
    counts = _tally(np.asarray(weights, np.float32), *first, *second, *third)
    return counts.reshape([axis.bins for axis in axes])


def root_shares(counts: np.ndarray) -> np.ndarray:
    """Square roots of the shares, whose Euclidean distances are Hellinger's."""
    return np.sqrt(counts / max(counts.sum(), 1e-9)).ravel()


@kernel
def _split(position: float, bins: int) -> tuple:
    below = min(max(int(position), 0), bins - 1)
    return (
        np.uint64(below),
        np.uint64(below + 1 if below + 1 < bins else 0),
        min(position - np.float32(below), np.float32(1)),
    )


@kernel
def _tally(
    weights: np.ndarray,
    first: np.ndarray,
    rows: int,
    second: np.ndarray,
    columns: int,
    third: np.ndarray,
    layers: int,
) -> np.ndarray:
    counts = np.zeros((rows, columns, layers), np.float32)
    for at in range(len(weights)):
        row, next_row, down = _split(first[at], rows)
        column, next_column, right = _split(second[at], columns)
        layer, next_layer, deep = _split(third[at], layers)
        lower = weights[at] * down
        for i, in_row in ((row, weights[at] - lower), (next_row, lower)):
            beside = in_row * right
            for j, in_cell in ((column, in_row - beside), (next_column, beside)):
                if layers == 1:
                    counts[i, j, 0] += in_cell
                else:
                    counts[i, j, layer] += in_cell - in_cell * deep
                    counts[i, j, next_layer] += in_cell * deep
    return counts
