"""Steps 1 and 2: from a pixel to a code, and from codes to a histogram."""

from functools import partial

import streamlit as st

from plantlab import texture
from plantlab.explore.pixels import inspect_pixel
from plantlab.plots.texture.histograms import draw_bin
from plantlab.plots.texture.patterns import CODES
from plantlab.plots.texture.pixels import draw_pixel
from plantlab.ui.live import show_drawing
from plantlab.ui.page import plain_errors
from plantlab.ui.texture.controls import choose_circle, choose_pixel, inside, move_pixel
from plantlab.ui.texture.lesson import Lesson, ShowPython
from plantlab.ui.texture.subject import Subject
from plantlab.ui.widgets import IN_URL


@st.fragment
@plain_errors()
def _pixel(subject: Subject, show_python: ShowPython) -> None:
    specimen = subject.specimen
    with st.container(horizontal=True, gap="medium"):
        row, column = choose_pixel(specimen)
        circle, circle_code = choose_circle(subject.ffirst)
    pixel = inspect_pixel(specimen, row, column, circle)
    show_drawing(draw_pixel(specimen, pixel), "pixel", on_pixel=partial(move_pixel, specimen))
    show_python(
        subject,
        circle_code,
        f"at = {row}, {column}",
        "maps = texture.pattern_maps(specimen.grey, specimen.mask, circle)",
        'print("differences", texture.differences_at(specimen.grey, *at, circle).round(2))',
        'print("sign code", maps.sign[at], "in bin", maps.sign_bin[at])  # −1 for background',
        'print("magnitude code", maps.magnitude[at], "in bin", maps.magnitude_bin[at])',
    )


@st.fragment
@plain_errors()
def _histogram(subject: Subject, show_python: ShowPython) -> None:
    specimen, points = subject.specimen, subject.ffirst.points
    last = texture.bin_count(points) - 1
    with st.container(horizontal=True, gap="medium"):
        code = (
            st.segmented_control("Code", CODES, default="sign", required=True, key="code", **IN_URL) or "sign"
        )
        an_edge = points * (points // 2 - 1)
        index = st.number_input("Bin", 0, last, an_edge, key="bin", width=140, **IN_URL)
        circle, circle_code = choose_circle(subject.ffirst)

    def choose_bin(chosen: int) -> None:
        if 0 <= chosen <= last:
            st.session_state["bin"] = chosen

    def choose_bin_of(row: int, column: int) -> None:
        choose_bin(int(getattr(specimen.maps(circle), f"{code}_bin")[inside(specimen, row, column)]))

    show_drawing(draw_bin(specimen, circle, index, code), "bin", on_pixel=choose_bin_of, on_cell=choose_bin)
    show_python(
        subject,
        circle_code,
        "maps = texture.pattern_maps(specimen.grey, specimen.mask, circle)",
        f"lit = maps.{code}_bin == {index}",
        f'print("pattern", texture.bin_pattern({index}, circle.points))',
        'print(f"{lit.sum():,} pixels ({lit.sum() / specimen.mask.sum():.1%})")',
    )


PIXEL = Lesson(
    title="A pixel becomes two codes",
    text="Ffirst compares each pixel with samples on a circle around it. Asking *is it brighter?* of each "
    "sample gives the **sign** code, and *is the difference large?* gives the **magnitude** code. Codes "
    "whose ones form a single run are called **uniform** and get a histogram bin each; all others share one.",
    to_try="Click a vein in the picture, then walk across it by clicking in the magnified patch. What "
    "happens to the ones in the sign code?",
    outcome="Beside a vein, the ones form a single run that points to the brighter side. Across the vein, "
    "the run jumps to the opposite side. On the vein itself, both sides differ from the centre, so there are "
    "often two runs and the code is not uniform.",
    formulas=r"""
Sample $p$ of $P$ lies at radius $R$ and angle $2\pi p/P$, and is interpolated between the four nearest
pixels. Its difference from the centre is $d_p = g_p - g_c$.

$$
\text{sign} = \sum_{p=0}^{P-1} [\,d_p \ge 0\,]\, 2^p
$$

$$
\text{magnitude} = \sum_{p=0}^{P-1} [\,|d_p| > t_p\,]\, 2^p
$$

A bracket is 1 where its condition holds, and the usual size $t_p$ is the mean of $|d_p|$ over the leaf. A
difference down to −0.001 counts as 0, so that rounding does not decide the codes of flat areas. These are
equations 1, 5 and 6 of Šulc and Matas.
""",
    show=_pixel,
)

HISTOGRAM = Lesson(
    title="Codes become a histogram",
    text="One code says little, but the count of each code over the whole leaf describes its surface. Each "
    "row of the histogram is one small shape, such as a corner or an edge, and each column is a direction "
    "that it can face. Where the pixels lie is forgotten, so it does not matter where the leaf is in the "
    "picture.",
    to_try="Click along the row with 4 ones, then widen the radius. Which bins draw the veins? You can also "
    "click the picture to find a pixel's bin.",
    outcome="Each bin with 4 ones lights one flank of the veins that run in one direction, and the bin four "
    "columns on lights the other flank. Small radii pick out the grain; wide ones, the main veins and the "
    "margin.",
    formulas=r"""
$U^{n,r}$ is the uniform pattern whose run of $n$ ones starts at sample $r$. Its bin holds its share of the
leaf's pixels:

$$
h(n, r) = \frac{\#\{\text{pixels with code } U^{n,r}\}}{\#\{\text{pixels}\}}
$$

There are $P(P-1)$ such bins, and three more for all zeros, all ones and the codes that are not uniform: 59
in place of 256 when $P = 8$.
""",
    show=_histogram,
)
