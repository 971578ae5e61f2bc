"""Which parts of a leaf spoke for an answer."""

import cv2
import numpy as np

from plantlab.leaf.features.description import Description
from plantlab.leaf.found import FoundLeaf
from plantlab.learn import stack_parts
from plantlab.learn.discriminant import FusedModel

_PATCHES = 70


def evidence_map(model: FusedModel, leaf: FoundLeaf) -> np.ndarray:
    """Shaped like the leaf's crop, from −1 (against the best species) to 1 (for it), and 0 off the blade.

    Each patch of the blade is left out of the description in turn, to see how far the best species' lead over
    the next three falls. The network of the deep method sees the leaf whole and is held fixed.
    """
    description = Description(leaf)
    cover = description.upright.cover
    whole = description.parts() | (description.network_part() if "network" in model.discriminants else {})
    step = max(4, round((np.count_nonzero(cover) / _PATCHES) ** 0.5))
    grid = (
        cv2.resize(cover, [-(-side // step) for side in cover.shape[::-1]], interpolation=cv2.INTER_AREA) > 0
    )
    patch_of = cv2.resize(
        np.arange(grid.size, dtype=np.float32).reshape(grid.shape),
        cover.shape[::-1],
        interpolation=cv2.INTER_NEAREST,
    )
    without = [
        whole | description.parts((patch_of != patch).astype(np.float32)) for patch in np.flatnonzero(grid)
    ]
    scores = model.scores(stack_parts([whole, *without]))
    best, *rivals = np.argsort(-scores[0])[:4]
    lead = scores[:, best] - scores[:, rivals].mean(1)
    loss = np.zeros(grid.shape, np.float32)
    loss[grid] = lead[0] - lead[1:]
    upright = cv2.resize(loss, cover.shape[::-1], interpolation=cv2.INTER_CUBIC)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    evidence = (
        cv2.warpAffine(upright, description.upright.transform, leaf.mask.shape[::-1], flags=flags)
        * leaf.blade
    )
    return evidence / max(np.abs(evidence).max(), 1e-9)
