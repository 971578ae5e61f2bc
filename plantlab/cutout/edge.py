"""Second stage of the cut-out: move the rough boundary onto the true edge, at full resolution."""

import cv2
import numpy as np

from plantlab.cutout import colours
from plantlab.cutout.labelling import Labelling
from plantlab.cutout.masks import Field, Mask, resized
from plantlab.cutout.rough import CERTAIN, Rough
from plantlab.cutout.view import View

STEPS = 30
SMOOTHNESS = 3.0
REACH = 4.0  # how far the edge may move outwards, in the rough mask's pixels


def sharpen(rough: Rough, small: View, view: View) -> Mask:
    """The mask of `view`, given the rough one of `small`, which shows the same window."""
    shape = view.inside.shape
    depth = resized(_depth(rough.mask), shape)
    lab = colours.to_lab(view.pixels)
    evidence = 0.5 * rough.colour_evidence.take(colours.colour_bins(lab))
    evidence += _nearer_colour(rough.mask, small, view)
    # The rough mask holds only loosely on to its inside, so the slits between petals can open.
    evidence += np.minimum(depth * (0.6 + (depth / REACH) ** 2), 1.5)
    evidence[~view.inside | view.dropped] = -CERTAIN
    evidence[view.kept] = CERTAIN
    field = (evidence > 0).astype(np.float32)
    Labelling(field, *colours.boundary_costs(lab), view.inside | view.kept).relax(
        evidence / SMOOTHNESS, STEPS
    )
    mask = _anchored(field > 0.5, (depth > 0.5) | view.kept)
    return ~_anchored(~mask, (depth < -0.5) | view.dropped | ~view.inside)


def _depth(mask: Mask) -> Field:
    """Distance to the boundary: positive inside, negative outside."""
    inward, outward = (cv2.distanceTransform(side.view(np.uint8), cv2.DIST_L2, 3) for side in (mask, ~mask))
    return np.clip(np.where(mask, inward - 0.5, 0.5 - outward), -3 * REACH, 3 * REACH)


def _nearer_colour(mask: Mask, small: View, view: View) -> Field:
    """Evidence from where each pixel lies between the local colours of the object and the background.

    It changes sign halfway, which is where a blurred edge really is.
    """
    inside, outside = (_local_colour(small.pixels, side) for side in (mask, ~mask))
    contrast = inside - outside
    direction = contrast / (_summed(np.square(contrast))[..., None] + 400)
    halfway = _summed((inside + outside) / 2 * direction)
    along = _summed(resized(direction, view.inside.shape) * view.pixels)
    return 6 * np.clip(along - resized(halfway, view.inside.shape), -0.4, 0.4)


def _summed(channels: Field) -> Field:
    """Far quicker than NumPy's sum along so short an axis."""
    return cv2.transform(channels, np.ones((1, 3), np.float32))


def _local_colour(pixels: np.ndarray, side: Mask) -> Field:
    """The mean colour of one side nearby, mostly from pixels that are clear of the boundary."""
    clear = cv2.erode(side.view(np.uint8), np.ones((3, 3), np.uint8))
    weights = (clear + 0.02 * side + 1e-6).astype(np.float32)
    total, weight = (
        cv2.GaussianBlur(values, (0, 0), 2.0) for values in (pixels * weights[..., None], weights)
    )
    return total / weight[..., None]


def _anchored(mask: Mask, anchors: Mask) -> Mask:
    """The pieces of a mask that hold an anchor."""
    count, pieces = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
    keep = np.zeros(count, bool)
    keep[pieces[anchors]] = True
    keep[0] = False
    return keep.take(pieces)
