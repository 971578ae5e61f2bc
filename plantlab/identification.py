"""Identify many photos into one table."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from plantlab.answer import Answer
from plantlab.batch import Progress, run_batch
from plantlab.classifier import ImageClassifier
from plantlab.errors import PlantlabError
from plantlab.images import Photo

Row = dict[str, Any]


def identify_all(
    jobs: Sequence[tuple[ImageClassifier, Photo]],
    top: int = 5,
    *,
    each_leaf: bool = False,
    dpi: float | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Each photo by its model: a row a photo, or with `each_leaf` a leaf. A bad photo's row says why."""
    if each_leaf and any(
        model.kind != "leaves" or model.get_params()["method"] == "paper" for model, _ in jobs[:1]
    ):
        raise PlantlabError("Only an enhanced or deep leaf model can take the leaves of a sheet one by one.")
    outcomes = run_batch(partial(_rows, top, each_leaf, dpi), jobs, progress)
    rows = []
    for (_, photo), outcome in zip(jobs, outcomes, strict=True):
        found = [{"problem": str(outcome)}] if isinstance(outcome, PlantlabError) else outcome
        rows += [{"file": photo.name, **row} for row in found]
    table = pd.DataFrame(rows)
    first = ["file", *(["leaf"] if each_leaf else []), "species", "probability", "unsure"]
    table = table.reindex(
        columns=[*first, *table.columns.drop([*first, "problem"], errors="ignore"), "problem"]
    )
    return table.astype({"leaf": "Int64"}) if each_leaf else table


def answer_row(answer: Answer) -> Row:
    row = {"species": answer.species, "probability": answer.ranking[0].probability, "unsure": answer.unsure}
    for rank, (species, probability) in enumerate(answer.ranking[1:], 2):
        row |= {f"species_{rank}": species, f"probability_{rank}": probability}
    return row


def _rows(top: int, each_leaf: bool, dpi: float | None, job: tuple[Any, Photo]) -> list[Row]:
    model, photo = job
    if not each_leaf:
        return [answer_row(model.identify(photo, top=top))]
    return [
        {"leaf": number, **answer_row(answer), **leaf.measure(dpi=dpi)._asdict()}
        | dict(zip(("left", "top", "right", "bottom"), leaf.box, strict=True))
        for number, (leaf, answer) in enumerate(model.identify_each(photo, top=top), 1)
    ]
