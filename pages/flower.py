"""Draw a box, watch the boundary traced, get the species."""

from importlib.resources import files
from typing import cast

import streamlit as st

from plantlab.ui.page import loading, start_page

start_page("Flower", "Drag a box around a flower to see its outline and the likeliest species.")
with loading():
    from plantlab.flower import FlowerClassifier
    from plantlab.images import Photo
    from plantlab.ui import models
    from plantlab.ui.flower.workbench import workbench
    from plantlab.ui.pickers import choose_collection, choose_photos
    from plantlab.ui.widgets import IN_URL, choose_view

SAMPLE = "scikit-learn's flower photo"

left, right = st.columns(2)
with left:
    collection = choose_collection("flowers")
with right:
    loaded = cast(FlowerClassifier | None, models.loaded_model("flowers"))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        method = loaded.method if loaded else models.choose_method("flower_method")
        both = st.toggle("Show both tracers", key="both_tracers", **IN_URL)

if choose_view(["Identify", "Evaluate"], "flower_view") == "Evaluate":
    from plantlab.ui.flower.evaluation import evaluation

    evaluation(collection, method)
else:
    sample = None
    if collection.generated:
        sample = Photo.of(files("sklearn.datasets.images").joinpath("flower.jpg").read_bytes(), SAMPLE)
    [choice] = choose_photos("flowers", collection, sample=sample)
    workbench(choice, collection, method, both, loaded)
    if choice.photo.name == SAMPLE:
        st.caption("Photo: CC BY 2.0, credited by scikit-learn to danielbuechele and to vultilion on Flickr.")
