"""Pictures and figures of the flower methods."""

import colorsys

import cv2
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from plantlab.cutout.masks import resized, resized_mask
from plantlab.flower.edge_points import SIDES, Profile
from plantlab.flower.outline import Outline
from plantlab.flower.paper_features import FEATURE_NAMES, Measurements
from plantlab.flower.tracing import Trace
from plantlab.images import Pixels
from plantlab.plots.drawing import Drawing, panel, svg, tag
from plantlab.plots.overlays import with_box, with_lines, with_outline
from plantlab.plots.style import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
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
_CHART = 380, 72


def with_flower(picture: Pixels, outline: Outline, pistil: np.ndarray | None = None) -> Pixels:
    """An outline on a copy of its photo at any size, with the pistil area and any edge points."""
    if pistil is not None:
        # Hatched, so that the flower shows through.
        rows, columns = np.divmod(np.flatnonzero(resized_mask(pistil, picture.shape)), picture.shape[1])
        picture, hatch = picture.copy(), (rows + columns) % 3 == 0
        picture[rows[hatch], columns[hatch]] = rgb(PISTIL_COLOUR)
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


def profiles_figure(trace: Trace) -> Drawing:
    """The cost along each scan line, its threshold, and the point that the threshold picks."""
    charts = (_profile_chart(place, profile) for place, profile in enumerate(trace.profiles))
    note = "On each line, from the side of the box inwards, the first cost to reach the dotted threshold."
    return Drawing([panel("profiles", "2. Edge points", *charts, note=note)])


def _profile_chart(place: int, profile: Profile) -> str:
    costs, name, (width, height) = profile.costs, f"e{place + 1}, {SIDES[place]}", _CHART
    x = np.linspace(8, width - 8, len(costs))
    *y, threshold = np.interp(
        [*costs, profile.threshold], (costs.min(), costs.max() + 1e-9), (height - 8, 20)
    )
    points = " ".join(f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True))
    edge = profile.edge_index
    said = f"{name}: threshold {profile.threshold:.0f}, reached at pixel {edge + 1} of {len(costs)}"
    return svg(
        (0, 0, width, height),
        said,
        tag("text", said, x=width / 2, y=9, font_size=12),
        tag("path", d=f"M0 {threshold:.1f}H{width}", class_="thin", stroke=GREY, stroke_dasharray="2 3"),
        tag("polyline", points=points, class_="thin", stroke=PALETTE[place], stroke_width=2),
        tag("circle", cx=x[edge], cy=y[edge], r=5, fill=VERMILION),
    )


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
