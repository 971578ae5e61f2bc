"""The whole sites experiment: the paper's Table 2, with the checks that say what it is worth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from plantlab.batch import Progress, all_or_error, run_batch, stages
from plantlab.data.collection import Collection
from plantlab.describing import GivenBox, describe_all
from plantlab.errors import PlantlabError
from plantlab.experiments.settings import PAPER, Settings
from plantlab.experiments.sites.background import describe_background
from plantlab.experiments.sites.confounds import Check, check_records
from plantlab.experiments.sites.crossval import Trial
from plantlab.experiments.sites.geography import NORTH, SOUTH, Divide
from plantlab.experiments.sites.selection import LEAST_PLANTS, Sides, assign_sides
from plantlab.experiments.sites.verdict import HEADLINE, Finding
from plantlab.images import ImageSource, Photo
from plantlab.learn import VARIANTS, Parts, stack_parts
from plantlab.plots.drawing import paragraphs

UNREADABLE = "no leaf could be read in the image"
_BACKGROUND = "background"


@dataclass(frozen=True, eq=False, repr=False)
class SiteStudy:
    """A `Finding` for each species that has enough plants on both sides."""

    sides: Sides
    settings: Settings
    seed: int
    findings: dict[str, Finding]
    trials: dict[str, Trial]

    @property
    def unreadable(self) -> np.ndarray:
        return np.flatnonzero(self.sides.reason == UNREADABLE)

    def table(self) -> pd.DataFrame:
        """Every species, split and variant. Accuracies run from 0 to 1."""
        return pd.DataFrame(
            {
                "species": species,
                "variant": variant,
                "split": split,
                "accuracy": score.accuracy,
                "deviation": score.deviation,
                "balanced": score.balanced.value,
                "low": score.balanced.low,
                "high": score.balanced.high,
                "baseline": finding.baseline,
                "folds": score.folds,
                **_counts(finding),
                "p_value": finding.p_value if (split, variant) == ("plant", HEADLINE) else None,
                "verdict": finding.verdict,
            }
            for species, finding in self.findings.items()
            for split, scores in finding.scores.items()
            for variant, score in scores.items()
        ).astype({"p_value": float, "north_plants": "Int64", "south_plants": "Int64"})

    def summary(self) -> pd.DataFrame:
        """One row a species, for product fusion, in words and percent."""
        rows = []
        for species, finding in self.findings.items():
            held_out = finding.scores["plant"][HEADLINE] if finding.plants else None
            rows.append(
                {
                    "Species": species,
                    "Verdict": finding.verdict,
                    "Plants": "{1} + {0}".format(*finding.plants) if finding.plants else "unknown",
                    "New plants": f"{100 * held_out.accuracy:.0f} %" if held_out else "",
                    "Random leaves": f"{100 * finding.scores['leaf'][HEADLINE].accuracy:.0f} %",
                    "Baseline": f"{100 * finding.baseline:.0f} %",
                    "Balanced": str(held_out.balanced) if held_out else "",
                    "p": f"{finding.p_value:.3f}" if held_out else "",
                    "Confounds": ", ".join(finding.confounds),
                }
            )
        return pd.DataFrame(rows)

    def predict(self, species: str, image: ImageSource) -> dict[str, float]:
        """Each side's probability for a leaf. If it is in the collection, its plant does not train."""
        if species not in self.trials:
            raise PlantlabError(f"{species} was not studied. Choose one of: {', '.join(self.trials)}.")
        trial, photo, collection = self.trials[species], Photo.of(image), self.sides.collection
        own_plant = collection.groups[collection.table["digest"] == photo.digest]
        train = np.flatnonzero(~np.isin(trial.groups, own_plant))
        parts = stack_parts([self.settings.classifier.describe_photo(photo)])
        probabilities = trial.probabilities(train, trial.sides, parts, [HEADLINE])[HEADLINE][0]
        return dict(zip(self.sides.divide.names, probabilities.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"{self.sides.divide}\n{self.summary().to_string(index=False)}"

    def _repr_html_(self) -> str:
        notes = [f"{species}. {finding.sentence}" for species, finding in self.findings.items()]
        if self.sides.collection.generated:
            notes.append("These leaves are generated, so the figures say nothing about real plants.")
        return str(self.summary().to_html(index=False)) + paragraphs(notes)


def study_sites(
    collection: Collection,
    divide: Divide | None = None,
    settings: Settings = PAPER,
    *,
    species: Sequence[str] = (),
    seed: int = 0,
    progress: Progress | None = None,
) -> SiteStudy:
    """Classify the side within each of `species`, or within every species that has enough plants."""
    if not settings.is_paper:
        raise PlantlabError(
            'The sites experiment compares the variants of the method "paper". Choose that one.'
        )
    if seed < 0:
        raise PlantlabError(f"The seed is {seed}. Use 0 or more.")
    sides = assign_sides(collection, divide)
    rows = np.concatenate([sides.rows_of(name) for name in _chosen(sides, species)])
    describing, testing = stages(progress, (1, 2))
    described = describe_all(partial(_describe, settings), collection.subset(rows), describing)
    sides = sides.without(rows[~described.usable], UNREADABLE)

    jobs, trials = [], {}
    for name in _chosen(sides, species):
        own = sides.rows_of(name)
        parts = described.rows(pd.Index(rows).get_indexer(own))
        trials[name] = trial = Trial(parts, sides.side[own], collection.groups[own], settings, seed)
        table, shapes = collection.table.iloc[own], np.array([collection.photos[row].shape for row in own])
        jobs.append((trial, table, check_records(table, shapes, trial.sides, trial.groups)))
    findings = _allowing_for_luck(all_or_error(run_batch(_examine, jobs, testing)))
    return SiteStudy(sides, settings, seed, {finding.species: finding for finding in findings}, trials)


def _chosen(sides: Sides, asked: Sequence[str]) -> list[str]:
    why_not = dict(zip(sides.species["species"], sides.species["why_not"], strict=True))
    for name in asked:
        if reason := why_not.get(name, "the collection has no species of that name"):
            usable = ", ".join(sides.usable_species) or "none"
            raise PlantlabError(f"{name} cannot be studied: {reason}. Species that can: {usable}.")
    if not sides.usable_species:
        raise PlantlabError(
            f"No species has {LEAST_PLANTS} plants on each side ({sides.divide}). "
            f"Move the divide, narrow the gap or add plants. {' '.join(sides.notes)}"
        )
    return list(dict.fromkeys(asked)) or sides.usable_species


def _describe(settings: Settings, photo: Photo, box: GivenBox) -> Parts:
    return settings.classifier.describe_photo(photo, box) | {_BACKGROUND: describe_background(photo)}


def _examine(job: tuple[Trial, pd.DataFrame, tuple[Check, ...]]) -> Finding:
    trial, table, checks = job
    by_leaf = replace(trial, groups=pd.factorize(table["digest"])[0])
    control = replace(trial, parts={"whole": trial.parts[_BACKGROUND]})
    south, north = (trial.groups[trial.sides == side] for side in (SOUTH, NORTH))
    finding = Finding(
        species=table["species"].iloc[0],
        plants=None,
        leaves=(len(south), len(north)),
        scores={"leaf": by_leaf.scores(VARIANTS)},
        background=control.scores(["whole"])["whole"],
        checks=checks,
    )
    if table["plant"].isna().any():
        return finding
    by_plant = trial.scores(VARIANTS)
    return replace(
        finding,
        plants=(len(set(south)), len(set(north))),
        scores={"plant": by_plant, **finding.scores},
        p_value=trial.p_value(HEADLINE, by_plant[HEADLINE].balanced.value),
        background_p=control.p_value("whole", finding.background.balanced.value),
    )


def _allowing_for_luck(findings: list[Finding]) -> list[Finding]:
    """Benjamini and Hochberg's adjustment, over the species that have the plants to reach significance."""
    tested = {each.species: each.p_value for each in findings if each.can_be_significant}
    adjusted = dict(zip(tested, false_discovery_control(list(tested.values())).tolist(), strict=True))
    return [replace(each, adjusted_p=adjusted.get(each.species)) for each in findings]


def _counts(finding: Finding) -> dict[str, int | None]:
    south, north = finding.plants or (None, None)
    return {"north_plants": north, "south_plants": south}
