"""A leaf's size, in millimetres once the scale is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from plantlab.images import Photo
from plantlab.leaf import FoundLeaf
from plantlab.ui.marking.marks import Marks
from plantlab.ui.widgets import csv_download


def choose_dpi(key: str, label: str = "Scan resolution (dpi)") -> float | None:
    return st.number_input(
        label,
        10.0,
        10_000.0,
        None,
        step=50.0,
        format="%g",
        key=key,
        placeholder="unknown",
        width=260,
        persist_state="session",
        help="Gives sizes in millimetres. For a photo, draw along a ruler with Outline, Known length.",
    )


def choose_line_scale(photo: Photo, marks: Marks) -> float | None:
    """Pixels a millimetre, from a line that the visitor drew. A scale belongs to one photo."""
    if not marks.line:
        return None
    label, key = "Length of the line you drew (mm)", f"_mm_{photo.digest}"
    length = st.number_input(label, 0.1, 10_000.0, None, 10.0, "%g", key=key, persist_state="session")
    return length and float(np.linalg.norm(np.subtract(*marks.line))) / length


def show_measurements(photo: Photo, leaves: Sequence[FoundLeaf], pixels_per_mm: float | None) -> None:
    dpi = None if pixels_per_mm else choose_dpi(f"_dpi_{photo.digest}")
    sizes = [leaf.measure(dpi=dpi, pixels_per_mm=pixels_per_mm) for leaf in leaves]
    unit, places = sizes[0].unit, int(sizes[0].unit == "mm")
    for number, size in enumerate(sizes, 1):
        area, length, width, perimeter = (f"{value:,.{places}f}" for value in size[:4])
        name = f"**Leaf {number}:** " if len(sizes) > 1 else ""
        st.markdown(f"{name}{length} × {width} {unit}, area {area} {unit}², perimeter {perimeter} {unit}")
    table = pd.DataFrame(sizes)
    table.insert(0, "leaf", table.index + 1)
    table.insert(0, "file", photo.name)
    csv_download(table, "measurements")
