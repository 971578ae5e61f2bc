"""Identify many photos into one table."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from plantlab.answer import Answer
from plantlab.batch import Progress, run_batch
from plantlab.classifier import ImageClassifier
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.leaf import FoundLeaf

Row = dict[str, Any]


def identify_all(
    model: ImageClassifier,
    photos: Sequence[Photo],
    top: int = 5,
    *,
    each_leaf: bool = False,
    dpi: float | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row a photo, or with `each_leaf` a row a leaf with its measurements. A bad photo's row says why."""
    if each_leaf and (model.kind != "leaves" or model.get_params()["method"] == "paper"):
        raise PlantlabError("Only an enhanced or deep leaf model can take the leaves of a sheet one by one.")
    work = partial(_rows, model, top, each_leaf, dpi)
    return answer_table(photos, run_batch(work, photos, progress, processes=model.suits_processes(photos)))


def answer_table(photos: Sequence[Photo], outcomes: Sequence[list[Row] | PlantlabError]) -> pd.DataFrame:
    rows = []
    for photo, outcome in zip(photos, outcomes, strict=True):
        found = [{"problem": str(outcome)}] if isinstance(outcome, PlantlabError) else outcome
        rows += [{"file": photo.name, **row} for row in found]
    table = pd.DataFrame(rows)
    first = ["file", *(["leaf"] if "leaf" in table else []), "species", "probability", "unsure"]
    table = table.reindex(
        columns=[*first, *table.columns.drop([*first, "problem"], errors="ignore"), "problem"]
    )
    return table.astype({"leaf": "Int64"}) if "leaf" in table else table


def answer_row(answer: Answer) -> Row:
    row = {"species": answer.species, "probability": answer.ranking[0].probability, "unsure": answer.unsure}
    for rank, (species, probability) in enumerate(answer.ranking[1:], 2):
        row |= {f"species_{rank}": species, f"probability_{rank}": probability}
    return row


def leaf_rows(answers: Iterable[tuple[FoundLeaf, Answer]], dpi: float | None) -> list[Row]:
    return [
        {"leaf": number, **answer_row(answer), **leaf.measure(dpi=dpi)._asdict()}
        | dict(zip(("left", "top", "right", "bottom"), leaf.box, strict=True))
        for number, (leaf, answer) in enumerate(answers, 1)
    ]


def _rows(model: Any, top: int, each_leaf: bool, dpi: float | None, photo: Photo) -> list[Row]:
    if each_leaf:
        return leaf_rows(model.identify_each(photo, top=top), dpi)
    return [answer_row(model.identify(photo, top=top))]
