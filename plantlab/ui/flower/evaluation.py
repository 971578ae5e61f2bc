"""The flower paper's tables for the chosen collection."""

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.experiments import flower_report
from plantlab.experiments.flowers import TEN_FOLDS, evaluate_flowers
from plantlab.experiments.protocols import Protocol
from plantlab.plots.flowers import recognition_figure
from plantlab.text import file_name
from plantlab.ui.widgets import csv_download
from plantlab.ui.work import has_run, run_once

_PROTOCOLS = {"Ten folds": TEN_FOLDS, "Five photos a species": Protocol("count", train=5)}


def evaluation(collection: Collection, method: str) -> None:
    st.markdown(flower_report.RECOGNITION)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        protocol = _PROTOCOLS[
            st.segmented_control(
                "Training for the chosen method",
                list(_PROTOCOLS),
                default="Ten folds",
                required=True,
                key="flower_protocol",
                persist_state="session",
            )
        ]
        use_boxes = st.toggle(
            "Use the collection's boxes",
            True,
            key="flower_boxes",
            persist_state="session",
            help="Without them, every box is proposed.",
        )
        key = ("flowers", collection.fingerprint, method, protocol, use_boxes)
        asked = has_run(key) or st.session_state.get("_flower_run") == key
        st.button(
            "Run",
            type="primary",
            disabled=asked,
            on_click=st.session_state.update,
            args=({"_flower_run": key},),
        )
    if not asked:
        st.info("Press **Run**. The first run describes every photo; later ones reuse that work.")
        return
    result = run_once(
        key,
        "Evaluating the flowers",
        lambda progress: evaluate_flowers(
            collection, method, protocol, use_boxes=use_boxes, progress=progress
        ),
    )
    if collection.generated:
        st.warning("These flowers are generated, so the figures say nothing about real ones.")
    st.plotly_chart(recognition_figure(result.recognition), config={"displayModeBar": False})
    tables = flower_report.TABLES
    for tab, (name, (_, text)) in zip(
        st.tabs([title for title, _ in tables.values()]), tables.items(), strict=True
    ):
        table = getattr(result, name)
        with tab:
            if table.empty:
                st.info(flower_report.NO_MASKS)
                continue
            st.caption(text)
            st.dataframe(flower_report.readable(table), hide_index=True, placeholder="")
            csv_download(table, f"flowers-{name}")
    if result.problems:
        with st.expander(f"Photos left out ({len(result.problems)})", icon=":material/warning:"):
            st.text("\n".join(result.problems[:200]))
    command = flower_report.command(collection.name, method, protocol, use_boxes)
    st.code(command, "bash", wrap_lines=True)
    st.download_button(
        "Download the report",
        lambda: flower_report.report(result, collection, command),
        f"{file_name(collection.name)}-flowers.html",
        on_click="ignore",
        icon=":material/description:",
    )
