"""Runs that the page shares between visitors, and the ones that a visitor has pinned."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.experiments import tables, wording
from plantlab.experiments.comparison import Comparison, compare
from plantlab.experiments.protocols import Protocol
from plantlab.experiments.settings import Settings
from plantlab.ui.jobs import JOBS
from plantlab.ui.page import show_error
from plantlab.ui.results import show_table
from plantlab.ui.widgets import IN_URL
from plantlab.ui.work import run_once

_PINS = "pinned"
_FIRST_PINS = ["enhanced"]
_MOST_PINS = 6


def run_key(collection: Collection, *rest: object) -> tuple[object, ...]:
    return (collection.source, collection.fingerprint, *rest)


def fitted(
    collection: Collection,
    settings: Settings,
    protocol: Protocol,
    on_cancel: Callable[[], None] | None = None,
) -> Comparison:
    """The comparison for these settings. The fusion weight is no part of the key, so it refits nothing."""
    base = settings.before_fusion
    return run_once(
        _key(collection, settings, protocol),
        f"Training and testing {'a pinned run' if on_cancel else 'the method'} ({base.method})",
        lambda progress: compare(collection, base, protocol, progress),
        on_cancel=on_cancel,
    ).reweighted(settings.interior_weight)


def choose_pins(current: Comparison) -> list[str]:
    # A widget's value cannot change once it is drawn, so a cancelled pin is dropped on the next run.
    if cancelled := st.session_state.pop("_unpin", None):
        st.session_state[_PINS] = [pin for pin in st.session_state.get(_PINS, []) if pin != cancelled]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pins = st.multiselect(
            "Set beside it",
            ["enhanced", "deep", "paper"],
            _FIRST_PINS,
            key=_PINS,
            max_selections=_MOST_PINS,
            accept_new_options=True,
            placeholder="Pin a run, or choose a method",
            help="Enhanced is the lab's own method, and deep adds DINOv2 to it. To compare settings, pin "
            "this run and then change one.",
            **IN_URL,
        )
        name = str(current.settings)
        st.button(
            "Pin this run",
            icon=":material/keep:",
            disabled=name in pins or len(pins) >= _MOST_PINS,
            on_click=lambda: st.session_state.update({_PINS: [*pins, name]}),
        )
    return pins


def side_by_side(current: Comparison, pins: list[str], on_show: bool) -> list[Comparison]:
    """The pinned runs, on the current splits, with their paired differences from the current run.

    Unless this is `on_show`, it draws no tables and waits for nothing, so other views stay usable meanwhile.
    """
    others = []
    for pin in pins:
        try:
            settings = Settings.parse(pin)
            if on_show or JOBS.result(_key(current.collection, settings, current.protocol)):
                others.append(fitted(current.collection, settings, current.protocol, _unpin(pin)))
        except PlantlabError as error:
            show_error(error)
    if others and on_show:
        _show_differences(current, others)
    return others


def _show_differences(current: Comparison, others: list[Comparison]) -> None:
    show_table(tables.side_by_side_table(current, others))
    st.caption(wording.SIDE_BY_SIDE)
    for other in others:
        if not other.settings.is_paper:
            st.markdown(f"**The parts of {other.settings.method}**")
            show_table(tables.accuracy_table(other))


def _key(collection: Collection, settings: Settings, protocol: Protocol) -> tuple[object, ...]:
    return run_key(collection, "compare", settings.before_fusion, protocol)


def _unpin(pin: str) -> Callable[[], None]:
    return lambda: st.session_state.update(_unpin=pin)
