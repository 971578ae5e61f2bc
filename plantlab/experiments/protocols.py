"""Which leaves train and which test."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from plantlab.errors import PlantlabError

Kind = Literal["folds", "count", "halves", "given", "file"]
MAX_REPEATS = 100
ALWAYS_TRAINS = -1


@dataclass(frozen=True)
class Protocol:
    """A seeded way of splitting a collection.

    Parameters
    ----------
    kind
        "count": `train` leaves a species train, and `test` or all the others test. "halves": half of each
        species trains. "folds": cross-validation. "given": the collection's own split. "file": the folds
        in `assignment`, pairs of a file and its fold (see `read_folds`).
    keep_plants
        Keep each plant's leaves on one side. Identical images stay together regardless.
    limit
        Thin each training set to at most this many leaves a species, for learning curves.
    """

    kind: Kind = "folds"
    train: int = 25
    test: int | None = None
    folds: int = 5
    repeats: int | None = None
    seed: int = 0
    keep_plants: bool = True
    limit: int | None = None
    assignment: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    source: str = ""

    def __post_init__(self) -> None:
        counts = [count for count in (self.train, self.test, self.limit) if count is not None]
        if min(counts) < 1 or self.folds < 2 or self.seed < 0 or not 1 <= self.rounds <= MAX_REPEATS:
            raise PlantlabError(
                "A protocol needs at least 1 training and 1 test leaf, 2 or more folds, "
                f"1 to {MAX_REPEATS} repeats and a seed of 0 or more."
            )

    @property
    def is_random(self) -> bool:
        return self.kind not in ("given", "file")

    @property
    def rounds(self) -> int:
        """`repeats`, or the usual number: cross-validation tests every leaf each time, so it needs fewer."""
        if not self.is_random:
            return 1
        return (3 if self.kind == "folds" else 10) if self.repeats is None else self.repeats

    def __str__(self) -> str:
        text = {
            "count": f"{self.train} training{f' and {self.test} test' if self.test else ''} leaves a species",
            "halves": "half of each species for training",
            "folds": f"{self.folds} folds",
            "given": "the collection's own split",
            "file": f"the folds in {Path(self.source).name}",
        }[self.kind]
        return f"{text}, {self.rounds} repeat{'s' * (self.rounds > 1)}" if self.is_random else text


@dataclass(frozen=True)
class Split:
    """Row numbers. The folds of one cross-validation share a repeat, and are scored together."""

    repeat: int
    train: np.ndarray
    test: np.ndarray


class UnmetProtocol(PlantlabError):
    """The data cannot be split this way. `offer` is a protocol that it can meet, if there is one."""

    def __init__(self, reason: str, offer: Protocol | None = None) -> None:
        super().__init__(f"{reason} This would work: {offer}." if offer else reason)
        self.offer = offer


def make_splits(table: pd.DataFrame, plants: np.ndarray, protocol: Protocol) -> list[Split]:
    """Split the rows of a collection's table. `plants` is `Collection.groups`."""
    labels, species = pd.factorize(table["species"], sort=True)
    if len(species) < 2:
        raise UnmetProtocol("A comparison needs labelled leaves of at least two species. Add another one.")
    groups = plants if protocol.keep_plants else pd.factorize(table["digest"])[0]
    spare = np.array([_spare_leaves(groups[labels == label]) for label in range(len(species))])

    def refuse(reason: str) -> UnmetProtocol:
        return UnmetProtocol(reason, _offer(protocol, spare))

    if protocol.is_random and not spare.any():
        raise refuse(
            "Every species has only one plant or one image, so nothing can be held out. "
            "Add leaves of other plants, or let a plant's leaves fall on both sides."
        )
    needed = protocol.train + (protocol.test or 1) - 1
    if protocol.kind == "count" and (short := np.flatnonzero(spare < needed)).size:
        worst = short[spare[short].argmin()]
        raise refuse(
            f"{len(short)} of {len(species)} species have too few leaves for this protocol. {species[worst]} "
            f"has {np.sum(labels == worst)}, and only {spare[worst]} can train if one plant or image is to "
            "be tested."
        )

    splits = []
    for repeat in range(protocol.rounds):
        random = np.random.default_rng([protocol.seed, repeat])
        for train, test in list(_sides(table, labels, groups, protocol, random)):
            train, test = train[labels[train] >= 0], test[labels[test] >= 0]
            test = test[~np.isin(groups[test], groups[train])]
            if test.size and len(set(labels[train])) > 1:
                splits.append(Split(repeat, _thinned(train, labels, protocol.limit, random), np.sort(test)))
    if not splits:
        raise refuse(
            f"With {protocol}, no test leaf is left: either the rows are not marked as training and test, "
            "or every test leaf shares its plant with a training leaf."
        )
    return splits


