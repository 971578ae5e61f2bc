"""The frame of a step: what it shows in plain words, something to try, its formulas and its Python."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Protocol

import streamlit as st

from plantlab.leaf.ffirst import Ffirst
from plantlab.ui.texture.subject import Subject
from plantlab.ui.widgets import IN_URL

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


_DETAILS = ("What you should see", "Formulas", "Python")
_SCROLL_UP = """<script>
window.scrollToSteps ??= event => {
  if (!event.target.closest(".st-key-next_step button")) return
  const steps = document.querySelector(".st-key-step")
  steps.style.scrollMarginTop = "5rem"
  steps.scrollIntoView()
}
document.addEventListener("click", window.scrollToSteps, true)
</script>"""


class ShowPython(Protocol):
    def __call__(self, subject: Subject, *lines: str) -> None:
        """Offer the lines of Python that give what is on show. They may use `specimen` and `ffirst`."""


@dataclass(frozen=True)
class Lesson:
    title: str
    text: str
    to_try: str
    outcome: str
    formulas: str
    show: Callable[[Subject, ShowPython], None]


def show_lesson(lesson: Lesson, subject: Subject) -> None:
    st.subheader(lesson.title, anchor=False)
    st.markdown(f"{lesson.text}\n\n:material/science: **Try this.** {lesson.to_try}")
    live = st.container()
    detail = st.pills("More on this step", _DETAILS, key="more", **IN_URL)
    box = st.container(border=detail != "Python") if detail else None
    if box and detail != "Python":
        box.markdown(lesson.formulas if detail == "Formulas" else lesson.outcome)

    def show_python(subject: Subject, *lines: str) -> None:
        if box and detail == "Python":
            box.code(_script(subject, lines), wrap_lines=True)

    with live:
        lesson.show(subject, show_python)


def _script(subject: Subject, lines: tuple[str, ...]) -> str:
    changed = {
        name: value for name, value in asdict(subject.ffirst).items() if value != getattr(Ffirst, name)
    }
    settings = ", ".join(f"{name}={value}" for name, value in changed.items())
    body = "\n".join([f"specimen = {subject.code}", f"ffirst = leaf.Ffirst({settings})", *lines])
    modules = [name for name in ("explore", "leaf", "learn", "texture", "training") if f"{name}." in body]
    imports = f"from plantlab import {', '.join(modules)}\n\n"
    if "collection" in body and subject.collection is not None:
        imports = f"import plantlab\n{imports}{subject.collection_code}"
    return imports + body


def show_chart(figure: Figure, description: str) -> None:
    # On a phone, a chart that can be dragged would swallow the scrolling.
    figure.update_layout(dragmode=False)
    st.plotly_chart(figure, config={"displayModeBar": False}, alt=description)


def next_button(label: str, step: str) -> None:
    """A button at the foot of the page that sets the widget "step", and scrolls back up to it."""
    st.button(
        label,
        key="next_step",
        type="primary",
        icon=":material/arrow_forward:",
        on_click=st.session_state.update,
        args=({"step": step},),
    )
    st.html(_SCROLL_UP, unsafe_allow_javascript=True)
