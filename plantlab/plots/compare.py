"""Figures of a comparison, drawn from the tables in `experiments.diagnostics` and `experiments.sweeps`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from plantlab.plots.style import (
    BLUE,
    BORDER,
    GREEN,
    GREY,
    INTERIOR,
    ORANGE,
    PALETTE,
    PURPLE,
    SKY,
    VERMILION,
    label,
    styled,
)

_VARIANT_COLOURS = {
    "whole": GREY,
    "interior": INTERIOR,
    "border": BORDER,
    "sum": ORANGE,
    "product": GREEN,
    "fused": GREEN,
}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down", "pentagon")
_GUIDE = {"color": GREY, "dash": "dot", "width": 1}


def accuracy_curves(table: pd.DataFrame, x_title: str, log_x: bool = False) -> go.Figure:
    """A line a variant, against the table's first column: for sweeps, learning curves and shortlists."""
    x, figure = table.columns[0], go.Figure()
    spare_colours = cycle((BLUE, VERMILION, ORANGE, PURPLE, SKY, GREY))
    for (variant, rows), symbol in zip(table.groupby("variant", sort=False), cycle(_SYMBOLS)):
        figure.add_scatter(
            x=rows[x],
            y=100 * rows["accuracy"],
            error_y={"array": 100 * rows["deviation"], "thickness": 1, "width": 2}
            if "deviation" in rows
            else None,
            name=label(variant),
            mode="lines+markers",
            marker={"symbol": symbol, "size": 8},
            line={"color": _VARIANT_COLOURS.get(str(variant)) or next(spare_colours)},
            hovertemplate="%{y:.1f} %",
        )
    values = table[x].unique()
    ticks = [f"{value:.3g}" if isinstance(value, float) else str(value) for value in values]
    figure.update_xaxes(title=x_title, type="log" if log_x else "-", tickvals=values, ticktext=ticks)
    return styled(figure.update_yaxes(title="Accuracy, %").update_layout(hovermode="x unified"), 400)


def confusion_matrix(cells: pd.DataFrame, species: Sequence[str] | np.ndarray) -> go.Figure:
    """Squares rather than a heat map, because only points can be clicked. A point's x is the answer."""
    names = np.array([label(name) for name in species])
    pitch = float(np.clip(480 / len(names), 9, 30))
    figure = go.Figure()
    for name, colour, right in (("right", BLUE, True), ("mistaken", VERMILION, False)):
        rows = cells[(cells["truth"] == cells["answer"]) == right]
        figure.add_scatter(
            x=rows["answer"].tolist(),
            y=rows["truth"].tolist(),
            name=name,
            mode="markers",
            marker={
                "symbol": "square",
                "color": colour,
                "opacity": 1,
                "size": pitch * (0.4 + 0.55 * np.sqrt(rows["share"])),
            },
            text=[
                f"{names[truth]}<br>taken for {names[answer]}<br>{tests} tests, {100 * share:.1f} %"
                for truth, answer, tests, share in rows[["truth", "answer", "tests", "share"]].itertuples(
                    False
                )
            ],
            hoverinfo="text",
            unselected={"marker": {"opacity": 0.6}},
        )
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "tickfont": {"size": min(12, pitch)}}
    axis = {**ticks, "showgrid": True, "zeroline": False, "automargin": True, "fixedrange": True}
    figure.update_xaxes(title="Answer", range=[-0.6, len(names) - 0.4], tickangle=-60, **axis)
    figure.update_yaxes(title="True species", range=[len(names) - 0.4, -0.6], **axis)
    return styled(figure.update_layout(legend_itemsizing="constant"), int(pitch * len(names)) + 220)


def interior_against_border(points: pd.DataFrame) -> go.Figure:
    looks = {
        "both right": (GREY, "circle", 5),
        "both wrong": (VERMILION, "x", 7),
        "only product right": (GREEN, "triangle-up", 12),
        "only sum right": (SKY, "diamond", 10),
    }
    figure = go.Figure()
    for outcome, (colour, symbol, size) in looks.items():
        rows = points[points["outcome"] == outcome]
        said = rows[["file", "species", "sum", "product"]].map(label).itertuples(False)
        figure.add_scatter(
            x=rows["interior"],
            y=rows["border"],
            name=f"{outcome} ({len(rows)})",
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": size, "opacity": 0.5 if size < 6 else 1},
            text=["{}<br>is {}<br>sum: {}<br>product: {}".format(*each) for each in said],
            customdata=rows["row"].tolist(),
            hoverinfo="text",
        )
    figure.update_xaxes(title="Interior's probability for the true species", range=[-0.03, 1.03])
    figure.update_yaxes(title="Border's probability", range=[-0.03, 1.03])
    return styled(figure.update_layout(showlegend=True), 460)


def calibration_plot(bins: pd.DataFrame) -> go.Figure:
    figure = go.Figure()
    figure.add_scatter(x=[0, 100], y=[0, 100], mode="lines", line=_GUIDE, name="perfectly calibrated")
    figure.add_scatter(
        x=100 * bins["confidence"],
        y=100 * bins["accuracy"],
        mode="lines+markers",
        name="measured (larger points hold more tests)",
        line={"color": BLUE},
        marker={"size": 7 + 18 * np.sqrt(bins["tests"] / bins["tests"].max())},
        text=bins["tests"],
        hovertemplate="%{text} tests: said %{x:.0f} %, right %{y:.0f} %<extra></extra>",
    )
    figure.update_xaxes(title="Probability given to the answer, %").update_yaxes(
        title="Answers that were right, %"
    )
    return styled(figure, 400)


def leaf_map(points: pd.DataFrame) -> go.Figure:
    """Eight colours and nine symbols give 72 species a look of their own."""
    figure = go.Figure()
    for (species, rows), colour, symbol in zip(points.groupby("species"), cycle(PALETTE), cycle(_SYMBOLS)):
        figure.add_scatter(
            x=rows["x"],
            y=rows["y"],
            name=label(species),
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 7},
            text=[f"{label(species)}<br>{label(file)}" for file in rows["file"]],
            customdata=rows["row"].tolist(),
            hoverinfo="text",
        )
    styled(figure.update_xaxes(visible=False).update_yaxes(visible=False), 600)
    return figure.update_layout(legend={"y": 0, "yanchor": "top"})
