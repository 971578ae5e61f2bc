"""The views that show why a run scored as it did."""

from __future__ import annotations

from typing import Any

import numpy as np
import streamlit as st

from plantlab.experiments import diagnostics, wording
from plantlab.experiments.comparison import Comparison
from plantlab.leaf import segment
from plantlab.plots import compare as plots
from plantlab.plots.leaves import regions_picture
from plantlab.plots.overlays import squared
from plantlab.ui.compare.runs import run_key
from plantlab.ui.results import show_figure
from plantlab.ui.widgets import show_image
from plantlab.ui.work import run_once

_LEAVES_A_PAGE = 3
_FIGURE_10_RADII = (2.8, 11.3)
_LEGEND = "The interior is blue and the border red, at radii of 2.8 and 11.3 pixels."


def show_shortlist(run: Comparison) -> None:
    st.caption(wording.SHORTLIST)
    show_figure(
        plots.accuracy_curves(diagnostics.shortlist(run), "Length of the shortlist"), "shortlist_plot"
    )


def show_confusions(run: Comparison) -> None:
    variant = _choose_variant(run)
    cells = diagnostics.confusion(run, variant)
    mistakes_first = cells.iloc[(cells["truth"] == cells["answer"]).argsort(kind="stable")]
    names = {}
    for truth, answer in zip(mistakes_first["truth"], mistakes_first["answer"], strict=True):
        said = "named correctly" if truth == answer else f"taken for {run.species[answer]}"
        names[f"{run.species[truth]} {said}"] = (truth, answer)

    def open_cell(point: dict[str, Any]) -> None:
        for name, cell in names.items():
            if cell == (point["y"], point["x"]):
                st.session_state["cell"] = name

    st.caption(f"{wording.CONFUSION} Click one to see its leaves.")
    matrix, leaves = (
        st.columns([3, 2]) if len(run.species) <= 20 else (st.container(), st.container(width=600))
    )
    with matrix:
        show_figure(plots.confusion_matrix(cells, run.species), "confusion_plot", open_cell)
    with leaves:
        counts = diagnostics.leaves_in_cell(run, variant, *names[st.selectbox("Cell", names, key="cell")])
        pages = -(-len(counts) // _LEAVES_A_PAGE)
        shown = st.container()
        page = st.pagination(pages, key=f"_page_{st.session_state['cell']}_{pages}") if pages > 1 else 1
        st.caption(_LEGEND)
        for row, count in list(counts.items())[(page - 1) * _LEAVES_A_PAGE :][:_LEAVES_A_PAGE]:
            with shown:
                tests = (run.rows == row).sum()
                _show_leaf(run, row, f"{count} of its {tests} tests" if tests > 1 else "its only test")


def show_fusion(run: Comparison) -> None:
    st.caption(f"{wording.FUSION} Click a point to see its leaf.")
    _plot_of_leaves(
        run, plots.interior_against_border(diagnostics.interior_against_border(run)), "fusion_plot"
    )


def show_calibration(run: Comparison) -> None:
    bins = diagnostics.calibration(run, _choose_variant(run))
    st.caption(
        f"{wording.CALIBRATION} Here the mean gap is {100 * diagnostics.calibration_error(bins):.1f} points."
    )
    show_figure(plots.calibration_plot(bins), "calibration_plot")


def show_map(run: Comparison) -> None:
    collection, settings = run.collection, run.settings.before_fusion
    points = run_once(
        run_key(collection, "map", settings.method, settings.ffirst),
        "Mapping the leaves",
        lambda progress: diagnostics.leaf_map(collection, settings, progress),
    )
    st.caption(
        f"{len(points):,} leaves, placed by t-SNE from their descriptions alone. Neighbours are alike; "
        "distances between clusters mean little. Click a point to see its leaf."
    )
    _plot_of_leaves(run, plots.leaf_map(points), "map_plot")


def _choose_variant(run: Comparison) -> str:
    key = f"variant_{run.settings.method}"
    return st.segmented_control("Variant", run.variants, default=run.variants[-1], required=True, key=key)


def _plot_of_leaves(run: Comparison, figure: Any, key: str) -> None:
    memory = f"_{key}_{run.collection.fingerprint}"
    show_figure(figure, key, lambda point: st.session_state.update({memory: point["customdata"]}))
    if (row := st.session_state.get(memory)) is not None:
        with st.container(width=600):
            _show_leaf(run, row, run.collection.table.at[row, "species"])
            st.caption(_LEGEND)


def _show_leaf(run: Comparison, row: Any, detail: object) -> None:
    """The photo and its interior and border at two radii, as in the paper's figure 10."""
    photo = run.collection.photos[row]
    pixels, mask = photo.pixels(300), segment(photo, run.settings.method)
    overlays = [regions_picture(pixels, mask, radius) for radius in _FIGURE_10_RADII]
    show_image(np.hstack([squared(picture) for picture in (pixels, *overlays)]), f"{photo.name}: {detail}")
