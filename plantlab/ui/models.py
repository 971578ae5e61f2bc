"""The model behind a page: loaded from a file, or trained on the collection without the photo it judges."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from plantlab import deep
from plantlab.classifier import METHODS, ImageClassifier
from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.text import file_name, markdown_text
from plantlab.training import Classifier, held_out_rows, train
from plantlab.ui.uploads import upload_box
from plantlab.ui.widgets import IN_URL
from plantlab.ui.work import has_run, run_once

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

_METHOD_NAMES = {"enhanced": "Enhanced", "paper": "As in the paper", "deep": "Deep (DINOv2)"}


def choose_method(key: str) -> str:
    """The method switch. Without the deep extra, that choice says how to get it and stops."""
    method = st.segmented_control(
        "Method",
        METHODS,
        default="enhanced",
        required=True,
        format_func=_METHOD_NAMES.__getitem__,
        key=key,
        help="Enhanced copes best with other plants and cameras. Deep adds a pretrained network to it.",
        **IN_URL,
    )
    if method == "deep" and not deep.available():
        st.info(markdown_text(deep.HOW_TO_INSTALL))
        st.stop()
    return str(method)


def trained_model(classifier: Classifier, collection: Collection, rows: Sequence[int] = ()) -> Classifier:
    """`classifier` trained on the collection without `rows` and their plants; shared by all visitors."""
    without = held_out_rows(collection, rows) if rows else ()
    return run_once(
        _key(classifier, collection, without),
        f"Learning the {classifier.kind} of {collection.name}",
        lambda progress: train(classifier, collection, without, progress),
    )


def _key(classifier: ImageClassifier, collection: Collection, without: tuple[int, ...]) -> tuple[object, ...]:
    return "model", classifier.kind, tuple(classifier.get_params().items()), collection.fingerprint, without


def loaded_model(kind: str) -> ImageClassifier | None:
    """The model that this visitor loaded from a file, which takes the place of the collection's."""
    loaded = st.session_state.get(f"_loaded_{kind}")
    if loaded is None:
        return None
    name, model = loaded
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Using the saved model **{markdown_text(name)}** ({len(model.classes_)} species).")
        st.button("Use the collection instead", on_click=st.session_state.pop, args=(f"_loaded_{kind}",))
    return model  # type: ignore[no-any-return]


def identity(model: ImageClassifier) -> tuple[object, ...]:
    """Equal for models that give the same answers."""
    training = model.training_
    return (
        *model.get_params().items(),
        *model.classes_,
        hash(training.digests),
        hash(training.labels.tobytes()),
    )


def require_unseen(model: ImageClassifier, photo: Photo) -> None:
    """A loaded model may know the photo. Stop if it was picked, and only warn if it was uploaded."""
    if photo.digest in model.training_.digests:
        st.info(
            f"This model trained on {markdown_text(photo.name)}, so it is no fair test. Upload a new photo."
        )
        if photo.path:
            st.stop()


def show_provenance(collection: Collection, row: int | None, is_loaded: bool) -> None:
    notes = []
    if row is not None and isinstance(species := collection.table["species"][row], str):
        notes.append(f"Labelled **{markdown_text(species)}**.")
        if not is_loaded:
            notes.append("The model did not train on this photo.")
        if not is_loaded and (collection.table["species"] == species).sum() == 1:
            notes.append("It is the only one of its species, so the model cannot know it. Add more.")
    if collection.generated and not is_loaded:
        notes.append("The model knows only generated specimens, so it cannot name a real plant.")
    st.caption(" ".join(notes))


def model_files(classifier: ImageClassifier, collection: Collection, can_save: bool = True) -> None:
    """Save a model of the whole collection, or load one."""
    kind = classifier.kind

    def receive(files: list[UploadedFile]) -> None:
        from plantlab.loading import load_model

        model = load_model(files[0])
        if model.kind != kind:
            raise PlantlabError(f"{files[0].name} is a model of {model.kind}. Load one of {kind} here.")
        st.session_state[f"_loaded_{kind}"] = files[0].name, model

    def content(model: ImageClassifier) -> bytes:
        file = io.BytesIO()
        model.write(file)
        return file.getvalue()

    with st.expander("Save or load a model", icon=":material/save:"):
        saving, loading = st.columns(2)
        with loading:
            upload_box("Load a saved model", f"model_{kind}", receive)
        if not can_save:
            return
        with saving:
            st.caption("A saved model learns from all photos of the collection and holds small copies.")
            key = _key(classifier, collection, ())
            if has_run(key) or st.session_state.get("_model_to_save") == key:
                model = trained_model(classifier, collection)
                name = f"{file_name(collection.name)}.plantlab"
                st.download_button("Save the model", lambda: content(model), name, on_click="ignore")
            else:
                st.button(
                    "Train a model to save", on_click=st.session_state.update, args=({"_model_to_save": key},)
                )


def show_training_problems(model: ImageClassifier) -> None:
    if model.problems_:
        with st.expander(f"Notes on the training photos ({len(model.problems_)})", icon=":material/warning:"):
            st.text("\n".join(model.problems_[:200]))
