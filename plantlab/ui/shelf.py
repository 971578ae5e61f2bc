"""The collections that a visitor may choose from, opened once for everybody."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st

from plantlab.batch import Progress
from plantlab.data.catalogue import PRACTICE, Entry, collections_in, known_collections, linked_collections
from plantlab.files import data_folder
from plantlab.ui.access import is_shared
from plantlab.ui.jobs import JOBS
from plantlab.ui.visitors import current_visitor
from plantlab.ui.work import run_once

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

# Whole published sets make a better first choice than whatever sorts first.
_PREFERRED = ("starter-leaves", "swedish", "oxford17")


def entries(kind: str) -> dict[str, Entry]:
    """By unique name, the best first choice first: real before generated, and unknown kinds last."""
    shared, own = is_shared(), current_visitor().folder
    found = _on_server(data_folder(), with_links=not shared) + (collections_in(own) if own else [])
    by_name: dict[str, Entry] = {}
    for entry in {entry.source: entry for entry in found}.values():
        name = entry.name
        while name in by_name:
            name += " (another)"
        by_name[name] = entry
    suitable = {name: entry for name, entry in by_name.items() if entry.kind in (kind, None)}
    order = sorted(suitable, key=lambda n: (suitable[n].kind is None, n in PRACTICE, n not in _PREFERRED))
    return {name: suitable[name] for name in order}


def select(kind: str, source: Path) -> None:
    """Make a collection the chosen one of its kind, from the next time the choice is drawn."""
    refresh()
    st.session_state[f"_next_{kind}"] = source
    st.session_state["_next_kind"] = kind


def refresh() -> None:
    _on_server.clear()


def opened(source: Path | str) -> Collection:
    """The collection as it is now."""

    def work(progress: Progress) -> Collection:
        from plantlab.data.opening import open_collection

        return open_collection(source, progress)

    key = ("open", source)
    kept = JOBS.result(key)
    if kept is not None and kept.is_stale():
        JOBS.forget(key)
    label = "Drawing the practice specimens" if source in PRACTICE else f"Reading {Path(source).name}"
    return run_once(key, label, work, queue=False)


@st.cache_resource(ttl=5, show_spinner=False)
def _on_server(folder: Path, with_links: bool) -> list[Entry]:
    return known_collections() + (linked_collections() if with_links else [])
