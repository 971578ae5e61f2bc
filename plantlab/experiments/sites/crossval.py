"""Cross-validating north against south within one species."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from plantlab.experiments.protocols import deal_folds, fold_sides
from plantlab.experiments.settings import Settings
from plantlab.experiments.statistics import Interval, balanced_accuracy, balanced_interval, permutation_p
from plantlab.learn import REGIONS, Parts, fuse

FOLDS = 10


@dataclass(frozen=True)
class Score:
    """Accuracy over all held-out leaves, its deviation between folds, and the balanced accuracy."""

    accuracy: float
    deviation: float
    balanced: Interval
    folds: int


@dataclass(frozen=True, eq=False)
class Trial:
    """One species' descriptions and sides. Leaves that share a group are held out together."""

    parts: Parts
    sides: np.ndarray
    groups: np.ndarray
    settings: Settings
    seed: int

    def scores(self, variants: Sequence[str]) -> dict[str, Score]:
        answers = {variant: np.empty_like(self.sides) for variant in variants}
        tests = []
        for test, said in self._held_out(self.sides, variants):
            tests.append(test)
            for variant in variants:
                answers[variant][test] = said[variant]
        return {
            variant: Score(
                accuracy=float(np.mean(said == self.sides)),
                deviation=float(np.std([np.mean(said[test] == self.sides[test]) for test in tests], ddof=1)),
                balanced=balanced_interval(self.sides, said, self.groups),
                folds=len(tests),
            )
            for variant, said in answers.items()
        }

    def p_value(self, variant: str, observed: float) -> float:
        """How often cross-validation reaches this balanced accuracy with the groups' sides shuffled."""

        def does_as_well(sides: np.ndarray) -> bool:
            # Untested leaves count as right, so a shuffle is given up as soon as it cannot catch up.
            at_best = sides.copy()
            for test, said in self._held_out(sides, [variant]):
                at_best[test] = said[variant]
                if balanced_accuracy(sides, at_best) < observed - 1e-9:
                    return False
            return True

        return permutation_p(does_as_well, self.sides, self.groups, np.random.default_rng(self.seed))

    def probabilities(
        self, train: np.ndarray, sides: np.ndarray, test: Parts, variants: Sequence[str]
    ) -> dict[str, np.ndarray]:
        """Each variant's (leaves, 2) probabilities for `test`, from models fitted on the rows `train`."""
        regions = {region for each in variants for region in ([each] if each in REGIONS else REGIONS[1:])}
        posteriors = {
            region: self.settings.learner.fit(self.parts[region][train], sides[train]).posteriors(
                test[region]
            )
            for region in regions
        }
        return {variant: fuse(posteriors, variant, self.settings.interior_weight) for variant in variants}

    def _held_out(
        self, sides: np.ndarray, variants: Sequence[str]
    ) -> Iterator[tuple[np.ndarray, dict[str, np.ndarray]]]:
        # The folds must not depend on which side is called north: the test treats both namings as one.
        folds = deal_folds(sides ^ sides[0], self.groups, FOLDS, np.random.default_rng(self.seed))
        for train, test in fold_sides(folds):
            said = self.probabilities(
                train, sides, {name: v[test] for name, v in self.parts.items()}, variants
            )
            yield test, {variant: values.argmax(axis=1) for variant, values in said.items()}
