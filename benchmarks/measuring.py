"""Clocks and test photos that the benchmarks share."""

import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from plantlab.classifier import ImageClassifier

_PEAK = """import sys, plantlab
plantlab.load_model(sys.argv[1]).identify(sys.stdin.buffer.read())
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))"""


def peak_megabytes(model: ImageClassifier, photo: bytes) -> float:
    """The most memory held by a process that loads the model and identifies the photo."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model")
        return (
            int(subprocess.check_output([sys.executable, "-c", _PEAK, f"{folder}/model"], input=photo)) / 1024
        )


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
