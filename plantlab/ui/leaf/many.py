"""Several photos on the Leaf page: a table of answers, or one answer for one plant."""

import streamlit as st

from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.identification import identify_all
from plantlab.images import Photo
from plantlab.leaf import LeafClassifier
from plantlab.text import markdown_text
from plantlab.ui import answers, models
from plantlab.ui.leaf.measuring import choose_dpi
from plantlab.ui.pickers import Choice
from plantlab.ui.widgets import csv_download
from plantlab.ui.work import run_once

_MOST_MESSAGES = 10


def answer_table(
    choices: list[Choice], collection: Collection, classifier: LeafClassifier, is_loaded: bool
) -> Choice:
    """Show the answers, and return the photo that the visitor wants to look at."""
    rows = [row for _, row in choices if row is not None]
    model = classifier if is_loaded else models.trained_model(classifier, collection, rows)
    photos, each_leaf = [photo for photo, _ in choices], classifier.method != "paper"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        one_plant = st.toggle("These are all one plant", help="Combine the photos into one answer.")
        dpi = choose_dpi("_dpi_many") if each_leaf else None
    table = run_once(
        (
            "leaf answers",
            models.identity(model),
            tuple((_content(photo), photo.name) for photo in photos),
            dpi,
        ),
        "Identifying",
        lambda progress: identify_all(model, photos, each_leaf=each_leaf, dpi=dpi, progress=progress),
        queue=False,
    )
    for problem in table["problem"].dropna()[:_MOST_MESSAGES]:
        st.warning(markdown_text(problem), icon=":material/broken_image:")
    percent = st.column_config.NumberColumn(format="percent")
    sizes = dict.fromkeys(
        ["area", "length", "width", "perimeter"], st.column_config.NumberColumn(format="%.1f")
    )
    shown = ["file", "leaf", "species", "probability", "unsure", "species_2", *sizes, "unit"]
    st.dataframe(table.filter(shown), hide_index=True, column_config={"probability": percent, **sizes})
    csv_download(table, "answers")
    if collection.generated and not is_loaded:
        models.show_provenance(collection, None, is_loaded)
    failed = set(table["file"][table["problem"].notna()])
    usable = [photo for photo in photos if photo.name not in failed]
    if one_plant and usable:
        st.markdown(f"**All {len(usable)} photos together**")
        answers.show_answer(model.identify_plant(usable))
    first = photos.index(usable[0]) if usable else 0
    return choices[
        st.selectbox("Look closer at", range(len(photos)), first, lambda index: photos[index].name)
    ]


def _content(photo: Photo) -> str:
    try:
        return photo.digest
    except PlantlabError as error:
        return str(error)
