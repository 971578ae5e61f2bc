"""The paper's classifier for the subject on show, which it never trained on."""

from typing import cast

import streamlit as st

from plantlab.explore.decision import surface_model
from plantlab.explore.specimen import WORKING_SIDE
from plantlab.leaf.classifier import LeafClassifier
from plantlab.text import markdown_text
from plantlab.ui.models import trained_model
from plantlab.ui.texture.subject import Subject


def paper_model(subject: Subject) -> tuple[LeafClassifier, list[str]]:
    """The model, and the lines of Python that train it. A caption says what it learnt from."""
    if subject.collection is None:
        st.caption("The model knows brick, grass and gravel from parts of the pictures that are not shown.")
        return surface_model(), ["model = explore.surface_model()"]
    rows = [] if subject.row is None else [subject.row]
    model = cast(LeafClassifier, trained_model(LeafClassifier(method="paper"), subject.collection, rows))
    source = ("generated " if subject.collection.generated else "") + f"images of {subject.collection.name}"
    size = ", and gets it at the size of those images" if subject.max_side > WORKING_SIDE else ""
    st.caption(
        markdown_text(
            f"The model learnt from {len(model.training_.rows):,} {source}, never from this leaf{size}."
        )
    )
    unseen = f"training.held_out_rows(collection, {rows})" if rows else "()"
    return model, [
        f"unseen = {unseen}",
        'model = training.train(leaf.LeafClassifier(method="paper"), collection, without=unseen)',
    ]
