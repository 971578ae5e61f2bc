"""From a photo and a box to the flower's outline, by either tracer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plantlab.cutout.cut import FINE_SIZE, check_contrast, cut_out, propose_box
from plantlab.cutout.marks import Shape, Stroke, box_size, checked_box, scaled_box
from plantlab.cutout.masks import Mask, outer_boundary, resized, resized_mask
from plantlab.errors import PlantlabError, require_choice
from plantlab.flower.edge_points import SIDES
from plantlab.flower.tracing import Points, Trace, Tracer, trace
from plantlab.images import Box, ImageSource, Photo, Pixels

__all__ = ["PAPER_SIDE", "Outline", "Stroke", "find_box", "nearest_side", "paper_copy", "segment"]

PAPER_SIDE = 400
_SEARCH_SIDE = 400
# Half the size of a huge photo decodes far faster and holds nearly all its detail, unless the flower is tiny.
_HUGE_PIXELS, _SMALL_BOX = 30_000_000, 200


@dataclass(frozen=True, eq=False)
class Outline:
    """A flower's outline. `box`, `mask`, `boundary` and `edge_points` are in the image's own pixels."""

    box: Box
    """The box that was given, put in order and clipped to the image, or the one proposed."""
    shape: Shape
    working_image: Pixels = field(repr=False)
    """The resized copy on which the outline was found."""
    working_mask: Mask = field(repr=False)
    trace: Trace | None = field(default=None, repr=False)
    """The steps of the paper's tracer, in the pixels of `working_image`."""

    @cached_property
    def mask(self) -> Mask:
        return resized_mask(self.working_mask, self.shape)

    @cached_property
    def boundary(self) -> Points:
        """(n, 2), row then column, in order around the mask's largest piece."""
        return outer_boundary(self.mask)

    @property
    def edge_points(self) -> dict[str, tuple[float, float]]:
        """The paper's four edge points by side, each (row, column)."""
        if self.trace is None:
            return {}
        points = (self.trace.edge_points + 0.5) * self.shape / self.working_mask.shape - 0.5
        return {side: (row, column) for side, (row, column) in zip(SIDES, points.tolist(), strict=True)}

    def _repr_html_(self) -> str:
        from plantlab.plots.flowers import with_flower
        from plantlab.plots.gallery import gallery

        return gallery(
            {f"Outline in the box {self.box}": with_flower(self.working_image, self)}
        )._repr_html_()


def segment(
    image: ImageSource,
    box: Iterable[float] | None = None,
    method: str = "enhanced",
    *,
    strokes: Sequence[Stroke] = (),
    tracer: Tracer | None = None,
    edge_points: Mapping[str, tuple[float, float]] | None = None,
    detail: int = FINE_SIZE,
) -> Outline:
    """Find the flower in a box.

    Parameters
    ----------
    image : a path, bytes, file or array
    box : (left, top, right, bottom) in the upright image's pixels. Without one, a box is proposed.
    method : "enhanced" or "paper"
    strokes : corrections to the enhanced outline
    tracer : the settings of the paper's tracer
    edge_points : corrections to the paper's, as in {"top": (row, column)}; also "left", "right", "bottom"
    detail : the enhanced outline works on the box at up to this many pixels across
    """
    require_choice("method", method, ("enhanced", "paper"))
    if (strokes and method == "paper") or ((edge_points or tracer) and method == "enhanced"):
        raise PlantlabError(
            'Strokes go with method="enhanced"; edge points and a tracer with method="paper".'
        )
    photo = Photo.of(image)
    shape = photo.shape
    copies = _Copies(photo)
    box = checked_box(copies.proposed_box() if box is None else box, shape, photo.name)
    if method == "paper":
        return _traced(photo, box, tracer or Tracer(), edge_points or {})
    scale = 0.7 * detail / box_size(box)
    if shape[0] * shape[1] > _HUGE_PIXELS and box_size(box) > _SMALL_BOX:
        scale = min(scale, 0.5)
    working = copies.at_least(scale)
    strokes = [stroke.scaled(working.shape[0] / shape[0]) for stroke in strokes]
    mask = cut_out(working, scaled_box(box, shape, working.shape), strokes, name=photo.name, detail=detail)
    return Outline(box, shape, working, mask)


def find_box(image: ImageSource) -> Box:
    """The box that `segment` uses when it is given none."""
    return _Copies(Photo.of(image)).proposed_box()


def nearest_side(point: tuple[float, float], box: Box) -> str:
    """The side of the box towards which a point (row, column) lies."""
    left, top, right, bottom = box
    down, across = (point[0] - top) / (bottom - top), (point[1] - left) / (right - left)
    return SIDES[int(np.argmin([across, 1 - across, down, 1 - down]))]


def paper_copy(photo: Photo) -> Pixels:
    """The photo at the size that the paper works on."""
    pixels = photo.pixels(PAPER_SIDE)
    scale = PAPER_SIDE / max(pixels.shape[:2])
    return resized(pixels, (max(2, round(pixels.shape[0] * scale)), max(2, round(pixels.shape[1] * scale))))


def _traced(photo: Photo, box: Box, tracer: Tracer, moved: Mapping[str, tuple[float, float]]) -> Outline:
    shape, working = photo.shape, paper_copy(photo)
    working_box = scaled_box(box, shape, working.shape)
    check_contrast(working, working_box, photo.name)
    points = {}
    for side, point in moved.items():
        require_choice("an edge point's side", side, SIDES)
        if np.shape(point) != (2,) or not np.isfinite(point).all():
            raise PlantlabError(f"The {side} edge point is {point!r}. Give its row and column.")
        points[side] = tuple(np.add(point, 0.5) * working.shape[:2] / shape - 0.5)
    steps = trace(working, working_box, tracer, points)
    return Outline(box, shape, working, steps.mask, steps)


class _Copies:
    """A photo decoded no larger than needed, and not again if the last copy will do."""

    def __init__(self, photo: Photo) -> None:
        self._photo, self._long_side = photo, max(photo.shape)
        self._last: Pixels | None = None

    def proposed_box(self) -> Box:
        shape = self._photo.shape
        whole = checked_box((0, 0, shape[1], shape[0]), shape, self._photo.name)
        small = self.at_least(_SEARCH_SIDE / box_size(whole))
        return scaled_box(propose_box(small), small.shape, shape)

    def at_least(self, scale: float) -> Pixels:
        # A JPEG decodes straight to a half or a quarter. Going smaller saves little, and would more often
        # leave the copy that proposed the box too small to outline it.
        side = self._long_side >> int(np.clip(-np.log2(scale), 0, 2))
        if self._last is None or max(self._last.shape[:2]) != side:
            self._last = self._photo.pixels(side)
        return self._last
