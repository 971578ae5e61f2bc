"""What a visitor has marked on a photo, and its history."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from plantlab.cutout.marks import Stroke, checked_box
from plantlab.errors import PlantlabError
from plantlab.images import Box, Photo

Point = tuple[float, float]

_MOST_STEPS = 200


@dataclass(frozen=True)
class Marks:
    """What the visitor has marked, in the photo's own pixels. Points are (row, column)."""

    box: Box | None = None
    strokes: tuple[Stroke, ...] = ()
    points: tuple[Point, ...] = ()
    line: tuple[Point, Point] | None = None


@dataclass
class Sheet:
    digest: str
    shape: tuple[int, int]
    history: list[Marks] = field(default_factory=lambda: [Marks()])
    wipes: int = 0
    notice: str | None = None

    @property
    def marks(self) -> Marks:
        return self.history[-1]

    def record(self, marks: Marks) -> None:
        if marks != self.marks:
            self.history = [Marks(), *self.history[1:][-_MOST_STEPS:], marks]

    def record_box(self, box: Sequence[float]) -> None:
        """A new box starts a new outline, so the corrections to the old one go."""
        try:
            self.record(Marks(checked_box(box, self.shape, "The photo"), line=self.marks.line))
        except PlantlabError as error:
            self.notice = str(error)

    def undo(self) -> None:
        self.history, self.notice = self.history[:-1] or [Marks()], None


def marks_on(key: str, photo: Photo) -> Marks:
    """The marks of the tool with this key. Another photo starts with none."""
    return sheet_for(key, photo).marks


def sheet_for(key: str, photo: Photo) -> Sheet:
    sheet = st.session_state.get(f"_{key}_sheet")
    if sheet is None or sheet.digest != photo.digest:
        sheet = st.session_state[f"_{key}_sheet"] = Sheet(photo.digest, photo.shape)
    return sheet
