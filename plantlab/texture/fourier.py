"""From counts of uniform patterns to features that do not change when the image turns.

A histogram has P − 1 rows of P bins (row n − 1 holds the patterns with n ones, in each rotation), followed by
three single bins: all zeros, all ones, and every pattern that is not uniform.
"""

import numpy as np

HISTOGRAMS = ("fourier", "invariant", "plain")


def bin_count(points: int) -> int:
    return points * (points - 1) + 3


def bin_pattern(index: int, points: int) -> np.ndarray | None:
    """The bits of a bin's pattern, or None for the bin of non-uniform patterns."""
    row, rotation = divmod(index, points)
    if row < points - 1:
        return np.roll(np.arange(points) <= row, rotation)
    return np.full(points, bool(rotation)) if rotation < 2 else None


def histograms(counts: np.ndarray) -> np.ndarray:
    """(..., bins, bins) joint counts as (..., 2, bins) counts of sign and of magnitude patterns."""
    return np.stack([counts.sum(-1, dtype=np.int32), counts.sum(-2, dtype=np.int32)], axis=-2)


def histogram_features(histogram: np.ndarray, points: int, kind: str = "fourier") -> np.ndarray:
    """Features of (..., bins) counts, divided by their total. An empty histogram gives zeros.

    "fourier" takes each row's Fourier magnitudes (equations 3 and 4), "invariant" each row's sum
    (equation 2), and "plain" the bins as they are.
    """
    shares = histogram / np.maximum(histogram.sum(-1, keepdims=True), 1e-9)
    lead = shares.shape[:-1]
    rows = shares[..., :-3].reshape(*lead, points - 1, points)
    if kind == "fourier":
        rows = np.abs(np.fft.rfft(rows))
    elif kind == "invariant":
        rows = rows.sum(-1)
    return np.concatenate([rows.reshape(*lead, -1), shares[..., -3:]], axis=-1).astype(np.float32)


def feature_names(points: int, kind: str = "fourier") -> list[str]:
    """Names in the order of `histogram_features`: n counts ones, u is a frequency and r a rotation."""
    columns = {
        "fourier": [f"_u{u}" for u in range(points // 2 + 1)],
        "invariant": [""],
        "plain": [f"_r{r}" for r in range(points)],
    }[kind]
    return [f"n{n}{column}" for n in range(1, points) for column in columns] + ["zeros", "ones", "other"]
