"""One photo on the Leaf page: its pictures, the answer beside them, and the reasons below."""

import streamlit as st

from plantlab.answer import Answer
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.leaf import LeafClassifier
from plantlab.leaf.masks import outlines
from plantlab.plots.leaves import outlined_leaves
from plantlab.text import markdown_text
from plantlab.ui import answers, models
from plantlab.ui.decoded import DecodedPhoto
from plantlab.ui.latest import latest
from plantlab.ui.leaf import finding, measuring, views
from plantlab.ui.marking.marks import marks_on
from plantlab.ui.marking.tool import BoxTool, canvas_picture
from plantlab.ui.page import plain_errors, show_error
from plantlab.ui.pickers import Choice
from plantlab.ui.widgets import choose_view

_VIEWS = _REGIONS, _MASK, _OUTLINE, _EVIDENCE = ("Interior and border", "Mask", "Outline", "Evidence")


@plain_errors()
def workbench(choice: Choice, collection: Collection, classifier: LeafClassifier, is_loaded: bool) -> None:
    """Whatever needs a trained model is drawn last, so that nothing else waits for the training."""
    photo, row = DecodedPhoto(choice.photo), choice.row
    as_in_paper, marks = classifier.method == "paper", marks_on(finding.marks_key(photo), photo)
    way = finding.way_for(photo, as_in_paper, None if row is None else collection.boxes[row])
    found, refusal = [], None
    try:
        found = latest("leaves", (photo.digest, way), lambda: way.find(photo))
    except PlantlabError as error:
        photo.pixels(64)  # an unreadable file ends the page here, with one message
        refusal = error
    left, right = st.columns([3, 2], gap="large")
    with left:
        names = _VIEWS[:-1] if as_in_paper else _VIEWS
        view, pictures = choose_view(names, f"leaf_view_{len(names)}"), st.container()
        (finding.threshold_slider if as_in_paper else finding.sensitivity_slider)(photo)
        pixels_per_mm = measuring.choose_line_scale(photo, marks)
    with right:
        if refusal:
            show_error(refusal)
        else:
            chosen = finding.choose_leaf(photo, len(found))
    with pictures:
        if view == _OUTLINE or not found:
            picture = outlined_leaves(canvas_picture(photo), found) if found else canvas_picture(photo)
            tool = BoxTool(finding.marks_key(photo), photo, picture, getattr(way, "box", None), "leaf")
            tool.controls(["line"] if as_in_paper else ["box", "keep", "drop", "line"])
        elif view == _REGIONS:
            views.regions_view(found[chosen], as_in_paper, classifier.points)
        elif view == _MASK:
            views.mask_view(found[chosen], as_in_paper)
    if not found:
        return
    said, similar, sizes = st.columns(3, gap="medium")
    with sizes:
        st.markdown("**Size of the blade**")
        measuring.show_measurements(photo, found, pixels_per_mm)

    with right, plain_errors():
        model = (
            classifier
            if is_loaded
            else models.trained_model(classifier, collection, [] if row is None else [row])
        )
        models.require_unseen(model, photo)
        every = latest(
            "leaf answers",
            (found, model),
            lambda: [model.answer([parts]) for parts in way.describe(model, photo, found)],
        )
        _list_all(every)
        answers.show_answer(every[chosen])
        if as_in_paper and len(outlines(found[0].mask)) > 1:
            st.caption("This method takes all pieces for one leaf. For a sheet of leaves, choose Enhanced.")
        elif every[chosen].unsure and not as_in_paper:
            st.caption("If the leaf was cut out wrongly, open Outline and draw a box around it.")
        models.show_provenance(collection, row, is_loaded)
        models.show_training_problems(model)
    with said:
        st.markdown(f"**What each {'variant' if as_in_paper else 'part'} said**")
        answers.show_parts(every[chosen], "Variant" if as_in_paper else "Part")
    with similar:
        st.markdown("**The most similar training photos**")
        answers.show_similar(every[chosen])
    if view == _EVIDENCE:
        with pictures:
            views.evidence_view(found[chosen], model)


def _list_all(every: list[Answer]) -> None:
    if len(every) > 1:
        lines = (
            f"1. {'Unsure; the closest is ' * each.unsure}{markdown_text(each.species)}" for each in every
        )
        st.markdown("\n".join(lines))
