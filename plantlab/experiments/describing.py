"""Describing every leaf of a collection, leaving out those that cannot be described."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from plantlab.batch import Progress, run_batch
from plantlab.classifier import Box, ImageClassifier
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.learn import Parts, stack_parts


@dataclass(frozen=True, eq=False)
class Described:
    """Parts by row of the collection. Rows that are not `usable` hold filler, and `problems` says why."""

    parts: Parts
    usable: np.ndarray
    problems: list[str]

    def rows(self, rows: np.ndarray) -> Parts:
        return {name: values[rows] for name, values in self.parts.items()}


def describe_all(
    describe: Callable[[Photo, Box | None], Parts],
    collection: Collection,
    progress: Progress | None = None,
    python_bound: bool = False,
) -> Described:
    jobs = zip(collection.photos, collection.boxes, strict=True)
    outcomes = run_batch(partial(_describe_one, describe), jobs, progress, python_bound=python_bound)
    problems = [str(outcome) for outcome in outcomes if isinstance(outcome, PlantlabError)]
    found = [outcome for outcome in outcomes if not isinstance(outcome, PlantlabError)]
    if not found:
        raise PlantlabError(" ".join([f"No image of {collection.name} could be described.", *problems[:1]]))
    parts = stack_parts([found[0] if isinstance(each, PlantlabError) else each for each in outcomes])
    return Described(parts, np.array([not isinstance(each, PlantlabError) for each in outcomes]), problems)


def describe_with(
    classifier: ImageClassifier, collection: Collection, progress: Progress | None = None
) -> Described:
    return describe_all(
        classifier.describe_photo, collection, progress, classifier.wants_processes(collection.photos)
    )


def _describe_one(describe: Callable[[Photo, Box | None], Parts], job: tuple[Photo, Box | None]) -> Parts:
    return describe(*job)


def stages(progress: Progress | None, shares: Sequence[float]) -> list[Progress | None]:
    """One callback for each of several stages, together reporting percent of the whole."""
    if progress is None:
        return [None] * len(shares)
    edges = 100 * np.cumsum([0, *shares]) / sum(shares)

    def report(stage: int, done: int, total: int) -> None:
        progress(int(np.interp(stage + done / total, range(len(edges)), edges)), 100)

    return [partial(report, stage) for stage in range(len(shares))]
