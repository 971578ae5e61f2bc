"""Bring photos and whole collections in, and take a collection out."""

import io
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from plantlab.data import edits
from plantlab.data.catalogue import linked_collections, locate, set_link
from plantlab.data.collection import Collection
from plantlab.data.places import own_folder
from plantlab.data.transfer import create_collection, export_zip, import_zip
from plantlab.errors import PlantlabError
from plantlab.text import file_name, markdown_text
from plantlab.ui import shelf
from plantlab.ui.access import can_edit, home_for_new_collections, is_shared, room_left
from plantlab.ui.collections.gallery import species_box
from plantlab.ui.page import show_error
from plantlab.ui.uploads import as_photos, upload_box

BROWSER_EXPORT_BYTES = 500 * 10**6  # a download is held in memory


def add_photos(collection: Collection) -> None:
    if not can_edit(collection):
        st.info("This collection cannot be changed here. Start your own under **New collection**.")
        return
    with st.container(horizontal=True):
        species = species_box(collection, "Species of the photos", "add_species")
        plant = st.text_input(
            "Plant (optional)",
            key="add_plant",
            width=320,
            help="A name such as tree 1. Photos of one plant are kept together when accuracy is measured.",
        )

    def receive(files: list[UploadedFile]) -> None:
        room_left(sum(file.size for file in files))
        refused = []
        for photo in as_photos(files):
            try:
                edits.add_photo(collection, photo, species or "", plant=plant)
            except PlantlabError as error:
                refused.append(PlantlabError(str(error)))
        st.session_state["_added"] = (len(files) - len(refused), species, refused)

    label = (
        f"Drop photos of {markdown_text(species)}" if species else "Name the species, then drop its photos"
    )
    upload_box(label, "add_photos", receive, many=True, disabled=not species)
    count, added_to, refused = st.session_state.pop("_added", (0, None, []))
    if count:
        st.success(f"Added {count} to {markdown_text(added_to)}.", icon=":material/check:")
    for error in refused:
        show_error(error)


def export(collection: Collection) -> None:
    if is_shared() and not can_edit(collection):
        st.info("Guests can export the collections that they made.")
        return
    size = sum(photo.path.stat().st_size for photo in collection.photos if photo.path and photo.path.exists())
    name = f"{file_name(collection.name)}.zip"
    st.markdown(
        f"One ZIP of about {max(1, round(size / 10**6)):,} MB: the untouched photos, and a sheet with your "
        "labels, boxes and exclusions. It opens again whole, here or in another lab."
    )

    def content() -> io.BytesIO:
        buffer = io.BytesIO()
        export_zip(collection, buffer)
        return buffer

    if size <= BROWSER_EXPORT_BYTES or is_shared():
        st.download_button(
            "Export as ZIP", content, name, "application/zip", on_click="ignore", type="primary"
        )
    elif st.button("Export as ZIP", type="primary"):
        target = own_folder() / "exports" / name
        with st.spinner("Writing the ZIP"):
            export_zip(collection, target)
        st.success(f"Saved as {markdown_text(target)}.")


def new_collection(kind: str) -> None:
    """Three ways in. It comes before the choice of collection, so it works when that cannot be opened."""
    columns = st.columns(2 if is_shared() else 3, border=True)
    with columns[0], st.form("create", border=False, clear_on_submit=True):
        name = st.text_input("Start an empty one", placeholder="Garden trees", max_chars=80)
        if st.form_submit_button("Create"):
            try:
                room_left(0)
                _show(kind, create_collection(name, kind, home_for_new_collections()), "Add photos")
            except PlantlabError as error:
                show_error(error)
    with columns[1]:
        imported: dict[str, tuple[str, Path]] = st.session_state.setdefault("_imported", {})

        def receive(files: list[UploadedFile]) -> None:
            (file,) = files
            if file.file_id not in imported:
                made = import_zip(file, file.name, kind, home_for_new_collections(), room_left(0))
                imported[file.file_id] = made.kind or kind, made.source
            shelf.select(*imported[file.file_id])
            st.session_state["_next_tab"] = "Gallery"

        upload_box(
            "Upload a ZIP of species folders, or of photos and a sheet", "import_zip", receive, types=["zip"]
        )
    if not is_shared():
        with columns[2]:
            _open_folder(kind)


def forget_button(collection: Collection) -> None:
    linked = not is_shared() and any(entry.source == collection.source for entry in linked_collections())
    if linked and st.button("Remove from the list", help="The folder and your edits are kept."):
        set_link(collection.source, None)
        shelf.refresh()
        st.rerun()


def _open_folder(kind: str) -> None:
    with st.form("open_folder", border=False):
        path = st.text_input("Open a folder or archive on this machine", placeholder="~/Pictures/leaves")
        if st.form_submit_button("Open it"):
            try:
                source = locate(path.strip().strip("\"'"))
                shelf.opened(source)
                set_link(source, kind)
                _show(kind, source, "Gallery")
            except PlantlabError as error:
                show_error(error)


def _show(kind: str, source: Path, tab: str) -> None:
    shelf.select(kind, source)
    st.session_state["_next_tab"] = tab
    st.rerun()
