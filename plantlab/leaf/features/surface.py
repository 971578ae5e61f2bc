"""Ffirst texture and colour of a blade, freed from the paper it lay on and from the exposure."""

from functools import cached_property

import cv2
import numpy as np

from plantlab import texture
from plantlab.leaf.features.upright import Upright
from plantlab.leaf.masks import quantile
from plantlab.texture import Circle

_FINE = [Circle(8, 2 ** (step / 2)) for step in range(6)]
_COARSE = [Circle(8, 2 ** (step / 2)) for step in range(3, 8)]
_REDUCTION = 4  # large circles are small ones on a reduced picture
_TYPICAL_GREY = 90


class Surface:
    def __init__(self, upright: Upright) -> None:
        mask = upright.cover > upright.cover.max() // 2
        gain = _TYPICAL_GREY / max(quantile(upright.grey[::3, ::3][mask[::3, ::3]]), 10)
        levelled = cv2.LUT(
            upright.grey, np.minimum(np.arange(256, dtype=np.float32) * gain, 230) / np.float32(255)
        )
        on_white = levelled * upright.cover + (255 - upright.cover)
        size = [max(1, side // _REDUCTION) for side in mask.shape[::-1]]
        whole_blocks = upright.cover[: size[1] * _REDUCTION, : size[0] * _REDUCTION]
        silhouette = cv2.resize(whole_blocks, size, interpolation=cv2.INTER_AREA)
        self._layers = [(on_white, mask, _FINE), (silhouette, silhouette > silhouette.max() // 2, _COARSE)]

    def features(self) -> dict[str, np.ndarray]:
        return _parts(*(texture.histograms(texture.count_patterns(*layer)) for layer in self._layers))

    def weighted_features(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        """`features`, with each pixel of the upright picture counting as much as its weight."""
        layers = []
        for step, (mask, cells) in zip((1, _REDUCTION), self._cells, strict=True):
            share = weights[::step, ::step][: mask.shape[0], : mask.shape[1]][mask]
            shape = (2, 2, texture.bin_count(8))
            layers.append(
                np.reshape(
                    [np.bincount(cell, np.tile(share, 2), np.prod(shape)) for cell in cells], (-1, *shape)
                )
            )
        return _parts(*layers)

    @cached_property
    def _cells(self) -> list[tuple[np.ndarray, list[np.ndarray]]]:
        """For each layer and scale, where each pixel's sign and magnitude patterns fall in the histograms."""

        def cells(maps: texture.PatternMaps, mask: np.ndarray) -> np.ndarray:
            bins = texture.bin_count(8)
            region = 2 * bins * maps.interior[mask]
            return np.concatenate([region + maps.sign_bin[mask], region + bins + maps.magnitude_bin[mask]])

        return [
            (mask, [cells(texture.pattern_maps(picture, mask, circle), mask) for circle in circles])
            for picture, mask, circles in self._layers
        ]


def _parts(fine: np.ndarray, coarse: np.ndarray) -> dict[str, np.ndarray]:
    border, interior = np.concatenate([fine[:, 0], coarse[:, 0]]), fine[:, 1]
    return {
        name: np.sqrt(texture.histogram_features(counts, 8)).ravel()
        for name, counts in (("border", border), ("interior", interior))
    }


def colour_features(pixels: np.ndarray, blade: np.ndarray) -> np.ndarray:
    """Quantiles of the blade's lightness and of its two opponent colours."""
    step = max(1, int(np.count_nonzero(blade) ** 0.5 / 40))
    samples = pixels[::step, ::step][blade[::step, ::step]]
    samples = samples if len(samples) else pixels[blade]
    ranks = (np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * len(samples)).astype(int)
    red, green, blue = np.log(samples.T.astype(np.float32) + 12)
    return np.sort(np.stack([0.4 * green, red - green, blue - green]), axis=1)[:, ranks].ravel()
