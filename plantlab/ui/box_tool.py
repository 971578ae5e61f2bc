"""Marking a photo: a box, strokes on the object and on the background, points, and a line of known length.

The canvas is only an input device. Each gesture moves into `Marks` and the canvas is wiped, so boxes cannot
pile up or outlive their photo, and what shows is always what is in force.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from plantlab.cache import remember
from plantlab.cutout.marks import Stroke, checked_box, scaled_box
from plantlab.cutout.masks import resized
from plantlab.errors import PlantlabError
from plantlab.images import Box, Photo, Pixels, jpeg_bytes
from plantlab.plots.overlays import with_box, with_lines
from plantlab.plots.style import ORANGE, SKY, YELLOW

Point = tuple[float, float]

WIDTH, HEIGHT = 640, 500
BRUSH = 9
_STRAY = 12  # canvas pixels; a shorter drag was a click
_MOST_STEPS = 200
# The canvas waits 200 ms before it reports a gesture. Its toolbar's first button reports at once.
_SEND_AT_ONCE = """<script>
window.plantlabSend ??= event => {
  const canvas = event.composedPath().find(node => node.classList?.contains("dc-root"))
  const send = () => setTimeout(() => canvas.querySelector(".dc-icon-button")?.click())
  if (canvas) addEventListener("mouseup", send, { once: true })
}
addEventListener("mousedown", window.plantlabSend, true)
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


@dataclass(frozen=True)
class Marks:
    """What the visitor has marked, in the photo's own pixels. Points are (row, column)."""

    box: Box | None = None
    strokes: tuple[Stroke, ...] = ()
    points: tuple[Point, ...] = ()
    line: tuple[Point, Point] | None = None


@dataclass
class _Sheet:
    digest: str
    shape: tuple[int, int]
    history: list[Marks] = field(default_factory=lambda: [Marks()])
    wipes: int = 0
    notice: str | None = None

    def record(self, marks: Marks) -> None:
        if marks != self.history[-1]:
            self.history = [Marks(), *self.history[1:][-_MOST_STEPS:], marks]

    def record_box(self, box: Sequence[float]) -> None:
        """A new box starts a new outline, so the corrections to the old one go."""
        try:
            self.record(Marks(checked_box(box, self.shape, "The photo"), line=self.history[-1].line))
        except PlantlabError as error:
            self.notice = str(error)


def marks_on(key: str, photo: Photo) -> Marks:
    """The marks of the tool with this key. Another photo starts with none."""
    return _sheet(key, photo).history[-1]


def canvas_picture(photo: Photo) -> Pixels:
    """The photo at the canvas's size, for drawing results on. Read-only."""

    def compute() -> dict[str, np.ndarray]:
        scale = min(HEIGHT / photo.shape[0], WIDTH / photo.shape[1])
        rows, columns = (max(1, round(side * scale)) for side in photo.shape)
        return {"pixels": resized(photo.pixels(max(rows, columns)), (rows, columns)).copy()}

    return remember(photo, "canvas/1", (WIDTH, HEIGHT), compute)["pixels"]


def box_tool(
    key: str,
    photo: Photo,
    picture: Pixels,
    box: Box | None,
    tools: Sequence[str],
    subject: str,
    legend: str = "",
) -> None:
    """Draw the tool on `picture`, which is `canvas_picture` with any results on it.

    `box` is the box in force, drawn by the visitor or not. `tools` are keys of `TOOLS`.
    """
    sheet, words = _sheet(key, photo), {"subject": subject, "Subject": subject.capitalize()}
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.segmented_control(
            "Tool",
            tools,
            format_func=lambda name: TOOLS[name].label.format(**words),
            default=tools[0],
            required=True,
            key=f"{key}_tool_{'_'.join(tools)}",
            label_visibility="collapsed",
        )
        unmarked = len(sheet.history) == 1
        st.button("Undo", key=f"{key}_undo", disabled=unmarked, on_click=_undo, args=(sheet,))
        st.button("Clear", key=f"{key}_clear", disabled=unmarked, on_click=sheet.record, args=(Marks(),))
    st.caption(sheet.notice or TOOLS[name].hint.format(**words))
    _canvas(key, sheet, _with_marks(picture, sheet, box), name)
    if legend:
        st.caption(legend)
    _sliders(key, sheet, box or (0, 0, sheet.shape[1], sheet.shape[0]))


