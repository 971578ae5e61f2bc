"""Colour statistics for the cut-out: smooth histograms in CIELAB, and contrast between neighbours."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plantlab.compiled import kernel
from plantlab.cutout.masks import Field
from plantlab.images import Pixels

# OpenCV's 8-bit CIELAB. Lightness gets wide bins, because shade changes it across one petal.
_BIN_WIDTHS = (20, 5, 5)
_BINS = (13, 52, 52)
_BIN_OFFSETS = [
    np.arange(256, dtype=np.int32) // width * stride
    for width, stride in zip(_BIN_WIDTHS, (_BINS[1] * _BINS[2], _BINS[2], 1), strict=True)
]
_RARE = 1e-4  # the density below which a colour counts as unseen
_MOST_EVIDENCE = 4.0
_LIGHTNESS_WEIGHT = 0.5 * 100 / 255


def _spreading(bins: int) -> Field:
    apart = np.arange(bins)[:, None] - np.arange(bins)
    bell = np.exp(-0.5 * apart**2) + 0.02 * np.exp(-0.5 * (apart / 3) ** 2)
    return np.where(bell > 1e-6, bell / bell[bins // 2].sum(), 0).astype(np.float32)


_SPREADINGS = [_spreading(bins) for bins in _BINS]


def to_lab(image: Pixels) -> Pixels:
    return cv2.cvtColor(image, cv2.COLOR_RGB2Lab)


def colour_bins(lab: Pixels) -> NDArray[np.int32]:
    lightness, red, yellow = map(cv2.LUT, cv2.split(lab), _BIN_OFFSETS)
    return lightness + red + yellow


def density(bins: NDArray[np.int32], weights: Field) -> Field:
    """How likely each bin's colour is among the weighted pixels."""
    shares = np.zeros(_BINS, np.float32)
    _add_shares(shares.ravel(), bins.ravel(), np.asarray(weights, np.float32).ravel())
    lightness, red, yellow = _SPREADINGS
    return (lightness.T @ (red.T @ shares @ yellow).reshape(len(shares), -1)).ravel()


@kernel
def _add_shares(shares: Field, bins: NDArray[np.int32], weights: Field) -> None:
    total = 1e-9
    for at in range(len(bins)):
        total += weights[at]
    scale = np.float32(1 / total)
    for at in range(len(bins)):
        if weights[at] > 1e-9:
            shares[bins[at]] += scale * weights[at]


def colour_evidence(inside: Field, outside: Field) -> Field:
    """For each bin, the log odds that its colour belongs to the object."""
    return np.clip(np.log((inside + _RARE) / (outside + _RARE)), -_MOST_EVIDENCE, _MOST_EVIDENCE)


def boundary_costs(lab: Pixels) -> tuple[Field, Field]:
    """What a cut costs between neighbours across and down: about 1 in flat colour, little at an edge."""
    weights = np.array([[_LIGHTNESS_WEIGHT**2, 1, 1]], np.float32)
    changes = cv2.absdiff(lab[:, 1:], lab[:, :-1]), cv2.absdiff(lab[1:], lab[:-1])
    steps = [cv2.transform(np.square(change, dtype=np.float32), weights) for change in changes]
    usual = sum(float(step.mean()) for step in steps) + 1e-3
    across, down = (0.05 + np.exp(np.maximum(step / -usual, -20)) for step in steps)
    return across, down
