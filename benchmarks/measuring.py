"""Clocks and test photos that the benchmarks share."""

import io
import time
from collections.abc import Callable

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def photo_of(width: int, height: int, picture: Image.Image | None = None) -> bytes:
    """A real photo, resized, with a sensor's noise so that the file is as heavy as a camera's."""
    pixels = np.array((picture or Image.fromarray(load_sample_image("flower.jpg"))).resize((width, height)))
    noise = np.random.default_rng(0).integers(0, 9, (height, width, 1), np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(np.minimum(pixels, 247) + noise).save(buffer, "JPEG", quality=90)
    return buffer.getvalue()
