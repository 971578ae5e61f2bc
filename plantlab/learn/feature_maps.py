"""Additive kernels, and the explicit maps of Vedaldi and Zisserman that let a linear SVM imitate them."""

import numpy as np

from plantlab.compiled import kernel

FEATURE_MAPS = ("chi2", "hellinger", "intersection", "none")


def map_features(rows: np.ndarray, feature_map: str) -> np.ndarray:
    """Map non-negative (..., d) rows so that dot products approximate `exact_kernel`."""
    if feature_map == "none":
        return rows
    root = np.sqrt(rows)
    if feature_map == "hellinger":
        return root
    # Each kernel is √(xy) times a function of log(x/y); these are samples of that function's spectrum.
    if feature_map == "chi2":
        step, spectrum = 0.5, 1 / np.cosh(np.pi * 0.5 * np.arange(2))
    else:
        step, spectrum = 0.7, 2 / np.pi / (1 + 4 * (0.7 * np.arange(4)) ** 2)
    phase = step * np.log(np.maximum(rows, 1e-30))
    waves = [root * float(np.sqrt(step * spectrum[0]))]
    for frequency in range(1, len(spectrum)):
        amplitude = root * float(np.sqrt(2 * step * spectrum[frequency]))
        waves += [amplitude * np.cos(frequency * phase), amplitude * np.sin(frequency * phase)]
    return np.concatenate(waves, axis=-1)


def exact_kernel(first: np.ndarray, second: np.ndarray, feature_map: str) -> np.ndarray:
    """The (n, m) kernel values between rows: Σ 2xy/(x + y), Σ √(xy), Σ min(x, y) or Σ xy."""
    if feature_map in ("none", "hellinger"):
        return map_features(first, feature_map) @ map_features(second, feature_map).T
    return _additive(np.array(first, np.float32), np.array(second, np.float32), feature_map == "chi2")


@kernel
def _additive(first: np.ndarray, second: np.ndarray, chi2: bool) -> np.ndarray:
    values = np.empty((len(first), len(second)), np.float32)
    for i in range(len(first)):
        for j in range(len(second)):
            total = np.float32(0)
            for k in range(first.shape[1]):
                x, y = first[i, k], second[j, k]
                total += (x + x) * y / (x + y + np.float32(1e-30)) if chi2 else min(x, y)
            values[i, j] = total
    return values
