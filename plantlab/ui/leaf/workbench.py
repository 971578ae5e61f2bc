"""One photo on the Leaf page: its pictures, the answer beside them, and the reasons below."""

from typing import Any

import streamlit as st

from plantlab import leaf as leaves
from plantlab.answer import Answer
from plantlab.cutout.marks import grown_box
from plantlab.cutout.masks import bounding_box, resized_mask
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.images import Photo, shrink
from plantlab.leaf import FoundLeaf, LeafClassifier
from plantlab.plots.leaves import outlined_leaves
from plantlab.text import markdown_text
from plantlab.ui import answers, models
from plantlab.ui.box_tool import Marks, box_tool, canvas_picture, marks_on
from plantlab.ui.latest import latest
from plantlab.ui.leaf import measuring, views
from plantlab.ui.page import plain_errors, show_error
from plantlab.ui.pickers import Choice

_KEY = "leaf_marks"
_DRAWN_SIDE = 1600


@st.fragment
@plain_errors()
def workbench(choice: Choice, collection: Collection, classifier: LeafClassifier, is_loaded: bool) -> None:
    """Whatever needs a trained model is drawn last, so that nothing else waits for the training."""
    photo, row = choice
    as_in_paper, marks = classifier.method == "paper", marks_on(_KEY, photo)
    box = marks.box or (None if row is None else collection.boxes[row])
    left, right = st.columns([3, 2], gap="large")
    with left:
        names = ["Interior and border", "Mask", "Outline", *([] if as_in_paper else ["Evidence"])]
        tabs = regions, mask, outline, *evidence = st.tabs(
            names, key=f"leaf_view_{len(names)}", on_change="rerun"
        )
        threshold = _choose_threshold(photo) if as_in_paper else _choose_sensitivity(photo)
    request = (photo.digest, as_in_paper, box, marks.strokes, threshold)
    try:
        found = latest(
            "leaf leaves", request, lambda: _find(photo, as_in_paper, Marks(box, marks.strokes), threshold)
        )
    except PlantlabError as error:
        with right:
            show_error(error)
        found = []
    if outline.open or not found:
        with next(tab for tab in tabs if tab.open):
            picture = outlined_leaves(canvas_picture(photo), found) if found else canvas_picture(photo)
            box_tool(
                _KEY,
                photo,
                picture,
                box,
                ["line"] if as_in_paper else ["box", "keep", "drop", "line"],
                "leaf",
            )
    if not found:
        return
    with right:
        leaf = found[_choose_leaf(photo, len(found))]
    if regions.open:
        with regions:
            views.regions_view(leaf, as_in_paper, classifier.points)
    elif mask.open:
        with mask:
            views.mask_view(leaf, as_in_paper)
    said, similar, sizes = st.columns(3, gap="large")
    with sizes:
        st.markdown("**Size of the blade**")
        measuring.show_measurements(photo, found, marks)

    with right, st.container(key="leaf_answer"), plain_errors():
        model = (
            classifier
            if is_loaded
            else models.trained_model(classifier, collection, () if row is None else [row])
        )
        models.require_unseen(model, photo)
        every = latest("leaf answers", (found, model), lambda: _answers(model, photo, found, threshold))
        answer = every[found.index(leaf)]
        answers.show_answer(answer)
        models.show_provenance(collection, row, is_loaded)
        if len(every) > 1:
            st.markdown("\n".join(f"{number}. {_verdict(each)}" for number, each in enumerate(every, 1)))
        models.show_training_problems(model)
    with said:
        st.markdown(f"**What each {'variant' if as_in_paper else 'part'} said**")
        answers.show_parts(answer, "Variant" if as_in_paper else "Part")
    with similar:
        st.markdown("**The most similar training photos**")
        answers.show_similar(answer)
    if evidence and evidence[0].open:
        with evidence[0]:
            views.evidence_view(
                leaf, lambda: latest("leaf evidence", (leaf, model), lambda: model.evidence(leaf))
            )


def _choose_threshold(photo: Photo) -> float | None:
    automatic = latest("leaf otsu", photo.digest, lambda: leaves.otsu_threshold(photo.pixels()))
    chosen = st.slider(
        f"Threshold (Otsu's is {automatic})",
        0,
        255,
        automatic,
        key=f"_threshold_{photo.digest}",
        help="Pixels this dark or darker are leaf. Raise it if parts are missing; lower it to lose a shadow.",
    )
    return None if chosen == automatic else chosen


def _choose_sensitivity(photo: Photo) -> float:
    return st.select_slider(
        "Threshold sensitivity",
        (0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.5, 2.0, 3.0),
        1.0,
        key=f"_sensitivity_{photo.digest}",
        help="Raise it if pale parts are missing; lower it to lose a shadow. On a cluttered background, open "
        "Outline and draw a box.",
    )


def _find(photo: Photo, as_in_paper: bool, marks: Marks, threshold: Any) -> list[FoundLeaf]:
    if not as_in_paper:
        return leaves.find_leaves(photo, marks.box, marks.strokes, threshold)
    pixels = photo.pixels()
    mask = leaves.segment(Photo.of(pixels, photo.name), "paper", threshold=threshold)
    box = left, top, right, bottom = grown_box(bounding_box(mask), 0.03, mask.shape)
    crop = shrink(pixels[top:bottom, left:right], _DRAWN_SIDE)
    return [FoundLeaf(crop, resized_mask(mask[top:bottom, left:right].copy(), crop.shape), box, photo.shape)]


def _choose_leaf(photo: Photo, count: int) -> int:
    if count == 1:
        return 0
    return st.pills(
        f"This photo has {count} leaves; Outline shows their numbers.",
        range(count),
        default=0,
        required=True,
        format_func=lambda index: f"Leaf {index + 1}",
        key=f"_leaf_{photo.digest}_{count}",
    )


def _answers(model: Any, photo: Photo, found: list[FoundLeaf], threshold: float | None) -> list[Answer]:
    if model.method == "paper":
        return [model.answer([vars(leaves.paper_texture(photo, model.ffirst, threshold))])]
    return [model.answer([model.describe_leaf(leaf)]) for leaf in found]


def _verdict(answer: Answer) -> str:
    return f"{'Unsure; the closest is ' if answer.unsure else ''}{markdown_text(answer.species)}"
