"""From a photo of a flower to its outline and description, by each method."""

from dataclasses import dataclass

import numpy as np

from plantlab import cache, deep
from plantlab.cutout.marks import checked_box, grown_box, scaled_box
from plantlab.describing import GivenBox
from plantlab.flower import appearance
from plantlab.flower.neighbours import PART
from plantlab.flower.outline import Outline, segment
from plantlab.flower.paper_features import PaperFeatures
from plantlab.flower.tracing import Tracer
from plantlab.images import ImageSource, Photo
from plantlab.learn import Parts


@dataclass(frozen=True)
class FlowerDescriber:
    method: str
    tracer: Tracer
    paper_features: PaperFeatures

    def __call__(self, photo: Photo, box: GivenBox = None) -> Parts:
        box = None if box is None else checked_box(box, photo.shape, photo.name)
        settings = {"paper": (self.tracer, self.paper_features), "enhanced": (), "deep": deep.source()}
        return cache.remember(
            photo,
            f"flower-{self.method}/4",
            (box, settings[self.method]),
            lambda: self.of_outline(self.outline(photo, box)),
        )

    def outline(self, image: ImageSource, box: GivenBox = None) -> Outline:
        if self.method == "paper":
            return segment(image, box, "paper", tracer=self.tracer)
        return segment(image, box, detail=appearance.DETAIL)

    def of_outline(self, outline: Outline) -> Parts:
        image, mask = outline.working_image, outline.working_mask
        if self.method == "paper":
            return {PART: self.paper_features.measure(image, mask).features[None]}
        parts = appearance.describe(image, mask)
        return parts | _network_part(outline) if self.method == "deep" else parts


def _network_part(outline: Outline) -> Parts:
    """The network sees the box with a margin and no mask, so a wrong outline cannot mislead it."""
    image = outline.working_image
    left, top, right, bottom = grown_box(
        scaled_box(outline.box, outline.shape, image.shape), 0.1, image.shape
    )
    return {"network": deep.embed([np.ascontiguousarray(image[top:bottom, left:right])])}
