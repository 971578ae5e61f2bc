"""Sweeps and learning curves, which take long enough to wait for a click."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from plantlab.batch import Progress
from plantlab.experiments import wording
from plantlab.experiments.comparison import Comparison
from plantlab.experiments.settings import Settings
from plantlab.experiments.sweeps import learning_curve, sweep, sweep_weight
from plantlab.plots.compare import accuracy_curves
from plantlab.ui.compare.runs import run_key
from plantlab.ui.paper_settings import KNOBS, Knob
from plantlab.ui.results import show_figure
from plantlab.ui.widgets import IN_URL, csv_download
from plantlab.ui.work import has_run, run_once

_WEIGHT = "interior_weight"
_SWEPT = {_WEIGHT: Knob("Weight of the interior", tuple(step / 10 for step in range(11)), ""), **KNOBS}


def show_sweep(current: Comparison) -> pd.DataFrame | None:
    name = st.selectbox(
        "Setting to sweep", _SWEPT, format_func=lambda n: _SWEPT[n].label, key="sweep", **IN_URL
    )
    knob, collection = _SWEPT[name], current.collection
    table: pd.DataFrame | None
    if name == _WEIGHT:
        table = sweep_weight(current, knob.values)
    else:
        rest = replace(current.settings, **{name: getattr(Settings, name)})
        table = _on_request(
            run_key(collection, "sweep", name, rest, current.protocol),
            f"Sweep {len(knob.values)} values",
            lambda progress: sweep(collection, name, knob.values, rest, current.protocol, progress),
        )
    if table is not None:
        show_figure(accuracy_curves(table, knob.label, log_x=name == "regularisation"), "sweep_plot")
        csv_download(table, f"{collection.name}-sweep-{name}", "Sweep as CSV")
    return table


def show_learning_curve(run: Comparison) -> None:
    st.caption(wording.LEARNING_CURVE)
    table = _on_request(
        run_key(run.collection, "learning curve", run.settings, run.protocol),
        "Draw the learning curve",
        lambda progress: learning_curve(run.collection, run.settings, run.protocol, progress),
    )
    if table is not None:
        show_figure(accuracy_curves(table, "Training leaves a species, at most", log_x=True), "learning_plot")
        csv_download(table, f"{run.collection.name}-learning-curve", "Curve as CSV")


def _on_request(
    key: tuple[object, ...], label: str, work: Callable[[Progress], pd.DataFrame]
) -> pd.DataFrame | None:
    if st.session_state.get("_curve") != key and not has_run(key):
        st.button(label, type="primary", on_click=lambda: st.session_state.update(_curve=key))
        return None
    return run_once(
        key, "Training and testing each step", work, on_cancel=lambda: st.session_state.update(_curve=None)
    )
