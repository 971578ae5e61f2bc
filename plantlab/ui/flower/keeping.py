"""Keep what was marked: save a photo with its box, and step through a collection fixing boxes."""

from pathlib import Path

import streamlit as st

from plantlab.data import edits
from plantlab.data.catalogue import PRACTICE
from plantlab.data.collection import Collection
from plantlab.data.opening import open_collection
from plantlab.data.transfer import create_collection
from plantlab.errors import PlantlabError
from plantlab.images import Box, Photo
from plantlab.text import markdown_text
from plantlab.ui import shelf
from plantlab.ui.access import can_edit, home_for_new_collections, is_shared, room_left
from plantlab.ui.collections.gallery import species_box
from plantlab.ui.page import show_error
from plantlab.ui.pickers import pick_row
from plantlab.ui.visitors import current_visitor


def step_through(collection: Collection, row: int, box: Box) -> None:
    """Buttons to the neighbouring photos, and one that stores the box on the way."""
    with st.container(horizontal=True, vertical_alignment="center"):
        moves = [
            st.button(name, on_click=pick_row, args=("flowers", collection, (row + step) % len(collection)))
            for name, step in (("Previous", -1), ("Next", 1))
        ]
        if can_edit(collection):
            unchanged = box == collection.boxes[row]
            moves.append(
                st.button(
                    "Save the box, then next", disabled=unchanged, on_click=_fix, args=(collection, row, box)
                )
            )
        st.caption(f"Photo {row + 1:,} of {len(collection):,}", width="content")
    if error := st.session_state.pop("_box_error", None):
        show_error(error)
    elif any(moves):
        st.rerun()


def _fix(collection: Collection, row: int, box: Box) -> None:
    try:
        edits.set_box(collection, collection.table["file"][row], box)
    except PlantlabError as error:
        st.session_state["_box_error"] = PlantlabError(str(error))
    else:
        pick_row("flowers", collection, (row + 1) % len(collection))


def save_to_collection(photo: Photo, box: Box, collection: Collection) -> None:
    targets = _writable_collections()
    with st.form("save_flower", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        species = species_box(collection, "Species", "flower_species")
        names = list(targets)
        target = st.selectbox(
            "Into the collection",
            names,
            index=next(
                (place for place, name in enumerate(names) if targets[name] == collection.source), None
            ),
            accept_new_options=True,
            placeholder="Choose, or type a new name",
            width=320,
        )
        submitted = st.form_submit_button("Save the photo and its box", type="primary")
    if submitted:
        try:
            if not (species and target):
                raise PlantlabError("Nothing was saved. Name the species and the collection first.")
            room_left(len(photo.file_bytes()))
            source = targets.get(target) or create_collection(target, "flowers", home_for_new_collections())
            _store(open_collection(source), photo, species, box)
        except PlantlabError as error:
            show_error(error)
        else:
            shelf.refresh()
            st.session_state["_flower_saved"] = f"Saved as {species} in {target}."
            st.rerun()
    if saved := st.session_state.pop("_flower_saved", None):
        st.success(markdown_text(saved), icon=":material/check:")


def _store(collection: Collection, photo: Photo, species: str, box: Box) -> None:
    """A photo that is there already gets the new species and box, and no second copy."""
    same = collection.table["file"][collection.table["digest"] == photo.digest].tolist()
    if not same:
        edits.add_photo(collection, photo, species, box=box)
    for file in same:
        edits.relabel(collection, file, species)
        edits.set_box(collection, file, box)


def _writable_collections() -> dict[str, Path]:
    own = current_visitor().folder
    sources = {
        name: Path(entry.source)
        for name, entry in shelf.entries("flowers").items()
        if entry.source not in PRACTICE
    }
    return {
        name: path for name, path in sources.items() if not is_shared() or (own and path.is_relative_to(own))
    }
