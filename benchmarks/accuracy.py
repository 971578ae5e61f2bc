"""The accuracy table of every method, and each part's share: `python -m benchmarks.accuracy [METHOD...]`."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.flower_accuracy import flower_rows
from plantlab import PlantlabError, deep, leaf, open_collection, read_image
from plantlab.batch import run_batch
from plantlab.classifier import METHODS
from plantlab.cutout.masks import overlap
from plantlab.data.collection import Collection
from plantlab.describing import describe_with
from plantlab.experiments.protocols import Protocol, make_splits
from plantlab.experiments.standards import read_folds
from plantlab.files import data_folder
from plantlab.images import Photo
from plantlab.training import train

CHANGES: dict[str, Callable[[Image.Image], Image.Image]] = {
    "halved": lambda image: image.resize((image.width // 2, image.height // 2), Image.Resampling.LANCZOS),
    "tripled": lambda image: image.resize((image.width * 3, image.height * 3), Image.Resampling.BICUBIC),
    "turned 30°": lambda image: image.rotate(30, Image.Resampling.BICUBIC, expand=True, fillcolor="white"),
}
STANDARD = Protocol("count", train=25, repeats=10)
FIVE = Protocol("count", train=5, repeats=10, keep_plants=False)


def held_out(
    method: str, collection: Collection, protocol: Protocol, parts: list[str] | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each test was right, and how sure. No leaf found counts as wrong."""
    classifier = leaf.LeafClassifier(method)
    described, species = (
        describe_with(classifier, collection),
        collection.table["species"].to_numpy(),
    )
    right, sure = [], []
    for split in make_splits(collection.table, collection.groups, protocol):
        rows = split.train[described.usable[split.train]]
        classes, labels = np.unique(species[rows], return_inverse=True)
        chosen = {name: values for name, values in described.rows(rows).items() if name in (parts or [name])}
        said = (
            classifier.new_learner()
            .fit(chosen, labels, collection.groups[rows])
            .probabilities(described.rows(split.test))
        )
        right.append((classes[said.argmax(1)] == species[split.test]) & described.usable[split.test])
        sure.append(said.max(1))
    return np.concatenate(right), np.concatenate(sure)


def calibration_error(right: np.ndarray, sure: np.ndarray) -> float:
    """Expected calibration error, in 15 equal bins of confidence."""
    return float(np.abs(np.bincount((sure * 15).astype(int).clip(0, 14), sure - right)).sum() / len(right))


def changed_rows(method: str, swedish: Collection) -> dict[str, float]:
    test = make_splits(swedish.table, swedish.groups, STANDARD)[0].test
    model = train(leaf.LeafClassifier(method), swedish, without=test)

    def is_right(change: Callable[[Image.Image], Image.Image], row: int) -> bool:
        changed = np.asarray(change(Image.fromarray(swedish.photos[row].pixels())))
        return bool(model.identify(changed).species == swedish.table["species"][row])

    return {
        f"Swedish, test leaves {name}": np.mean(
            [found is True for found in run_batch(partial(is_right, change), test)]
        ).item()
        for name, change in CHANGES.items()
    }


def mask_rows(method: str) -> dict[str, float]:
    def score(photo: Photo) -> float:
        name = photo.path.stem if photo.path else ""
        return overlap(
            leaf.segment(photo, method),
            read_image(data_folder() / f"uci-leaf/masks/{name}.png")[..., 0] > 127,
        )

    outcomes = run_batch(score, open_collection(data_folder() / "uci-leaf/photos").photos)
    overlaps = [0.0 if isinstance(found, PlantlabError) else found for found in outcomes]
    return {"Masks on coloured paper, mean IoU": np.mean(overlaps).item(), "Masks, lowest IoU": min(overlaps)}


def unsure_rows(method: str, swedish: Collection) -> dict[str, float]:
    """Each third of the species is left out in turn."""
    trained = np.isin(np.arange(len(swedish)), make_splits(swedish.table, swedish.groups, STANDARD)[0].train)
    third = pd.factorize(swedish.table["species"], sort=True)[0] % 3
    flowers, rates = open_collection("oxford17").photos[::4], []
    for left_out in range(3):
        model = train(leaf.LeafClassifier(method), swedish.subset(trained & (third != left_out)))
        groups = (
            swedish.subset(third == left_out).photos,
            flowers,
            swedish.subset(~trained & (third != left_out)).photos,
        )
        rates.append(
            [
                np.mean([getattr(said, "unsure", True) for said in run_batch(model.identify, g)])
                for g in groups
            ]
        )
    names = ("Unsure of unknown species", "Unsure of flower photos", "Unsure of known leaves")
    return dict(zip(names, np.mean(rates, axis=0), strict=True))


def works() -> dict[str, tuple[Collection, Protocol]]:
    trees, swedish = open_collection("plantleaves"), open_collection("swedish")
    return {
        "New trees": (trees, read_folds(data_folder() / "plantleaves-folds.csv", trees)),
        "Swedish, 25 a species": (swedish, STANDARD),
        "Swedish, five a species": (swedish, FIVE),
        "Leafsnap, two a species": (open_collection("leafsnap"), Protocol("count", train=2, repeats=20)),
    }


def leaf_rows(method: str) -> dict[str, float]:
    rows, swedish = {}, open_collection("swedish")
    for name, work in works().items():
        right, sure = held_out(method, *work)
        rows[name] = right.mean()
        if name == "New trees":
            rows["New trees, calibration error"] = calibration_error(right, sure)
    return rows | changed_rows(method, swedish) | mask_rows(method) | unsure_rows(method, swedish)


def ablation(method: str) -> pd.DataFrame:
    chosen = {name: work for name, work in works().items() if "25" not in name}
    names = list(leaf.LeafClassifier(method).describe_photo(chosen["New trees"][0].photos[0]))
    subsets = {f"{name} alone": [name] for name in names if method != "deep" or name == "network"}
    if method != "deep":
        subsets |= {f"without {name}": [other for other in names if other != name] for name in names}
    return pd.DataFrame(
        {
            title: {row: held_out(method, *work, parts)[0].mean() for row, parts in subsets.items()}
            for title, work in chosen.items()
        }
    )


def main(*methods: str) -> None:
    methods = methods or tuple(method for method in METHODS if method != "deep" or deep.available())
    table = pd.DataFrame({method: leaf_rows(method) | flower_rows(method) for method in methods})
    print(table.to_string(float_format="{:.4f}".format), flush=True)
    for method in methods:
        if method != "paper":
            print(
                f"\nParts of the {method} method\n{ablation(method).to_string(float_format='{:.3f}'.format)}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
