"""What every page starts with, and how it reports bad input."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import streamlit as st

from plantlab.errors import PlantlabError
from plantlab.text import markdown_text
from plantlab.ui import LAB_FOLDER
from plantlab.ui.visitors import current_visitor

_PAGES = {
    "home": ("Home", "home"),
    "leaf": ("Leaf", "eco"),
    "flower": ("Flower", "local_florist"),
    "texture": ("Texture", "texture"),
    "compare": ("Compare", "leaderboard"),
    "sites": ("Sites", "location_on"),
    "collections": ("Collections", "photo_library"),
}


def lab_pages() -> list[Any]:
    """Set up the browser tab and return the pages for `st.navigation`."""
    # An emoji, because the browser would fetch a Material icon from the internet.
    st.set_page_config(page_icon="🌿", layout="wide")
    st.session_state["_has_navigation"] = True
    return [
        st.Page(LAB_FOLDER / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in _PAGES.items()
    ]


def start_page(title: str, lead: str) -> None:
    if "_has_navigation" not in st.session_state:
        # Until st.navigation has run once, Streamlit serves a link to pages/ without running app.py.
        st.navigation(lab_pages(), position="top")
        st.rerun()
    current_visitor()
    st.title(title, anchor=False)
    st.markdown(lead)


def loading() -> AbstractContextManager[object]:
    """Goes around a page's imports, which take seconds the first time, so that its heading need not wait."""
    return st.spinner("Starting the lab")


def show_error(error: PlantlabError) -> None:
    st.error(markdown_text(error), icon=":material/error:")


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show bad input as a message and stop. Every page runs inside this; a fragment needs its own."""
    try:
        yield
    except PlantlabError as error:
        show_error(error)
        st.stop()
