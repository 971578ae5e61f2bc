"""Counts, identical images and what was skipped."""

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.text import markdown_text
from plantlab.ui.collections.gallery import photo_grid
from plantlab.ui.widgets import csv_download


def species_counts(collection: Collection) -> None:
    counts = collection.counts
    if counts.empty:
        st.info("No species yet. Add some photos first.")
        return
    if single := int((counts["images"] == 1).sum()):
        st.warning(
            f"{single} species with one photo only. Add more, so that the lab can learn how they vary."
        )
    bar = st.column_config.ProgressColumn("Images", format="%d", max_value=int(counts["images"].max()))
    st.dataframe(
        counts if counts["plants"].any() else counts.drop(columns="plants"),
        hide_index=True,
        column_config={"species": "Species", "images": bar, "plants": "Plants"},
    )
    csv_download(collection.table, f"{collection.name} specimens", "Download the specimen table")


def problems(collection: Collection) -> None:
    if collection.problems.empty:
        st.success("Every file was read, and nothing needs a look.", icon=":material/check:")
        return
    st.markdown("These files were skipped, or need a look.")
    shown = collection.problems.head(100)
    st.table(shown.map(markdown_text).rename(columns=str.capitalize), hide_index=True, border="horizontal")
    if len(shown) < len(collection.problems):
        st.caption(f"The first {len(shown)} of {len(collection.problems):,}. The download has them all.")
    csv_download(collection.problems, f"{collection.name} problems")


def identical_images(collection: Collection) -> None:
    copies = collection.duplicates.sort_values("conflict", ascending=False, kind="stable")
    if copies.empty:
        st.success("No two images are identical.", icon=":material/check:")
        return
    st.markdown(
        f"{len(copies)} images are copies of one another, shown here side by side. "
        "Copies always stay on the same side of a split, so they cannot flatter a score."
    )
    if conflicts := int(copies["conflict"].sum()):
        st.warning(f"The first {conflicts} have conflicting labels. Relabel or exclude the wrong ones.")
    photo_grid(collection, copies, "identical", None)
