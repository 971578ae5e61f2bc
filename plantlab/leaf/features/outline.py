"""The margin (teeth and lobes, scale by scale) and the overall shape of a blade's outline."""

from itertools import pairwise

import cv2
import numpy as np
from scipy import fft

from plantlab.leaf.features.tally import circular, linear, root_shares, tally
from plantlab.leaf.features.upright import SIDE, Upright

_WIDTHS = 0.87 * 2 ** np.arange(7, dtype=np.float32)[:, None]  # of the smoothing along the outline, in pixels
_PAIRED_POINTS = 64


class Outline:
    """The blade's edge at one point a pixel, as complex numbers, and smoothed at doubling widths."""

    def __init__(self, upright: Upright) -> None:
        self.points = _trace(upright.cover)
        frequencies = fft.fftfreq(len(self.points)).astype(np.float32)
        spectra = fft.fft(self.points) * np.exp(-2 * np.minimum((np.pi * frequencies * _WIDTHS) ** 2, 15))
        curves, velocity = fft.ifft(spectra), fft.ifft(spectra * (2j * np.pi * frequencies))
        speed = np.abs(velocity) + np.float32(1e-6)
        self.tangents = velocity / speed
        moments = cv2.moments(np.column_stack([self.points.real, self.points.imag]))
        self.area = max(moments["m00"], 1)
        centre = complex(moments["m10"], moments["m01"]) / self.area
        # Left and right are folded together, so that a leaf matches its mirror image.
        self.side = np.copysign(np.float32(1), self.points.real - centre.real)
        self.across = np.abs(self.points.real - centre.real)
        self.top, self.height = self.points.imag.min(), np.ptp(self.points.imag) + 1e-6
        self.along = (self.points.imag - self.top) / self.height
        self.balance = (centre.imag - self.top) / self.height
        smoother = np.conj(self.tangents[1:])
        self.bulge = np.arcsinh(((curves[:-1] - curves[1:]) * smoother).imag / (0.05 * _WIDTHS[:-1]))
        self.lean = np.arcsinh(np.angle(self.tangents[:-1] * smoother) * self.side / 0.08)
        self.roughness = np.log(1.003 - np.minimum(speed[1:], 1))

    def margin(self, weights: np.ndarray) -> np.ndarray:
        """How the edge bulges, leans and crinkles at each scale, from base to tip."""
        zone = linear(self.along, 0, 1, 4)
        bulges = [linear(values, -2.7, 2.7, 7) for values in self.bulge]
        counts = [tally(weights, bulge, zone) for bulge in bulges]
        counts += [tally(weights, finer, coarser) for finer, coarser in pairwise(bulges)]
        counts += [
            tally(weights, bulge, linear(lean, -2.5, 2.5, 7))
            for bulge, lean in zip(bulges, self.lean, strict=True)
        ]
        counts += [0.7 * tally(weights, linear(values, -5.8, -0.5, 7), zone) for values in self.roughness]
        return root_shares(np.concatenate(counts, axis=None))

    def shape(self, weights: np.ndarray, stalk: float) -> np.ndarray:
        """Which way the edge runs where, how pairs of edge points face each other, and a few proportions."""
        heading = np.arctan2(self.tangents[2].imag * self.side, self.tangents[2].real)
        layout = tally(
            weights,
            circular(heading, 2 * np.pi, 16),
            linear(self.along, 0, 1, 6),
            linear(self.across, 0, self.across.max() + 1e-6, 3),
        )
        return np.concatenate(
            [root_shares(layout), 1.4 * self._pairs(weights), 0.2 * self._proportions(stalk)]
        )

    def _pairs(self, weights: np.ndarray) -> np.ndarray:
        chosen = np.arange(_PAIRED_POINTS) * len(self.points) // _PAIRED_POINTS
        first, second = (chosen[index] for index in np.triu_indices(_PAIRED_POINTS, 1))
        chords = self.points[first] - self.points[second]
        counts = tally(
            weights[first] * weights[second],
            linear(np.log(np.abs(chords) / SIDE + 0.03), -2.5, 0.7, 7),
            circular(np.angle(self.tangents[3, first] * np.conj(chords)), 2 * np.pi, 10),
            circular(np.angle(np.conj(self.tangents[3, second]) * chords), 2 * np.pi, 10),
        )
        # The other order of the pair and the mirror image count too.
        turned = (5 - np.arange(10)) % 10
        counts += counts[:, turned][:, :, turned].transpose(0, 2, 1)
        counts = counts + counts.transpose(0, 2, 1)
        return root_shares(counts[:, *np.triu_indices(10)])

    def _proportions(self, stalk: float) -> np.ndarray:
        hull = cv2.contourArea(cv2.convexHull(np.column_stack([self.points.real, self.points.imag])))
        axes = [
            linear([np.log(self.height / (np.ptp(self.points.real) + 1))], -0.7, 2.3, 10),
            linear([np.log(1.01 - min(1, self.area / max(hull, 1)))], -4.4, 0, 10),
            linear([np.log(len(self.points) / SIDE)], 1.2, 3, 10),
            linear([np.log(stalk + 0.08)], -2.5, 0.6, 10),
            linear([self.balance], 0.37, 0.63, 10),
        ]
        return np.sqrt(np.concatenate([tally(np.ones(1), axis) for axis in axes]))


def _trace(cover: np.ndarray) -> np.ndarray:
    """The longest outline, found on a doubled grid so that it falls between pixels."""
    fine = cv2.resize(cover, None, fx=2, fy=2)
    solid = cv2.threshold(fine, int(cover.max()) // 2, 1, cv2.THRESH_BINARY)[1]
    corners = max(cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    steps = corners[:, 0] + 1j * corners[:, 1] - (0.5 + 0.5j)
    steps = (np.roll(steps, 1) + 2 * steps + np.roll(steps, -1)) / 8
    steps = np.append(steps, steps[0])
    travelled = np.concatenate([[0], np.cumsum(np.abs(np.diff(steps)))])
    count = fft.next_fast_len(max(int(travelled[-1]), _PAIRED_POINTS))
    return np.interp(np.arange(count) * travelled[-1] / count, travelled, steps).astype(np.complex64)
