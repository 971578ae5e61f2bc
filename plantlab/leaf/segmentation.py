"""Find the leaves in a photo."""

from collections.abc import Sequence

import numpy as np

from plantlab import cutout
from plantlab.cutout.marks import Stroke, box_size, checked_box, grown_box, scaled_box
from plantlab.cutout.masks import bounding_box
from plantlab.errors import PlantlabError, require_choice
from plantlab.images import Box, ImageSource, Photo, shrink
from plantlab.leaf.features.upright import SIDE
from plantlab.leaf.foreground import find_foreground
from plantlab.leaf.found import FoundLeaf
from plantlab.leaf.paper import threshold_mask
from plantlab.leaf.sheet import leaf_masks

WORKING_SIDE = 1000
_CLOSEST_SIDE = 4000
_SMALLEST_SIDE = 16
_PLAIN = 0.08  # the most clutter around a boxed leaf that still counts as paper


def segment(
    image: ImageSource,
    method: str = "enhanced",
    *,
    box: Sequence[float] | None = None,
    strokes: Sequence[Stroke] = (),
    threshold: float | None = None,
) -> np.ndarray:
    """The leaf's mask: bool, of the image's size.

    "enhanced" gives the blade of the main leaf, on paper of any colour or, given a box, on any background.
    "paper" gives every sizeable dark piece, below Otsu's grey level or your own `threshold`.
    """
    require_choice("method", method, ("enhanced", "paper", "deep"))
    photo = Photo.of(image)
    if method == "paper":
        return threshold_mask(photo.pixels(), photo.name, threshold)
    return find_leaves(photo, box, strokes)[0].photo_mask()


def find_leaves(
    image: ImageSource,
    box: Sequence[float] | None = None,
    strokes: Sequence[Stroke] = (),
    sensitivity: float = 1.0,
) -> list[FoundLeaf]:
    """Every leaf on a sheet, the main one first; or the one leaf that a box and strokes mark.

    A `sensitivity` above 1 takes in fainter parts, and below 1 leaves out more shadow.
    """
    photo = Photo.of(image)
    shape = photo.shape
    if min(shape) < _SMALLEST_SIDE:
        raise PlantlabError(f"{photo.name} is only {shape[1]} × {shape[0]} pixels. Use a larger photo.")
    if box is not None or strokes:
        box = find_leaves(photo)[0].box if box is None else box
        return [_marked_leaf(photo, checked_box(box, shape, photo.name), strokes, sensitivity)]
    pixels = photo.pixels(WORKING_SIDE)
    leaves = _on_paper(pixels, (0, 0, shape[1], shape[0]), shape, sensitivity)[0]
    if not leaves:
        cause = (
            "is blank" if np.ptp(shrink(pixels, 64), axis=(0, 1)).max() < 12 else "shows nothing like a leaf"
        )
        raise PlantlabError(
            f"{photo.name} {cause}: no leaf was found. Photograph one on plain paper, or draw a box."
        )
    return _looked_at_closely(photo, leaves, max(pixels.shape), sensitivity)


def _on_paper(
    pixels: np.ndarray, place: Box, shape: tuple[int, int], sensitivity: float
) -> tuple[list[FoundLeaf], float]:
    """The leaves in `pixels`, which show `place` of a photo of `shape`, and the background's clutter."""
    foreground = find_foreground(np.ascontiguousarray(pixels), sensitivity)
    leaves = []
    for (rows, columns), mask in leaf_masks(pixels, foreground):
        crop = (columns.start, rows.start, columns.start + mask.shape[1], rows.start + mask.shape[0])
        left, top, right, bottom = scaled_box(crop, pixels.shape, (place[3] - place[1], place[2] - place[0]))
        box = (place[0] + left, place[1] + top, place[0] + right, place[1] + bottom)
        leaves.append(FoundLeaf(pixels[rows, columns], mask, box, shape))
    return leaves, foreground.clutter


def _looked_at_closely(
    photo: Photo, leaves: list[FoundLeaf], side: int, sensitivity: float
) -> list[FoundLeaf]:
    """Leaves that are small in a large photo lose their teeth at the working size, so find them again."""
    shape, smallest = leaves[0].photo_shape, min(np.count_nonzero(leaf.mask) ** 0.5 for leaf in leaves)
    if smallest > 0.7 * SIDE or max(shape) < 1.4 * side:
        return leaves
    pixels = photo.pixels(_CLOSEST_SIDE if smallest < 0.35 * SIDE else _CLOSEST_SIDE // 2)
    closer = []
    for leaf in leaves:
        place = grown_box(leaf.box, 0.15, shape)
        left, top, right, bottom = scaled_box(place, shape, pixels.shape)
        found = _on_paper(shrink(pixels[top:bottom, left:right], WORKING_SIDE), place, shape, sensitivity)[0]
        closer.append(next((again for again in found if _same_place(again.box, leaf.box)), leaf))
    return closer


def _same_place(first: Box, second: Box) -> bool:
    return bool(np.abs(np.subtract(first, second)).max() < 0.1 * box_size(second) + 4)


def _marked_leaf(photo: Photo, box: Box, strokes: Sequence[Stroke], sensitivity: float) -> FoundLeaf:
    shape = photo.shape
    pixels = photo.pixels(min(_CLOSEST_SIDE, round(max(shape) * 2.5 * SIDE / box_size(box))))
    if not strokes:
        place = grown_box(box, 0.04, shape)
        left, top, right, bottom = scaled_box(place, shape, pixels.shape)
        leaves, clutter = _on_paper(pixels[top:bottom, left:right], place, shape, sensitivity)
        if leaves and clutter < _PLAIN:
            return leaves[0]
    scaled = [stroke.scaled(max(pixels.shape[:2]) / max(shape)) for stroke in strokes]
    mask = cutout.cut_out(pixels, scaled_box(box, shape, pixels.shape), scaled, "leaf", photo.name)
    left, top, right, bottom = crop = grown_box(bounding_box(mask), 0.02, mask.shape)
    window = np.s_[top:bottom, left:right]
    return FoundLeaf(pixels[window], mask[window].copy(), scaled_box(crop, mask.shape, shape), shape)
