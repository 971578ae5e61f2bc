"""Steps 5 and 6: what moves the descriptor, and what tells two leaves apart."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from plantlab.errors import PlantlabError
from plantlab.explore.changes import Changes
from plantlab.explore.decision import decide
from plantlab.explore.specimen import SURFACES, Specimen
from plantlab.plots.texture.comparing import draw_changes, draw_pair
from plantlab.ui.live import show_drawing
from plantlab.ui.page import plain_errors
from plantlab.ui.texture.controls import RADII, choose_scale
from plantlab.ui.texture.invariance import DRIFT
from plantlab.ui.texture.lesson import Lesson, ShowPython
from plantlab.ui.texture.model import paper_model
from plantlab.ui.texture.subject import UNLABELLED, Subject
from plantlab.ui.widgets import IN_URL

_UNCHANGED = vars(Changes())
_SLIDERS: dict[str, tuple[str, float, float, float, str]] = {
    "brightness": ("Brightness", -80, 80, 5, "Grey levels added to every pixel."),
    "contrast": ("Contrast", 0.2, 2.0, 0.1, "Multiplies each pixel's distance from mid grey."),
    "noise": ("Noise", 0, 30, 1, "The standard deviation of random grain, in grey levels."),
    "blur": ("Blur", 0.0, 4.0, 0.25, "The width σ of a Gaussian blur, in pixels."),
    "quality": ("JPEG quality", 5, 100, 5, "100 leaves the picture uncompressed."),
}


def _changes(subject: Subject, show_python: ShowPython) -> None:
    subject = subject.as_trained()
    specimen, (model, model_code) = subject.specimen, paper_model(subject)
    before = decide(model, specimen).probabilities()["product"]

    @st.fragment
    @plain_errors()
    def change() -> None:
        with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
            chosen = {
                key: st.slider(
                    label, low, high, _UNCHANGED[key], step, key=key, help=help, width=160, **IN_URL
                )
                for key, (label, low, high, step, help) in _SLIDERS.items()
            }
            st.button(
                "Reset", icon=":material/restart_alt:", on_click=st.session_state.update, args=(_UNCHANGED,)
            )
        changed = Changes(**chosen).apply(specimen)
        answers = pd.DataFrame({"before": before, "after": decide(model, changed).probabilities()["product"]})
        show_drawing(draw_changes(specimen, changed, subject.ffirst, answers.loc[before.index]), "changes")
        settings = ", ".join(f"{key}={value:g}" for key, value in chosen.items() if value != _UNCHANGED[key])
        show_python(
            subject,
            *model_code,
            f"changed = explore.Changes({settings}).apply(specimen)",
            "print((100 * explore.drift_by_scale(specimen, changed, ffirst)).round(1))",
            "best = model.answer([vars(changed.describe(ffirst))]).ranking[0]",
            'print(f"{best.species} {best.probability:.1%}")',
        )

    change()


@st.fragment
@plain_errors()
def _pair(subject: Subject, show_python: ShowPython) -> None:
    with st.container(horizontal=True, gap="medium"):
        second = _choose_second(subject)
        scale = choose_scale()
    relative = _relative(subject, second)

    def choose(cell: int) -> None:
        st.session_state["radius"] = RADII[cell % len(RADII)]

    drawing = draw_pair(subject.specimen, second.specimen, subject.ffirst, scale, relative)
    show_drawing(drawing, "pair", on_cell=choose)
    show_python(
        subject,
        f"second = {second.code}",
        f"interior, border = leaf.regions(specimen.mask, ffirst.circles[{scale}].radius, ffirst.points)",
        "print((100 * explore.drift_by_scale(specimen, second, ffirst)).round(1))",
    )


def _choose_second(subject: Subject) -> Subject:
    collection = subject.collection
    if collection is None:
        others = [name for name in SURFACES if name != subject.specimen.name]
        return Subject.of_surface(st.selectbox("Compare with", others, key="surface", **IN_URL))
    labels = collection.table["species"].fillna(UNLABELLED)
    names = sorted(labels.unique())
    other = next((at for at, name in enumerate(names) if name != subject.specimen.name), 0)
    rows = (
        (labels == st.selectbox("Compare with", names, other, key="second", **IN_URL)).to_numpy().nonzero()[0]
    )
    number = st.number_input("Its leaf number", 1, len(rows), key="number", width=140, **IN_URL)
    return Subject.of_row(collection, int(rows[number - 1]))


def _relative(subject: Subject, second: Subject) -> Specimen | None:
    """A leaf of the same species from another plant, if the second leaf is not one already."""
    collection, name = subject.collection, subject.specimen.name
    if collection is None or subject.row is None or second.specimen.name == name:
        return None
    same_species = (collection.table["species"] == name).to_numpy()
    rows = (same_species & (collection.groups != collection.groups[subject.row])).nonzero()[0]
    for row in rows[:3]:
        with suppress(PlantlabError):  # a photo that nobody asked for must not spoil the step
            return Subject.of_row(collection, int(row)).specimen
    return None


CHANGES = Lesson(
    title="Light hardly matters; sharpness does",
    text="Codes only compare a pixel with its neighbours, so making all of them brighter or paler changes "
    "almost nothing. Noise, blur and compression change which neighbour is the brighter one, most of all on "
    "the smallest circles. Here the leaf is found and described afresh after each change, and the model "
    "answers again.",
    to_try="Move one slider at a time, with Reset in between. Which change fools the model while the leaf "
    "still looks fine to you?",
    outcome="Brightness and contrast move little until pixels reach pure white or black, or neighbouring "
    "grey levels merge. A little noise or blur moves the small radii a lot, long before it bothers your eye. "
    "So a model that learnt from one scanner can fail on another.",
    formulas=r"""
Changing the light to $a\,g + b$, with $a > 0$, multiplies every difference and every usual size by $a$:

$$
d_p \to a\, d_p \qquad t_p \to a\, t_p
$$

Neither $d_p \ge 0$ nor $|d_p| > t_p$ can change. What drift remains comes from rounding and clipping to the
whole numbers 0 to 255.
"""
    + DRIFT,
    show=_changes,
)

PAIR = Lesson(
    title="Where two leaves differ",
    text="At each radius, a pixel whose whole circle lies on the leaf is **interior** (blue), and the rest "
    "are **border** (red). The interior's histograms describe veins and surface; the border's, teeth and "
    "lobes. The stronger a cell’s colour, the more that region and radius tell these two apart.",
    to_try="Compare a toothed leaf with a smooth-edged one, then with another of its own species. Click a "
    "column to see the regions at that radius.",
    outcome="Teeth and lobes show in the border rows, and different veins or surfaces in the interior rows. "
    "Leaves of one species drift too: only what exceeds that is evidence. As neither region wins for every "
    "pair, Ffirst keeps both.",
    formulas=r"""
For the leaf's pixels $\mathbb{A}$, and the samples $x_p$ around a pixel $x$ at one radius (section 4):

$$
\text{interior} = \{x \in \mathbb{A} : \text{every } x_p \in \mathbb{A}\}
$$

The border is the rest of $\mathbb{A}$, so it widens with the radius. In a whole picture it is the frame.
"""
    + DRIFT,
    show=_pair,
)
