"""A paged gallery in which photos can be ticked, then relabelled or excluded."""

import pandas as pd
import streamlit as st

from plantlab.batch import run_batch
from plantlab.data import edits
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.text import markdown_text
from plantlab.ui.access import can_edit
from plantlab.ui.collections.thumbnails import thumbnail
from plantlab.ui.page import show_error
from plantlab.ui.work import run_once

PER_PAGE = 21
_TILE_WIDTH = 156


def gallery(collection: Collection, kind: str) -> None:
    if not len(collection) and collection.excluded.empty:
        st.info("No photos yet. Add some under **Add photos**.", icon=":material/add_photo_alternate:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        species = st.selectbox(
            "Species",
            collection.counts["species"],
            index=None,
            placeholder="All species",
            key="gallery_species",
            persist_state="session",
            width=320,
        )
        masks = st.toggle(
            "Masks",
            value=True,
            key="gallery_masks",
            persist_state="session",
            help="Outline what the lab takes for the plant, and fade the rest. Found on a small copy.",
        )
        excluded = not collection.excluded.empty and st.toggle(f"Excluded ({len(collection.excluded)})")
    rows = collection.excluded if excluded else collection.table
    if species:
        rows = rows[rows["species"] == species]
    photo_grid(collection, rows, f"{species} {excluded}", kind if masks else None, excluded=excluded)


def photo_grid(
    collection: Collection, rows: pd.DataFrame, view: str, mask_of: str | None, *, excluded: bool = False
) -> None:
    """One page of `rows`. Only its photos are read. `view` tells one selection of rows from another."""
    pages = max(1, -(-len(rows) // PER_PAGE))
    toolbar = st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="bottom")
    buttons = toolbar.container(horizontal=True, vertical_alignment="bottom", width="content")
    page = (
        toolbar.pagination(pages, width=360, key=f"_page {collection.source} {view} {pages}")
        if pages > 1
        else 1
    )
    shown = rows.iloc[(page - 1) * PER_PAGE : page * PER_PAGE]
    boxes = dict(zip(collection.table["file"], collection.boxes, strict=True))
    wanted = [(collection.photo_by_file[file], mask_of, boxes.get(file)) for file in shown["file"]]
    pictures = run_once(
        ("thumbnails", collection.fingerprint, tuple(shown["file"]), mask_of),
        "Finding the masks" if mask_of else "Making thumbnails",
        lambda progress: run_batch(lambda job: thumbnail(*job), wanted, progress),
        queue=False,
    )
    editable, ticked = can_edit(collection), []
    with st.container(horizontal=True):
        for file, species, picture in zip(shown["file"], shown["species"], pictures, strict=True):
            with st.container(width=_TILE_WIDTH, gap="xxsmall"):
                if isinstance(picture, PlantlabError):
                    show_error(picture)
                else:
                    st.image(picture[0], width="stretch", output_format="JPEG", alt=f"{species}, {file}")
                # An edit changes the fingerprint, and so clears the ticks.
                if not editable:
                    st.text(species)
                elif st.checkbox(markdown_text(species), key=f"_tick {collection.fingerprint} {file}"):
                    ticked.append(file)
                lost = not isinstance(picture, PlantlabError) and not picture[1]
                st.caption(
                    markdown_text(file.rpartition("/")[2]) + (" :orange-badge[No mask]" if lost else "")
                )
    if editable and len(shown):
        with buttons:
            _edit_buttons(collection, ticked, excluded)


def species_box(collection: Collection, label: str, key: str) -> str | None:
    return st.selectbox(
        label,
        collection.counts["species"],
        index=None,
        accept_new_options=True,
        placeholder="Choose, or type a new name",
        key=key,
        width=320,
    )


def _edit_buttons(collection: Collection, ticked: list[str], excluded: bool) -> None:
    label = f"New species for {len(ticked)} ticked" if ticked else "Tick photos to relabel or exclude them"
    species = species_box(collection, label, "relabel_species")
    if st.button("Relabel", icon=":material/label:", disabled=not (ticked and species)):
        edits.relabel(collection, ticked, species or "")
        st.rerun()
    verb, icon = ("Put back", "undo") if excluded else ("Exclude", "block")
    if st.button(verb, icon=f":material/{icon}:", disabled=not ticked, help="The file itself is kept."):
        edits.exclude(collection, ticked, not excluded)
        st.rerun()
