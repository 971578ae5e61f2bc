"""Small widgets that look and behave the same on every page."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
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


def show_image(
    image: NDArray[Any] | Photo,
    caption: str | None = None,
    *,
    width: int | Literal["stretch", "content"] = "stretch",
    max_side: int = 900,
    square: bool = False,
) -> None:
    """Show an array or a photo as a small JPEG. The caption is plain text.

    `square=True` pads with the picture's own edge colour, so that a row of pictures lines up.
    """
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


def squared(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    rows, columns = pixels.shape[:2]
    side = max(rows, columns)
    edge = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    square = np.full((side, side, 3), np.median(edge, axis=0), np.uint8)
    top, left = (side - rows) // 2, (side - columns) // 2
    square[top : top + rows, left : left + columns] = pixels
    return square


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
