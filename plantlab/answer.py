"""What a classifier says about one plant."""

import base64
import html
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Candidate(NamedTuple):
    species: Any
    probability: float


@dataclass(frozen=True)
class Example:
    """A training image. `row` is its place among those the model was fitted on."""

    file: str
    species: Any
    distance: float
    row: int
    thumbnail: bytes = field(repr=False)

    @property
    def data_url(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.thumbnail).decode()}"


@dataclass(frozen=True)
class Answer:
    ranking: list[Candidate]
    """The likeliest species, best first."""
    doubt: str | None
    """Why the answer is unsure, if it is."""
    similar: list[Example]
    """The most similar training images, nearest first."""
    examples: list[Example] = field(repr=False)
    """The most similar training image of each species in `ranking`."""
    parts: dict[str, Candidate] = field(repr=False)
    """What each variant or part of the method said on its own."""

    @property
    def species(self) -> Any:
        return self.ranking[0].species

    @property
    def unsure(self) -> bool:
        return self.doubt is not None

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><td><img height="64" alt="" src="{example.data_url}">'
            f"</td><td>{html.escape(str(species))}</td><td>{probability:.1%}</td></tr>"
            for (species, probability), example in zip(self.ranking, self.examples, strict=True)
        )
        verdict = f"<p><b>Unsure:</b> {self.doubt}.</p>" if self.unsure else ""
        header = "<tr><th>Nearest image</th><th>Species</th><th>Probability</th></tr>"
        return f"{verdict}<table>{header}{rows}</table>"
