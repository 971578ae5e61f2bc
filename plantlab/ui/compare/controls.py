"""Choosing the protocol, which is kept in the URL."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.experiments.protocols import MAX_REPEATS, Kind, Protocol, UnmetProtocol, make_splits
from plantlab.experiments.standards import default_protocol, folds_beside, read_folds
from plantlab.text import markdown_text
from plantlab.ui.widgets import IN_URL, expert_settings

_USUAL = "Usual for this collection"
_PROTOCOLS: dict[Kind, str] = {
    "count": "Training leaves a species",
    "halves": "Halves",
    "folds": "Folds",
    "given": "The collection's own split",
    "file": "Its file of folds",
}


def choose_protocol(collection: Collection) -> Protocol:
    folds_file = folds_beside(collection)
    kinds = {label: kind for kind, label in _PROTOCOLS.items() if kind != "file" or folds_file}
    label = st.selectbox(
        "Protocol",
        [_USUAL, *kinds],
        key="protocol",
        help="Which leaves train and which test. The paper trains on 8 leaves a species for AFF and 25 for "
        "Swedish, on 40 with 10 to test for Flavia, on half of MEW and on Foliage's own split.",
        **IN_URL,
    )
    if label == _USUAL:
        protocol = default_protocol(collection)
    elif kinds[label] == "file" and folds_file:
        protocol = read_folds(folds_file.name, collection)
    elif kinds[label] == "count":
        train = st.number_input("Training leaves", 1, 10_000, 25, key="train", **IN_URL)
        test = st.number_input("Test leaves", 1, 10_000, None, key="test", placeholder="all others", **IN_URL)
        protocol = Protocol("count", train, test)
    elif kinds[label] == "folds":
        protocol = Protocol(
            "folds", folds=st.number_input("Number of folds", 2, 20, 5, key="folds", **IN_URL)
        )
    else:
        protocol = Protocol(kinds[label])

    with expert_settings({"repeats": None, "seed": 0, "keep_plants": True}, "Repeats and seed"):
        repeats = st.number_input(
            "Repeats",
            1,
            MAX_REPEATS,
            None,
            key="repeats",
            placeholder=str(protocol.rounds),
            disabled=not protocol.is_random,
            help="Random splits to average over.",
            **IN_URL,
        )
        seed = st.number_input(
            "Seed", 0, 10**6, key="seed", help="The same seed gives the same splits.", **IN_URL
        )
        keep_plants = st.toggle(
            "Keep each plant on one side",
            True,
            key="keep_plants",
            help="Turn this off to see how much leaves of a known plant flatter the score.",
            **IN_URL,
        )
    return replace(protocol, repeats=repeats, seed=seed, keep_plants=keep_plants)


def require_met(collection: Collection, protocol: Protocol) -> None:
    """Stop with the reason, and a button for a protocol that works, if the data cannot be split this way."""
    try:
        make_splits(collection.table, collection.groups, replace(protocol, repeats=1))
    except UnmetProtocol as unmet:
        st.warning(markdown_text(unmet), icon=":material/warning:")
        if offer := unmet.offer:
            widgets = {
                "protocol": _PROTOCOLS[offer.kind],
                "train": offer.train,
                "test": None,
                "folds": offer.folds,
            }
            st.button(f"Use {offer}", type="primary", on_click=lambda: st.session_state.update(widgets))
        st.stop()
