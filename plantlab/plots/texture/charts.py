"""Curves that explain Ffirst."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import expit

from plantlab.explore.decision import Decision
from plantlab.learn import exact_kernel, map_features
from plantlab.plots.style import BLUE, GREEN, GREY, ORANGE, VERMILION, label, styled
from plantlab.plots.texture.comparing import REGION_COLOURS

_HISTOGRAMS = {
    "plain": ("Plain", VERMILION, "dot"),
    "invariant": ("Rotation-invariant", BLUE, "dash"),
    "fourier": ("Fourier", GREEN, "solid"),
}
_SPECIES_SHOWN = 6


def angle_chart(drifts: pd.DataFrame) -> go.Figure:
    """`explore.drift_by_angle` as a curve for each kind of histogram."""
    curves = [
        go.Scatter(x=drifts.index, y=drifts[kind], name=name, line={"color": colour, "dash": dash})
        for kind, (name, colour, dash) in _HISTOGRAMS.items()
    ]
    return _drift_chart(curves).update_xaxes(title="Turn", ticksuffix="°", dtick=45)


def zoom_chart(drifts: dict[float, np.ndarray]) -> go.Figure:
    """`explore.drift_by_zoom` for one descriptor alone, and for the closest pair."""
    zooms = list(drifts)
    alone, best = zip(*((pairs[0, 0], pairs.min()) for pairs in drifts.values()), strict=True)
    curves = [
        go.Scatter(x=zooms, y=alone, name="One descriptor", line={"color": VERMILION, "dash": "dot"}),
        go.Scatter(x=zooms, y=best, name="Closest pair of descriptors", line={"color": BLUE}),
    ]
    return _drift_chart(curves).update_xaxes(title="Zoom", type="log", tickvals=zooms[::2], ticksuffix="×")


def _drift_chart(curves: list[go.Scatter]) -> go.Figure:
    figure = styled(go.Figure(curves), 300).update_layout(hovermode="x unified")
    return figure.update_yaxes(title="Drift", tickformat=".0%", hoverformat=".1%", rangemode="tozero")


def kernel_chart(own: np.ndarray, others: np.ndarray, names: list[str]) -> go.Figure:
    """How alike one descriptor is to (n, d) others: by the exact χ² kernel, and by the feature map.

    Each is shown as a distance, k(x, x) + k(y, y) − 2 k(x, y).
    """
    rows = np.vstack([own, others]).astype(np.float64)
    mapped = map_features(rows, "chi2")
    exact, approximate = (
        gram[0, 0] + gram.diagonal()[1:] - 2 * gram[0, 1:]
        for gram in (exact_kernel(rows, rows, "chi2"), mapped @ mapped.T)
    )
    ends = [0, float(exact.max())]
    traces = [
        go.Scatter(x=ends, y=ends, mode="lines", name="Equal", line={"color": GREY, "dash": "dot"}),
        go.Scatter(
            x=exact,
            y=approximate,
            mode="markers",
            name="Training images",
            text=[label(name) for name in names],
            marker={"color": ORANGE, "size": 8},
            hovertemplate="%{text}<br>exact %{x:.3f}, map %{y:.3f}<extra></extra>",
        ),
    ]
    figure = styled(go.Figure(traces), 300)
    return figure.update_layout(xaxis_title="Exact χ² distance", yaxis_title="Distance after the map")


def score_chart(decision: Decision, descriptor: int = 0) -> go.Figure:
    """The SVM scores of the likeliest species, in each region."""
    shown = _likeliest(decision)[::-1]
    bars = [
        go.Bar(
            x=scores[descriptor, shown],
            y=[label(name) for name in decision.species[shown]],
            name=region.capitalize(),
            orientation="h",
            marker_color=REGION_COLOURS[region],
            xhoverformat=".2f",
        )
        for region, scores in decision.scores.items()
    ]
    figure = styled(go.Figure(bars), 300).update_yaxes(type="category")
    return figure.update_xaxes(title="SVM score", zeroline=True, zerolinecolor=GREY)


def platt_chart(decision: Decision, descriptor: int = 0, species: object = None) -> go.Figure:
    """One species' sigmoids, the likeliest by default, with this specimen's scores on them."""
    at = _likeliest(decision)[0] if species is None else list(decision.species).index(species)
    reach = max(2.0, *(1.1 * abs(scores[descriptor, at]) for scores in decision.scores.values()))
    axis, traces = np.linspace(-reach, reach, 81), []
    for region, model in decision.models.items():
        colour = REGION_COLOURS[region]
        traces += [
            go.Scatter(
                x=axis,
                y=expit(model.slopes[at] * axis + model.offsets[at]),
                name=region.capitalize(),
                line={"color": colour, "dash": "solid" if region == "interior" else "dash"},
                hoverinfo="skip",
            ),
            go.Scatter(
                x=[decision.scores[region][descriptor, at]],
                y=[decision.posteriors[region][descriptor, at]],
                marker={"color": colour, "size": 13},
                mode="markers",
                showlegend=False,
                hovertemplate="score %{x:.2f} gives %{y:.1%}<extra></extra>",
            ),
        ]
    figure = styled(go.Figure(traces), 300).update_xaxes(title=f"Score for {label(decision.species[at])}")
    return figure.update_yaxes(title="Posterior", tickformat=".0%", range=[-0.05, 1.05])


def _likeliest(decision: Decision) -> np.ndarray:
    return pd.Index(decision.species).get_indexer(decision.probabilities().index[:_SPECIES_SHOWN])
