"""Pictures and figures of the flower methods."""

import colorsys

import cv2
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from plantlab.cutout.masks import resized, resized_mask
from plantlab.flower.edge_points import SIDES
from plantlab.flower.outline import Outline
from plantlab.flower.paper_features import FEATURE_NAMES, Measurements
from plantlab.flower.tracing import Trace
from plantlab.images import Pixels
from plantlab.plots.overlays import with_box, with_lines, with_outline
from plantlab.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    PURPLE,
    SKY,
    VERMILION,
    YELLOW,
    label,
    rgb,
    styled,
)

OUTLINE_COLOURS = {"enhanced": SKY, "paper": YELLOW}
PISTIL_COLOUR = "#B000D0"  # a colour that flower centres hardly ever have
_ZOOM = 1.5


def with_flower(picture: Pixels, outline: Outline, pistil: np.ndarray | None = None) -> Pixels:
    """An outline on a copy of its photo at any size, with the pistil area and any edge points."""
    if pistil is not None:
        # Hatched, so that the flower shows through.
        hatch = np.add.outer(*(np.arange(side, dtype=np.int16) for side in picture.shape[:2])) % 3 == 0
        picture = picture.copy()
        picture[hatch & resized_mask(pistil, picture.shape)] = rgb(PISTIL_COLOUR)
    if outline.trace is None:
        return with_outline(picture, outline.working_mask, OUTLINE_COLOURS["enhanced"], 2)
    scale = np.divide(picture.shape[:2], outline.working_mask.shape)
    picture = with_lines(picture, [(outline.trace.boundary + 0.5) * scale - 0.5], OUTLINE_COLOURS["paper"])
    return _with_edge_points(picture, (outline.trace.edge_points + 0.5) * scale - 0.5)


def cost_picture(trace: Trace) -> Pixels:
    """The local cost, dark where it is low, with the box, the scan lines and the edge points (figure 5)."""
    picture = _cost_image(trace)
    picture = with_box(picture, tuple(np.multiply(trace.box, _ZOOM)), GREY)
    for profile, colour in zip(trace.profiles, PALETTE, strict=False):
        picture = with_lines(picture, [profile.pixels[[0, -1]] * _ZOOM], colour)
    return _with_edge_points(picture, trace.edge_points * _ZOOM)


def search_steps(trace: Trace) -> int:
    """How many pixels the four searches expand in all."""
    return sum(len(search.visited) for search in trace.searches)


def search_picture(trace: Trace, steps: int) -> Pixels:
    """The tracing after this many expansions: the pixels reached, and the best paths so far (figure 8)."""
    reached, paths = np.zeros(trace.cost.shape, bool), []
    for search in trace.searches:
        if done := min(max(steps, 0), len(search.visited)):
            reached[*search.visited[:done].T] = True
            paths.append(search.path(done - 1) * _ZOOM)
        steps -= done
    picture = _cost_image(trace)
    picture = _tinted(picture, resized_mask(reached, picture.shape), SKY)
    picture = with_box(picture, tuple(np.multiply(trace.box, _ZOOM)), GREY)
    return _with_edge_points(with_lines(picture, paths, YELLOW), trace.edge_points * _ZOOM)


def profiles_figure(trace: Trace) -> go.Figure:
    """The cost along each scan line, its threshold, and the point that the threshold picks."""
    traces, axes = [], {}
    for place, (side, profile) in enumerate(zip(SIDES, trace.profiles, strict=True)):
        suffix = str(place + 1) if place else ""
        on = {"yaxis": f"y{suffix}", "showlegend": place == 0, "type": "scatter"}
        costs, edge = profile.costs.round(1), profile.edge_index
        traces += [
            on
            | {
                "y": costs,
                "mode": "lines",
                "line": {"color": PALETTE[place]},
                "name": "Cost",
                "showlegend": False,
            },
            on
            | {
                "x": [0, len(costs)],
                "y": [profile.threshold] * 2,
                "mode": "lines",
                "line": {"color": GREY, "dash": "dot"},
                "name": "Threshold",
            },
            on
            | {
                "x": [edge],
                "y": [costs[edge]],
                "mode": "markers",
                "marker": {"color": PURPLE, "size": 10},
                "name": "Edge point found",
            },
        ]
        top = 1 - place * 0.26
        axes[f"yaxis{suffix}"] = {
            "domain": [max(0, top - 0.22), top],
            "title": {"text": f"e{place + 1}, {side}"},
            "nticks": 3,
        }
    x_axis = {"title": {"text": "Pixels from the side of the box"}, "anchor": "y4"}
    return styled(go.Figure(traces, {"xaxis": x_axis, **axes}), 440)


