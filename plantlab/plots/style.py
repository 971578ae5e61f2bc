"""One look for every figure."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, YELLOW, GREY = PALETTE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
    "#8C8C8C",
)
INTERIOR, BORDER = BLUE, "#E0351B"


def rgb(colour: str) -> tuple[int, int, int]:
    """A "#rrggbb" colour as numbers, for drawing on pixels."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def label(text: object) -> str:
    """Users' text for a figure, where Plotly would otherwise read tags."""
    return html.escape(str(text), quote=False)


def styled(figure: Figure, height: int = 340) -> Figure:
    """Apply the shared layout. Text and background colours are left to the page's theme."""
    return figure.update_layout(
        height=height,
        colorway=PALETTE,
        margin={"l": 10, "r": 10, "t": 36, "b": 10},
        legend={"orientation": "h", "yanchor": "bottom", "y": 1.0, "x": 0},
    )
