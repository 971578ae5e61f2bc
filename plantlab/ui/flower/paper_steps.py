"""The tabs that show the paper's method at work."""

from typing import cast

import streamlit as st

from plantlab.flower import FlowerClassifier
from plantlab.flower.neighbours import PART, NeighbourModel
from plantlab.flower.paper_features import Measurements
from plantlab.flower.tracing import Trace
from plantlab.plots import flowers as plots
from plantlab.ui.widgets import show_image

_PLAIN = {"displayModeBar": False}


def tracer_steps(trace: Trace) -> None:
    costs, profiles, search = st.columns(3)
    with costs:
        st.markdown("**1. Local cost.** Strong colour edges are cheap, and show dark.")
        show_image(plots.cost_picture(trace), "Four scan lines run from the box to the stamen window.")
    with profiles:
        st.markdown("**2. Edge points.** On each line, the first cost to reach the threshold.")
        st.plotly_chart(plots.profiles_figure(trace), key="profiles", config=_PLAIN)
    with search:
        st.markdown("**3. Search.** It spreads from each point to the next, cheapest pixel first.")
        _replay(trace)


@st.fragment
def _replay(trace: Trace) -> None:
    picture = st.container()
    share = st.slider("Step of the search", 0.0, 100.0, 100.0, 0.5, format="%.1f %%", key="search_step")
    total = plots.search_steps(trace)
    steps = round(total * share / 100)
    with picture:
        show_image(plots.search_picture(trace, steps), f"{steps:,} of {total:,} pixels expanded, in blue.")


def colour_cells(measured: Measurements) -> None:
    st.markdown(
        "**Colour cells.** Discs show each cell's share. 1 to 3 are the dominant colours, P the pistil's."
    )
    st.plotly_chart(plots.colour_wheel(measured), key="wheel", config=_PLAIN)


def features_beside_match(measured: Measurements, model: FlowerClassifier) -> None:
    st.markdown("**The 18 features.** C is colour, S is shape, and P marks those of the pistil area.")
    neighbours = cast(NeighbourModel, model.model_)
    best = int(neighbours.distances({PART: measured.features[None, None]}).argmin())
    species = str(model.classes_[neighbours.labels[best]])
    figure = plots.features_figure(measured.features, neighbours.features[best], species)
    st.plotly_chart(figure, key="features", config=_PLAIN)
