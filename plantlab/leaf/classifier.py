"""The leaf classifier."""

from dataclasses import fields

from plantlab.classifier import METHODS, Box, ImageClassifier
from plantlab.errors import require_choice
from plantlab.images import Photo
from plantlab.leaf.ffirst import Ffirst
from plantlab.leaf.paper import paper_texture
from plantlab.learn import Learner, Parts, RegionFusion, RegionLearner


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
        method: str = "paper",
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

    def describe_photo(self, photo: Photo, box: Box | None = None) -> Parts:
        return vars(paper_texture(photo, self.ffirst))

    def new_learner(self) -> Learner:
        require_choice("method", self.method, METHODS)
        return RegionFusion(RegionLearner(self.feature_map, self.regularisation, self.solver), self.variant)
