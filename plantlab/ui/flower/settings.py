"""The what-if settings of the paper's method. They keep their values while they are not on show."""

from typing import Any

import streamlit as st

from plantlab.flower import FlowerClassifier, Tracer
from plantlab.flower.paper_features import APPROACHES, FEATURE_GROUPS
from plantlab.flower.tracing import PATH_COSTS
from plantlab.ui.widgets import expert_settings

_TRACER: dict[str, Any] = {"percentile": 5, "stamen_window": 33, "path_cost": "average", "avoid_stamen": True}
_FEATURES: dict[str, Any] = {
    "hue_cells": 12,
    "saturation_cells": 6,
    "pistil_search_thirds": 2.0,
    "pistil_thirds": 4.0,
    "feature_groups": list(APPROACHES[6]),
}


def chosen_tracer() -> Tracer:
    percentile, window, path_cost, avoid_stamen = _values(_TRACER)
    share = Tracer.stamen_window if window == _TRACER["stamen_window"] else window / 100
    return Tracer(percentile, share, path_cost, avoid_stamen)


def paper_classifier() -> FlowerClassifier:
    """The paper's classifier with the chosen features. Its training photos keep the default tracer."""
    hues, saturations, search_thirds, thirds, groups = _values(_FEATURES)
    return FlowerClassifier(
        "paper",
        hue_cells=hues,
        saturation_cells=saturations,
        pistil_search_width=search_thirds / 3,
        pistil_width=thirds / 3,
        feature_groups=tuple(group for group in FEATURE_GROUPS if group in groups),
    )


def tracer_settings() -> None:
    with expert_settings(_TRACER, "What if the tracer were set differently?"):
        st.caption("These settings change the outline of this photo only.")
        left, right = st.columns(2)
        left.slider(
            "Percentile",
            1,
            50,
            **_kept("percentile"),
            help="The threshold is the mean of the costs below this percentile. Higher admits weaker edges.",
        )
        right.slider(
            "Stamen window, % of the box's width",
            0,
            80,
            **_kept("stamen_window"),
            help="The middle of the box, where no edge point is looked for. 33 % is a ninth of the area.",
        )
        left.radio(
            "Path cost",
            PATH_COSTS,
            horizontal=True,
            format_func=str.capitalize,
            **_kept("path_cost"),
            help="A summed cost favours short paths, and so cuts across petals.",
        )
        right.toggle(
            "Keep the search out of the stamen window",
            **_kept("avoid_stamen"),
            help="The paper does not, and the strong edges of a flower's centre then often draw the path in.",
        )


def feature_settings() -> None:
    with expert_settings(_FEATURES, "What if the features were set differently?"):
        left, right = st.columns(2)
        left.slider("Hue cells", 2, 36, **_kept("hue_cells"), help="Sectors of the colour wheel.")
        right.slider(
            "Saturation cells", 1, 12, **_kept("saturation_cells"), help="Rings of the colour wheel."
        )
        for column, key, name, purpose in (
            (left, "pistil_search_thirds", "Pistil colour square", "is searched for the pistil's colour"),
            (right, "pistil_thirds", "Pistil area square", "is searched for pixels of the pistil's colour"),
        ):
            column.slider(
                f"{name}, in thirds of a petal",
                0.5,
                6.0,
                step=0.5,
                format="%.1f",
                **_kept(key),
                help=f"The width of the square around the centre that {purpose}.",
            )
        st.pills(
            "Feature groups",
            list(FEATURE_GROUPS),
            selection_mode="multi",
            format_func=str.capitalize,
            **_kept("feature_groups"),
            help="Which features count in the distance. The paper's approaches 1 to 6 are choices of these.",
        )


def _values(defaults: dict[str, Any]) -> list[Any]:
    return [st.session_state.get(key, default) for key, default in defaults.items()]


def _kept(key: str) -> dict[str, Any]:
    st.session_state.setdefault(key, (_TRACER | _FEATURES)[key])
    return {"key": key, "persist_state": "session"}
