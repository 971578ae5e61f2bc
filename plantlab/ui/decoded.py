"""The photos that visitors are working on, kept decoded so that a correction does not read them again."""

import threading

from cachetools import LRUCache

from plantlab.images import Photo, Pixels

# For all visitors together; room for two photos of 48 megapixels at full size.
_kept: LRUCache[tuple[str, int | None], Pixels] = LRUCache(300 * 2**20, lambda pixels: pixels.nbytes)
_lock = threading.Lock()


class DecodedPhoto(Photo):
    """Its pixels are shared, so leave them unchanged."""

    def __init__(self, photo: Photo) -> None:
        vars(self).update(vars(photo))

    def pixels(self, max_side: int | None = None) -> Pixels:
        key = self.digest, max_side
        with _lock:
            pixels = _kept.get(key)
        if pixels is None:
            pixels = super().pixels(max_side)
            with _lock:
                _kept[key] = pixels
        return pixels
