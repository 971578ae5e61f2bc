"""Recognition on oxford17, and what each part adds: `python -m benchmarks.flower_accuracy [METHOD...]`."""

import sys
from collections.abc import Mapping

import numpy as np
import pandas as pd

from plantlab import deep, open_collection
from plantlab.classifier import METHODS
from plantlab.data.collection import Collection
from plantlab.experiments.flowers import TEN_FOLDS, described, split_ranks
from plantlab.experiments.protocols import Protocol, make_splits
from plantlab.flower import FlowerClassifier

# The protocol, and whether the collection's boxes are used.
WORKS = {
    "Flowers, ten folds": (TEN_FOLDS, True),
    "Flowers, ten folds, no boxes": (TEN_FOLDS, False),
    "Flowers, five a species, no boxes": (Protocol("count", train=5, repeats=20), False),
}


def flower_rows(method: str) -> dict[str, float]:
    """Top-1 accuracy, from 0 to 1, for each of `WORKS`."""
    collection = open_collection("oxford17")
    return {work: _accuracies(collection, method, work, {"all": None})["all"] for work in WORKS}


def ablation(method: str) -> pd.DataFrame:
    """Accuracy with each part alone and with each part left out, on the hardest of `WORKS`."""
    collection, work = open_collection("oxford17"), list(WORKS)[-1]
    names = list(FlowerClassifier(method).describe_photo(collection.photos[0]))
    if method == "deep":
        return pd.DataFrame({"alone": _accuracies(collection, method, work, {"network": ["network"]})})
    groups = {name: [name] for name in names} | {"all three sizes of pattern": names[:3]}
    others = {group: [name for name in names if name not in parts] for group, parts in groups.items()}
    return pd.DataFrame(
        {
            "alone": _accuracies(collection, method, work, groups),
            "left out": _accuracies(collection, method, work, others),
        }
    )


def _accuracies(
    collection: Collection, method: str, work: str, choices: Mapping[str, list[str] | None]
) -> dict[str, float]:
    protocol, use_boxes = WORKS[work]
    classifier, splits = FlowerClassifier(method), make_splits(collection.table, collection.groups, protocol)
    learner, parts = classifier.new_learner(), described(classifier, collection, use_boxes)
    accuracies = {}
    for choice, names in choices.items():
        _, ranks = split_ranks(learner, {name: parts[name] for name in names or parts}, collection, splits)
        accuracies[choice] = float(np.mean(ranks == 0))
    return accuracies


def main() -> None:
    methods = sys.argv[1:] or [method for method in METHODS if method != "deep" or deep.available()]
    print((100 * pd.DataFrame({method: flower_rows(method) for method in methods})).round(1).to_string())
    for method in methods:
        if method != "paper":
            print(f"\nParts of {method}, five a species\n{(100 * ablation(method)).round(1).to_string()}")


if __name__ == "__main__":
    main()
