"""The compiled heart of the local binary patterns.

Images are flat, padded arrays, and a region is a list of runs along rows. Loops take two opposite neighbours
over one run, with unsigned indices and 32-bit values, which is what lets LLVM vectorise them.
"""

import numpy as np
from numpy import float32, int32, uint64

from plantlab.compiled import inlined, kernel

SIGN_TOLERANCE = float32(-0.001)
SLACK = 32
"""Runs are worked in whole blocks of this many pixels, so arrays need as many spare values at their end."""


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


@inlined
def _differences(grey: np.ndarray, at: int, taps: tuple, weights: tuple, used: int) -> tuple:
    """Neighbour minus centre for two opposite neighbours, each sampled from `used` pixels."""
    ahead = weights[0] * grey[at + taps[0]] + weights[1] * grey[at + taps[1]]
    behind = weights[0] * grey[at - taps[0]] + weights[1] * grey[at - taps[1]]
    if used > 2:
        ahead += weights[2] * grey[at + taps[2]] + weights[3] * grey[at + taps[3]]
        behind += weights[2] * grey[at - taps[2]] + weights[3] * grey[at - taps[3]]
    return ahead - grey[at], behind - grey[at]


@inlined
def _neighbour(taps: np.ndarray, weights: np.ndarray, p: int) -> tuple:
    """Neighbour p's taps and weights as tuples, which stay in registers."""
    where = uint64(taps[p, 0]), uint64(taps[p, 1]), uint64(taps[p, 2]), uint64(taps[p, 3])
    return where, (weights[p, 0], weights[p, 1], weights[p, 2], weights[p, 3])


@kernel
def differences_at(grey: np.ndarray, at: int, taps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    found = np.empty((2, len(taps) // 2), np.float32)
    for p in range(len(taps) // 2):
        where, shares = _neighbour(taps, weights, p)
        found[0, p], found[1, p] = _differences(grey, at, where, shares, 4)
    return found.ravel()


@inlined
def _sum_magnitudes(
    grey: np.ndarray, start: int, length: int, taps: tuple, weights: tuple, used: int
) -> tuple:
    first, second = float32(0), float32(0)
    for x in range(length):
        ahead, behind = _differences(grey, start + x, taps, weights, used)
        first += abs(ahead)
        second += abs(behind)
    return first, second


@kernel
def mean_magnitudes(grey: np.ndarray, runs: np.ndarray, taps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equation 6: the mean absolute difference over the runs, for each direction."""
    totals, half, pixels = np.zeros(len(taps)), len(taps) // 2, 0.0
    for run in range(len(runs)):
        start, length = runs[run, 0], runs[run, 1]
        pixels += length
        for p in range(half):
            where, shares = _neighbour(taps, weights, p)
            if shares[2] == 0:
                ahead, behind = _sum_magnitudes(grey, start, length, where, shares, 2)
            else:
                ahead, behind = _sum_magnitudes(grey, start, length, where, shares, 4)
            totals[p] += ahead
            totals[p + half] += behind
    return (totals / max(pixels, 1.0)).astype(np.float32)


@inlined
def _set_bits(
    grey: np.ndarray,
    start: int,
    length: int,
    pair: tuple,
    used: int,
    signs: np.ndarray,
    magnitudes: np.ndarray,
) -> None:
    taps, weights, bits, thresholds = pair
    none = int32(0)
    for x in range(length):
        ahead, behind = _differences(grey, start + x, taps, weights, used)
        signs[x] |= (bits[0] if ahead >= SIGN_TOLERANCE else none) | (
            bits[1] if behind >= SIGN_TOLERANCE else none
        )
        large = (bits[0] if abs(ahead) > thresholds[0] else none) | (
            bits[1] if abs(behind) > thresholds[1] else none
        )
        magnitudes[x] |= large


@inlined
def _bit_number(single_bit: int32) -> int32:
    # A power of two's float exponent; unlike counting zeros, this vectorises on every processor.
    return int32(int32(float32(single_bit).view(np.int32) >> int32(23)) - int32(127))


@kernel
def pattern_bin(code: int32, points: int32) -> int32:
    """A code's bin: (ones − 1) · P + rotation if uniform, then all zeros, all ones and the rest."""
    code, points = int32(code), int32(points)
    full = int32(int32(int32(1) << points) - int32(1))
    turned = int32(int32(int32(code << int32(1)) & full) | int32(code > int32(full >> int32(1))))
    starts, ends = int32(code & ~turned), int32(turned & ~code)
    rotation = _bit_number(starts)
    ones = int32(_bit_number(ends) - rotation)
    ones = int32(ones + points) if ones < 0 else ones
    special = int32(points * int32(points - int32(1)))
    found = int32(int32(int32(ones - int32(1)) * points) + rotation)
    found = int32(special + int32(2)) if int32(starts & int32(starts - int32(1))) else found
    return int32(special + int32(code & int32(1))) if starts == 0 else found


@inlined
def _mark_interior(inside: np.ndarray, start: int, length: int, nearest: np.ndarray, out: np.ndarray) -> None:
    """Ones where a run's pixels have all their neighbours in the mask."""
    for x in range(length):
        out[x] = 1
    for p in range(len(nearest) // 2):
        ahead, behind = start + uint64(nearest[p]), start - uint64(nearest[p])
        for x in range(length):
            out[x] &= inside[ahead + x] & inside[behind + x]


@kernel
def interior_of(inside: np.ndarray, runs: np.ndarray, nearest: np.ndarray) -> np.ndarray:
    interior = np.zeros_like(inside)
    for run in range(len(runs)):
        _mark_interior(inside, runs[run, 0], runs[run, 1], nearest, interior[runs[run, 0] :])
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
    longest, half = uint64(0), points // 2
    for run in range(len(runs)):
        longest = max(longest, runs[run, 1] + uint64(SLACK))
    signs, magnitudes = np.empty(longest, np.int32), np.empty(longest, np.int32)
    cells, interior = np.empty(longest, np.uint32), np.empty(longest, np.uint8)
    traced = uint64(0)
    for run in range(len(runs)):
        start, length = runs[run, 0], runs[run, 1]
        padded = (length + uint64(SLACK - 1)) // uint64(SLACK) * uint64(SLACK)
        for x in range(padded):
            signs[x] = magnitudes[x] = 0
        for p in range(half):
            where, shares = _neighbour(taps, weights, p)
            pair = (
                where,
                shares,
                (int32(1 << p), int32(1 << (p + half))),
                (thresholds[p], thresholds[p + half]),
            )
            if shares[2] == 0:
                _set_bits(grey, start, padded, pair, 2, signs, magnitudes)
            else:
                _set_bits(grey, start, padded, pair, 4, signs, magnitudes)
        _mark_interior(inside, start, padded, nearest, interior)
        for x in range(padded):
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
