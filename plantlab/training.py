"""Train on a collection, leaving out what is to be judged."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from sklearn.base import clone

from plantlab.batch import Progress
from plantlab.classifier import ImageClassifier

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

Classifier = TypeVar("Classifier", bound=ImageClassifier)

_FOLDS = 8
_SMALL_COLLECTION = 60


def held_out_rows(collection: Collection, rows: Iterable[int]) -> tuple[int, ...]:
    """The rows that a model must not see if it is to judge `rows` fairly.

    That is their copies and their whole plants, unless a species would vanish. For one row of a larger
    collection it is an eighth of the plants, so that the same few models serve every pick.
    """
    rows = list(rows)
    species, digests, groups = collection.table["species"], collection.table["digest"], collection.groups
    plants = species.to_frame().assign(group=groups).drop_duplicates("group").set_index("group")["species"]
    held = np.isin(groups, groups[rows])
    if len(rows) == 1 and len(collection) > _SMALL_COLLECTION:
        fold = (
            plants.sort_values(kind="stable").to_frame().assign(fold=np.arange(len(plants)) % _FOLDS)["fold"]
        )
        held = (fold.loc[groups] == fold.loc[groups[rows[0]]]).to_numpy()
    held = held & species.isin(species[~held].unique()).to_numpy()
    return tuple(np.flatnonzero(held | digests.isin(digests.iloc[rows]).to_numpy()).tolist())


def train(
    classifier: Classifier,
    collection: Collection,
    without: Iterable[int] = (),
    progress: Progress | None = None,
) -> Classifier:
    """A copy of `classifier` fitted on the collection. Unusable images are listed in its `problems_`."""
    part = collection.subset(~np.isin(np.arange(len(collection)), list(without)))
    fresh: Classifier = clone(classifier)
    return fresh.fit(
        part.photos, part.table["species"], part.groups, part.boxes, skip_bad=True, progress=progress
    )
