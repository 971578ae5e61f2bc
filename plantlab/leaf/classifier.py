"""The leaf classifier."""

from dataclasses import fields

import numpy as np

from plantlab import deep
from plantlab.answer import Answer
from plantlab.classifier import METHODS, ImageClassifier
from plantlab.errors import PlantlabError, require_choice
from plantlab.images import ImageSource
from plantlab.leaf.describer import LeafDescriber
from plantlab.leaf.evidence import evidence_map
from plantlab.leaf.features.description import PRIORS
from plantlab.leaf.ffirst import Ffirst
from plantlab.leaf.found import FoundLeaf
from plantlab.leaf.segmentation import find_leaves
from plantlab.learn import FusedDiscriminant, Learner, Parts, RegionFusion, RegionLearner
from plantlab.learn.discriminant import FusedModel


class LeafClassifier(ImageClassifier):
    """Identify species from images of leaves.

    Parameters
    ----------
    method : "enhanced", "paper" or "deep". The other parameters are the paper method's.
    variant : "whole", "interior", "border", "sum" or "product"
    points, scales, descriptors, radius_step, smoothing, codes, histogram : see `Ffirst`
    feature_map, regularisation, solver : see `learn.RegionLearner`
    """

    kind = "leaves"

    def __init__(
        self,
        method: str = "enhanced",
        *,
        variant: str = "product",
        points: int = Ffirst.points,
        scales: int = Ffirst.scales,
        descriptors: int = Ffirst.descriptors,
        radius_step: float = Ffirst.radius_step,
        smoothing: float = Ffirst.smoothing,
        codes: str = Ffirst.codes,
        histogram: str = Ffirst.histogram,
        feature_map: str = RegionLearner.feature_map,
        regularisation: float = RegionLearner.regularisation,
        solver: str = RegionLearner.solver,
    ) -> None:
        self.method = method
        self.variant = variant
        self.points = points
        self.scales = scales
        self.descriptors = descriptors
        self.radius_step = radius_step
        self.smoothing = smoothing
        self.codes = codes
        self.histogram = histogram
        self.feature_map = feature_map
        self.regularisation = regularisation
        self.solver = solver

    @property
    def ffirst(self) -> Ffirst:
        return Ffirst(**{field.name: getattr(self, field.name) for field in fields(Ffirst)})

    @property
    def describer(self) -> LeafDescriber:
        require_choice("method", self.method, METHODS)
        return LeafDescriber(self.method, self.ffirst)

    def describe_leaf(self, leaf: FoundLeaf) -> Parts:
        """Describe one of `find_leaves`, for `answer`. Not for the paper's method, which finds its own."""
        return self.describer.of_leaf(leaf)

    def identify_each(self, image: ImageSource, *, top: int = 5) -> list[tuple[FoundLeaf, Answer]]:
        """An answer for every leaf on a sheet."""
        return [(leaf, self.answer([self.describe_leaf(leaf)], top)) for leaf in find_leaves(image)]

    def evidence(self, leaf: FoundLeaf) -> np.ndarray:
        """A heat map on the leaf's crop: from −1 (against the best species) to 1 (for it)."""
        self._require_fitted()
        if not isinstance(self.model_, FusedModel):
            raise PlantlabError("The paper's method has no heat map. Use the enhanced method.")
        return evidence_map(self.model_, leaf)

    def feature_names(self, parts: Parts) -> list[str]:
        if self.method != "paper":
            return super().feature_names(parts)
        names, numbers = self.ffirst.feature_names, range(1, self.descriptors + 1)
        return [f"{region}{number}_{name}" for region in parts for number in numbers for name in names]

    def new_learner(self) -> Learner:
        if self.describer.method == "paper":  # making the describer checks the settings
            return RegionFusion(
                RegionLearner(self.feature_map, self.regularisation, self.solver), self.variant
            )
        if self.method == "deep":
            deep.require()
        return FusedDiscriminant(PRIORS)
