"""What one species' figures allow anyone to conclude."""

from __future__ import annotations

from dataclasses import dataclass

from plantlab.experiments.sites.confounds import Check
from plantlab.experiments.sites.crossval import Score
from plantlab.experiments.statistics import ALPHA, arrangements

HEADLINE = "product"
PLANTS_UNKNOWN = "plants unknown"
TOO_FEW = "too few trees"
CONFOUNDED = "confounded"
FOUND = "sites differ"
MAY_BE_LUCK = "may be luck"
NOT_FOUND = "no effect found"
# With fewer plants a side than this, even a strong effect is usually missed.
_PLANTS_TO_SAY_NO = 5


@dataclass(frozen=True)
class Finding:
    """One species' results. `scores` is by split ("plant" or "leaf") and variant.

    Where plants are unknown, there is no "plant" split and `plants` and the p-values are None. `plants` and
    `leaves` are south, then north. `adjusted_p` allows for the number of species tested.
    """

    species: str
    plants: tuple[int, int] | None
    leaves: tuple[int, int]
    scores: dict[str, dict[str, Score]]
    background: Score
    checks: tuple[Check, ...]
    p_value: float | None = None
    adjusted_p: float | None = None
    background_p: float | None = None

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the side with more leaves."""
        return max(self.leaves) / sum(self.leaves)

    @property
    def can_be_significant(self) -> bool:
        """Whether a perfect score would count. Two plants on a side never stand for a region."""
        return self.plants is not None and min(self.plants) > 2 and 1 / arrangements(*self.plants) <= ALPHA

    @property
    def background_separates(self) -> bool:
        return self.background_p is not None and self.background_p <= ALPHA

    @property
    def confounds(self) -> list[str]:
        found = [check.name for check in self.checks if check.separates]
        return found + ["background"] * self.background_separates

    @property
    def verdict(self) -> str:
        if self.plants is None or self.p_value is None:
            return PLANTS_UNKNOWN
        if not self.can_be_significant:
            return TOO_FEW
        if self.p_value <= ALPHA and not self.confounds:
            return FOUND if (self.adjusted_p or self.p_value) <= ALPHA else MAY_BE_LUCK
        if self.p_value > ALPHA and min(self.plants) < _PLANTS_TO_SAY_NO:
            return TOO_FEW
        return CONFOUNDED if self.confounds else NOT_FOUND

    @property
    def sentence(self) -> str:
        alone = _listed([f"the {name}" for name in self.confounds])
        alone += " alone tells the sides apart" if len(self.confounds) == 1 else " each tell the sides apart"
        besides = (
            f" Besides, {alone}, so more of the same scans would not settle it." if self.confounds else ""
        )
        if self.plants is None:
            return (
                "Plants unknown: nothing can be concluded about the sites, because the classifier may only "
                f"be recognising trees that it has seen. Add a plant column to the specimen sheet.{besides}"
            )
        balanced = self.scores["plant"][HEADLINE].balanced
        figure = f"{100 * balanced.value:.0f} % balanced accuracy on new plants, p = {self.p_value:.2g}"
        unchecked = _listed([check.name for check in self.checks if check.separation is None])
        return {
            TOO_FEW: f"Too few trees: {self.plants[1]} on one side and {self.plants[0]} on the other can "
            f"neither show a site effect nor rule one out.{besides}",
            CONFOUNDED: f"Confounded: {alone}, so the result ({figure}) cannot be put down to where the "
            "plants grew. Scan leaves from both sides in the same way.",
            FOUND: f"The sites differ: the leaves tell them apart ({figure}), and none of the controls does."
            + (f" The {unchecked} could not be checked." if unchecked else ""),
            MAY_BE_LUCK: f"May be luck: the leaves tell the sides apart ({figure}), but one of this many "
            "species could do so by chance. Confirm it on other plants.",
            NOT_FOUND: f"No effect found: the leaves do no better than shuffled plants ({figure}), although "
            f"an effect worth up to {100 * balanced.high:.0f} % could have been missed.",
        }[self.verdict]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
