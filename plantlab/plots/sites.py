"""Figures of the sites experiment. The map uses plain axes, since Plotly's own maps need the internet."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import plotly.graph_objects as go

from plantlab.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, label, styled

if TYPE_CHECKING:
    from plantlab.experiments.sites.crossval import Score
    from plantlab.experiments.sites.selection import Sides
    from plantlab.experiments.sites.study import SiteStudy


_SIDE_LOOKS = {1: (BLUE, "triangle-up"), 0: (ORANGE, "circle"), -1: (GREY, "x")}
_MOST_NAMES = 8


class _Place(NamedTuple):
    side: int
    latitude: float
    longitude: float
    site: str
    plants: int
    leaves: int
    reason: str


def specimen_map(sides: Sides) -> go.Figure:
    """A point for each place, larger where there are more plants."""
    divide, places, traces = sides.divide, _places(sides), []
    for side, (colour, symbol) in _SIDE_LOOKS.items():
        own = [place for place in places if place.side == side]
        sizes = [10 + 2.5 * np.log2(place.plants) for place in own]
        traces.append(
            go.Scatter(
                x=[place.longitude for place in own],
                y=[place.latitude for place in own],
                name=label(divide.names[side]) if side >= 0 else "left out",
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": sizes, "opacity": 0.8},
                text=[
                    f"{label(p.site)}<br>leaves: {p.leaves}, plants: {p.plants}<br>{p.reason}" for p in own
                ],
                hoverinfo="text",
            )
        )
    shapes = []
    if divide.latitude is not None:
        line = {"type": "line", "y0": divide.latitude, "y1": divide.latitude}
        line |= {"line": {"color": GREY, "dash": "dash"}}
        gap = {"type": "rect", "y0": divide.latitude - divide.gap / 2, "y1": divide.latitude + divide.gap / 2}
        gap |= {"fillcolor": GREY, "opacity": 0.15, "line": {"width": 0}}
        shapes = [shape | {"xref": "paper", "x0": 0, "x1": 1} for shape in (line, gap)]
    middle = np.median([place.latitude for place in places] or 0)
    stretch, axis = 1 / max(0.2, np.cos(np.radians(middle))), {"ticksuffix": "°", "zeroline": False}
    layout = {
        "annotations": _names(places, divide.names),
        "shapes": shapes,
        "xaxis": axis | {"title": "Longitude", "showgrid": True},
        "yaxis": axis | {"title": "Latitude", "scaleanchor": "x", "scaleratio": stretch},
        "showlegend": True,
        "legend": {"itemsizing": "constant"},
    }
    return styled(go.Figure(traces, layout), 340)


def _places(sides: Sides) -> list[_Place]:
    table, groups, rows_at = sides.collection.table, sides.collection.groups, defaultdict(list)
    latitudes, longitudes = (
        table["latitude"].round(2).tolist(),
        table["longitude"].fillna(0).round(2).tolist(),
    )
    for row, key in enumerate(zip(sides.side.tolist(), latitudes, longitudes, sides.reason, strict=True)):
        if not math.isnan(key[1]):
            rows_at[key].append(row)
    sites = table["site"].fillna("").tolist()
    return [
        _Place(side, latitude, longitude, sites[rows[0]], len(set(groups[rows])), len(rows), reason)
        for (side, latitude, longitude, reason), rows in rows_at.items()
    ]


def _names(places: list[_Place], side_names: Sequence[str]) -> list[dict[str, object]]:
    """With no outlines to go by, the largest place in each neighbourhood is named."""
    named: dict[tuple[float, float], _Place] = {}
    for place in sorted(places, key=lambda place: -place.plants):
        taken = ("", *side_names, *(other.site for other in named.values()))
        if place.site not in taken and len(named) < _MOST_NAMES:
            named.setdefault((place.latitude // 2, place.longitude // 8), place)
    look = {"showarrow": False, "xanchor": "left", "xshift": 14}
    return [
        {"x": each.longitude, "y": each.latitude, "text": label(each.site), **look} for each in named.values()
    ]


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
