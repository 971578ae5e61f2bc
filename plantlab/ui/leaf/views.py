"""The pictures of one leaf. Each view redraws alone, so that its slider answers at once."""

import numpy as np
import streamlit as st

from plantlab.cutout.masks import resized, resized_mask
from plantlab.leaf import FoundLeaf, LeafClassifier
from plantlab.leaf.features.upright import SIDE
from plantlab.plots.drawing import Drawing, image, paragraphs, tag
from plantlab.plots.leaves import evidence_picture, mask_picture, regions_picture
from plantlab.ui.latest import latest
from plantlab.ui.live import show_drawing
from plantlab.ui.page import plain_errors
from plantlab.ui.widgets import IN_URL, show_image

_HEIGHT, _WIDTH = 400, 600
_RADII = tuple(round(2 ** (step / 2), 1) for step in range(11))


@st.fragment
@plain_errors()
def regions_view(leaf: FoundLeaf, as_in_paper: bool, points: int) -> None:
    unit = "the photo's pixels" if as_in_paper else "pixels of the leaf at its standard size"
    radius = st.select_slider(
        "Radius R",
        _RADII,
        5.7,
        key="radius",
        help=f"In {unit}. A pixel is interior if all its neighbours at this distance are on the leaf.",
        **IN_URL,
    )
    picture = latest("fitted leaf", leaf, lambda: _fitted(leaf))
    if as_in_paper:
        mask, scale = leaf.mask, leaf.mask.shape[1] / (leaf.box[2] - leaf.box[0])
    else:
        mask = resized_mask(leaf.blade, picture.shape)
        scale = float(np.sqrt(mask.sum())) / SIDE
    drawn = regions_picture(picture, mask, max(radius * scale, 1), points)
    legend = "Interior in blue, border in red."
    shown = image(drawn, legend, style=f"max-width: {drawn.shape[1]}px")
    show_drawing(Drawing([tag("figure", shown, paragraphs([legend]))]), "regions")


def mask_view(leaf: FoundLeaf, as_in_paper: bool) -> None:
    picture = _fitted(leaf)
    mask = mask_picture(resized_mask(leaf.mask if as_in_paper else leaf.blade, picture.shape))
    left, right = st.columns(2)
    with left:
        show_image(picture, "The leaf", width="content")
    with right:
        show_image(mask, "Its mask" if as_in_paper else "Its blade, without the stalk", width="content")


def evidence_view(leaf: FoundLeaf, model: LeafClassifier) -> None:
    with st.spinner("Leaving out one patch at a time"):
        drawn = evidence_picture(
            _fitted(leaf), latest("evidence", (leaf, model), lambda: model.evidence(leaf))
        )
    show_image(drawn, "Orange parts spoke for the first species, blue parts for its rivals.", width="content")


def _fitted(leaf: FoundLeaf) -> np.ndarray:
    rows, columns = leaf.mask.shape
    scale = min(_HEIGHT / rows, _WIDTH / columns)
    return resized(leaf.pixels, (max(1, round(rows * scale)), max(1, round(columns * scale))))
