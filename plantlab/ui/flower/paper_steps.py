"""The views that show the paper's method at work."""

from typing import cast

import streamlit as st

from plantlab.flower import FlowerClassifier
from plantlab.flower.neighbours import PART, NeighbourModel
from plantlab.flower.paper_features import Measurements
from plantlab.flower.tracing import Trace
from plantlab.plots import flowers as plots
from plantlab.plots.drawing import Drawing, image, panel
from plantlab.ui.live import show_drawing
from plantlab.ui.results import show_figure


def tracer_steps(trace: Trace) -> None:
    note = "Strong colour edges are cheap, and show dark. Four scan lines run in to the stamen window."
    costs = panel("costs", "1. Local cost", image(plots.cost_picture(trace), "The local cost"), note=note)
    _replay(trace, [costs, *plots.profiles_figure(trace).panels])


@st.fragment
def _replay(trace: Trace, earlier_panels: list[str]) -> None:
    total = plots.search_steps(trace)
    steps = round(total * st.session_state.get("search_step", 100) / 100)
    note = f"{steps:,} of {total:,} pixels expanded, in blue: from each point to the next, cheapest first."
    search = panel("search", "3. Search", image(plots.search_picture(trace, steps), "The search"), note=note)
    show_drawing(Drawing([*earlier_panels, search]), "tracer")
    st.slider("Step of the search", 0.0, 100.0, 100.0, 0.5, format="%.1f %%", key="search_step")


def colour_cells(measured: Measurements) -> None:
    st.markdown(
        "**Colour cells.** Discs show each cell's share. 1 to 3 are the dominant colours, P the pistil's."
    )
    show_figure(plots.colour_wheel(measured), "wheel")


def features_beside_match(measured: Measurements, model: FlowerClassifier) -> None:
    st.markdown("**The 18 features.** C is colour, S is shape, and P marks those of the pistil area.")
    neighbours = cast(NeighbourModel, model.model_)
    best = int(neighbours.distances({PART: measured.features[None, None]}).argmin())
    species = str(model.classes_[neighbours.labels[best]])
    figure = plots.features_figure(measured.features, neighbours.features[best], species)
    show_figure(figure, "features")
