"""Several photos on the Leaf page: a table of answers, or one answer for one plant."""

import streamlit as st

from plantlab.classifier import ImageClassifier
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

    def model_without(*rows: int | None) -> ImageClassifier:
        known = [row for row in rows if row is not None]
        return classifier if is_loaded else models.trained_model(classifier, collection, known)

    by_row = {row: model_without(row) for row in dict.fromkeys(row for _, row in choices)}
    jobs = [(by_row[row], photo) for photo, row in choices]
    photos, each_leaf = [photo for photo, _ in choices], classifier.method != "paper"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        one_plant = st.toggle("These are all one plant", help="Combine the photos into one answer.")
        dpi = choose_dpi("_dpi_many") if each_leaf else None
    judges = tuple(map(models.identity, by_row.values()))
    table = run_once(
        ("leaf answers", judges, tuple((_content(photo), photo.name) for photo in photos), dpi),
        "Identifying",
        lambda progress: identify_all(jobs, each_leaf=each_leaf, dpi=dpi, progress=progress),
        queue=False,
    )
    if is_loaded and (seen := set(map(_content, photos)) & set(classifier.training_.digests)):
        st.info(f"This model trained on {len(seen)} of these photos, so they are no fair test.")
    for problem in table["problem"].dropna()[:_MOST_MESSAGES]:
        st.warning(markdown_text(problem), icon=":material/broken_image:")
    percent = st.column_config.NumberColumn(format="percent")
    sizes = dict.fromkeys(
        ["area", "length", "width", "perimeter"], st.column_config.NumberColumn(format="%.1f")
    )
    shown = ["file", "leaf", "species", "probability", "unsure", "species_2", *sizes, "unit"]
    st.dataframe(
        table.filter(shown), hide_index=True, placeholder="", column_config={"probability": percent, **sizes}
    )
    csv_download(table, "answers")
    if collection.generated and not is_loaded:
        models.show_provenance(collection, None, is_loaded)
    failed = set(table["file"][table["problem"].notna()])
    usable = [photo for photo in photos if photo.name not in failed]
    if one_plant and usable:
        st.markdown(f"**All {len(usable)} photos together**")
        answers.show_answer(model_without(*by_row).identify_plant(usable))
    first = photos.index(usable[0]) if usable else 0
    return choices[
        st.selectbox("Look closer at", range(len(photos)), first, lambda index: photos[index].name)
    ]


def _content(photo: Photo) -> str:
    try:
        return photo.digest
    except PlantlabError as error:
        return str(error)
