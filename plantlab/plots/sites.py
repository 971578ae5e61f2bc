"""Figures of the sites experiment. The map uses plain axes, since Plotly's own maps need the internet."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import plotly.graph_objects as go

from plantlab.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, label, styled

if TYPE_CHECKING:
    from plantlab.experiments.sites.crossval import Score
    from plantlab.experiments.sites.selection import Sides
    from plantlab.experiments.sites.study import SiteStudy


def specimen_map(sides: Sides) -> go.Figure:
    """A point for each place, larger where there are more plants."""
    divide, figure = sides.divide, go.Figure()
    table = sides.collection.table.assign(side=sides.side, reason=sides.reason, group=sides.collection.groups)
    table = (
        table.dropna(subset="latitude")
        .fillna({"longitude": 0.0, "site": ""})
        .round({"latitude": 2, "longitude": 2})
    )
    places = table.groupby(["side", "reason", "latitude", "longitude"], as_index=False).agg(
        plants=("group", "nunique"), leaves=("file", "size"), site=("site", "first")
    )
    looks = {
        1: (divide.names[1], BLUE, "triangle-up"),
        0: (divide.names[0], ORANGE, "circle"),
        -1: ("left out", GREY, "x"),
    }
    for side, (name, colour, symbol) in looks.items():
        rows = places[places["side"] == side]
        figure.add_scatter(
            x=rows["longitude"],
            y=rows["latitude"],
            name=label(name),
            mode="markers",
            marker={
                "color": colour,
                "symbol": symbol,
                "size": 10 + 2.5 * np.log2(rows["plants"]),
                "opacity": 0.8,
            },
            text=[
                f"{label(site)}<br>leaves: {leaves}, plants: {plants}<br>{reason}"
                for site, leaves, plants, reason in rows[["site", "leaves", "plants", "reason"]].itertuples(
                    False
                )
            ],
            hoverinfo="text",
        )
    # With no outlines to go by, names show where things are: that of the largest place in each neighbourhood.
    named = places[~places["site"].isin(["", *divide.names])]
    named = named.sort_values("plants", ascending=False).drop_duplicates("site")
    named = named[~(named[["latitude", "longitude"]] // np.array([2, 8])).duplicated()].head(8)
    figure.update_layout(
        annotations=[
            {"x": x, "y": y, "text": label(site), "showarrow": False, "xanchor": "left", "xshift": 14}
            for x, y, site in named[["longitude", "latitude", "site"]].itertuples(False)
        ]
    )
    if divide.latitude is not None:
        line = {
            "type": "line",
            "y0": divide.latitude,
            "y1": divide.latitude,
            "line": {"color": GREY, "dash": "dash"},
        }
        gap = {"type": "rect", "y0": divide.latitude - divide.gap / 2, "y1": divide.latitude + divide.gap / 2}
        gap |= {"fillcolor": GREY, "opacity": 0.15, "line": {"width": 0}}
        figure.update_layout(shapes=[shape | {"xref": "paper", "x0": 0, "x1": 1} for shape in (line, gap)])
    stretch = 1 / max(0.2, np.cos(np.radians(table["latitude"].median()))) if len(table) else 1
    figure.update_xaxes(title="Longitude", ticksuffix="°", showgrid=True, zeroline=False)
    figure.update_yaxes(title="Latitude", ticksuffix="°", scaleanchor="x", scaleratio=stretch, zeroline=False)
    return styled(figure.update_layout(showlegend=True, legend_itemsizing="constant"), 340)


def splits_plot(study: SiteStudy) -> go.Figure:
    """Balanced accuracy of product fusion on new plants, beside random leaves and the background control."""
    findings = list(study.findings.values())
    series: dict[str, tuple[str, str, list[Score | None]]] = {
        "new plants": (
            GREEN,
            "circle",
            [f.scores["plant"]["product"] if f.plants else None for f in findings],
        ),
        "random leaves": (PURPLE, "diamond", [f.scores["leaf"]["product"] for f in findings]),
        "background alone": (GREY, "square", [f.background for f in findings]),
    }
    figure = go.Figure()
    for offset, (name, (colour, symbol, scores)) in zip((0, -0.2, 0.2), series.items(), strict=True):
        rows = [(row + offset, *vars(s.balanced).values()) for row, s in enumerate(scores) if s]
        y, value, low, high = np.reshape(rows, (-1, 4)).T
        figure.add_scatter(
            x=100 * value,
            y=y,
            error_x=None if offset else {"array": 100 * (high - value), "arrayminus": 100 * (value - low)},
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 9 if offset else 13},
            hovertemplate="%{x:.0f} %",
        )
    figure.add_vline(50, line={"color": GREY, "dash": "dot", "width": 1})
    figure.update_xaxes(title="Balanced accuracy, % (chance is 50)", range=[-3, 103], zeroline=False)
    figure.update_yaxes(
        tickvals=list(range(len(findings))),
        ticktext=[label(finding.species) for finding in findings],
        range=[len(findings) - 0.5, -0.5],
        zeroline=False,
        automargin=True,
    )
    return styled(figure, 130 + 55 * len(findings))
