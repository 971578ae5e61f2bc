"""One comparison for each value of a setting, or each size of training set, on the same splits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from plantlab.batch import Progress, stages
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError, require_choice
from plantlab.experiments.comparison import Comparison, compare
from plantlab.experiments.protocols import Protocol, make_splits
from plantlab.experiments.settings import NAMES, PAPER, Settings
from plantlab.experiments.standards import default_protocol

TRAINING_LEAVES = "training_leaves"
_COLUMNS = ["variant", "accuracy", "deviation"]


def sweep(
    collection: Collection,
    name: str,
    values: Sequence[Any],
    settings: Settings = PAPER,
    protocol: Protocol | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Every variant's accuracy at each value of the setting `name`, which is the table's first column."""
    require_choice("The setting to sweep", name, NAMES)
    steps = [replace(settings, **{name: value}) for value in values]
    if not steps:
        raise PlantlabError(f"Give at least one value of {name} to sweep.")
    if name == "interior_weight":
        return sweep_weight(compare(collection, settings, protocol, progress), values)
    reports = stages(progress, [1] * len(steps))
    tables = [
        compare(collection, step, protocol, report).table()
        for step, report in zip(steps, reports, strict=True)
    ]
    return _stacked(name, values, tables)


def sweep_weight(comparison: Comparison, weights: Sequence[float]) -> pd.DataFrame:
    """The sweep of the fusion weight, which needs no fitting."""
    return _stacked("interior_weight", weights, [comparison.reweighted(weight).table() for weight in weights])


def learning_curve(
    collection: Collection,
    settings: Settings | None = None,
    protocol: Protocol | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Accuracy on the same test leaves as the training set grows from two leaves a species to all of them."""
    protocol = protocol or default_protocol(collection)
    train = make_splits(collection.table, collection.groups, replace(protocol, repeats=1))[0].train
    most = int(collection.table["species"].iloc[train].value_counts().max())
    sizes = np.unique(np.geomspace(min(2, most), most, 5).round()).astype(int).tolist()
    tables = [
        compare(collection, settings, replace(protocol, limit=size), report).table()
        for size, report in zip(sizes, stages(progress, sizes), strict=True)
    ]
    return _stacked(TRAINING_LEAVES, sizes, tables)


def _stacked(name: str, values: Sequence[Any], tables: list[pd.DataFrame]) -> pd.DataFrame:
    steps = [table.assign(**{name: value}) for value, table in zip(values, tables, strict=True)]
    return pd.concat(steps, ignore_index=True)[[name, *_COLUMNS]]
