"""Offer the published sets, with size, source and credit shown before anything is fetched."""

from functools import partial
from urllib.parse import urlsplit

import streamlit as st

from plantlab.data.downloads import address_of, download, downloaded
from plantlab.data.sets import SETS
from plantlab.errors import PlantlabError
from plantlab.text import markdown_text
from plantlab.ui import shelf
from plantlab.ui.access import is_shared
from plantlab.ui.jobs import JOBS
from plantlab.ui.page import show_error
from plantlab.ui.work import run_once


def published_sets() -> None:
    names = list(SETS)
    for start in range(0, len(names), 2):
        for column, name in zip(st.columns(2, border=True), names[start : start + 2], strict=False):
            with column:
                offer_download(name)


def offer_download(name: str) -> None:
    """One set's facts and a button that fetches it and makes it the chosen collection."""
    wanted, asked = SETS[name], st.session_state.setdefault("_downloads", set())
    st.markdown(f"**{wanted.title}** · {wanted.size}  \n{wanted.contents}")
    source = urlsplit(address_of(wanted)).netloc
    st.caption(markdown_text(f"Source: {source}. Credit: {wanted.about.credit}. {wanted.terms}"))
    if name in asked and not is_shared():
        key = ("download", name)
        try:
            folder = run_once(key, f"Downloading {name}", partial(download, name), on_cancel=asked.clear)
        except PlantlabError as error:
            asked.discard(name)
            show_error(error)
        else:
            asked.discard(name)
            JOBS.forget(key)
            shelf.select(wanted.about.kind or "leaves", folder)
            st.session_state["_next_tab"] = "Gallery"
            st.rerun()
    if downloaded(name):
        st.badge("In your collections", icon=":material/check:", color="green")
    elif is_shared():
        st.caption(f"Whoever runs this lab can add it with `plantlab download {name}`.")
    else:
        st.button(
            "Download", key=f"download_{name}", icon=":material/download:", on_click=asked.add, args=(name,)
        )
