"""From a box and strokes to a mask, and from a bare photo to a box."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from plantlab.cutout.colours import to_lab
from plantlab.cutout.edge import sharpen
from plantlab.cutout.marks import Stroke, box_size, checked_box, grown_box, scaled_box
from plantlab.cutout.masks import Mask, bounding_box, large_pieces, resized_mask
from plantlab.cutout.rough import petal_prior, rough_cut
from plantlab.cutout.view import View
from plantlab.errors import PlantlabError
from plantlab.images import Box, Pixels

Subject = Literal["flower", "leaf"]

ROUGH_SIZE = 112  # of the box, in the first stage's pixels
FINE_SIZE = 900  # the most in the second stage
MARGIN = 0.2
RIVAL_SHARE = 0.4  # a piece smaller than this share of the largest stays outside a proposed box
FLAT_RANGE = 4  # grey levels


def cut_out(
    image: Pixels,
    box: Iterable[float],
    strokes: Sequence[Stroke] = (),
    subject: Subject = "flower",
    name: str = "The image",
    detail: int = FINE_SIZE,
) -> Mask:
    """The mask of the object in a box (left, top, right, bottom), at the image's size and never empty.

    Flowers are expected to be vivid and not green; of a leaf's colour nothing is assumed. The box grows
    to hold the strokes that mark the object. `name` is what messages call the image. The edge is
    found with the box at most `detail` pixels across.
    """
    box = _holding(checked_box(box, image.shape, name), strokes, image.shape)
    check_contrast(image, box, name)
    left, top, right, bottom = window = grown_box(box, MARGIN, image.shape)
    small = View(image, window, ROUGH_SIZE / box_size(box), box, strokes)
    rough = rough_cut(small, subject == "flower")
    if not rough.mask.any():
        rough = rough_cut(small, flower=False)
    view = View(image, window, min(1.0, detail / box_size(box)), box, strokes)
    found = sharpen(rough, small, view)
    if not found.any():
        # Nothing stands out, so the box itself is all that is known.
        found = (view.radius <= 1) & ~view.dropped
    mask = np.zeros(image.shape[:2], bool)
    mask[top:bottom, left:right] = resized_mask(found, (bottom - top, right - left))
    if not mask.any():
        raise PlantlabError(f"{name}: the background strokes leave no {subject} in the box. Undo some.")
    return mask


def propose_box(image: Pixels, subject: Subject = "flower") -> Box:
    """A loose box around what stands out from the photo's rim, or the whole photo if nothing does."""
    whole = (0, 0, image.shape[1], image.shape[0])
    view = View(image, whole, ROUGH_SIZE / box_size(whole), whole, ())
    mask = rough_cut(view, subject == "flower", boxed=False).mask
    if not mask.any() or (subject == "flower" and _is_close_up(view, mask)):
        return whole
    main = large_pieces(mask, RIVAL_SHARE)
    box = grown_box(scaled_box(bounding_box(main), mask.shape, image.shape), 0.1, image.shape)
    return box if min(box[2] - box[0], box[3] - box[1]) >= 16 else whole


def check_contrast(image: Pixels, box: Box, name: str) -> None:
    """Refuse a box in and around which there is only one colour."""
    left, top, right, bottom = grown_box(box, MARGIN, image.shape)
    step = max(1, round(box_size(box) / 100))
    sample = image[top:bottom:step, left:right:step]
    if max(np.ptp(sample[..., channel]) for channel in range(3)) < FLAT_RANGE:
        raise PlantlabError(f"{name} is one flat colour in the box. Choose another box or another photo.")


def _is_close_up(view: View, found: Mask) -> bool:
    """Whether petals surround what was found, which is then only the centre of a frame-filling flower."""
    petals = petal_prior(to_lab(view.pixels))
    around, corners = petals[~found & (view.radius < 1)], petals[view.radius > 1.2]
    return bool(around.size and np.median(around) > -0.3 and around.mean() > corners.mean() + 0.05)


def _holding(box: Box, strokes: Sequence[Stroke], shape: tuple[int, ...]) -> Box:
    for stroke in strokes:
        points = np.array(stroke.points, float)
        if points.ndim != 2 or points.shape[1] != 2 or not (abs(points) < 1e6).all() or not stroke.width > 0:
            raise PlantlabError("A stroke needs a width above 0 and one or more points, each (row, column).")
        if stroke.keep:
            (top, left), (bottom, right) = points.min(axis=0), points.max(axis=0) + 1
            box = checked_box(
                (*np.minimum(box[:2], (left, top)), *np.maximum(box[2:], (right, bottom))), shape
            )
    return box
