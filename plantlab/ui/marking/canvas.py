"""A clear canvas over a picture, as an input device.

Each gesture moves into `Marks` and the canvas is wiped, so boxes cannot pile up or outlive their photo, and
what shows is always what is in force.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from plantlab.cutout.marks import Stroke
from plantlab.plots.style import ORANGE, SKY, YELLOW
from plantlab.ui.marking.marks import Point, Sheet

BRUSH = 9
_STRAY = 12  # canvas pixels; a shorter drag was a click
# Left to itself, the canvas reports 200 ms late and again when it is wiped. Its first button reports once.
_SEND_AT_ONCE = """<script>
window.plantlabSend ??= event => {
  const canvas = event.composedPath().find(node => node.classList?.contains("dc-root"))
  const end = event.type === "mousedown" ? "mouseup" : "touchend"
  if (canvas) addEventListener(end, () => canvas.querySelector(".dc-icon-button").click(), { once: true })
}
for (const start of ["mousedown", "touchstart"]) addEventListener(start, window.plantlabSend, true)
</script>"""


@dataclass(frozen=True)
class Tool:
    label: str
    hint: str
    mode: str
    colour: str
    width: int = 2


TOOLS = {
    "box": Tool("Box", "Drag a box around the {subject}.", "labeled_rect", "#FFFFFF"),
    "keep": Tool("{Subject}", "Paint over a part of the {subject} that was missed.", "freedraw", SKY, BRUSH),
    "drop": Tool("Background", "Paint over what is not the {subject}.", "freedraw", ORANGE, BRUSH),
    "point": Tool(
        "Edge point", "Click the {subject}'s edge: that side's point moves there.", "point", YELLOW
    ),
    "line": Tool("Known length", "Drag a line along something whose length you know.", "line", YELLOW),
}


def canvas(frame: str, sheet: Sheet, shape: tuple[int, ...], tool: Tool) -> None:
    """Cover the container whose key is `frame`, which shows a picture of this shape."""
    from streamlit_drawable_canvas import st_canvas  # raises if imported outside a run

    (height, width), key = shape[:2], f"{frame}_canvas_{sheet.digest[:12]}"

    def take_gestures() -> None:
        drawings = ((st.session_state[key].get("drawing") or {}).get("raw") or {}).get("objects", [])
        if drawings:
            sheet.wipes, sheet.notice = sheet.wipes + 1, None
        for drawing in drawings:
            _take(sheet, drawing, np.divide(sheet.shape, (height, width)))

    st_canvas(
        fill_color="rgba(0, 0, 0, 0)",
        stroke_width=tool.width,
        stroke_color=tool.colour,
        # Another invisible colour wipes the canvas, and tells a repeated gesture from the one before.
        background_color=f"rgba({sheet.wipes % 256}, 0, 0, 0)",
        update_streamlit=False,
        height=height,
        width=width,
        drawing_mode=tool.mode,
        key=key,
        on_change=take_gestures,
    )
    # The canvas has a fixed width, so it is scaled to fit narrow screens; tan(atan2(a, b)) is a / b.
    # Clipping the frame also hides the canvas's own toolbar, which has nothing to act on.
    st.html(
        f"""<style>
        .st-key-{frame} {{container-type: inline-size; max-width: {width}px; display: block;
            aspect-ratio: {width} / {height}; flex: none; min-height: 0; position: relative; overflow: clip}}
        .st-key-{key} {{width: {width}px; max-width: none; transform-origin: 0 0; position: absolute; top: 0;
            scale: tan(atan2(100cqw, {width}px)); scale: calc(100cqw / {width}px)}}
        </style>{_SEND_AT_ONCE}""",
        unsafe_allow_javascript=True,
    )


def _take(sheet: Sheet, shape: dict[str, Any], scale: np.ndarray) -> None:
    """Record one of the canvas's Fabric.js objects."""
    marks = sheet.marks

    def on_photo(x: float, y: float) -> Point:
        return float(y * scale[0]), float(x * scale[1])

    left, top, width, height = (shape[name] for name in ("left", "top", "width", "height"))
    if shape["type"] == "Path":
        points = tuple(on_photo(*step[-2:]) for step in shape["path"])
        stroke = Stroke(points, shape["stroke"] == TOOLS["keep"].colour, float(BRUSH * scale[0]))
        # A quick second stroke arrives together with the first, before the canvas is wiped.
        if stroke not in marks.strokes:
            sheet.record(replace(marks, strokes=(*marks.strokes, stroke)))
    elif shape["type"] == "Circle":
        point = on_photo(left + shape["radius"] + shape["strokeWidth"] / 2, top)
        sheet.record(replace(marks, points=(*marks.points, point)))
    elif shape["type"] == "Line" and np.hypot(width, height) >= _STRAY:
        start, end = (on_photo(left + shape[f"x{end}"], top + shape[f"y{end}"]) for end in "12")
        sheet.record(replace(marks, line=(start, end)))
    elif shape["type"] == "LabeledRect" and min(width, height) >= _STRAY:
        sheet.record_box([*on_photo(left, top)[::-1], *on_photo(left + width, top + height)[::-1]])
    else:
        sheet.notice = "That was too small, so nothing changed. Hold the button down and drag."
