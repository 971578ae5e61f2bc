"""Describe many photos. Worker processes import this, so it stays clear of scikit-learn and pandas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from plantlab.batch import Progress, Result, run_batch
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.learn import Parts, stack_parts

if TYPE_CHECKING:
    from plantlab.classifier import ImageClassifier
    from plantlab.data.collection import Collection

GivenBox: TypeAlias = Sequence[float] | None
"""A box as a caller gives it: in any order, unclipped, or none."""
Job: TypeAlias = tuple[Photo, GivenBox]
Describer: TypeAlias = Callable[[Photo, GivenBox], Parts]


@dataclass(frozen=True, eq=False)
class Described:
    """Parts by row of the collection. Rows that are not `usable` hold filler, and `problems` says why."""

    parts: Parts
    usable: np.ndarray
    problems: list[str]

    def rows(self, rows: np.ndarray) -> Parts:
        return {name: values[rows] for name, values in self.parts.items()}


def run_jobs(
    work: Callable[[Photo, GivenBox], Result],
    jobs: Iterable[Job],
    progress: Progress | None = None,
    processes: bool = False,
) -> list[Result | PlantlabError]:
    """`run_batch` over photos with their boxes."""
    return run_batch(partial(_unpacked, work), jobs, progress, processes=processes)


def describe_all(
    describe: Describer, collection: Collection, progress: Progress | None = None, processes: bool = False
) -> Described:
    outcomes = run_jobs(describe, zip(collection.photos, collection.boxes, strict=True), progress, processes)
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
        classifier.describer, collection, progress, classifier.suits_processes(collection.photos)
    )


def _unpacked(work: Callable[[Photo, GivenBox], Result], job: Job) -> Result:
    return work(*job)
