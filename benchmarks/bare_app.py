"""The peer for the page benchmarks: a bare Streamlit page with one slider and one photo."""

import numpy as np
import streamlit as st


@st.cache_resource
def photo() -> np.ndarray:
    from importlib.util import find_spec
    from pathlib import Path

    from PIL import Image

    # Found without importing scikit-learn, which would slow the first page.
    folder = Path(getattr(find_spec("sklearn"), "origin", "")).parent
    return np.asarray(Image.open(folder / "datasets/images/flower.jpg"))


level = st.slider("Level", 0, 100, 50)
st.title("Bare")
st.image(np.maximum(photo(), level), output_format="JPEG")
