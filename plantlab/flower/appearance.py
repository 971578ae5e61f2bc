"""The enhanced description of a flower: named parts that need no learnt weights."""

from dataclasses import replace

import cv2
import numpy as np

from plantlab import texture
from plantlab.cutout.masks import Mask
from plantlab.flower.patterns import Patterns
from plantlab.flower.portrait import PLACES, Portrait, second_order
from plantlab.images import Pixels

DETAIL = 320
"""The size of the box at which an outline is sharp enough to describe."""
PRIORS = {"colour": 0.6, "texture": 0.6, "silhouette": 0.5, "surroundings": 0.7}
"""How much a part is expected to count beside a part of patterns, until training shows otherwise."""
_CELLS = {"fine patterns": 2.0, "medium patterns": 4.0, "coarse patterns": 8.0}
_UPRIGHT_CELL = 6.0
_SURROUNDINGS_CELL = 5.0
_SURROUNDINGS = (abs(PLACES) < 1.55).astype(np.float32)
_CENTRE = abs(PLACES) < 0.45
_TEXTURE_CIRCLES = [texture.Circle(8, 2 ** (step / 2)) for step in range(8)]
_RINGS = ((0.15, 0.15), (0.5, 0.2), (0.9, 0.3))  # middle and width, in radii
_SILHOUETTE_CIRCLES = [texture.Circle(8, 2 ** (step / 2)) for step in range(2, 11)]


def describe(image: Pixels, mask: Mask) -> dict[str, np.ndarray]:
    """The parts of the flower under a mask that is not empty, (1, d) each."""
    portrait = Portrait.of(image, mask)
    patterns = Patterns(portrait)
    parts = {name: patterns.pooled(cell) for name, cell in _CELLS.items()}
    parts["pose"] = patterns.pooled(_UPRIGHT_CELL, upright=True)
    parts["colour"] = colour_layout(portrait)
    parts["texture"] = petal_texture(portrait)
    parts["silhouette"] = silhouette(portrait)
    # This part ignores the outline, so it still sees the petals that a wrong one cut off.
    parts["surroundings"] = Patterns(replace(portrait, cover=_SURROUNDINGS), 4).pooled(_SURROUNDINGS_CELL)
    return {name: part.astype(np.float32)[None] for name, part in parts.items()}


def colour_layout(portrait: Portrait) -> np.ndarray:
    """Which colours occur, in which ring around the centre, and next to which others."""
    on_flower = portrait.cover[::2, ::2] > 0
    own, around = (
        _colour_code(lab[::2, ::2][on_flower])
        for lab in (portrait.lab, cv2.GaussianBlur(portrait.lab, (0, 0), 4.5))
    )
    radius = abs(PLACES[::2, ::2][on_flower])
    rings = [np.exp(-0.5 * np.square((radius - middle) / width)) for middle, width in _RINGS]
    samples = np.column_stack([own, own - around, *rings, np.ones_like(radius)])
    # The centre is small but telling, so it weighs more.
    return second_order(samples, portrait.cover[::2, ::2][on_flower] / (radius + 0.25), 1e-3)


def petal_texture(portrait: Portrait) -> np.ndarray:
    """Ffirst's descriptor of the flower's centre, then of its petals."""
    regions = [(portrait.cover > 0.5) & zone for zone in (_CENTRE, ~_CENTRE)]
    counts = np.stack(
        [texture.count_patterns(portrait.pixels, region, _TEXTURE_CIRCLES) for region in regions]
    )
    return np.sqrt(texture.histogram_features(texture.histograms(counts).sum(axis=2), 8)).ravel()


def silhouette(portrait: Portrait) -> np.ndarray:
    """Ffirst's border descriptor on the mask alone: lobes, points and notches of many sizes."""
    counts = texture.count_patterns(
        (255 * portrait.cover).astype(np.uint8), portrait.cover > 0.5, _SILHOUETTE_CIRCLES
    )
    return np.sqrt(texture.histogram_features(texture.histograms(counts)[:, 0], 8)).ravel()


def _colour_code(lab: np.ndarray) -> np.ndarray:
    """Waves along lightness, chroma and hue: a smooth stand-in for the bins of a histogram."""
    tint = lab[:, 1] + 1j * lab[:, 2]
    chroma = abs(tint)
    hue, vividness = tint / (chroma + 1e-6), chroma / (chroma + 15)
    waves = [np.cos(turns * np.pi / 100 * axis) / turns for axis in (lab[:, 0], chroma) for turns in (1, 2)]
    for turns in range(1, 5):
        wave = (1.2 - 0.2 * turns) * vividness * hue**turns
        waves += [wave.real, wave.imag]
    return np.column_stack(waves)
