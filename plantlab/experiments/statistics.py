"""Intervals and tests in which the plant, not the leaf, is the unit of evidence."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np
from scipy import stats

ALPHA = 0.05
MAX_SHUFFLES = 199
# Once this many shuffles have done as well as the truth, more of them cannot make the result significant.
_ENOUGH_RIVALS = 10


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95 % confidence limits."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{100 * self.value:.0f} % ({100 * self.low:.0f}–{100 * self.high:.0f})"

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def paired_interval(differences: np.ndarray, plants: np.ndarray) -> Interval:
    """The mean of per-test differences (-1, 0 or 1), with a standard error clustered by plant.

    Repeats test the same leaves again, so they must not count as new evidence. One imagined plant won by each
    run keeps the interval from collapsing when the runs hardly ever disagree.
    """
    _, plant, sizes = np.unique(plants, return_inverse=True, return_counts=True)
    mean = float(differences.mean())
    if len(sizes) < 2:
        return Interval(mean, -1.0, 1.0)
    residuals = np.bincount(plant, differences - mean)
    squares = (residuals**2).sum() * len(sizes) / (len(sizes) - 1) + 2 * sizes.mean() ** 2
    margin = float(stats.t.ppf(1 - ALPHA / 2, len(sizes) - 1) * np.sqrt(squares) / len(differences))
    return Interval(mean, max(-1.0, mean - margin), min(1.0, mean + margin))


def balanced_accuracy(truth: np.ndarray, answers: np.ndarray) -> float:
    """The mean of the two sides' accuracies. Any fixed answer scores one half."""
    return float(np.mean([np.mean(answers[truth == side] == side) for side in (0, 1)]))


def balanced_interval(truth: np.ndarray, answers: np.ndarray, plants: np.ndarray) -> Interval:
    """Balanced accuracy, from a Wilson interval for each side that counts plants as its trials."""
    z = stats.norm.ppf(1 - ALPHA / 2)
    rate = np.array([np.mean(answers[truth == side] == side) for side in (0, 1)])
    trials = np.array([len(set(plants[truth == side])) for side in (0, 1)])
    centre = (rate + z**2 / (2 * trials)) / (1 + z**2 / trials)
    spread = z * np.sqrt(rate * (1 - rate) / trials + z**2 / (4 * trials**2)) / (1 + z**2 / trials)
    below, above = np.hypot(*(rate - centre + spread)), np.hypot(*(centre + spread - rate))
    return Interval(float(rate.mean()), float(rate.mean() - below / 2), float(rate.mean() + above / 2))


def arrangements(first: int, second: int) -> int:
    """The different ways to share plants between two sides. Swapping equal sides changes nothing."""
    return comb(first + second, first) // (2 if first == second else 1)


def permutation_p(
    does_as_well: Callable[[np.ndarray], bool],
    sides: np.ndarray,
    plants: np.ndarray,
    random: np.random.Generator,
) -> float:
    """How often `does_as_well(shuffled sides)` holds when whole plants are given their sides at random.

    Few plants are rearranged in every way, and more in `MAX_SHUFFLES` ways. A hopeless case stops early, with
    Besag and Clifford's sequential p-value.
    """
    _, first, plant = np.unique(plants, return_index=True, return_inverse=True)
    rivals = tried = 0
    for tried, shuffled in enumerate(_shuffles(sides[first], random), start=1):
        rivals += does_as_well(shuffled[plant])
        if rivals == _ENOUGH_RIVALS:
            return rivals / tried
    return (rivals + 1) / (tried + 1)


def _shuffles(sides: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
    count, ones = len(sides), int(sides.sum())
    if arrangements(ones, count - ones) > MAX_SHUFFLES + 1:
        return (random.permutation(sides) for _ in range(MAX_SHUFFLES))
    every = np.array([np.isin(np.arange(count), chosen) for chosen in combinations(range(count), ones)], int)
    if 2 * ones == count:
        every = every[every[:, 0] == sides[0]]
    return iter(random.permutation(every[(every != sides).any(axis=1)]))
