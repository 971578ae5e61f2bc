import pandas as pd
import streamlit as st

from plantlab.experiments import Comparison, comparison_report, tables, wording
from plantlab.experiments.commands import leaves_command
from plantlab.text import markdown_text
from plantlab.ui.compare import curves, why
from plantlab.ui.compare.controls import choose_protocol, require_met
from plantlab.ui.compare.runs import fitted, side_by_side
from plantlab.ui.page import plain_errors, start_page
from plantlab.ui.paper_settings import choose_settings
from plantlab.ui.pickers import choose_collection
from plantlab.ui.results import IN_URL, report_download, show_table
from plantlab.ui.widgets import csv_download

VIEWS_OF_ANY_RUN = {
    "Confusions": why.show_confusions,
    "Shortlist": why.show_shortlist,
    "Calibration": why.show_calibration,
    "Map": why.show_map,
    "Learning curve": curves.show_learning_curve,
}


@st.fragment(key="table")
def show_variants(unweighted: Comparison) -> None:
    show_table(tables.accuracy_table(unweighted.reweighted(st.session_state["interior_weight"])))


@st.fragment(key="views")
@plain_errors()
def show_views(unweighted: Comparison) -> None:
    collection, current = unweighted.collection, unweighted.reweighted(st.session_state["interior_weight"])
    names = ["Side by side", "Sweep", "Interior and border", *VIEWS_OF_ANY_RUN]
    tabs = dict(zip(names, st.tabs(names, key="view", bind="query-params"), strict=True))
    with tabs["Side by side"]:
        others = side_by_side(current, on_show=bool(tabs["Side by side"].open))
    swept = None
    if tabs["Sweep"].open:
        with tabs["Sweep"]:
            swept = curves.show_sweep(current)
    if tabs["Interior and border"].open:
        with tabs["Interior and border"]:
            why.show_fusion(current)
    for name, show in VIEWS_OF_ANY_RUN.items():
        if tabs[name].open:
            with tabs[name]:
                runs = {str(run.settings): run for run in (current, *others)}
                show(runs[st.selectbox("Run", runs, key="run", width=400)] if len(runs) > 1 else current)

    st.subheader("Take it with you", anchor=False)
    with st.container(horizontal=True):
        everything = (current, *others)
        csv_download(
            lambda: pd.concat(run.table() for run in everything),
            f"{collection.name}-accuracy",
            "Accuracy as CSV",
        )
        csv_download(current.predictions, f"{collection.name}-answers", "Every answer as CSV")
        report_download(lambda: comparison_report(current, others, swept), f"{collection.name}-comparison")
    st.code(leaves_command(current, others), language=None, wrap_lines=True)
    if current.problems:
        with st.expander("Images left out"):
            st.text("\n".join(current.problems[:100]))


start_page(
    "Compare",
    "Does a leaf's interior or its border say more, and how are they best fused? Rerun the leaf paper's "
    "Table 1 on any collection, change one thing, and see whether the difference is real.",
)
controls, results = st.columns([1, 3], gap="large")
with controls:
    chosen = choose_collection("leaves")
    protocol = choose_protocol(chosen)
    settings = choose_settings()
with results:
    require_met(chosen, protocol)
    run = fitted(chosen, settings, protocol)
    st.subheader("The paper's five variants", anchor=False)
    table = st.container()
    about = [f"Protocol: {protocol}.", wording.ACCURACY, run.quoted.caption if run.quoted else "", *run.notes]
    st.caption(markdown_text(" ".join(about)))
    st.slider(
        "Weight of the interior in the sum and the product",
        0.0,
        1.0,
        0.5,
        0.05,
        key="interior_weight",
        help="0 listens only to the border and 1 only to the interior. The paper weighs them equally.",
        on_change=lambda: st.rerun(["table", "views"]),
        **IN_URL,
    )
    with table:
        show_variants(run)
    show_views(run)
