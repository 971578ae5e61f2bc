"""Rerun the leaf paper's table, and change one thing."""

import streamlit as st

from plantlab.ui.page import loading, plain_errors, start_page

start_page(
    "Compare",
    "Does a leaf's interior or its border say more, and how are they best fused? Rerun the leaf paper's "
    "Table 1 on any collection, change one thing, and see whether the difference is real.",
)
with loading():
    import pandas as pd

    from plantlab.experiments import Comparison, comparison_report, tables, wording
    from plantlab.experiments.commands import leaves_command
    from plantlab.text import markdown_text
    from plantlab.ui.compare import curves, why
    from plantlab.ui.compare.controls import choose_protocol, require_met
    from plantlab.ui.compare.runs import choose_pins, fitted, side_by_side
    from plantlab.ui.paper_settings import choose_settings
    from plantlab.ui.pickers import choose_collection
    from plantlab.ui.results import report_download, show_table
    from plantlab.ui.widgets import IN_URL, choose_view, csv_download

VIEWS_OF_ANY_RUN = {
    "Confusions": why.show_confusions,
    "Shortlist": why.show_shortlist,
    "Calibration": why.show_calibration,
    "Map": why.show_map,
    "Learning curve": curves.show_learning_curve,
}


@st.fragment
@plain_errors()
def show_results(unweighted: Comparison) -> None:
    collection, table = unweighted.collection, st.container()
    quoted = unweighted.quoted.caption if unweighted.quoted else ""
    about = [f"Protocol: {unweighted.protocol}.", wording.ACCURACY, quoted, *unweighted.notes]
    st.caption(markdown_text(" ".join(about)))
    weight = st.slider(
        "Weight of the interior in the sum and the product",
        0.0,
        1.0,
        0.5,
        0.05,
        key="interior_weight",
        help="0 listens only to the border and 1 only to the interior. The paper weighs them equally.",
        **IN_URL,
    )
    current = unweighted.reweighted(weight)
    with table:
        show_table(tables.accuracy_table(current))

    pins = choose_pins(current)
    view = choose_view(
        ["Side by side", "Sweep", "Interior and border", *VIEWS_OF_ANY_RUN], "view", in_url=True
    )
    others = side_by_side(current, pins, on_show=view == "Side by side")
    swept = curves.show_sweep(current) if view == "Sweep" else None
    if view == "Interior and border":
        why.show_fusion(current)
    elif view in VIEWS_OF_ANY_RUN:
        runs = {str(run.settings): run for run in (current, *others)}
        chosen = runs[st.selectbox("Run", runs, key="run", width=400)] if len(runs) > 1 else current
        VIEWS_OF_ANY_RUN[view](chosen)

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


controls, results = st.columns([1, 3], gap="large")
with controls:
    chosen = choose_collection("leaves")
    protocol = choose_protocol(chosen)
    settings = choose_settings()
with results:
    require_met(chosen, protocol)
    run = fitted(chosen, settings, protocol)
    st.subheader("The paper's five variants", anchor=False)
    show_results(run)
