"""A leaf's regions, mask and evidence, drawn on its photo."""

from collections.abc import Sequence

import cv2
import numpy as np

from plantlab.cutout.masks import resized, resized_mask
from plantlab.leaf import FoundLeaf, regions
from plantlab.plots.overlays import with_outline
from plantlab.plots.style import BLUE, BORDER, INTERIOR, ORANGE, SKY, rgb


def regions_picture(picture: np.ndarray, mask: np.ndarray, radius: float, points: int = 8) -> np.ndarray:
    """The paper's figure 2: interior in blue, border in red. `radius` is in the pixels of `mask`."""
    drawn = picture.copy()
    for region, colour in zip(regions(mask, radius, points), (INTERIOR, BORDER), strict=True):
        # A little of the leaf shows through, so that its veins still say where one is.
        tinted = cv2.transform(picture, np.column_stack([0.3 * np.eye(3), 0.85 * np.array(rgb(colour))]))
        cv2.copyTo(tinted, resized_mask(region, picture.shape).view(np.uint8), drawn)
    return drawn


def mask_picture(mask: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(mask.view(np.uint8) * np.uint8(255), cv2.COLOR_GRAY2RGB)


def outlined_leaves(picture: np.ndarray, leaves: Sequence[FoundLeaf]) -> np.ndarray:
    """Each leaf's outline on a picture of the whole photo, numbered if there are several."""
    masks = [leaf.photo_mask(picture.shape) for leaf in leaves]
    drawn = with_outline(picture, np.logical_or.reduce(masks), SKY)
    for number, leaf in enumerate(leaves if len(leaves) > 1 else [], 1):
        rows, columns = leaf.window(picture.shape)
        x, y = (columns.start + columns.stop) // 2, (rows.start + rows.stop) // 2
        cv2.circle(drawn, (x, y), 15, (255, 255, 255), cv2.FILLED, cv2.LINE_AA)
        cv2.putText(
            drawn, str(number), (x - 6 * len(str(number)), y + 7), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2
        )
    return drawn


def evidence_picture(picture: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Orange where the leaf spoke for the answer and blue where against, on a pale grey copy."""
    evidence = resized(evidence, picture.shape)[..., None]
    pale = 110 + 0.55 * cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None]
    strength = 0.9 * np.minimum(np.abs(evidence), 1) ** 0.7
    return np.asarray(pale + strength * (np.where(evidence > 0, rgb(ORANGE), rgb(BLUE)) - pale), np.uint8)
