"""Results as people read them, on pages and in reports."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from plantlab.experiments.comparison import Comparison, paired
from plantlab.experiments.sites.study import SiteStudy
from plantlab.experiments.sites.verdict import Finding


def percent(mean: float, deviation: float = np.nan) -> str:
    return f"{100 * mean:.1f}" + ("" if np.isnan(deviation) else f" ± {100 * deviation:.1f}")


def accuracy_table(comparison: Comparison) -> pd.DataFrame:
    """The paper's Table 1, with each variant's paired difference from the method's own answer."""
    answer, accuracies = comparison.variants[-1], comparison.accuracies
    shown = {"Variant": list(accuracies), "Accuracy, %": [percent(*each) for each in accuracies.values()]}
    if quoted := comparison.quoted:
        shown["Paper (quoted), %"] = list(map(percent, quoted.accuracies, quoted.deviations))
    gaps = [paired(comparison, comparison, answer, variant) for variant in comparison.variants[:-1]]
    shown[f"Against {answer}"] = [*map(_difference, gaps), ""]
    return pd.DataFrame(shown)


def side_by_side_table(base: Comparison, others: Sequence[Comparison]) -> pd.DataFrame:
    """Each run's own answer, and its paired difference from the first."""
    rows = []
    for run in (base, *others):
        rows.append(
            {
                "Run": str(run.settings),
                "Accuracy, %": percent(*run.accuracies[run.variants[-1]]),
                "Against the first": "" if run is base else _difference(paired(base, run)),
            }
        )
    return pd.DataFrame(rows)


def _difference(gap: dict[str, float]) -> str:
    points, low, high = (
        f"{100 * gap[name]:+.1f}".replace("-", "−") for name in ("difference", "low", "high")
    )
    reading = ("better" if gap["difference"] > 0 else "worse") if gap["real"] else "could be chance"
    return f"{points} ({low} to {high}): {reading}"


def variants_table(study: SiteStudy) -> pd.DataFrame:
    """The paper's Table 2: a row a species and split, a column a variant."""
    names = {"plant": "whole plants", "leaf": "random leaves"}
    return pd.DataFrame(
        {
            "Species": species,
            "Held out": names[split],
            **{
                name.capitalize(): f"{100 * s.accuracy:.0f} ± {100 * s.deviation:.0f}"
                for name, s in scores.items()
            },
        }
        for species, finding in study.findings.items()
        for split, scores in finding.scores.items()
    )


def controls_table(finding: Finding) -> pd.DataFrame:
    """How well each thing other than the leaf tells the sides apart."""
    rows = [
        (check.name, "not recorded" if check.separation is None else f"{100 * check.separation:.0f} %")
        for check in finding.checks
    ]
    test = "" if finding.background_p is None else f", p = {finding.background_p:.2g}"
    rows.append(("background", f"{100 * finding.background.balanced.value:.0f} %{test}"))
    table = pd.DataFrame(rows, columns=["Control", "Balanced accuracy"])
    return table.assign(Confound=np.where(table["Control"].isin(finding.confounds), "yes", ""))