def _sheet(key: str, photo: Photo) -> _Sheet:
    sheet = st.session_state.get(f"_{key}_sheet")
    if sheet is None or sheet.digest != photo.digest:
        sheet = st.session_state[f"_{key}_sheet"] = _Sheet(photo.digest, photo.shape)
    return sheet


def _undo(sheet: _Sheet) -> None:
    sheet.history, sheet.notice = sheet.history[:-1] or [Marks()], None


def _with_marks(picture: Pixels, sheet: _Sheet, box: Box | None) -> Pixels:
    marks, scale = sheet.history[-1], np.divide(picture.shape[:2], sheet.shape)
    if box:
        picture = with_box(picture, scaled_box(box, sheet.shape, picture.shape))
    for keep, tool in ((True, TOOLS["keep"]), (False, TOOLS["drop"])):
        if lines := [stroke.points * scale for stroke in marks.strokes if stroke.keep == keep]:
            picture = with_lines(picture, lines, tool.colour, BRUSH - 3)
    return with_lines(picture, [np.array(marks.line) * scale], YELLOW) if marks.line else picture


def _canvas(key: str, sheet: _Sheet, picture: Pixels, name: str) -> None:
    from streamlit_drawable_canvas import st_canvas  # raises if imported outside a run

    height, width = picture.shape[:2]
    tool, canvas_key = TOOLS[name], f"{key}_canvas_{sheet.digest[:12]}"

    def take_gestures() -> None:
        shapes = ((st.session_state[canvas_key].get("drawing") or {}).get("raw") or {}).get("objects", [])
        if shapes:
            sheet.wipes, sheet.notice = sheet.wipes + 1, None
        for shape in shapes:
            _take(sheet, shape, np.divide(sheet.shape, (height, width)))

    with st.container(key=f"{key}_frame"):
        st_canvas(
            fill_color="rgba(0, 0, 0, 0)",
            stroke_width=tool.width,
            stroke_color=tool.colour,
            background_image=jpeg_bytes(picture),
            height=height,
            width=width,
            drawing_mode=tool.mode,
            initial_drawing={"objects": [], "wipes": sheet.wipes},
            key=canvas_key,
            on_change=take_gestures,
        )
    # The canvas has a fixed width, so it is scaled to fit narrow screens; tan(atan2(a, b)) is a / b.
    # Clipping the frame also hides the canvas's own toolbar, which has nothing to act on.
    st.html(
        f"""<style>
        .st-key-{key}_frame {{container-type: inline-size; max-width: {width}px; display: block;
            aspect-ratio: {width} / {height}; flex: none; min-height: 0; position: relative; overflow: clip}}
        .st-key-{canvas_key} {{width: {width}px; max-width: none; transform-origin: 0 0; position: absolute;
            scale: tan(atan2(100cqw, {width}px)); scale: calc(100cqw / {width}px)}}
        </style>{_SEND_AT_ONCE}""",
        unsafe_allow_javascript=True,
    )


def _take(sheet: _Sheet, shape: dict[str, Any], scale: np.ndarray) -> None:
    """Record one of the canvas's Fabric.js objects."""
    marks = sheet.history[-1]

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


def _sliders(key: str, sheet: _Sheet, box: Box) -> None:
    keys = [f"{key}_{axis}_{sheet.digest[:12]}" for axis in ("across", "down")]

    def move(axis: int) -> None:
        sides = list(box)
        sides[axis::2] = st.session_state[keys[axis]]
        sheet.notice = None
        sheet.record_box(sides)

    with st.expander("Set the box by keyboard or touch", icon=":material/keyboard:"):
        for axis, label in enumerate(("Left and right, in pixels", "Top and bottom, in pixels")):
            side = sheet.shape[1 - axis]
            st.session_state[keys[axis]] = box[axis::2]
            st.slider(label, 0, side, step=max(1, side // 200), key=keys[axis], on_change=move, args=(axis,))
