"""Train and test one method under a protocol: the leaf paper's Table 1, for any collection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from plantlab.batch import Progress, all_or_error, run_batch, stages
from plantlab.data.collection import Collection
from plantlab.describing import Described, describe_with
from plantlab.errors import PlantlabError
from plantlab.experiments.protocols import Protocol, Split, make_splits
from plantlab.experiments.settings import Settings
from plantlab.experiments.standards import Quoted, default_protocol, quoted_row
from plantlab.experiments.statistics import paired_interval
from plantlab.learn import REGIONS, VARIANTS, fuse
from plantlab.plots.drawing import paragraphs

FUSED = "fused"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Every test of one leaf in one repeat, with what the fitted models said of it.

    Attributes
    ----------
    rows, repeats : (tests,) each test's row of the collection, and its repeat
    outputs : by region, (tests, n_conc, species) posteriors; for other methods, each part's probabilities
    problems : messages about leaves that were left out
    """

    collection: Collection
    settings: Settings
    protocol: Protocol
    rows: np.ndarray
    repeats: np.ndarray
    outputs: dict[str, np.ndarray]
    problems: list[str]

    @cached_property
    def species(self) -> np.ndarray:
        return np.asarray(pd.factorize(self.collection.table["species"], sort=True)[1], object)

    @cached_property
    def truth(self) -> np.ndarray:
        """Each test's true index into `species`."""
        return _labels(self.collection)[self.rows]

    @property
    def variants(self) -> tuple[str, ...]:
        """The last one is the method's own answer."""
        return VARIANTS if self.settings.is_paper else tuple(self.outputs)

    @cached_property
    def quoted(self) -> Quoted | None:
        """The paper's own figures, if this is its method on one of its sets."""
        return quoted_row(self.collection, self.protocol) if self.settings.is_paper else None

    def probabilities(self, variant: str | None = None) -> np.ndarray:
        """(tests, species), adding up to one."""
        variant = variant or self.variants[-1]
        if self.settings.is_paper:
            return fuse(self.outputs, variant, self.settings.interior_weight)
        return self.outputs[variant]

    @cached_property
    def answers(self) -> dict[str, np.ndarray]:
        return {variant: self.probabilities(variant).argmax(axis=1) for variant in self.variants}

    @cached_property
    def accuracies(self) -> dict[str, tuple[float, float]]:
        """Each variant's mean and standard deviation over the repeats. One repeat has no deviation."""
        repeat, found = pd.factorize(self.repeats)[0], {}
        for variant, answers in self.answers.items():
            each = np.bincount(repeat, answers == self.truth) / np.bincount(repeat)
            found[variant] = (float(each.mean()), float(each.std(ddof=1)) if len(each) > 1 else np.nan)
        return found

    def reweighted(self, interior_weight: float) -> Comparison:
        """The same fitted models, fused with another weight."""
        if interior_weight == self.settings.interior_weight:
            return self
        other = replace(self, settings=replace(self.settings, interior_weight=interior_weight))
        # Only the fusions can change, and a slider waits on this.
        fusions = {rule: other.probabilities(rule).argmax(axis=1) for rule in ("sum", "product")}
        vars(other).update(
            answers=self.answers | fusions, species=self.species, truth=self.truth, notes=self.notes
        )
        return other

    def table(self) -> pd.DataFrame:
        """Each variant's accuracy, from 0 to 1, as mean and deviation over the repeats."""
        repeats = len(np.unique(self.repeats))
        table = pd.DataFrame(self.accuracies, index=["accuracy", "deviation"]).T
        table = table.assign(repeats=repeats, test_leaves=round(len(self.rows) / repeats))
        if quoted := self.quoted:
            table = table.assign(quoted_accuracy=quoted.accuracies, quoted_deviation=quoted.deviations)
        table = table.rename_axis("variant").reset_index()
        table.insert(0, "method", str(self.settings))
        return table

    def predictions(self) -> pd.DataFrame:
        """One row a test, with the species that each variant answered."""
        tested = self.collection.table.loc[self.rows, ["file", "species"]].assign(repeat=self.repeats + 1)
        answers = {variant: self.species[answers] for variant, answers in self.answers.items()}
        return tested.assign(**answers).reset_index(drop=True)

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know to take the figures at their true worth."""
        notes = []
        if self.collection.generated:
            notes.append("These leaves are generated, so the figures say nothing about real plants.")
        if self.collection.table["plant"].isna().all():
            notes.append("The collection does not name its plants, so new plants may score lower than this.")
        elif not self.protocol.keep_plants:
            notes.append("Leaves of one plant are on both sides of the split, which flatters the figures.")
        if self.quoted and replace(self.protocol, repeats=None, seed=0) != replace(
            self.quoted.protocol, repeats=None
        ):
            notes.append("The paper's figures come from another protocol, so they do not compare with these.")
        if untested := len(self.species) - len(set(self.truth)):
            notes.append(f"{untested} of {len(self.species)} species have no leaf that could be held out.")
        if self.problems:
            notes.append(f"Left out, as no leaf could be read in them: {len(self.problems)} of the images.")
        return notes

    def __repr__(self) -> str:
        return f"{self.collection.name}: {self.protocol}\n{self.table().to_string(index=False)}"

    def _repr_html_(self) -> str:
        table = self.table().to_html(index=False, na_rep="", float_format="{:.3f}".format)
        return paragraphs([f"{self.collection.name}: {self.protocol}"]) + str(table) + paragraphs(self.notes)


def compare(
    collection: Collection,
    settings: Settings | None = None,
    protocol: Protocol | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Score a method's variants. Descriptions are cached, so a change of classifier only refits."""
    settings, protocol = settings or Settings(), protocol or default_protocol(collection)
    splits = make_splits(collection.table, collection.groups, protocol)
    classifier = settings.classifier
    classifier.new_learner()  # a method that is not installed says so before the long work
    describing, fitting = stages(progress, (3, 2))
    described = describe_with(classifier, collection, describing)

    labels, usable = _labels(collection), described.usable
    splits = [
        Split(each.repeat, each.train[usable[each.train]], each.test[usable[each.test]]) for each in splits
    ]
    splits = [split for split in splits if split.test.size and len(set(labels[split.train])) > 1]
    if not splits:
        raise PlantlabError(f"Too few leaves are usable to train and test. {described.problems[0]}")
    fit = partial(_fit_and_test, settings, described, labels, collection.groups)
    outputs = all_or_error(run_batch(fit, splits, fitting))
    return Comparison(
        collection,
        settings,
        protocol,
        rows=np.concatenate([split.test for split in splits]),
        repeats=np.concatenate([np.full(len(split.test), split.repeat) for split in splits]),
        outputs={name: np.concatenate([each[name] for each in outputs]) for name in outputs[0]},
        problems=described.problems,
    )


