"""A leaf's size, in millimetres once the scale is known."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from plantlab.images import Photo
from plantlab.leaf import FoundLeaf
from plantlab.ui.box_tool import Marks
from plantlab.ui.widgets import csv_download


def choose_dpi(key: str) -> float | None:
    return st.number_input(
        "Scan resolution (dpi)",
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


def show_measurements(photo: Photo, leaves: Sequence[FoundLeaf], marks: Marks) -> None:
    dpi = pixels_per_mm = None
    # A scale belongs to one photo, so its widgets are keyed by the photo.
    if marks.line:
        length = st.number_input(
            "Length of the line you drew (mm)", 0.1, 10_000.0, None, 10.0, "%g", key=f"_mm_{photo.digest}"
        )
        pixels_per_mm = length and float(np.linalg.norm(np.subtract(*marks.line))) / length
    else:
        dpi = choose_dpi(f"_dpi_{photo.digest}")
    sizes = [leaf.measure(dpi=dpi, pixels_per_mm=pixels_per_mm) for leaf in leaves]
    unit, places = sizes[0].unit, int(sizes[0].unit == "mm")
    lines = [
        f"| Leaf | Area ({unit}²) | Length ({unit}) | Width ({unit}) | Perimeter ({unit}) |",
        "|---" + "|--:" * 4 + "|",
    ]
    for number, size in enumerate(sizes, 1):
        lines.append(f"| {number} | " + " | ".join(f"{value:,.{places}f}" for value in size[:4]) + " |")
    st.markdown("\n".join(lines))
    table = pd.DataFrame(sizes)
    table.insert(0, "leaf", table.index + 1)
    table.insert(0, "file", photo.name)
    csv_download(table, "measurements")
