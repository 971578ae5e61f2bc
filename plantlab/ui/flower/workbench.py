"""One photo on the Flower page: the canvas, the answer beside it, and the details below."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from plantlab.answer import Answer
from plantlab.cutout.masks import resized_mask
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.flower import FlowerClassifier, Outline, PaperFeatures
from plantlab.images import Box, Photo, Pixels
from plantlab.learn import Parts
from plantlab.plots.flowers import with_flower
from plantlab.plots.overlays import dimmed
from plantlab.text import file_name
from plantlab.ui import answers, models
from plantlab.ui.flower import keeping, paper_steps, settings
from plantlab.ui.flower.specimen import Specimen, cut_out_png
from plantlab.ui.latest import latest
from plantlab.ui.marking.marks import marks_on
from plantlab.ui.marking.tool import BoxTool, canvas_picture
from plantlab.ui.page import plain_errors, show_error
from plantlab.ui.pickers import Choice
from plantlab.ui.widgets import choose_view

_VIEWS = _WHY, _TRACER, _FEATURES, _SAVE = (
    "Why this answer",
    "The paper's tracer",
    "The paper's features",
    "Save",
)
_KEY = "flower_marks"
_TOOLS = {"enhanced": ("keep", "drop"), "paper": ("point",)}
_LEGEND = {
    "enhanced": "Blue: the enhanced outline.",
    "paper": "Yellow: the paper's, with its four edge points.",
}


@st.fragment
@plain_errors()
def workbench(
    choice: Choice, collection: Collection, method: str, both: bool, loaded: FlowerClassifier | None
) -> None:
    """Whatever needs a trained model is drawn last, so that nothing else waits for the training."""
    photo, row = choice
    specimen, marks = Specimen.of(photo), marks_on(_KEY, photo)
    stored = None if row is None else collection.boxes[row]
    box = marks.box or stored or specimen.proposed_box()
    own = "paper" if method == "paper" else "enhanced"
    tracers = sorted(_TOOLS, key=own.__eq__) if both else [own]
    paper = loaded if loaded and own == "paper" else settings.paper_classifier()

    def outline_by(tracer: str) -> Outline:
        if tracer == "paper":
            return specimen.paper(box, marks, settings.chosen_tracer())
        return specimen.enhanced(box, marks)

    picture, refusal = canvas_picture(photo), None
    try:
        outlines = tuple(map(outline_by, tracers))
        features = paper.paper_features
        picture = latest("flower picture", (outlines, features), lambda: _drawn(picture, outlines, features))
    except PlantlabError as error:
        refusal = error
    classifier = loaded or (paper if own == "paper" else FlowerClassifier(method))

    def description() -> Parts:
        outline = outline_by(own)
        return latest(
            "flower parts", (outline, classifier.describer), lambda: classifier.describe_outline(outline)
        )

    left, right = st.columns([3, 2], gap="large")
    with left:
        tool = BoxTool(_KEY, photo, picture, box, "flower")
        if marks.box and not refusal and method != "deep":
            description()  # with nothing else sent meanwhile, the browser is free to draw the new outline
        tools = ["box", *(tool for tracer in _TOOLS if tracer in tracers for tool in _TOOLS[tracer])]
        origin = "your box" if marks.box else "the collection's box" if stored else "a proposed box"
        legend = [f"White: {origin}.", *(_LEGEND[tracer] for tracer in tracers), "Hatched: the pistil area."]
        tool.controls(tools, " ".join(legend))
        if row is not None:
            keeping.step_through(collection, row, box)
    if refusal:
        with right:
            show_error(refusal)
        return

    view = choose_view(_VIEWS, "flower_detail")
    if view == _TRACER:
        # Unless the paper's outline is on the canvas, its settings need redraw only this view.
        (_tracer_view if "paper" in tracers else st.fragment(_tracer_view))(outline_by)
    elif view == _FEATURES:
        traced = outline_by("paper")
        measured = paper.paper_features.measure(traced.working_image, traced.working_mask)
        if paper is not loaded:
            settings.feature_settings()
        wheel, bars = st.columns([2, 3])
        with wheel:
            paper_steps.colour_cells(measured)
    elif view == _SAVE:
        _save_view(photo, outline_by(own), box, collection)
        if not loaded:
            models.model_files(classifier, collection)

    def trained(untrained: FlowerClassifier) -> FlowerClassifier:
        if untrained is loaded:
            return untrained
        return models.trained_model(untrained, collection, () if row is None else [row])

    with right, plain_errors():
        model = trained(classifier)
        models.require_unseen(model, photo)
        answer = model.answer([description()])
        answers.show_answer(answer)
        models.show_provenance(collection, row, loaded is not None)
        models.show_training_problems(model)
    if view == _WHY:
        _reasons(answer, method)
    elif view == _FEATURES:
        with bars:
            paper_steps.features_beside_match(measured, trained(paper))


@plain_errors()
def _tracer_view(outline_by: Callable[[str], Outline]) -> None:
    settings.tracer_settings()
    if trace := outline_by("paper").trace:
        paper_steps.tracer_steps(trace)


def _drawn(picture: Pixels, outlines: tuple[Outline, ...], features: PaperFeatures) -> Pixels:
    """The last outline is the one that is identified."""
    *others, own = outlines
    if own.trace:
        pistil = features.measure(own.working_image, own.working_mask).pistil
    else:
        small = picture[::2, ::2]  # about the size that the paper works on
        mask = resized_mask(own.working_mask, small.shape)
        pistil = features.measure(small, mask).pistil if mask.any() else mask
    if not others:
        picture = dimmed(picture, own.working_mask, 0.7)
    for other in others:
        picture = with_flower(picture, other)
    return with_flower(picture, own, pistil)


def _reasons(answer: Answer, method: str) -> None:
    similar, parts = st.columns([3, 2], gap="large")
    with similar:
        st.markdown("**The most similar training photos**")
        answers.show_similar(answer)
    if method != "paper":
        with parts:
            answers.show_parts(answer, "Part of the description")


def _save_view(photo: Photo, outline: Outline, box: Box, collection: Collection) -> None:
    keeping.save_to_collection(photo, box, collection)
    marks = marks_on(_KEY, photo)
    st.download_button(
        "Download the cut-out",
        lambda: cut_out_png(photo, outline, box, marks),
        f"{file_name(PurePath(photo.name).stem)}-cut-out.png",
        "image/png",
        on_click="ignore",
        icon=":material/download:",
    )