def colour_wheel(measured: Measurements) -> go.Figure:
    """The hue-saturation cells (figure 9), each with a disc whose area is its share of the flower."""
    hues, rings = measured.histogram.shape
    hue, ring = np.divmod(np.arange(hues * rings), rings)
    angle, saturation, shares = (hue + 0.5) / hues, (ring + 0.5) / rings, measured.histogram.ravel()
    colours = [
        "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(*cell, 0.96)).hex()
        for cell in zip(angle, saturation, strict=True)
    ]
    names = np.full(len(shares), "", object)
    for place, cell in enumerate(np.argsort(-shares, kind="stable")[:3]):
        names[cell] = str(place + 1)
    shown = shares > 0.002
    if measured.pistil_cell is not None:
        names[measured.pistil_cell] += "P"
        shown[measured.pistil_cell] = True
    cells = go.Barpolar(
        r=np.full(len(shares), 1 / rings),
        base=ring / rings,
        theta=360 * angle,
        width=360 / hues,
        marker={"color": colours, "line": {"color": "white", "width": 0.5}},
        hoverinfo="skip",
    )
    discs = go.Scatterpolar(
        r=saturation[shown],
        theta=360 * angle[shown],
        mode="markers+text",
        text=names[shown],
        textfont={"color": "black", "size": 13},
        marker={
            "size": 4 + 46 * np.sqrt(shares[shown]),
            "color": "rgba(255,255,255,0.6)",
            "line": {"color": "black", "width": 1},
        },
        customdata=shares[shown],
        hovertemplate="hue %{theta:.0f}, saturation %{r:.2f}: %{customdata:.1%} of the flower<extra></extra>",
    )
    polar = {"radialaxis": {"visible": False, "range": [0, 1]}, "angularaxis": {"showgrid": False}}
    figure = styled(go.Figure([cells, discs], {"polar": polar, "showlegend": False}), 380)
    return figure.update_layout(margin={"l": 40, "r": 40, "b": 30})


def features_figure(features: np.ndarray, match: np.ndarray | None = None, match_name: str = "") -> go.Figure:
    """The 18 features, beside those of the best match."""
    bars = [go.Bar(x=FEATURE_NAMES, y=features, name="This flower", marker_color=BLUE)]
    if match is not None:
        bars.append(
            go.Bar(x=FEATURE_NAMES, y=match, name=label(f"Best match: {match_name}"), marker_color=ORANGE)
        )
    return styled(go.Figure(bars, {"yaxis": {"hoverformat": ".3f"}}), 380)


def recognition_figure(recognition: pd.DataFrame) -> go.Figure:
    """Top 1 and top 5 of each method in a `FlowerEvaluation`."""
    bars = [
        go.Bar(
            x=recognition["method"],
            y=recognition[column],
            name=name,
            marker_color=colour,
            texttemplate="%{y:.0%}",
        )
        for column, name, colour in (("top_1", "Top 1", BLUE), ("top_5", "Top 5", SKY))
    ]
    return styled(go.Figure(bars, {"yaxis": {"tickformat": ".0%", "range": [0, 1]}}))


def _cost_image(trace: Trace) -> Pixels:
    grey = cv2.cvtColor((255 * trace.cost / trace.cost.max()).astype(np.uint8), cv2.COLOR_GRAY2RGB)
    return resized(grey, tuple(round(side * _ZOOM) for side in trace.cost.shape))


def _tinted(picture: Pixels, mask: np.ndarray, colour: str) -> Pixels:
    blend = np.column_stack([0.45 * np.eye(3), 0.55 * np.array(rgb(colour))])
    return cv2.copyTo(cv2.transform(picture, blend), mask.view(np.uint8), picture.copy())


def _with_edge_points(picture: Pixels, points: np.ndarray) -> Pixels:
    picture = with_lines(picture, list(points[:, None]), VERMILION, 17)
    for number, (row, column) in enumerate(points, 1):
        at = (round(column) - 5, round(row) + 5)
        cv2.putText(picture, str(number), at, cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 255), 1, cv2.LINE_AA)
    return picture
