"""How far descriptors move when the picture changes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from plantlab import texture
from plantlab.explore.changes import turned, zoomed
from plantlab.explore.specimen import Specimen
from plantlab.leaf.ffirst import Ffirst

ANGLES = tuple(range(0, 181, 15))
ZOOMS = tuple(round(2 ** (step / 4), 2) for step in range(-4, 5))
_PAPER = Ffirst()


def drift(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Σ|x − y| / Σ(x + y) along the last axis: 0 for equal features, 1 for those with nothing in common."""
    return np.abs(first - second).sum(-1, dtype=float) / np.maximum((first + second).sum(-1), 1e-12)


def drift_by_angle(specimen: Specimen, ffirst: Ffirst = _PAPER) -> pd.DataFrame:
    """Drift from the unturned descriptors: a row for each angle, a column for each kind of histogram."""

    def count() -> dict[str, np.ndarray]:
        return {"counts": np.stack([turned(specimen, angle).histograms(ffirst) for angle in ANGLES])}

    counts, columns = specimen.remember("turns", ffirst.circles, count)["counts"], {}
    for kind in ("plain", "invariant", "fourier"):
        settings = replace(ffirst, histogram=kind)
        descriptors = np.stack([settings.from_histograms(each).whole.ravel() for each in counts])
        columns[kind] = drift(descriptors, descriptors[0])
    return pd.DataFrame(columns, index=pd.Index(ANGLES, name="degrees"))


def drift_by_zoom(specimen: Specimen, ffirst: Ffirst = _PAPER) -> dict[float, np.ndarray]:
    """For each zoom, the drift from each original descriptor (rows) to each zoomed one (columns)."""

    def describe() -> dict[str, np.ndarray]:
        return {"whole": np.stack([zoomed(specimen, zoom).describe(ffirst).whole for zoom in ZOOMS])}

    descriptors = dict(zip(ZOOMS, specimen.remember("zooms", ffirst, describe)["whole"], strict=True))
    return {zoom: drift(descriptors[1][:, None], found) for zoom, found in descriptors.items()}


def drift_by_scale(first: Specimen, second: Specimen, ffirst: Ffirst = _PAPER) -> pd.DataFrame:
    """Drift between two specimens: a row for each region and code, a column for each radius."""
    features = [
        texture.histogram_features(specimen.histograms(ffirst), ffirst.points, ffirst.histogram)
        for specimen in (first, second)
    ]
    interior_first = drift(*features)[:, ::-1]
    return pd.DataFrame(
        interior_first.reshape(len(ffirst.circles), 4).T,
        pd.MultiIndex.from_product([("interior", "border"), ("sign", "magnitude")], names=["region", "code"]),
        pd.Index([round(circle.radius, 1) for circle in ffirst.circles], name="radius"),
    )
