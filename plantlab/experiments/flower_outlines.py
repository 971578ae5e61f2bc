"""Both flower tracers against true masks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from plantlab import cache
from plantlab.batch import Progress, run_batch
from plantlab.cutout.masks import Mask, overlap
from plantlab.data.collection import Collection
from plantlab.describing import GivenBox, Job
from plantlab.errors import PlantlabError
from plantlab.flower.outline import PAPER_SIDE, segment
from plantlab.images import Photo

POOR_OVERLAP = 0.9
EDGE_TOLERANCE = 3  # pixels, at the size that the paper works on
COLUMNS = ["tracer", "photos", "mean_iou", "iou_under_0.9", "wrong_edge_points", "photos_with_a_wrong_point"]
_TRIMAP_FLOWER = [128, 0, 0]


@dataclass(frozen=True)
class Truth:
    """A true mask. Pixels that are neither flower nor background are unlabelled, and are not scored."""

    flower: Mask
    background: Mask

    @classmethod
    def read(cls, path: Path) -> "Truth":
        """An Oxford trimap (palette index 1 is flower, 0 unlabelled), or a white flower on black."""
        photo = Photo.of(path)
        with photo.opened() as image:
            if image.mode == "P" and (image.getpalette() or [])[3:6] == _TRIMAP_FLOWER:
                indices = np.asarray(image)
                return cls(indices == 1, indices > 1)
        grey = photo.pixels().max(axis=2)
        flower = grey > grey.max() / 2
        return cls(flower, ~flower)

    def overlap(self, mask: Mask) -> float:
        return overlap(mask & (self.flower | self.background), self.flower)

    def is_on_edge(self, point: tuple[float, float]) -> bool:
        """Whether the true edge may pass within the tolerance of a point. The frame counts as edge."""
        reach = max(1, round(EDGE_TOLERANCE * max(self.flower.shape) / PAPER_SIDE))
        near = tuple(slice(max(0, round(at) - reach), round(at) + reach + 1) for at in point)
        at_frame = self.flower[near].size < (2 * reach + 1) ** 2
        return not self.background[near].all() and (at_frame or not self.flower[near].all())


def masks_beside(collection: Collection) -> Path | None:
    """The folder NAME-trimaps or NAME-masks beside the collection NAME, if there is one."""
    source = collection.source
    folders = (source.parent / f"{source.name}-{suffix}" for suffix in ("trimaps", "masks"))
    return next((folder for folder in folders if folder.is_dir()), None)


def outline_table(jobs: Sequence[Job], masks: Path | None, progress: Progress | None = None) -> pd.DataFrame:
    """A row for each tracer, over the photos that have a PNG of the same name and size in `masks`."""
    if masks is None:
        return pd.DataFrame(columns=COLUMNS)
    paired = [(photo, box, path) for photo, box in jobs if (path := _mask_of(photo, masks))]
    outcomes = run_batch(_scores, paired, progress)
    scores = [outcome for outcome in outcomes if not isinstance(outcome, PlantlabError)]
    if not scores:
        cause = outcomes[0] if outcomes else "Name each mask like its photo, ending in .png."
        raise PlantlabError(f"{masks} holds no usable mask for this collection. {cause}")
    wrong = np.array([score["wrong"] for score in scores])
    rows = []
    for tracer, points in (
        ("paper", (wrong.mean(), wrong.any(axis=1).mean())),
        ("enhanced", (np.nan, np.nan)),
    ):
        overlaps = np.array([score[tracer] for score in scores])
        rows.append([tracer, len(scores), overlaps.mean(), (overlaps < POOR_OVERLAP).mean(), *points])
    return pd.DataFrame(rows, columns=COLUMNS)


def _mask_of(photo: Photo, masks: Path) -> Path | None:
    """In a subfolder named like the photo's, since folders may repeat file names; else at the top."""
    name = Path(photo.name)
    paths = (masks / name.parent.name / f"{name.stem}.png", masks / f"{name.stem}.png")
    return next((path for path in paths if path.is_file()), None)


def _scores(job: tuple[Photo, GivenBox, Path]) -> cache.Arrays:
    photo, box, path = job

    def compute() -> cache.Arrays:
        truth = Truth.read(path)
        if truth.flower.shape != photo.shape:
            raise PlantlabError(f"{path} is not the size of {photo.name}. Save it at the photo's size.")
        paper = segment(photo, box, "paper")
        return {
            "paper": np.array(truth.overlap(paper.mask)),
            "enhanced": np.array(truth.overlap(segment(photo, box).mask)),
            "wrong": ~np.array([truth.is_on_edge(point) for point in paper.edge_points.values()]),
        }

    return cache.remember(photo, "flower-outline-scores/2", (box, Photo.of(path).digest), compute)
