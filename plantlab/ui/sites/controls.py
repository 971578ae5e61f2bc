"""Choosing the specimens and the two sides, all kept in the URL."""

from __future__ import annotations

import math

import numpy as np
import streamlit as st

from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.experiments.sites.dials import KINDS, dialled_collection
from plantlab.experiments.sites.geography import BOTH_SIDES, OUTLIER, Divide
from plantlab.experiments.sites.selection import UNNAMED_PLANT, Sides, assign_sides, default_sites, site_names
from plantlab.text import markdown_text
from plantlab.ui import shelf
from plantlab.ui.widgets import IN_URL, expert_settings
from plantlab.ui.work import run_once

_BY_LATITUDE, _BY_SITE = "Latitude", "Site"


def with_dials(collection: Collection) -> tuple[Collection, dict[str, float] | None]:
    """For the practice leaves, those drawn with the effects on two dials; otherwise the collection itself."""
    if not collection.generated:
        return collection, None
    helps = {
        "site_effect": "Northern plants really differ: finer veins, a rougher surface and deeper teeth.",
        "scanner_effect": "The plants are the same, but a blurred, grainy scanner makes every northern scan.",
    }
    labels = {"site_effect": "True site effect", "scanner_effect": "Scanner effect"}
    dials = {
        key: st.slider(labels[key], 0.0, 1.0, 0.0, 0.25, key=key, help=helps[key], **IN_URL) for key in labels
    }
    st.caption(f"The dials redraw {len(KINDS)} of the kinds. See which effect the verdict finds.")
    drawn = run_once(
        ("dials", *dials.values()),
        "Drawing the practice specimens",
        lambda progress: dialled_collection(**dials, progress=progress),
        queue=False,
    )
    return drawn, dials


def require_sides(collection: Collection) -> None:
    """Stop with what to do next if the collection has no two sides."""
    try:
        _sides(collection, Divide())
    except PlantlabError as error:
        st.info(markdown_text(error), icon=":material/location_off:")
        st.markdown(
            "Or choose another collection. The real starter set on the Collections page has coordinates."
        )
        st.button(
            "Try the practice leaves",
            type="primary",
            on_click=shelf.select,
            args=("leaves", "practice-leaves"),
        )
        st.stop()


def choose_sides(collection: Collection) -> Sides:
    usual = _sides(collection, Divide())
    by_site = usual.divide.by_site
    if not by_site and default_sites(collection):
        ways = [_BY_LATITUDE, _BY_SITE]
        by_site = st.radio("Divide by", ways, key="divide", horizontal=True, **IN_URL) == _BY_SITE
    return _sides(collection, _by_site(collection) if by_site else _by_latitude(usual))


def choose_seed() -> int:
    with expert_settings({"seed": 0}):
        return st.number_input(
            "Seed", 0, 10**6, key="seed", help="Decides the folds and the shuffles.", **IN_URL
        )


def _by_latitude(usual: Sides) -> Divide:
    latitudes = usual.collection.table["latitude"][
        np.isin(usual.reason, ["", OUTLIER, BOTH_SIDES, UNNAMED_PLANT])
    ]
    decimals = max(1, 1 - math.floor(math.log10(latitudes.max() - latitudes.min())))
    step, shown = 10.0**-decimals, f"%.{decimals}f°"
    low, high = round(latitudes.min() - step, decimals), round(latitudes.max() + step, decimals)
    latitude = st.slider(
        "Dividing latitude",
        low,
        high,
        usual.divide.latitude,
        step,
        shown,
        key="latitude",
        help=f"It starts at {usual.divide.latitude}°, in the widest gap that has two plants on each side.",
        **IN_URL,
    )
    gap = st.slider(
        "Gap to leave out",
        0.0,
        round(high - low, decimals),
        0.0,
        step,
        shown,
        key="gap",
        help="The width of a band, centred on the divide, whose plants belong to neither side.",
        **IN_URL,
    )
    leave_out = st.toggle(
        "Leave out far outliers",
        True,
        key="no_outliers",
        help="A few plants that are further from the rest than the rest are from one another.",
        **IN_URL,
    )
    return Divide(latitude, gap, keep_outliers=not leave_out)


def _by_site(collection: Collection) -> Divide:
    usual, names = default_sites(collection) or Divide(), site_names(collection)
    north, south = (
        st.multiselect(label, names, key=key, placeholder=sites[0], **IN_URL) or sites
        for label, key, sites in (
            ("Sites of one side", "north", usual.north),
            ("Sites of the other", "south", usual.south),
        )
    )
    return Divide(north=tuple(north), south=tuple(south))


def _sides(collection: Collection, divide: Divide) -> Sides:
    key = ("sides", collection.source, collection.fingerprint, divide)
    return run_once(key, "Checking the coordinates", lambda _: assign_sides(collection, divide), queue=False)
