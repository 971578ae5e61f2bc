"""All the parts of the enhanced description, and the optional learnt one."""

import cv2
import numpy as np

from plantlab import deep
from plantlab.leaf.features.outline import Outline
from plantlab.leaf.features.surface import Surface, colour_features
from plantlab.leaf.features.upright import blade_axes, stand_upright, warp
from plantlab.leaf.features.veins import Veins
from plantlab.leaf.found import FoundLeaf
from plantlab.learn import Parts
from plantlab.texture import to_grey

PRIORS = {
    "margin": 2.0,
    "shape": 1.0,
    "veins": 0.7,
    "border": 1.0,
    "interior": 0.5,
    "colour": 0.1,
    "network": 4.0,
}
_CLEARLY_INVERTED = -0.12


class Description:
    """One leaf, stood upright and measured."""

    def __init__(self, leaf: FoundLeaf) -> None:
        self.leaf = leaf
        self.upright = stand_upright(to_grey(leaf.pixels), leaf.blade, blade_axes(leaf.blade, leaf.base))
        self.veins = Veins(self.upright)
        # Side veins point to the tip. They settle the matter without a stalk, and overrule a doubtful one.
        if self.veins.chevron() < (0 if leaf.base is None else _CLEARLY_INVERTED):
            self.upright = self.upright.turned_over()
            self.veins = Veins(self.upright)
        self.outline, self.surface = Outline(self.upright), Surface(self.upright)

    def parts(self, weights: np.ndarray | None = None) -> Parts:
        """`weights`, shaped like the upright picture, can leave a region out to see how much it mattered."""

        def at(points: np.ndarray) -> np.ndarray:
            if weights is None:
                return np.ones(len(points), np.float32)
            rows, columns = np.clip(
                [points.imag, points.real], 0, np.subtract(weights.shape, 1)[:, None]
            ).astype(int)
            return weights[rows, columns]

        on_edge = at(self.outline.points)
        parts = {
            "margin": self.outline.margin(on_edge),
            "shape": self.outline.shape(on_edge, self.leaf.stalk_length / self.leaf.size),
            "veins": self.veins.features(at(self.veins.points)),
            **(self.surface.features() if weights is None else self.surface.weighted_features(weights)),
            "colour": colour_features(self.leaf.pixels, self.leaf.blade),
        }
        return {name: values.astype(np.float32)[None] for name, values in parts.items()}

    def network_part(self) -> Parts:
        """DINOv2's view of the leaf, upright and alone on white, stalk included."""
        axes = self.upright.transform[:, :2]
        points = axes @ cv2.findNonZero(self.leaf.mask.view(np.uint8)).reshape(-1, 2).T
        low, high = points.min(1), points.max(1)
        scale = (deep.SIDE - 6) / ((high - low).max() + 1)
        transform = np.column_stack([scale * axes, deep.SIDE / 2 - scale * (low + high) / 2])
        ink = (255 - self.leaf.pixels) * self.leaf.mask[..., None]
        return {"network": deep.embed([255 - warp(ink, transform, [deep.SIDE] * 2, cv2.BORDER_CONSTANT)])}
