"""The leaf paper's five variants: three regions, and two ways to fuse interior with border."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from plantlab.errors import require_choice
from plantlab.learn.gallery import Gallery
from plantlab.learn.protocol import Parts
from plantlab.learn.region_learner import RegionLearner, RegionModel
from plantlab.learn.stored import stored

REGIONS = ("whole", "interior", "border")
VARIANTS = (*REGIONS, "sum", "product")


def fuse(posteriors: Mapping[str, np.ndarray], variant: str, interior_weight: float = 0.5) -> np.ndarray:
    """(images, classes) probabilities from each region's (images, n_conc, classes) posteriors.

    Regions are fused descriptor by descriptor, the best descriptor speaks for each class, and the result is
    scaled to add up to one. A weight of 0.5 gives the paper's plain sum and product.
    """
    require_choice("variant", variant, VARIANTS)
    if variant == "sum":
        fused = interior_weight * posteriors["interior"] + (1 - interior_weight) * posteriors["border"]
    elif variant == "product":
        fused = posteriors["interior"] ** (2 * interior_weight) * posteriors["border"] ** (
            2 - 2 * interior_weight
        )
    else:
        fused = posteriors[variant]
    best = np.maximum(fused.max(1), 1e-300, dtype=np.float64)
    return best / best.sum(1, keepdims=True)


@dataclass(frozen=True)
class RegionFusion:
    """Trains one `RegionLearner` a region, and answers with `variant`."""

    learner: RegionLearner
    variant: str = "product"

    def __post_init__(self) -> None:
        require_choice("variant", self.variant, VARIANTS)

    def fit(self, parts: Parts, labels: np.ndarray, groups: np.ndarray) -> "RegionFusionModel":
        regions = {region: self.learner.fit(parts[region], labels) for region in REGIONS}
        return RegionFusionModel(regions, self.variant, Gallery.of(_points(parts), groups))


@stored("region-fusion")
@dataclass(frozen=True)
class RegionFusionModel:
    regions: dict[str, RegionModel]
    variant: str
    gallery: Gallery

    def posteriors(self, parts: Parts) -> dict[str, np.ndarray]:
        return {region: model.posteriors(parts[region]) for region, model in self.regions.items()}

    def probabilities(self, parts: Parts) -> np.ndarray:
        return fuse(self.posteriors(parts), self.variant)

    def part_probabilities(self, parts: Parts) -> dict[str, np.ndarray]:
        posteriors = self.posteriors(parts)
        return {variant: fuse(posteriors, variant) for variant in VARIANTS}

    def distances(self, parts: Parts) -> np.ndarray:
        return self.gallery.distances(_points(parts))

    def strangeness(self, parts: Parts) -> np.ndarray:
        return self.distances(parts).min(1)


def _points(parts: Parts) -> np.ndarray:
    return np.sqrt(np.hstack([parts["interior"].mean(1), parts["border"].mean(1)]))
