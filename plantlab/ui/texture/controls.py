"""Controls that several steps share. All keep their value in the URL and between steps."""

import streamlit as st

from plantlab.explore.pixels import telling_pixel
from plantlab.explore.specimen import Specimen
from plantlab.leaf.ffirst import Ffirst
from plantlab.texture import Circle
from plantlab.ui.widgets import IN_URL, expert_settings

RADII = [f"{circle.radius:.1f}" for circle in Ffirst().circles]


def choose_settings() -> Ffirst:
    with expert_settings({"neighbours": Ffirst.points, "smoothing": Ffirst.smoothing}):
        points = st.select_slider(
            "Samples on each circle (P)",
            (4, 8, 12, 16),
            Ffirst.points,
            key="neighbours",
            help="More samples see finer angles, but fewer of their patterns are uniform.",
            **IN_URL,
        )
        smoothing = st.slider(
            "Smoothing",
            0.0,
            2.0,
            Ffirst.smoothing,
            0.25,
            key="smoothing",
            help="Multiplies the paper's σ. At 0, every sample is of the raw picture.",
            **IN_URL,
        )
        st.caption("Steps 5 and 7 keep the paper's settings, with which their model is trained.")
    return Ffirst(points=points, smoothing=smoothing)


def choose_scale() -> int:
    """The index of one of Ffirst's radii."""
    help = "How far the samples lie from the pixel. Ffirst uses all eight radii."
    return RADII.index(st.select_slider("Radius, in pixels", RADII, "2.0", key="radius", help=help, **IN_URL))


def choose_circle(ffirst: Ffirst) -> tuple[Circle, str]:
    """A scale, and the line of Python that gives it."""
    scale = choose_scale()
    return ffirst.circles[scale], f"circle = ffirst.circles[{scale}]  # radius {RADII[scale]}"


def choose_pixel(specimen: Specimen) -> tuple[int, int]:
    """Row and column boxes, which `move_pixel` also sets. A new picture starts at a telling pixel."""
    state, rows, columns = st.session_state, *specimen.mask.shape
    start = telling_pixel(specimen)
    linked = "_pixel_start" not in state and ("row" in st.query_params or "column" in st.query_params)
    if state.get("_pixel_start") != start and not linked:
        move_pixel(specimen, *start)
    state["_pixel_start"] = start
    row = st.number_input("Row", 0, rows - 1, key="row", width=140, **IN_URL)
    column = st.number_input("Column", 0, columns - 1, key="column", width=140, **IN_URL)
    return row, column


def move_pixel(specimen: Specimen, row: int, column: int) -> None:
    st.session_state["row"], st.session_state["column"] = inside(specimen, row, column)


def inside(specimen: Specimen, row: int, column: int) -> tuple[int, int]:
    """The nearest pixel: a magnified patch reaches past the picture's edge."""
    rows, columns = specimen.mask.shape
    return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
