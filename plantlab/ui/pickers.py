"""Choosing a collection and photos. Both choices are shared by all pages, and kept in the URL."""

from __future__ import annotations

import random
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.text import markdown_text
from plantlab.ui import shelf
from plantlab.ui.page import plain_errors
from plantlab.ui.uploads import as_photos, camera_box, upload_box
from plantlab.ui.visitors import current_visitor
from plantlab.ui.widgets import IN_URL

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

_SINGULAR = {"leaves": "leaf", "flowers": "flower"}
_labels: WeakKeyDictionary[Collection, dict[str, int]] = WeakKeyDictionary()


class Choice(NamedTuple):
    photo: Photo
    row: int | None  # in the collection's table, also for an upload that is identical to one of its images


def choose_collection(kind: str, *, allow_empty: bool = False) -> Collection:
    """A select box of the collections of "leaves" or "flowers"; the kind is its key in the URL."""
    entries = shelf.entries(kind)
    wanted = st.session_state.pop(f"_next_{kind}", None)
    for name, entry in entries.items():
        if entry.source == wanted:
            st.session_state[kind] = name
    name = st.selectbox("Collection", list(entries), key=kind, **IN_URL)
    with plain_errors():
        collection = shelf.opened(entries[name].source)
    if collection.generated:
        st.caption(
            f":orange-badge[Generated] {collection.summary}: drawn for practice, so results say nothing "
            "about real plants. Get real photos on the Collections page."
        )
    else:
        credit = f" Credit: {collection.credit}." if collection.credit else ""
        st.caption(markdown_text(f"{collection.summary}.{credit}"))
    if not len(collection) and not allow_empty:
        st.info("This collection has no photos yet. Add some on the Collections page, or choose another.")
        st.stop()
    return collection


def choose_photos(
    kind: str, collection: Collection, many: bool = False, *, sample: Photo | None = None
) -> list[Choice]:
    """Upload, photograph or pick photos; there is always at least one. An upload may turn out unreadable.

    `sample` is shown first to a visitor who has chosen nothing yet.
    """
    key, uploads = _SINGULAR[kind], current_visitor().uploads
    if sample and kind not in uploads and key not in st.query_params:
        uploads[kind] = [sample]

    def receive(files: list[UploadedFile]) -> None:
        uploads[kind] = as_photos(files)

    def receive_snapshot(files: list[UploadedFile]) -> None:
        receive(files)
        st.session_state["_snapshots"] = snapshots + 1  # a new key closes the camera

    snapshots = st.session_state.get("_snapshots", 0)

    left, right = st.columns(2)
    with left:
        label = f"Upload {key} photos" if many else f"Upload a {key} photo"
        upload_box(label, f"upload_{key}", receive, many=many)
    with right:
        photos = uploads.setdefault(kind, [])[: None if many else 1]
        if photos:
            using = photos[0].name if len(photos) == 1 else f"{len(photos)} photos"
            st.text_input("In use", using, disabled=True)
            choices = [Choice(photo, _row_of(photo, collection)) for photo in photos]
        else:
            rows = _rows_by_label(collection)
            picked = st.selectbox(
                "Or pick from the collection",
                list(rows),
                key=key,
                **IN_URL,
            )
            choices = [Choice(collection.photos[rows[picked]], rows[picked])]
        with st.container(horizontal=True):
            if photos:
                st.button("Pick from the collection", icon=":material/close:", on_click=uploads[kind].clear)
            st.button(
                "Random",
                icon=":material/shuffle:",
                on_click=lambda: pick_row(kind, collection, random.randrange(len(collection))),
            )
            camera = st.popover(
                "Camera", icon=":material/photo_camera:", key=f"_camera_{snapshots}", on_change="rerun"
            )
        if camera.open:  # the browser asks for the camera as soon as the widget exists
            with camera:
                camera_box(f"Photograph a {key}", f"camera_{key}", receive_snapshot)
    return choices


def pick_row(kind: str, collection: Collection, row: int) -> None:
    """Choose this row of the collection. Call it from a callback, or before `choose_photos` is drawn."""
    current_visitor().uploads[kind] = []
    st.session_state[_SINGULAR[kind]] = list(_rows_by_label(collection))[row]


def _rows_by_label(collection: Collection) -> dict[str, int]:
    if collection not in _labels:
        pairs = zip(collection.table["species"], collection.table["file"], strict=True)
        names = (file if file.startswith(f"{species}/") else f"{species} · {file}" for species, file in pairs)
        _labels[collection] = {name: row for row, name in enumerate(names)}
    return _labels[collection]


def _row_of(photo: Photo, collection: Collection) -> int | None:
    with suppress(PlantlabError):
        same = (collection.table["digest"] == photo.digest).to_numpy().nonzero()[0]
        if len(same):
            return int(same[0])
    return None
