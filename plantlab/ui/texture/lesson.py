"""The frame of a step: what it shows in plain words, something to try, its formulas and its Python."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

from plantlab.leaf.ffirst import Ffirst
from plantlab.ui.texture.subject import Subject

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Lesson:
    """`show` draws the live part, and ends by calling `show_python`."""

    title: str
    text: str
    to_try: str
    outcome: str
    formulas: str
    show: Callable[[Subject], None]


def show_lesson(lesson: Lesson, subject: Subject) -> None:
    st.subheader(lesson.title, anchor=False)
    st.markdown(lesson.text)
    st.markdown(f":material/science: **Try this.** {lesson.to_try}")
    lesson.show(subject)
    # Folded Markdown is typeset all the same, so these wait until they are opened.
    for label, icon, text in (
        ("What you should see", "visibility", lesson.outcome),
        ("The formulas", "function", lesson.formulas),
    ):
        fold = st.expander(label, icon=f":material/{icon}:", key=f"_{icon}_{lesson.title}", on_change="rerun")
        if fold.open:
            fold.markdown(text)


def show_python(subject: Subject, *lines: str) -> None:
    """The Python that gives what is on show: the subject's own lines, then the step's."""
    fold = st.expander(
        "The Python", icon=":material/code:", key="python", on_change="rerun", bind="query-params"
    )
    if not fold.open:
        return
    changed = {name: value for name, value in vars(subject.ffirst).items() if value != getattr(Ffirst, name)}
    body = "\n".join(
        [
            f"specimen = {subject.code}",
            f"ffirst = leaf.Ffirst({', '.join(f'{name}={value}' for name, value in changed.items())})",
            *lines,
        ]
    )
    modules = [name for name in ("explore", "leaf", "learn", "texture", "training") if f"{name}." in body]
    imports = f"from plantlab import {', '.join(modules)}\n\n"
    if "collection" in body and subject.collection is not None:
        imports = f"import plantlab\n{imports}{subject.collection_code}"
    fold.code(imports + body, wrap_lines=True)


def show_chart(figure: Figure, description: str) -> None:
    # On a phone, a chart that can be dragged would swallow the scrolling.
    figure.update_layout(dragmode=False)
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=description)
