"""Identify a leaf, and see why."""

import streamlit as st

from plantlab.ui.page import loading, start_page

start_page("Leaf", "Upload, photograph or pick a leaf to see its likeliest species, and why.")
with loading():
    from plantlab.leaf import LeafClassifier
    from plantlab.ui import models
    from plantlab.ui.leaf.many import many_answers
    from plantlab.ui.leaf.workbench import workbench
    from plantlab.ui.paper_settings import choose_settings
    from plantlab.ui.pickers import choose_collection, choose_photos

left, right = st.columns(2)
with left:
    collection = choose_collection("leaves")
with right:
    loaded = models.loaded_model("leaves")
    if isinstance(loaded, LeafClassifier):
        classifier = loaded
    elif (method := models.choose_method("leaf_method")) == "paper":
        classifier = choose_settings().classifier
    else:
        classifier = LeafClassifier(method)

choices = choose_photos("leaves", collection, many=True)
results, files = st.container(), st.container()
with files:
    models.model_files(classifier, collection, can_save=not loaded)
with results:
    setting = collection, classifier, bool(loaded)
    if len(choices) > 1:
        workbench(many_answers(choices, *setting), *setting)
    else:
        # With no table to keep in step, a correction redraws only the workbench.
        st.fragment(workbench)(choices[0], *setting)
