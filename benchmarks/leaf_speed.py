"""Leaves, beside scikit-image, Pillow and DINOv2: `python -m benchmarks.leaf_speed`."""

import io
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from skimage.feature import local_binary_pattern

from benchmarks.measuring import cpu_seconds, peak_megabytes, photo_of
from plantlab import cache, deep, leaf, open_collection, read_image
from plantlab.texture import to_grey
from plantlab.training import train

# VmHWM, unlike getrusage, is not inherited from the parent process.


def wall_seconds(work: Callable[[], object]) -> float:
    cache.forget_recent()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def describing() -> None:
    paths = open_collection("flavia").paths[:8]
    images = list(map(read_image, paths))
    masks = [leaf.segment(image, "paper") for image in images]
    radii = [circle.radius for circle in leaf.Ffirst().circles]
    peer = cpu_seconds(
        lambda: [local_binary_pattern(to_grey(i), 8, r, "nri_uniform") for i in images for r in radii]
    )

    def describe_all(points: int) -> object:
        return list(map(leaf.Ffirst(points).describe, images, masks))

    eight, sixteen = (cpu_seconds(partial(describe_all, points), 7) for points in (8, 16))
    decoding = cpu_seconds(lambda: [Image.open(path).load() for path in paths], 5)
    each = 1000 / len(paths)
    print(f"Ffirst on a Flavia scan: {eight * each:.1f} ms of CPU; scikit-image: {peer * each:.0f} ms")
    print(f"  {peer / eight:.0f} times as fast (target 60); decoding the JPEG takes {decoding * each:.1f} ms")
    print(f"  P = 16 costs {sixteen / eight:.2f} times P = 8 (target 2.5)")


def against_dinov2(model: leaf.LeafClassifier) -> None:
    from transformers import Dinov2Model

    torch, network = sys.modules["torch"], Dinov2Model.from_pretrained(deep.source()).eval()

    def plain(path: Path) -> None:
        pixels = np.asarray(Image.open(path).convert("RGB").resize((224, 224)), np.float32) / 255
        with torch.inference_mode():
            network(torch.from_numpy(pixels).permute(2, 0, 1)[None])

    paths = [
        photo.path
        for photo in open_collection("plantleaves").photos
        if max(photo.shape) == 800 and photo.path
    ]
    paths = paths[:: len(paths) // 40]
    # Given as bytes, so that nothing comes from the cache on disk.
    ours = median(wall_seconds(partial(model.identify, path.read_bytes())) for path in paths)
    peer = median(wall_seconds(partial(plain, path)) for path in paths)
    print(f"An 800 px scan, file to answer: {1000 * ours:.0f} ms; DINOv2-small: {1000 * peer:.0f} ms")
    print(f"  {peer / ours:.2f} times as fast (target 2)")


def by_size(model: leaf.LeafClassifier) -> None:
    scan = Image.open(open_collection("flavia").paths[0])
    for name, size in {
        "A thumbnail": (200, 150),
        "A Flavia scan": scan.size,
        "48 megapixels": (8000, 6000),
    }.items():
        content = photo_of(*size, scan)
        ours = min(wall_seconds(partial(model.identify, content)) for _ in range(5))
        peer = min(wall_seconds(Image.open(io.BytesIO(content)).load) for _ in range(5))
        print(
            f"{name}: {1000 * ours:.0f} ms in Python, {ours / peer:.2f} times a full decode; "
            f"{peak_megabytes(model, content):.0f} MB"
        )


def main() -> None:
    describing()
    swedish = open_collection("swedish")
    model = train(leaf.LeafClassifier(), swedish.subset(np.arange(0, len(swedish), 3)))
    by_size(model)
    if deep.available():
        against_dinov2(model)


if __name__ == "__main__":
    main()
