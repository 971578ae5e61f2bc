"""The peer for the page benchmarks: a bare Streamlit page with one slider and one picture."""

import numpy as np
import streamlit as st

level = st.slider("Level", 0, 100, 50)
st.title("Bare")
st.image(np.full((400, 600, 3), level, np.uint8), output_format="JPEG")
