"""A drawing on the page, which reports clicks."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.components.v2 import component

from plantlab.plots.drawing import STYLE, Drawing

_mount = component(
    "plantlab_drawing",
    html='<div class="plantlab-drawing live">\n</div>',
    css=STYLE,
    js=Path(__file__).with_name("live.js").read_text(encoding="utf-8"),
)


def show_drawing(
    drawing: Drawing,
    name: str,
    *,
    on_pixel: Callable[[int, int], None] | None = None,
    on_cell: Callable[[int], None] | None = None,
) -> None:
    key = f"drawing_{name}"

    def pixel_clicked() -> None:
        if on_pixel and (place := st.session_state[key].get("pixel")):
            on_pixel(int(place[0]), int(place[1]))

    def cell_clicked() -> None:
        if on_cell and (cell := st.session_state[key].get("cell")) is not None:
            on_cell(int(cell))

    _mount(key=key, data=drawing.panels, on_pixel_change=pixel_clicked, on_cell_change=cell_clicked)