def deal_folds(labels: np.ndarray, groups: np.ndarray, folds: int, random: np.random.Generator) -> np.ndarray:
    """Each row's fold. Groups are dealt like cards, class by class, so every class spreads over the folds.

    A class with one group cannot be both learnt and tested, and gets `ALWAYS_TRAINS`.
    """
    _, first, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    group_labels = labels[first]
    _, class_of_group, class_sizes = np.unique(group_labels, return_inverse=True, return_counts=True)
    deck = np.lexsort((random.random(len(first)), group_labels))
    deck = deck[class_sizes[class_of_group[deck]] > 1]
    fold = np.full(len(first), ALWAYS_TRAINS)
    fold[deck] = np.arange(len(deck)) % folds
    return fold[group_of_row]


def fold_sides(fold: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The training and test rows of each fold."""
    for number in np.unique(fold[fold >= 0]):
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)


def _sides(
    table: pd.DataFrame,
    labels: np.ndarray,
    groups: np.ndarray,
    protocol: Protocol,
    random: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    if protocol.kind == "given":
        yield np.flatnonzero(table["split"].isin(["train"])), np.flatnonzero(table["split"].isin(["test"]))
    elif protocol.kind == "file":
        yield from fold_sides(pd.factorize(table["file"].map(dict(protocol.assignment)), sort=True)[0])
    elif protocol.kind == "folds":
        yield from fold_sides(deal_folds(labels, groups, protocol.folds, random))
    else:
        by_species = (np.flatnonzero(labels == label) for label in range(labels.max() + 1))
        train, test = zip(*(_draw(rows, groups, protocol, random) for rows in by_species), strict=True)
        yield np.concatenate(train), np.concatenate(test)


def _draw(
    rows: np.ndarray, groups: np.ndarray, protocol: Protocol, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One species' training and test rows, cut between two plants."""
    _, plant, sizes = np.unique(groups[rows], return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return rows, rows[:0]
    order = random.permutation(len(sizes))
    if protocol.kind == "count" and len(rows) - sizes[order[-1]] < protocol.train:
        order = np.roll(order, -1 - sizes[order].argmin())
    rows = rows[np.lexsort((random.random(len(rows)), np.argsort(order)[plant]))]
    cuts = np.cumsum(sizes[order])[:-1]
    if protocol.kind == "halves":
        cut = cuts[np.abs(cuts - (len(rows) + 0.5) / 2).argmin()]
        return rows[:cut], rows[cut:]
    cut = cuts[np.searchsorted(cuts, protocol.train)]
    return rows[: protocol.train], rows[cut:][: protocol.test]


def _thinned(
    train: np.ndarray, labels: np.ndarray, limit: int | None, random: np.random.Generator
) -> np.ndarray:
    """Smaller limits give subsets of larger ones, so a learning curve only ever adds leaves."""
    shuffled = random.permutation(train)
    rank = pd.Series(labels[shuffled]).groupby(labels[shuffled]).cumcount().to_numpy()
    return np.sort(shuffled[rank < (limit or len(train))])


def _spare_leaves(groups: np.ndarray) -> int:
    """The most leaves of a species that can train while one plant is held out."""
    return int(len(groups) - np.unique(groups, return_counts=True)[1].min())


def _offer(asked: Protocol, spare: np.ndarray) -> Protocol | None:
    if asked.kind == "count" and spare.min() >= 3:
        return replace(asked, train=min(asked.train, int(spare.min() + 1) // 2), test=None)
    if spare.any():
        return Protocol("folds", seed=asked.seed, keep_plants=asked.keep_plants)
    return None
