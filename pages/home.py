"""What the lab does, and where to start."""

import streamlit as st

from plantlab.ui.collections.getting import offer_download
from plantlab.ui.home import picture_html
from plantlab.ui.page import start_page

# By page: the link, what happens there, and what its picture shows.
CARDS = {
    "leaf": (
        "Identify a leaf",
        "The lab finds the leaf, reads its surface and its margin, and ranks the species.",
        "A generated oak leaf, and its interior and border in two colours",
    ),
    "flower": (
        "Identify a flower",
        "Draw a box. The lab traces the flower inside it and compares colour and shape.",
        "A generated flower in a box, and its traced outline",
    ),
    "texture": (
        "See how it works",
        "Click a pixel and follow it, in seven steps, all the way to the answer.",
        "A generated maple leaf, and the pixels of some texture patterns lit up",
    ),
    "compare": (
        "Compare methods",
        "Measure accuracy on a whole collection, and see which species get confused.",
        "Eight kinds of generated leaves",
    ),
    "sites": (
        "Ask where it grew",
        "Can a leaf tell north from south, or does it only give away the scanner?",
        "Two generated lime leaves, one northern and one southern",
    ),
    "collections": (
        "Bring your own photos",
        "Open a folder or a zip, check its labels, and teach the lab your species.",
        "Eight kinds of generated flowers",
    ),
}

start_page("plantlab", "Identify plants from photos of leaves and flowers, and see why it works.")

with st.container(horizontal=True, vertical_alignment="center"):
    if st.button("Try it on a leaf", type="primary", icon=":material/eco:"):
        st.switch_page("pages/leaf.py")
    st.caption("One is ready for you, so you need no photo to start.")

names = list(CARDS)
for start in (0, 3):
    for column, name in zip(st.columns(3, border=True, gap="small"), names[start:], strict=False):
        link, text, description = CARDS[name]
        column.html(picture_html(name, description))
        column.page_link(
            f"pages/{name}.py", label=f"**{link}**", icon=":material/arrow_forward:", icon_position="right"
        )
        column.markdown(text)

st.subheader("Get real leaves", anchor=False)
st.markdown(
    "The lab comes with generated specimens, like those above. They are good for learning the controls, but "
    "say nothing about real plants. The starter set is the quickest way to real ones."
)
with st.container(border=True):
    offer_download("starter-leaves")
