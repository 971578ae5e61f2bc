"""Find the leaf in a photo."""

import numpy as np

from plantlab.images import ImageSource, Photo
from plantlab.leaf.paper import threshold_mask


def segment(image: ImageSource, method: str = "paper", *, threshold: float | None = None) -> np.ndarray:
    photo = Photo.of(image)
    return threshold_mask(photo.pixels(), photo.name, threshold)
