"""The lab's entry point: `plantlab lab`, or `streamlit run app.py`."""

import streamlit as st

from plantlab.ui.page import lab_pages, plain_errors

# An emoji, because the browser would fetch a Material icon from the internet.
st.set_page_config(page_icon="🌿", layout="wide")
with plain_errors():
    st.navigation(lab_pages(), position="top").run()
