"""The settings of the paper's leaf method, shared by the Leaf and Compare pages and kept in the URL."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from plantlab.experiments.settings import Settings
from plantlab.ui.widgets import IN_URL, expert_settings


@dataclass(frozen=True)
class Knob:
    label: str
    values: tuple[Any, ...]
    help: str


KNOBS = {
    "solver": Knob(
        "Classifier",
        ("linear", "kernel", "neighbour"),
        "A linear SVM on the mapped features, an SVM on the exact kernel, or the nearest neighbour.",
    ),
    "feature_map": Knob(
        "Feature map", ("chi2", "hellinger", "intersection", "none"), "How two histograms are compared."
    ),
    "regularisation": Knob(
        "Regularisation, λ",
        (1e-9, 1e-7, 1e-5, 1e-3, 1e-2, 1e-1, 1.0),
        "Larger values allow more training errors.",
    ),
    "codes": Knob(
        "Codes", ("both", "sign", "magnitude"), "Whether a neighbour is brighter, or by how much, or both."
    ),
    "histogram": Knob(
        "Histogram",
        ("fourier", "invariant", "plain"),
        "Fourier magnitudes; one bin for all rotations of a pattern; or raw counts, which change as a leaf "
        "turns.",
    ),
    "points": Knob("Neighbours, P", (4, 8, 12, 16, 24), "Samples on the circle around each pixel."),
    "scales": Knob("Scales, c", (1, 2, 3, 4, 6, 8), "Adjacent radii that are joined into one descriptor."),
    "descriptors": Knob(
        "Descriptors, n_conc", (1, 2, 3, 4, 5), "Descriptors a leaf, each starting one radius further out."
    ),
    "radius_step": Knob(
        "Radius step", (1.2, 1.3, 2**0.5, 1.6, 2.0), "Each radius over the last. The paper uses √2."
    ),
    "smoothing": Knob(
        "Smoothing", (0.0, 0.5, 1.0, 1.5, 2.0), "Multiplies the width of the blur before sampling."
    ),
}
_WORDS = {
    "chi2": "χ²",
    "fourier": "Fourier",
    "invariant": "rotation-invariant",
    "hellinger": "Hellinger",
    "linear": "linear SVM",
    "kernel": "exact-kernel SVM",
    "neighbour": "nearest neighbour",
}


def choose_settings() -> Settings:
    defaults = {name: getattr(Settings, name) for name in KNOBS}
    chosen: dict[str, Any] = {}
    with expert_settings(defaults, "What if: the paper's settings"):
        for name, knob in KNOBS.items():
            shared = {"format_func": _shown, "key": name, "help": knob.help, **IN_URL}
            if isinstance(defaults[name], str):
                chosen[name] = st.selectbox(knob.label, knob.values, **shared)
            else:
                chosen[name] = st.select_slider(knob.label, knob.values, defaults[name], **shared)
    return Settings("paper", **chosen)


def _shown(value: Any) -> str:
    return _WORDS.get(value, value) if isinstance(value, str) else f"{value:.3g}"
