"""The flower classifier."""

from dataclasses import fields

from plantlab import deep
from plantlab.classifier import METHODS, ImageClassifier
from plantlab.describing import GivenBox
from plantlab.errors import require_choice
from plantlab.flower import appearance
from plantlab.flower.describer import FlowerDescriber
from plantlab.flower.neighbours import WeightedNeighbours
from plantlab.flower.outline import Outline
from plantlab.flower.paper_features import APPROACHES, FEATURE_NAMES, PaperFeatures
from plantlab.flower.tracing import Tracer
from plantlab.images import ImageSource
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

    @property
    def describer(self) -> FlowerDescriber:
        require_choice("method", self.method, METHODS)
        return FlowerDescriber(self.method, self.tracer, self.paper_features)

    def outline(self, image: ImageSource, box: GivenBox = None) -> Outline:
        """The outline that this method describes."""
        return self.describer.outline(image, box)

    def describe_outline(self, outline: Outline) -> Parts:
        """Describe an outline found elsewhere, such as one that was corrected. `answer` takes the result."""
        return self.describer.of_outline(outline)

    def feature_names(self, parts: Parts) -> list[str]:
        return list(FEATURE_NAMES) if self.method == "paper" else super().feature_names(parts)

    def new_learner(self) -> Learner:
        if self.describer.method == "paper":  # making the describer checks the settings
            return WeightedNeighbours(tuple(self.feature_groups))
        if self.method == "deep":
            deep.require()
        return FusedDiscriminant(appearance.PRIORS | {"network": _NETWORK_PRIOR})
