"""The photo on the Flower page, with what has been worked out for its present marks."""

import io

import numpy as np
from PIL import Image

from plantlab.cutout.marks import scaled_box
from plantlab.cutout.masks import Mask, bounding_box, resized_mask
from plantlab.flower import Outline, Tracer, appearance, segment
from plantlab.flower.outline import find_box, nearest_side
from plantlab.images import Box, Photo
from plantlab.ui.latest import latest
from plantlab.ui.marking.marks import Marks

PREVIEW_SIDE = 1600


class Specimen:
    """Outlines are found on a preview, so that a gesture on a huge photo stays quick."""

    def __init__(self, photo: Photo) -> None:
        self.digest, self.shape = photo.digest, photo.shape
        self.preview = Photo.of(photo.pixels(PREVIEW_SIDE), photo.name)

    @classmethod
    def of(cls, photo: Photo) -> "Specimen":
        """This visitor's specimen, kept for as long as the photo stays the same."""
        return latest("flower", photo.digest, lambda: cls(photo))

    def proposed_box(self) -> Box:
        return scaled_box(
            latest("flower box", self, lambda: find_box(self.preview)), self.preview.shape, self.shape
        )

    def enhanced(self, box: Box, marks: Marks) -> Outline:
        def compute() -> Outline:
            strokes = [stroke.scaled(self._scale) for stroke in marks.strokes]
            return segment(self.preview, self._on_preview(box), strokes=strokes, detail=appearance.DETAIL)

        return latest("enhanced outline", (self, box, marks.strokes), compute)

    def paper(self, box: Box, marks: Marks, tracer: Tracer) -> Outline:
        def compute() -> Outline:
            moved = {
                nearest_side(point, box): (point[0] * self._scale, point[1] * self._scale)
                for point in marks.points
            }
            return segment(self.preview, self._on_preview(box), "paper", tracer=tracer, edge_points=moved)

        return latest("paper outline", (self, box, marks.points, tracer), compute)

    @property
    def _scale(self) -> float:
        return self.preview.shape[0] / self.shape[0]

    def _on_preview(self, box: Box) -> Box:
        return scaled_box(box, self.shape, self.preview.shape)


def cut_out_png(photo: Photo, outline: Outline, box: Box, marks: Marks) -> bytes:
    """The flower at the photo's full resolution, on a transparent ground."""
    pixels = photo.pixels()
    mask: Mask = (
        resized_mask(outline.working_mask, pixels.shape)
        if outline.trace
        else segment(pixels, box, strokes=marks.strokes).mask
    )
    left, top, right, bottom = bounding_box(mask)
    alpha = mask[top:bottom, left:right, None].view(np.uint8)
    file = io.BytesIO()
    # Hidden pixels are blanked, so that the file does not carry the rest of the photo.
    layers = np.dstack([pixels[top:bottom, left:right] * alpha, alpha * np.uint8(255)])
    Image.fromarray(layers).save(file, "PNG", compress_level=1)
    return file.getvalue()
