"""A 48-megapixel flower against its decoding (target: 1.5 times): `python -m benchmarks.flower_speed`."""

import cv2
from threadpoolctl import threadpool_limits

from benchmarks.measuring import cpu_seconds, peak_megabytes, photo_of
from plantlab import cache, flower, open_collection, read_image


def main() -> None:
    # On one thread, or CPU time would count idle threads that spin.
    cv2.setNumThreads(1)
    threadpool_limits(1)
    content, practice = photo_of(8000, 6000), open_collection("practice-flowers")
    model = flower.FlowerClassifier().fit(practice.photos, practice.table["species"])
    peer = cpu_seconds(lambda: read_image(content), 3)

    def identify(box: tuple[int, ...] | None) -> None:
        cache.forget_recent()
        model.identify(content, box)

    print(f"48 megapixels; decoding takes {peer:.2f} s")
    for name, work in {
        "identify, no box": lambda: identify(None),
        "identify, a box of 400 pixels": lambda: identify((3700, 2900, 4100, 3300)),
        "segment, to a full-size mask": lambda: flower.segment(content).mask,
    }.items():
        print(f"  {name}: {cpu_seconds(work, 3) / peer:.2f} times")
    print(f"  A process that identifies it holds {peak_megabytes(model, content):.0f} MB")


if __name__ == "__main__":
    main()
