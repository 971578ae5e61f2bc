"""Small widgets that look and behave the same on every page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import streamlit as st

from plantlab.cache import remember
from plantlab.images import Photo, jpeg_bytes
from plantlab.text import csv_bytes, file_name, markdown_text

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
"""Keeps a widget's value in the address, and while it is not on show."""


def show_image(
    image: NDArray[Any] | Photo,
    caption: str | None = None,
    *,
    width: int | Literal["stretch", "content"] = "stretch",
    max_side: int = 900,
    square: bool = False,
) -> None:
    """Show an array or a photo as a small JPEG. The caption is plain text.

    `square=True` pads it, so that a row of pictures lines up.
    """
    from plantlab.plots.overlays import squared  # Home uses this module and does without OpenCV

    photo = Photo.of(image)

    def encode() -> bytes:
        pixels = photo.pixels(max_side)
        return jpeg_bytes(squared(pixels) if square else pixels)

    if isinstance(image, Photo):
        stored = remember(
            photo, "preview/1", (max_side, square), lambda: {"jpeg": np.frombuffer(encode(), "u1")}
        )
        content = stored["jpeg"].tobytes()
    else:
        content = encode()
    st.image(
        content, caption and markdown_text(caption), width=width, output_format="JPEG", alt=caption or None
    )


def choose_view(names: Sequence[str], key: str, *, in_url: bool = False) -> str:
    """Which part of a page to show. Tabs would double the browser's work on every rerun."""
    return st.segmented_control(
        "View",
        names,
        default=names[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        width="stretch",
        **(IN_URL if in_url else {}),
    )


@contextmanager
def expert_settings(defaults: Mapping[str, Any], label: str = "Expert settings") -> Iterator[None]:
    """A folded group of widgets with a reset. `defaults` gives each widget's key and default value."""
    with st.expander(label, icon=":material/tune:"):
        yield
        st.button(
            "Reset to defaults",
            key=f"_reset_{'_'.join(defaults)}",
            icon=":material/restart_alt:",
            on_click=lambda: st.session_state.update(defaults),
        )


def csv_download(
    frame: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download as CSV"
) -> None:
    """A button that saves the table; the file is made only when it is clicked."""
    st.download_button(
        label,
        lambda: csv_bytes(frame() if callable(frame) else frame),
        file_name=f"{file_name(name.removesuffix('.csv'))}.csv",
        mime="text/csv",
        key=f"_csv_{name}",
        on_click="ignore",
        icon=":material/download:",
    )
