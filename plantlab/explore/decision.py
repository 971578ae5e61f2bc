"""The paper's classifier with its working shown."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from plantlab.describing import GivenBox
from plantlab.errors import PlantlabError
from plantlab.explore.specimen import SURFACES, Specimen, surface_parts
from plantlab.images import Photo
from plantlab.leaf.classifier import LeafClassifier
from plantlab.leaf.describer import LeafDescriber
from plantlab.learn import Parts, RegionModel, fuse
from plantlab.learn.fusion import RegionFusionModel

FUSED_REGIONS = ("interior", "border")


@dataclass(frozen=True)
class Decision:
    """`scores` and `posteriors` are (descriptors, species) for each region, from that region's model."""

    species: np.ndarray
    models: dict[str, RegionModel]
    scores: dict[str, np.ndarray]
    posteriors: dict[str, np.ndarray]

    def probabilities(self, interior_weight: float = 0.5) -> pd.DataFrame:
        """A row for each species, likeliest first, and a column for each region and each way to fuse them."""
        posteriors = {region: values[None] for region, values in self.posteriors.items()}
        columns = {
            variant: fuse(posteriors, variant, interior_weight)[0]
            for variant in (*FUSED_REGIONS, "sum", "product")
        }
        table = pd.DataFrame(columns, index=pd.Index(self.species, name="species"))
        return table.sort_values("product", ascending=False, kind="stable")


def decide(model: LeafClassifier, specimen: Specimen) -> Decision:
    """Each stage of a fitted `LeafClassifier(method="paper")`'s answer."""
    fitted = getattr(model, "model_", None)
    if not isinstance(fitted, RegionFusionModel):
        raise PlantlabError('This shows the paper\'s method. Fit a LeafClassifier(method="paper") for it.')
    parts = vars(specimen.describe(model.ffirst))
    models = {region: fitted.regions[region] for region in FUSED_REGIONS}
    return Decision(
        model.classes_,
        models,
        scores={region: found.scores(parts[region][None])[0] for region, found in models.items()},
        posteriors={region: found.posteriors(parts[region][None])[0] for region, found in models.items()},
    )


class _SurfaceDescriber(LeafDescriber):
    def __call__(self, photo: Photo, box: GivenBox = None) -> Parts:
        return vars(self.ffirst.describe(photo))


class _SurfaceClassifier(LeafClassifier):
    @property
    def describer(self) -> LeafDescriber:
        return _SurfaceDescriber(self.method, self.ffirst)


@cache
def surface_tiles() -> list[tuple[Photo, str]]:
    """Tiles of each surface from the part that `surface` leaves out."""
    return [(Photo.of(tile), name) for name in SURFACES for tile in np.hsplit(surface_parts(name)[1], 4)]


@cache
def surface_model() -> LeafClassifier:
    """The paper's classifier for brick, grass and gravel, trained on `surface_tiles`."""
    tiles, names = zip(*surface_tiles(), strict=True)
    return _SurfaceClassifier(method="paper").fit(tiles, names)
