"""The flower classifier."""

from dataclasses import fields

import numpy as np

from plantlab import cache, deep
from plantlab.classifier import METHODS, Box, ImageClassifier
from plantlab.cutout.marks import checked_box, grown_box, scaled_box
from plantlab.errors import require_choice
from plantlab.flower import appearance
from plantlab.flower.neighbours import PART, WeightedNeighbours
from plantlab.flower.outline import Outline, segment
from plantlab.flower.paper_features import APPROACHES, FEATURE_NAMES, PaperFeatures
from plantlab.flower.tracing import Tracer
from plantlab.images import ImageSource, Photo
from plantlab.learn import FusedDiscriminant, Learner, Parts

_NETWORK_PRIOR = 8.0  # a little more than all the other parts together


class FlowerClassifier(ImageClassifier):
    """Identify species from photos of flowers, each with a box or without.

    Parameters
    ----------
    method : "enhanced", "paper" or "deep". The other parameters are the paper method's.
    percentile, stamen_window, path_cost, avoid_stamen : see `Tracer`
    hue_cells, saturation_cells, pistil_search_width, pistil_width : see `PaperFeatures`
    feature_groups : any of "flower colour", "flower shape", "pistil colour" and "pistil shape"
    """

    kind = "flowers"

    def __init__(
        self,
        method: str = "enhanced",
        *,
        percentile: float = Tracer.percentile,
        stamen_window: float = Tracer.stamen_window,
        path_cost: str = Tracer.path_cost,
        avoid_stamen: bool = Tracer.avoid_stamen,
        hue_cells: int = PaperFeatures.hue_cells,
        saturation_cells: int = PaperFeatures.saturation_cells,
        pistil_search_width: float = PaperFeatures.pistil_search_width,
        pistil_width: float = PaperFeatures.pistil_width,
        feature_groups: tuple[str, ...] = APPROACHES[6],
    ) -> None:
        self.method = method
        self.percentile = percentile
        self.stamen_window = stamen_window
        self.path_cost = path_cost
        self.avoid_stamen = avoid_stamen
        self.hue_cells = hue_cells
        self.saturation_cells = saturation_cells
        self.pistil_search_width = pistil_search_width
        self.pistil_width = pistil_width
        self.feature_groups = feature_groups

    @property
    def tracer(self) -> Tracer:
        return Tracer(**{field.name: getattr(self, field.name) for field in fields(Tracer)})

    @property
    def paper_features(self) -> PaperFeatures:
        return PaperFeatures(**{field.name: getattr(self, field.name) for field in fields(PaperFeatures)})

    def outline(self, image: ImageSource, box: Box | None = None) -> Outline:
        """The outline that this method describes."""
        if self.method == "paper":
            return segment(image, box, "paper", tracer=self.tracer)
        return segment(image, box, detail=appearance.DETAIL)

    def describe_outline(self, outline: Outline) -> Parts:
        """Describe an outline found elsewhere, such as one that was corrected. `answer` takes the result."""
        if self.method == "paper":
            return {
                PART: self.paper_features.measure(outline.working_image, outline.working_mask).features[None]
            }
        parts = appearance.describe(outline.working_image, outline.working_mask)
        return parts | _network_part(outline) if self.method == "deep" else parts

    def describe_photo(self, photo: Photo, box: Box | None = None) -> Parts:
        require_choice("method", self.method, METHODS)
        box = None if box is None else checked_box(box, photo.shape, photo.name)
        settings = {"paper": (self.tracer, self.paper_features), "enhanced": (), "deep": deep.source()}
        return cache.remember(
            photo,
            f"flower-{self.method}/4",
            (box, settings[self.method]),
            lambda: self.describe_outline(self.outline(photo, box)),
        )

    def feature_names(self, parts: Parts) -> list[str]:
        return list(FEATURE_NAMES) if self.method == "paper" else super().feature_names(parts)

    def new_learner(self) -> Learner:
        require_choice("method", self.method, METHODS)
        if self.method == "paper":
            _ = self.tracer, self.paper_features  # each checks its own settings
            return WeightedNeighbours(tuple(self.feature_groups))
        if self.method == "deep":
            deep.require()
        return FusedDiscriminant(appearance.PRIORS | {"network": _NETWORK_PRIOR})


def _network_part(outline: Outline) -> Parts:
    """The network sees the box with a margin and no mask, so a wrong outline cannot mislead it."""
    image = outline.working_image
    left, top, right, bottom = grown_box(
        scaled_box(outline.box, outline.shape, image.shape), 0.1, image.shape
    )
    return {"network": deep.embed([np.ascontiguousarray(image[top:bottom, left:right])])}
