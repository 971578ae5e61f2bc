"""Showing and exporting an experiment's results."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from plantlab.text import file_name

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

_TABLE_STYLE = """<style>
.plantlab-table { overflow-x: auto; font-size: 0.9rem; font-variant-numeric: tabular-nums }
.plantlab-table table { width: 100%; border-collapse: collapse }
.plantlab-table :is(th, td) { padding: 0.3rem 0.5rem; border-bottom: 1px solid #8884 }
.plantlab-table th { font-weight: 600 }
</style>"""


def show_table(table: pd.DataFrame) -> None:
    """A small table as selectable text. `st.table` runs Markdown on every cell, too slowly for a slider."""
    cells = table.to_html(index=False, border=0, justify="left", na_rep="")
    st.html(f'{_TABLE_STYLE}<div class="plantlab-table">{cells}</div>')


def show_figure(figure: Figure, key: str, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
    """A Plotly figure. `on_click` gets the clicked point."""

    def clicked() -> None:
        if on_click and (points := st.session_state[key].selection.points):
            on_click(points[0])

    st.plotly_chart(
        figure,
        key=key,
        on_select=clicked if on_click else "ignore",
        selection_mode="points",
        config={"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]]},
    )


def report_download(make: Callable[[], str], name: str) -> None:
    st.download_button(
        "Report",
        make,
        file_name=f"{file_name(name)}.html",
        mime="text/html",
        on_click="ignore",
        icon=":material/description:",
        help="One HTML file that opens offline, with the command that reproduces it.",
    )
