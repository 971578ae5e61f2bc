"""A Gaussian blur of just the pixels near a region, which on a leaf scan is half its bounding box."""

import numpy as np
from numpy import uint64

from plantlab.compiled import inlined, kernel


@kernel
def spans_near(runs: np.ndarray, rows: int, width: int, reach: int) -> np.ndarray:
    """For each row, the first column and the one after the last within `reach` of the runs."""
    spans = np.zeros((rows, 2), np.int64)
    spans[:, 0] = width
    for run in range(len(runs)):
        row, first = divmod(np.int64(runs[run, 0]), width)
        for near in range(row - reach, row + reach + 1):
            spans[near, 0] = min(spans[near, 0], first - reach)
            spans[near, 1] = max(spans[near, 1], first + np.int64(runs[run, 1]) + reach)
    return spans


@inlined
def _convolve(
    source: np.ndarray, start: int, offsets: np.ndarray, weights: np.ndarray, out: np.ndarray, length: int
) -> None:
    for x in range(length):
        out[x] = weights[0] * source[start + x]
    # Two distances a pass halve the reading and writing of `out`.
    for near in range(1, len(weights), 2):
        far = min(near + 1, len(weights) - 1)
        first, second = weights[near], weights[far] if far > near else np.float32(0)
        a, b = offsets[near], offsets[far]
        for x in range(length):
            at = start + x
            out[x] += first * (source[at + a] + source[at - a]) + second * (source[at + b] + source[at - b])


@kernel
def blur(grey: np.ndarray, width: int, spans: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """Fill the spans of flat `out`. `weights` run from the centre outwards, and stay inside `grey`."""
    radius, line = len(weights) - 1, np.empty(width, np.float32)
    # Offsets come from arrays: computed in the loop, they make LLVM fall back to its scalar code.
    across = np.arange(len(weights)).astype(np.uint64)
    down = across * uint64(width)
    for row in range(len(spans)):
        start, length = row * width + spans[row, 0], spans[row, 1] - spans[row, 0]
        if length > 0:
            _convolve(grey, uint64(start - radius), down, weights, line, uint64(length + 2 * radius))
            _convolve(line, uint64(radius), across, weights, out[start:], uint64(length))
