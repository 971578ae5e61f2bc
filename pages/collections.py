"""Browse, check, edit, import and download collections."""

import streamlit as st

from plantlab.data.about import KINDS
from plantlab.ui.access import is_shared
from plantlab.ui.collections import adding, checks, gallery, getting
from plantlab.ui.page import start_page
from plantlab.ui.pickers import choose_collection

start_page(
    "Collections",
    "The labelled photos that the lab learns from. What you choose here is used on every other page.",
)
if is_shared():
    st.caption(
        "This lab is shared. What you add is yours alone and is removed after you leave: export it first."
    )

# A new or downloaded collection is shown at once, on the tab that comes next.
if "_next_kind" in st.session_state:
    st.session_state["kind"] = st.session_state.pop("_next_kind")
if "_next_tab" in st.session_state:
    st.session_state.update(tab=st.session_state.pop("_next_tab"), way_in=None)

with st.container(horizontal=True, horizontal_alignment="distribute"):
    kind = st.segmented_control(
        "Photos of",
        KINDS,
        default="leaves",
        required=True,
        format_func=str.capitalize,
        key="kind",
        bind="query-params",
        label_visibility="collapsed",
    )
    way_in = st.pills(
        "More collections",
        ["New collection", "Get real photos"],
        key="way_in",
        bind="query-params",
        label_visibility="collapsed",
    )
if way_in == "New collection":
    adding.new_collection(kind)
elif way_in == "Get real photos":
    getting.published_sets()

collection = choose_collection(kind, allow_empty=True)
adding.forget_button(collection)
if len(collection.problems):
    st.warning(f"Skipped or in need of a look: {len(collection.problems):,}. See **Problems**.")

views = {
    "Gallery": lambda: gallery.gallery(collection, kind),
    "Species": lambda: checks.species_counts(collection),
    "Problems": lambda: checks.problems(collection),
    "Identical images": lambda: checks.identical_images(collection),
    "Add photos": lambda: adding.add_photos(collection),
    "Export": lambda: adding.export(collection),
}
for tab, draw in zip(st.tabs(list(views), key="tab", on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab:
            draw()
