"""Recognition on oxford17, and what each part adds: `python -m benchmarks.flower_accuracy [METHOD...]`."""

import sys
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.flower_outlines import loosened
from plantlab import deep, open_collection
from plantlab.classifier import METHODS
from plantlab.data.collection import Collection
from plantlab.experiments.flowers import TEN_FOLDS, described, split_ranks
from plantlab.experiments.protocols import Protocol, make_splits
from plantlab.flower import FlowerClassifier
from plantlab.training import train

# The protocol, and which boxes are used.
WORKS = {
    "Flowers, ten folds": (TEN_FOLDS, "given"),
    "Flowers, ten folds, loose boxes": (TEN_FOLDS, "loose"),
    "Flowers, ten folds, no boxes": (TEN_FOLDS, "none"),
    "Flowers, five a species, no boxes": (Protocol("count", train=5, repeats=20), "none"),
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


def unsure_rates(method: str) -> dict[str, float]:
    """How often the answer is "unsure", with half the photos of all but every third species in training."""
    flowers, leaves = open_collection("oxford17"), open_collection("plantleaves")
    species = flowers.table["species"]
    unknown = species.isin(sorted(set(species))[1::3]).to_numpy()
    training = ~unknown & (flowers.groups % 2 == 0)
    model = train(FlowerClassifier(method), flowers.subset(training))
    tests = {
        "known species": flowers.subset(~unknown & ~training),
        "unknown species": flowers.subset(unknown),
        "leaves": leaves.subset(slice(None, None, 10)),
    }
    return {
        name: float(
            np.mean([model.identify(*job).unsure for job in zip(test.photos, test.boxes, strict=True)])
        )
        for name, test in tests.items()
    }


def _accuracies(
    collection: Collection, method: str, work: str, choices: Mapping[str, list[str] | None]
) -> dict[str, float]:
    protocol, boxes = WORKS[work]
    if boxes == "loose":
        collection = _with_loose_boxes(collection)
    classifier, splits = FlowerClassifier(method), make_splits(collection.table, collection.groups, protocol)
    learner, parts = classifier.new_learner(), described(classifier, collection, boxes != "none")
    accuracies = {}
    for choice, names in choices.items():
        _, ranks = split_ranks(learner, {name: parts[name] for name in names or parts}, collection, splits)
        accuracies[choice] = float(np.mean(ranks == 0))
    return accuracies


def _with_loose_boxes(collection: Collection) -> Collection:
    table = collection.table.copy()
    for row, (photo, box) in enumerate(zip(collection.photos, collection.boxes, strict=True)):
        if box:
            random = np.random.default_rng([0, row])
            table.loc[row, ["left", "top", "right", "bottom"]] = loosened(box, photo.shape, random)
    return replace(collection, table=table)


def main() -> None:
    methods = sys.argv[1:] or [method for method in METHODS if method != "deep" or deep.available()]
    print((100 * pd.DataFrame({method: flower_rows(method) for method in methods})).round(1).to_string())
    unsure = pd.DataFrame({method: unsure_rates(method) for method in methods})
    print(f"\nUnsure\n{(100 * unsure).round(1).to_string()}")
    for method in methods:
        if method != "paper":
            print(f"\nParts of {method}, five a species\n{(100 * ablation(method)).round(1).to_string()}")


if __name__ == "__main__":
    main()
