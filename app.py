"""The lab's entry point: `plantlab lab`, or `streamlit run app.py`."""

import streamlit as st

from plantlab.ui.page import lab_pages, plain_errors

with plain_errors():
    st.navigation(lab_pages(), position="top").run()
