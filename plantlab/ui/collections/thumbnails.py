"""Small square pictures of a collection's photos, with or without the mask that the lab finds."""

import numpy as np

from plantlab.cache import Arrays, remember
from plantlab.errors import PlantlabError
from plantlab.images import Box, Photo, Pixels, jpeg_bytes, shrink
from plantlab.plots.overlays import squared, with_outline
from plantlab.plots.style import SKY

SIDE = 260
_MASK_SIDE = 2 * SIDE


def thumbnail(photo: Photo, mask_of: str | None, box: Box | None) -> tuple[bytes, bool]:
    """A JPEG, and whether all went well. `mask_of` is "leaves", "flowers" or None for no mask."""

    def draw() -> Arrays:
        found = True
        try:
            pixels = _masked(photo, mask_of, box) if mask_of else photo.pixels(SIDE)
        except PlantlabError:
            pixels, found = photo.pixels(SIDE), False
        return {"jpeg": np.frombuffer(jpeg_bytes(squared(pixels)), np.uint8), "found": np.array(found)}

    stored = remember(photo, "gallery-tile/2", (SIDE, mask_of, box if mask_of else None), draw)
    return stored["jpeg"].tobytes(), bool(stored["found"])


def _masked(photo: Photo, kind: str, box: Box | None) -> Pixels:
    from plantlab import flower, leaf

    pixels = photo.pixels(_MASK_SIDE)
    if kind == "leaves":
        mask, faded = leaf.segment(pixels), pixels // 3 + 160
    else:
        scale = max(pixels.shape[:2]) / max(photo.shape)
        mask = flower.segment(pixels, box and [side * scale for side in box]).mask
        faded = pixels // 3
    return with_outline(shrink(np.where(mask[..., None], pixels, faded), SIDE), mask, SKY, 2)
