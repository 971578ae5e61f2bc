"""Learning from descriptions, whatever they describe."""

from plantlab.learn.discriminant import FusedDiscriminant
from plantlab.learn.feature_maps import FEATURE_MAPS, exact_kernel, map_features
from plantlab.learn.fusion import REGIONS, VARIANTS, RegionFusion, fuse
from plantlab.learn.gallery import Gallery
from plantlab.learn.protocol import Learner, Model, Parts, stack_parts
from plantlab.learn.region_learner import SOLVERS, RegionLearner, RegionModel
from plantlab.learn.stored import stored

__all__ = [
    "FEATURE_MAPS",
    "REGIONS",
    "SOLVERS",
    "VARIANTS",
    "FusedDiscriminant",
    "Gallery",
    "Learner",
    "Model",
    "Parts",
    "RegionFusion",
    "RegionLearner",
    "RegionModel",
    "exact_kernel",
    "fuse",
    "map_features",
    "stack_parts",
    "stored",
]
