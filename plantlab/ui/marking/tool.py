"""The marking tool: a choice of pen, the photo under its canvas, and sliders for those without a mouse."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from plantlab.cache import remember
from plantlab.cutout.marks import scaled_box
from plantlab.cutout.masks import resized
from plantlab.images import Box, Photo, Pixels
from plantlab.plots.drawing import Drawing, image
from plantlab.plots.overlays import with_box, with_lines
from plantlab.plots.style import YELLOW
from plantlab.ui.live import show_drawing
from plantlab.ui.marking.canvas import BRUSH, TOOLS, canvas
from plantlab.ui.marking.marks import Marks, Sheet, sheet_for

WIDTH, HEIGHT = 640, 500


def canvas_picture(photo: Photo) -> Pixels:
    """The photo at the canvas's size, for drawing results on. Read-only."""

    def compute() -> dict[str, np.ndarray]:
        scale = min(HEIGHT / photo.shape[0], WIDTH / photo.shape[1])
        rows, columns = (max(1, round(side * scale)) for side in photo.shape)
        return {"pixels": resized(photo.pixels(max(rows, columns)), (rows, columns)).copy()}

    return remember(photo, "canvas/1", (WIDTH, HEIGHT), compute)["pixels"]


class BoxTool:
    """Shows `picture`, which is `canvas_picture` with any results on it, at once; `controls` adds the rest.

    `box` is the box in force, drawn by the visitor or not.
    """

    def __init__(self, key: str, photo: Photo, picture: Pixels, box: Box | None, subject: str) -> None:
        self._key, self._sheet, self._shape = key, sheet_for(key, photo), picture.shape
        self._box = box or (0, 0, photo.shape[1], photo.shape[0])
        self._words = {"subject": subject, "Subject": subject.capitalize()}
        shown = image(_with_marks(picture, self._sheet, box), f"The {subject} and its outline")
        self._above, self._frame = st.container(), st.container(key=f"{key}_frame")
        with self._frame:
            show_drawing(Drawing([shown]), "marked_photo")

    def controls(self, tools: Sequence[str], legend: str = "") -> None:
        """`tools` are keys of `TOOLS`."""
        key, sheet = self._key, self._sheet
        with self._above.container(horizontal=True, vertical_alignment="center"):
            name = st.segmented_control(
                "Tool",
                tools,
                format_func=lambda name: TOOLS[name].label.format(**self._words),
                default=tools[0],
                required=True,
                key=f"{key}_tool_{'_'.join(tools)}",
                label_visibility="collapsed",
            )
            unmarked = len(sheet.history) == 1
            st.button("Undo", key=f"{key}_undo", disabled=unmarked, on_click=sheet.undo)
            st.button("Clear", key=f"{key}_clear", disabled=unmarked, on_click=sheet.record, args=(Marks(),))
        self._above.caption(sheet.notice or TOOLS[name].hint.format(**self._words))
        with self._frame:
            canvas(f"{key}_frame", sheet, self._shape, TOOLS[name])
        if legend:
            st.caption(legend)
        _sliders(key, sheet, self._box)


def _with_marks(picture: Pixels, sheet: Sheet, box: Box | None) -> Pixels:
    marks, scale = sheet.marks, np.divide(picture.shape[:2], sheet.shape)
    if box:
        picture = with_box(picture, scaled_box(box, sheet.shape, picture.shape))
    for keep, tool in ((True, TOOLS["keep"]), (False, TOOLS["drop"])):
        if lines := [stroke.points * scale for stroke in marks.strokes if stroke.keep == keep]:
            picture = with_lines(picture, lines, tool.colour, BRUSH - 3)
    return with_lines(picture, [np.array(marks.line) * scale], YELLOW) if marks.line else picture


def _sliders(key: str, sheet: Sheet, box: Box) -> None:
    keys = [f"{key}_{axis}_{sheet.digest[:12]}" for axis in ("across", "down")]

    def move(axis: int) -> None:
        sides = list(box)
        sides[axis::2] = st.session_state[keys[axis]]
        sheet.notice = None
        sheet.record_box(sides)

    label = "Set the box by keyboard or touch"
    folded = st.expander(label, icon=":material/keyboard:", key=f"{key}_sliders", on_change="rerun")
    if not folded.open:
        return
    with folded:
        for axis, label in enumerate(("Left and right, in pixels", "Top and bottom, in pixels")):
            side = sheet.shape[1 - axis]
            st.session_state[keys[axis]] = box[axis::2]
            st.slider(label, 0, side, step=max(1, side // 200), key=keys[axis], on_change=move, args=(axis,))
