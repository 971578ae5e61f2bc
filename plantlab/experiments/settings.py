"""Everything about a method that an experiment can vary."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from plantlab.classifier import METHODS
from plantlab.errors import PlantlabError, require_choice
from plantlab.leaf import Ffirst, LeafClassifier
from plantlab.learn import RegionLearner


@dataclass(frozen=True)
class Settings:
    """A method and, for "paper", its settings: see `Ffirst`, `RegionLearner` and `fuse`."""

    method: str = "enhanced"
    points: int = Ffirst.points
    scales: int = Ffirst.scales
    descriptors: int = Ffirst.descriptors
    radius_step: float = Ffirst.radius_step
    smoothing: float = Ffirst.smoothing
    codes: str = Ffirst.codes
    histogram: str = Ffirst.histogram
    feature_map: str = RegionLearner.feature_map
    regularisation: float = RegionLearner.regularisation
    solver: str = RegionLearner.solver
    interior_weight: float = 0.5

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        if self.changes and not self.is_paper:
            raise PlantlabError(
                f"Only the paper's method has the setting {next(iter(self.changes))}. "
                'Choose the method "paper", or leave the setting out.'
            )
        if not 0 <= self.interior_weight <= 1:
            raise PlantlabError(f"interior_weight is {self.interior_weight}. Use a value from 0 to 1.")
        _ = self.ffirst, self.learner  # each checks its own settings

    @property
    def is_paper(self) -> bool:
        return self.method == "paper"

    @property
    def changes(self) -> dict[str, Any]:
        """The settings that differ from the paper's."""
        return {name: getattr(self, name) for name in NAMES if getattr(self, name) != getattr(Settings, name)}

    @property
    def ffirst(self) -> Ffirst:
        return Ffirst(**{field.name: getattr(self, field.name) for field in fields(Ffirst)})

    @property
    def learner(self) -> RegionLearner:
        return RegionLearner(self.feature_map, self.regularisation, self.solver)

    @property
    def classifier(self) -> LeafClassifier:
        return LeafClassifier(
            **{name: value for name, value in asdict(self).items() if name != "interior_weight"}
        )

    @property
    def before_fusion(self) -> Settings:
        """The settings that decide what is fitted."""
        return replace(self, interior_weight=Settings.interior_weight)

    @classmethod
    def parse(cls, text: str) -> Settings:
        """The reverse of `str`: a method and its changes, as in "paper, points=16, solver=kernel"."""
        words = text.replace(" ", "").split(",")
        method = "paper" if "=" in words[0] else words.pop(0)
        pairs = (word.partition("=")[::2] for word in words)
        return cls(method, **{name: parse_setting(name, value) for name, value in pairs})

    def __str__(self) -> str:
        shown = (f"{name}={value}" for name, value in self.changes.items())
        return ", ".join([self.method, *shown])


NAMES = tuple(field.name for field in fields(Settings) if field.name != "method")
PAPER = Settings("paper")


def parse_setting(name: str, text: str) -> Any:
    """A setting's value from text."""
    require_choice("setting", name, NAMES)
    example = getattr(Settings, name)
    try:
        return type(example)(text)
    except ValueError as error:
        raise PlantlabError(f"{name} cannot be {text!r}. Give a value such as {example:g}.") from error
