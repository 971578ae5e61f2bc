"""Why a comparison came out as it did."""

from __future__ import annotations

import numpy as np
import pandas as pd

from plantlab.batch import Progress
from plantlab.data.collection import Collection
from plantlab.describing import describe_with
from plantlab.errors import PlantlabError
from plantlab.experiments.comparison import Comparison
from plantlab.experiments.settings import Settings

MAP_LEAVES = 1500
OUTCOMES = ("both right", "only product right", "only sum right", "both wrong")


def shortlist(comparison: Comparison, longest: int = 10) -> pd.DataFrame:
    """How often the true species is among the first `length` answers (the paper's figure 8)."""
    lengths = np.arange(1, min(longest, len(comparison.species)) + 1)
    curves = []
    for variant in comparison.variants:
        ranking = np.argsort(-comparison.probabilities(variant), axis=1, kind="stable")
        rank = (ranking == comparison.truth[:, None]).argmax(axis=1)
        found = (rank[:, None] < lengths).mean(axis=0)
        curves.append(pd.DataFrame({"length": lengths, "variant": variant, "accuracy": found}))
    return pd.concat(curves, ignore_index=True)


def confusion(comparison: Comparison, variant: str) -> pd.DataFrame:
    """The non-empty cells of the confusion matrix over all repeats, commonest first."""
    pairs = pd.DataFrame({"truth": comparison.truth, "answer": comparison.answers[variant]})
    cells = pairs.value_counts().reset_index(name="tests")
    return cells.assign(share=cells["tests"] / cells.groupby("truth")["tests"].transform("sum"))


def leaves_in_cell(comparison: Comparison, variant: str, truth: int, answer: int) -> pd.Series:
    """How many times each row of the collection fell in this cell, most often first."""
    in_cell = (comparison.truth == truth) & (comparison.answers[variant] == answer)
    return pd.Series(comparison.rows[in_cell]).value_counts()


def interior_against_border(comparison: Comparison) -> pd.DataFrame:
    """What each region gave the true species, in one test a leaf: where the fusions differ, if ever."""
    tests, truth = np.arange(len(comparison.rows)), comparison.truth
    wrong = {rule: comparison.answers[rule] != truth for rule in ("sum", "product")}
    points = pd.DataFrame(
        {
            "row": comparison.rows,
            **{name: comparison.probabilities(name)[tests, truth] for name in ("interior", "border")},
            **{rule: comparison.species[comparison.answers[rule]] for rule in wrong},
            "outcome": np.array(OUTCOMES)[wrong["sum"] + 2 * wrong["product"]],
        }
    )
    disagreements_first = np.argsort(wrong["sum"] == wrong["product"], kind="stable")
    points = points.iloc[disagreements_first].drop_duplicates("row")
    return points.join(comparison.collection.table[["file", "species"]], on="row")


def calibration(comparison: Comparison, variant: str, bins: int = 10) -> pd.DataFrame:
    """Accuracy against the probability given to the answer, in bins of equal width."""
    confidence = comparison.probabilities(variant).max(axis=1)
    tests = pd.DataFrame({"confidence": confidence, "right": comparison.answers[variant] == comparison.truth})
    binned = tests.groupby(np.minimum((confidence * bins).astype(int), bins - 1))
    return binned.agg(confidence=("confidence", "mean"), accuracy=("right", "mean"), tests=("right", "size"))


def calibration_error(bins: pd.DataFrame) -> float:
    """The expected gap between confidence and accuracy."""
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["tests"]))


def leaf_map(collection: Collection, settings: Settings, progress: Progress | None = None) -> pd.DataFrame:
    """A t-SNE map of the descriptions, made without the labels, of at most `MAP_LEAVES` leaves."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    rows = np.sort(np.random.default_rng(0).permutation(len(collection))[:MAP_LEAVES])
    described = describe_with(settings.classifier, collection.subset(rows), progress)
    rows = rows[described.usable]
    if len(rows) < 4:
        raise PlantlabError("A map needs at least four leaves. Add more to the collection.")
    parts = [values[described.usable].mean(axis=1) for values in described.parts.values()]
    parts = [np.sqrt(part) if settings.is_paper else part for part in parts]
    # Each part gets the same say, whatever its length and units.
    points = np.hstack([part / (np.sqrt(part.var(axis=0).sum()) or 1) for part in parts])
    points = PCA(min(30, *points.shape), random_state=0).fit_transform(points)
    x, y = TSNE(perplexity=min(30, (len(rows) - 1) / 3), max_iter=500, random_state=0).fit_transform(points).T
    return collection.table.loc[rows, ["file", "species"]].assign(row=rows, x=x, y=y)