def differences(base: Comparison, others: Sequence[Comparison]) -> pd.DataFrame:
    """How far each other run's answer beats the base run's on the same splits, with a 95 % interval."""
    rows = []
    for other in others:
        if (other.collection.fingerprint, other.protocol) != (base.collection.fingerprint, base.protocol):
            raise PlantlabError("Runs can only be paired if they share their collection and protocol.")
        rows.append({"method": str(other.settings), **paired(base, other)})
    return pd.DataFrame(rows, columns=["method", "difference", "low", "high", "real"])


def paired(
    base: Comparison, other: Comparison, base_variant: str | None = None, other_variant: str | None = None
) -> dict[str, float]:
    """`other` minus `base` over the tests that both made; real if its interval leaves out 0."""
    size = len(base.collection)
    ours = theirs = np.arange(len(base.rows))
    if base.rows is not other.rows:
        first, second = (run.repeats * size + run.rows for run in (base, other))
        _, ours, theirs = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    base_right = (base.answers[base_variant or base.variants[-1]] == base.truth)[ours]
    other_right = (other.answers[other_variant or other.variants[-1]] == other.truth)[theirs]
    gain = paired_interval(other_right.astype(int) - base_right, base.collection.groups[base.rows[ours]])
    return {"difference": gain.value, "low": gain.low, "high": gain.high, "real": gain.excludes_zero}


def _labels(collection: Collection) -> np.ndarray:
    return np.asarray(pd.factorize(collection.table["species"], sort=True)[0])


def _fit_and_test(
    settings: Settings,
    described: Described,
    labels: np.ndarray,
    groups: np.ndarray,
    split: Split,
) -> dict[str, np.ndarray]:
    known, known_labels = np.unique(labels[split.train], return_inverse=True)
    train, test = described.rows(split.train), described.rows(split.test)
    if settings.is_paper:
        said = {
            name: settings.learner.fit(train[name], known_labels).posteriors(test[name]) for name in REGIONS
        }
    else:
        model = settings.classifier.new_learner().fit(train, known_labels, groups[split.train])
        said = model.part_probabilities(test) | {FUSED: model.probabilities(test)}
    outputs = {}
    for name, values in said.items():
        outputs[name] = np.zeros((*values.shape[:-1], labels.max() + 1), np.float32)
        outputs[name][..., known] = values
    return outputs
