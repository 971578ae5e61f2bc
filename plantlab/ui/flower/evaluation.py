"""The flower paper's tables for the chosen collection."""

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.experiments import flower_report
from plantlab.experiments.commands import flowers_command
from plantlab.experiments.flowers import TEN_FOLDS, evaluate_flowers
from plantlab.experiments.protocols import Protocol
from plantlab.plots.flowers import recognition_figure
from plantlab.ui.results import report_download, show_figure
from plantlab.ui.widgets import choose_view, csv_download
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
    show_figure(recognition_figure(result.recognition), "recognition")
    names = {title: name for name, (title, _) in flower_report.TABLES.items()}
    name = names[choose_view(list(names), "flower_table")]
    if (table := getattr(result, name)).empty:
        st.info(flower_report.NO_MASKS)
    else:
        st.caption(flower_report.TABLES[name][1])
        st.dataframe(flower_report.readable(table), hide_index=True, placeholder="")
        csv_download(table, f"flowers-{name}")
    if result.problems:
        with st.expander(f"Photos left out ({len(result.problems)})", icon=":material/warning:"):
            st.text("\n".join(result.problems[:200]))
    command = flowers_command(collection, method, protocol, use_boxes)
    report_download(lambda: flower_report.report(result, collection, command), f"{collection.name}-flowers")
    st.code(command, language=None, wrap_lines=True)
