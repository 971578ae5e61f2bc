"""Local binary patterns, their scale space and their Fourier features, on any masked image."""

from plantlab.texture.fourier import (
    HISTOGRAMS,
    bin_count,
    bin_pattern,
    feature_names,
    histogram_features,
    histograms,
)
from plantlab.texture.patterns import (
    PatternMaps,
    count_patterns,
    differences_at,
    interior_mask,
    pattern_bin,
    pattern_maps,
    smooth,
    to_grey,
)
from plantlab.texture.sampling import POINT_COUNTS, Circle

__all__ = [
    "HISTOGRAMS",
    "POINT_COUNTS",
    "Circle",
    "PatternMaps",
    "bin_count",
    "bin_pattern",
    "count_patterns",
    "differences_at",
    "feature_names",
    "histogram_features",
    "histograms",
    "interior_mask",
    "pattern_bin",
    "pattern_maps",
    "smooth",
    "to_grey",
]
