"""Steps 3 and 4: why turning and zooming matter little."""

from functools import partial

import streamlit as st

from plantlab.explore.measures import ANGLES, ZOOMS, drift_by_angle, drift_by_zoom
from plantlab.plots import texture as plots
from plantlab.ui.live import show_drawing
from plantlab.ui.page import plain_errors
from plantlab.ui.texture.controls import choose_circle, choose_pixel, move_pixel
from plantlab.ui.texture.lesson import Lesson, ShowPython, show_chart
from plantlab.ui.texture.subject import Subject
from plantlab.ui.widgets import IN_URL

DRIFT = r"""
**Drift** is this lab's measure of how far two descriptors are apart. It is 0 % if they are equal, and 100 %
if they have nothing in common:

$$
\text{drift}(x, y) = \frac{\sum_i |x_i - y_i|}{\sum_i (x_i + y_i)}
$$
"""


def _rotation(subject: Subject, show_python: ShowPython) -> None:
    # Charts stay outside the fragments, so that no slider waits for one.
    _turn(subject, show_python)
    st.markdown("**Drift of the whole descriptor, all radii and both codes**")
    drifts = drift_by_angle(subject.specimen, subject.ffirst)
    show_chart(plots.angle_chart(drifts), "Drift against angle for three kinds of histogram")


@st.fragment
@plain_errors()
def _turn(subject: Subject, show_python: ShowPython) -> None:
    with st.container(horizontal=True, gap="medium"):
        angle = st.slider("Turn", 0, ANGLES[-1], 90, ANGLES[1], format="%d°", key="turn", **IN_URL)
        circle, circle_code = choose_circle(subject.ffirst)
    show_drawing(plots.draw_turn(subject.specimen, circle, angle), "turn")
    show_python(
        subject,
        circle_code,
        "before = explore.turned(specimen, 0).histogram(circle)[0]",
        f"after = explore.turned(specimen, {angle}).histogram(circle)[0]",
        'for kind in ("plain", "fourier"):',
        "    x, y = (texture.histogram_features(h, circle.points, kind) for h in (before, after))",
        '    print(f"{kind} drift {explore.drift(x, y):.1%}")',
        "print(explore.drift_by_angle(specimen, ffirst))  # the chart",
    )


def _scale(subject: Subject, show_python: ShowPython) -> None:
    _look(subject)
    _zoom(subject, show_python)
    drifts = drift_by_zoom(subject.specimen, subject.ffirst)
    show_chart(plots.zoom_chart(drifts), "Drift against zoom, for one descriptor and for the closest pair")


@st.fragment
@plain_errors()
def _look(subject: Subject) -> None:
    with st.container(horizontal=True, gap="medium"):
        place = choose_pixel(subject.specimen)
    drawing = plots.draw_scales(subject.specimen, subject.ffirst, *place)
    show_drawing(drawing, "scales", on_pixel=partial(move_pixel, subject.specimen))


@st.fragment
@plain_errors()
def _zoom(subject: Subject, show_python: ShowPython) -> None:
    zoom = st.select_slider("Zoom", ZOOMS, 1.41, key="zoom", **IN_URL)
    show_drawing(plots.draw_zoom(subject.specimen, subject.ffirst, zoom), "zoom")
    show_python(
        subject,
        "smoothed = [texture.smooth(specimen.grey, circle) for circle in ffirst.circles]",
        "original = specimen.describe(ffirst).whole",
        f"zoomed = explore.zoomed(specimen, {zoom}).describe(ffirst).whole",
        "for descriptor in original:",
        '    print(*(f"{drift:.1%}" for drift in explore.drift(descriptor, zoomed)))',
    )


ROTATION = Lesson(
    title="Turning shifts the rows; Fourier magnitudes stay",
    text="Turn the leaf, and each of its small shapes faces a new way: every row of the histogram slides "
    "sideways. The size of a row's Fourier components does not depend on where the row starts, so Ffirst "
    "keeps those. Adding up each row would also work, but would forget whether the texture has a grain.",
    to_try="Choose Brick, and step through 45°, 90° and 135°. Then try 15° and 30°. When do the Fourier "
    "magnitudes really stay?",
    outcome="They stay exactly at quarter turns, and nearly so at other multiples of 45°, where each sample "
    "lands on its neighbour's place. In between, the rows cannot slide by a whole bin, and a texture as "
    "straight as brick drifts a good deal. Leaves have veins in many directions, so they suffer less. The "
    "row sums drift least, because they say least.",
    formulas=r"""
Turning by $k \cdot 360°/P$ moves $h(n, r)$ to $h(n, r + k)$. That changes only the phase of each row's
discrete Fourier transform (equations 3 and 4):

$$
|H(n, u)| = \left| \sum_{r=0}^{P-1} h(n, r)\, e^{-2\pi i u r / P} \right|
$$

Only $u = 0 \dots P/2$ are distinct, which leaves 38 values when $P = 8$. The rotation-invariant histogram
(equation 2) is $u = 0$ alone.
"""
    + DRIFT,
    show=_rotation,
)

SCALE = Lesson(
    title="Eight radii, and three overlapping descriptors",
    text="Small circles see the grain and large ones the veins, so Ffirst uses eight, blurring the picture "
    "just enough that each sample stands for a disc. Six neighbouring radii make one descriptor, and there "
    "are three, each starting one radius further out. Zooming moves detail from one radius to the next, so "
    "some descriptor of the zoomed leaf still matches one of the original.",
    to_try="Set the zoom to 1.41, then 2, then 0.5. Predict which pair of descriptors will be closest.",
    outcome="A zoom of 1.41 is one step of radius, so original 1 lines up with zoomed 2, and 2 with 3. At a "
    "zoom of 2, only original 1 and zoomed 3 line up; at 0.5, only original 3 and zoomed 1. Beyond that no "
    "pair does, which is why the lab's enhanced method first brings every leaf to one size.",
    formulas=r"""
Radii grow by $\sqrt 2$. The discs of one circle touch, and most of the Gaussian lies inside a disc
(algorithm 1):

$$
R_i = \sqrt{2}^{\,i-1} \qquad r_i = R_i \sin\frac{\pi}{P} \qquad \sigma_i = \frac{r_i}{1.96}
$$

The picture is smoothed only where $\sigma_i > 0.6$. Descriptor $j$ joins the sign and magnitude features of
radii $j$ to $j + 5$: $6 \times 2 \times 38 = 456$ values when $P = 8$.
"""
    + DRIFT,
    show=_scale,
)
