"""Reading images and opening collections, in CPU time, beside Pillow doing the least that would do."""

import io
import os
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measuring import cpu_seconds, photo_of
from plantlab import open_collection, read_image
from plantlab.images import Photo


def large_photo() -> None:
    content = photo_of(8000, 6000)
    peer = cpu_seconds(lambda: np.asarray(Image.open(io.BytesIO(content))), 5)
    print(f"48-megapixel JPEG of {len(content) / 1e6:.0f} MB; Pillow to an array takes {peer:.2f} s")
    for name, work in {
        "read_image": lambda: read_image(content),
        "pixels(max_side=800)": lambda: Photo.of(content).pixels(800),
    }.items():
        seconds = cpu_seconds(work, 5)
        print(f"  {name}: {seconds:.2f} s, {seconds / peer:.2f} times Pillow")


def large_collection(folder: Path, count: int) -> None:
    content = photo_of(800, 600)
    for number in range(count):
        path = folder / f"species {number % 150}" / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        # A comment segment makes each file different.
        path.write_bytes(content[:2] + b"\xff\xfe\0\6" + number.to_bytes(4) + content[2:])
    peer = count * cpu_seconds(lambda: Image.open(io.BytesIO(content)).load(), 50)
    first, again = (cpu_seconds(lambda: open_collection(folder)) for _ in range(2))
    tracemalloc.start()
    open_collection(folder)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{count:,} images of 800 × 600: opened in {first:.2f} s ({first / peer:.2f} times decoding them), "
        f"again in {again:.2f} s ({again / peer:.2f} times) and at most {peak:.0f} MB"
    )


def main() -> None:
    large_photo()
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["PLANTLAB_CACHE"] = str(Path(folder) / "cache")
            large_collection(Path(folder) / "photos", count)


if __name__ == "__main__":
    main()
