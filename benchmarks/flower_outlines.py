"""Both flower tracers against OpenCV's GrabCut: `python -m benchmarks.flower_outlines [EVERY]`.

Needs oxford17 and oxford17-trimaps in PLANTLAB_DATA. GrabCut takes about ten minutes; a number uses only
every so many photos.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from plantlab import flower, open_collection
from plantlab.cutout.marks import Shape
from plantlab.cutout.masks import Mask, bounding_box, edge_distance
from plantlab.data.practice.flowers import KINDS, draw_flower
from plantlab.experiments.flower_outlines import POOR_OVERLAP, Truth, masks_beside
from plantlab.images import Box, Pixels

LOOSENESS = 0.15


def loosened(box: Box, shape: Shape, random: np.random.Generator, most: float = LOOSENESS) -> Box:
    """Each side moved out at random by up to this share of the box, and kept a pixel inside the frame."""
    width, height = box[2] - box[0], box[3] - box[1]
    moved = box + random.uniform(0, most, 4) * (-width, -height, width, height)
    return tuple(np.clip(np.rint(moved), 1, [shape[1] - 1, shape[0] - 1] * 2).astype(int).tolist())


def grab_cut(image: Pixels, box: Box) -> Mask:
    left, top, right, bottom = box
    labels, models = np.zeros(image.shape[:2], np.uint8), (np.zeros((1, 65)), np.zeros((1, 65)))
    cv2.setRNGSeed(0)
    cv2.grabCut(image, labels, (left, top, right - left, bottom - top), *models, 5, cv2.GC_INIT_WITH_RECT)
    return np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD))


def very_loose(image: Pixels, box: Box) -> Mask:
    return flower.segment(image, loosened(box, image.shape, np.random.default_rng(box), 0.4)).mask


TRACERS: dict[str, Callable[[Pixels, Box], Mask]] = {
    "GrabCut": grab_cut,
    "enhanced": lambda image, box: flower.segment(image, box).mask,
    "enhanced, up to 40 % looser still": very_loose,
    "enhanced, no box": lambda image, _: flower.segment(image).mask,
    "paper": lambda image, box: flower.segment(image, box, "paper").mask,
    "paper, avoid_stamen=False": lambda image, box: (
        flower.segment(image, box, "paper", tracer=flower.Tracer(avoid_stamen=False)).mask
    ),
}


def main() -> None:
    cv2.setNumThreads(1)
    random, rows = np.random.default_rng(2), []
    for kind in [*KINDS.values()] * 3:
        image, exact = draw_flower(kind, random)
        box = loosened(bounding_box(exact), image.shape, random)
        rows += [
            {"tracer": name, "edge": edge_distance(run(image, box), exact)} for name, run in TRACERS.items()
        ]

    collection = open_collection("oxford17")
    masks, every = masks_beside(collection), int(sys.argv[1]) if len(sys.argv) > 1 else 1
    assert masks, "oxford17-trimaps must lie beside oxford17"
    for row in range(0, len(collection), every):
        photo, tight = collection.photos[row], collection.boxes[row]
        path = masks / f"{Path(photo.name).stem}.png"
        if not path.is_file():
            continue
        image, truth = photo.pixels(), Truth.read(path)
        box = loosened(tight or bounding_box(truth.flower), image.shape, np.random.default_rng([0, row]))
        for name, run in TRACERS.items():
            start = time.process_time()
            mask = run(image, box)
            rows.append(
                {"tracer": name, "ms": 1000 * (time.process_time() - start), "iou": truth.overlap(mask)}
            )

    table = (
        pd.DataFrame(rows)
        .groupby("tracer", sort=False)
        .agg(
            photos=("iou", "count"),
            mean_iou=("iou", "mean"),
            under_0_9=("iou", lambda overlaps: (overlaps < POOR_OVERLAP).sum()),
            cpu_ms=("ms", "mean"),
            generated_edge_px=("edge", "mean"),
        )
    )
    print(table.assign(times_grabcut_speed=table["cpu_ms"]["GrabCut"] / table["cpu_ms"]).round(3).to_string())


if __name__ == "__main__":
    main()
