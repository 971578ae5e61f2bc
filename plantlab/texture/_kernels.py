"""The compiled heart of the local binary patterns.

Images are flat, padded arrays, and a region is a list of runs along rows. Loops take one neighbour at a time
over one run, with unsigned indices and 32-bit values, which is what lets LLVM vectorise them.
"""

import numpy as np
from numpy import float32, int32, uint64

from plantlab.compiled import kernel

SIGN_TOLERANCE = float32(-0.001)


@kernel
def find_runs(inside: np.ndarray) -> np.ndarray:
    """(start, length) of each stretch of ones in a flat mask that begins and ends with a zero."""
    changes = 0
    for at in range(uint64(inside.size - 1)):
        changes += inside[at] != inside[at + uint64(1)]
    runs = np.empty((changes // 2, 2), np.uint64)
    found = 0
    for block in range(0, inside.size - 1, 64):
        first, stop = uint64(block), uint64(min(block + 64, inside.size - 1))
        changed = np.uint8(0)
        for at in range(first, stop):
            changed |= inside[at] ^ inside[at + uint64(1)]
        if changed:
            for at in range(first + uint64(1), stop + uint64(1)):
                if inside[at] > inside[at - uint64(1)]:
                    runs[found, 0] = at
                elif inside[at] < inside[at - uint64(1)]:
                    runs[found, 1] = at - runs[found, 0]
                    found += 1
    return runs


@kernel
def difference(grey: np.ndarray, at: int, taps: tuple, weights: tuple, used: int) -> float:
    """Neighbour minus centre, from the `used` pixels that the bilinear sample rests on."""
    # `used` is the same along a run, so LLVM makes one loop for each case.
    if used == 1:
        return grey[at + taps[0]] - grey[at]
    sample = weights[0] * grey[at + taps[0]] + weights[1] * grey[at + taps[1]]
    if used > 2:
        sample += weights[2] * grey[at + taps[2]] + weights[3] * grey[at + taps[3]]
    return sample - grey[at]


@kernel
def neighbour(taps: np.ndarray, weights: np.ndarray, p: int) -> tuple:
    """Neighbour p's taps and weights as tuples, which stay in registers, and how many of them count."""
    t, w = taps[p], weights[p]
    used = 1 if w[1] == 0 else 2 if w[2] == 0 else 4
    return (uint64(t[0]), uint64(t[1]), uint64(t[2]), uint64(t[3])), (w[0], w[1], w[2], w[3]), used


@kernel
def mean_magnitudes(grey: np.ndarray, runs: np.ndarray, taps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equation 6: the mean absolute difference over the runs, for each direction."""
    totals = np.zeros(len(taps))
    for run in range(len(runs)):
        start, length = runs[run, 0], runs[run, 1]
        for p in range(len(taps)):
            where, shares, used = neighbour(taps, weights, p)
            total = float32(0)
            for x in range(length):
                total += abs(difference(grey, start + x, where, shares, used))
            totals[p] += total
    return (totals / max(runs[:, 1].sum(), 1)).astype(np.float32)


@kernel
def _bit_number(single_bit: int) -> int:
    # A power of two's float exponent; unlike counting zeros, this vectorises on every processor.
    return int32(int32(float32(single_bit).view(np.int32) >> int32(23)) - int32(127))


@kernel
def pattern_bin(code: int, points: int) -> int:
    """A code's bin: (ones − 1) · P + rotation if uniform, then all zeros, all ones and the rest."""
    code, points = int32(code), int32(points)
    full = int32(int32(int32(1) << points) - int32(1))
    turned = int32(int32(int32(code << int32(1)) & full) | int32(code >> int32(points - int32(1))))
    starts, ends = int32(code & ~turned), int32(turned & ~code)
    rotation = _bit_number(starts)
    ones = int32(_bit_number(ends) - rotation)
    ones = int32(ones + points) if ones < 0 else ones
    special = int32(points * int32(points - int32(1)))
    found = int32(int32(int32(ones - int32(1)) * points) + rotation)
    found = int32(special + int32(2)) if int32(starts & int32(starts - int32(1))) else found
    return int32(special + int32(code & int32(1))) if starts == 0 else found


@kernel
def mark_interior(inside: np.ndarray, start: int, length: int, nearest: np.ndarray, out: np.ndarray) -> None:
    """Ones where a run's pixels have all their neighbours in the mask."""
    out[:length] = 1
    for p in range(len(nearest)):
        there = start + uint64(nearest[p])
        for x in range(length):
            out[x] &= inside[there + x]


@kernel
def interior_of(inside: np.ndarray, runs: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    interior = np.zeros_like(inside)
    for run in range(len(runs)):
        mark_interior(inside, runs[run, 0], runs[run, 1], nearest, interior[runs[run, 0] :])
    return interior


@kernel
def count_patterns(
    grey: np.ndarray,
    inside: np.ndarray,
    runs: np.ndarray,
    taps: np.ndarray,
    weights: np.ndarray,
    nearest: np.ndarray,
    thresholds: np.ndarray,
    trace: np.ndarray,
) -> np.ndarray:
    """Equations 1 and 5, counted by (border or interior, sign bin, magnitude bin).

    Unless `trace` is empty, it receives each pixel's sign code, magnitude code and cell, in run order.
    """
    points = len(taps)
    bins = int32(points * (points - 1) + 3)
    counts = np.zeros(2 * bins * bins, np.int32)
    longest = runs[:, 1].max() if len(runs) else uint64(0)
    signs, magnitudes = np.empty(longest, np.int32), np.empty(longest, np.int32)
    cells, interior = np.empty(longest, np.uint32), np.empty(longest, np.uint8)
    traced = uint64(0)
    for run in range(len(runs)):
        start, length = runs[run, 0], runs[run, 1]
        signs[:length] = 0
        magnitudes[:length] = 0
        for p in range(points):
            where, shares, used = neighbour(taps, weights, p)
            bit, threshold = int32(1 << p), thresholds[p]
            for x in range(length):
                step = difference(grey, start + x, where, shares, used)
                signs[x] |= bit if step >= SIGN_TOLERANCE else int32(0)
                magnitudes[x] |= bit if abs(step) > threshold else int32(0)
        mark_interior(inside, start, length, nearest, interior)
        for x in range(length):
            row = int32(int32(int32(interior[x]) * bins) + pattern_bin(signs[x], points))
            cells[x] = int32(row * bins) + pattern_bin(magnitudes[x], points)
        for x in range(length):
            counts[cells[x]] += 1
        if trace.size:
            for x in range(length):
                trace[0, traced + x], trace[1, traced + x] = signs[x], magnitudes[x]
                trace[2, traced + x] = cells[x]
            traced += length
    return counts.reshape(2, bins, bins)


@kernel
def difference_at(grey: np.ndarray, at: int, taps: np.ndarray, weights: np.ndarray, p: int) -> float:
    where, shares, used = neighbour(taps, weights, p)
    return difference(grey, at, where, shares, used)
