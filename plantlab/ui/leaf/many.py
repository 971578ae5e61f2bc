"""Several photos on the Leaf page: a table of answers, or one answer for one plant."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from plantlab.batch import run_batch
from plantlab.data.collection import Collection
from plantlab.errors import PlantlabError
from plantlab.identification import Row, answer_table, leaf_rows
from plantlab.images import Photo
from plantlab.leaf import LeafClassifier
from plantlab.learn import Parts
from plantlab.text import markdown_text
from plantlab.ui import answers, models
from plantlab.ui.latest import latest
from plantlab.ui.leaf.finding import ByThreshold, Way, way_for
from plantlab.ui.leaf.measuring import choose_dpi
from plantlab.ui.pickers import Choice
from plantlab.ui.widgets import csv_download
from plantlab.ui.work import run_once

_MOST_MESSAGES = 10
_UNREADABLE = ByThreshold(None)  # any way will do to raise such a file's own error
_SIZES = ("area", "length", "width", "perimeter")


@dataclass(frozen=True)
class _Job:
    photo: Photo
    model: LeafClassifier
    way: Way
    dpi: float | None

    def run(self) -> tuple[list[Row], Parts]:
        """The table's rows, and the main leaf's description."""
        found = self.way.find(self.photo)
        described = self.way.describe(self.model, self.photo, found)
        return leaf_rows(
            zip(found, (self.model.answer([parts]) for parts in described), strict=True), self.dpi
        ), described[0]


def many_answers(
    choices: list[Choice], collection: Collection, classifier: LeafClassifier, is_loaded: bool
) -> Choice:
    """Show the answers, and return the photo that the visitor wants to look at."""

    def model_without(*rows: int | None) -> LeafClassifier:
        known = [row for row in rows if row is not None]
        return classifier if is_loaded else models.trained_model(classifier, collection, known)

    by_row = {row: model_without(row) for row in dict.fromkeys(row for _, row in choices)}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        one_plant = st.toggle("These are all one plant", key="_one_plant", persist_state="session")
        dpi = choose_dpi("_dpi_many", "Resolution of all the scans (dpi)")
    photos = [photo for photo, _ in choices]
    jobs = [_Job(photo, by_row[row], _way(photo, classifier), dpi) for photo, row in choices]
    outcomes = _outcomes(jobs)
    _show_table(
        answer_table(photos, [each if isinstance(each, PlantlabError) else each[0] for each in outcomes])
    )
    usable = {index: each[1] for index, each in enumerate(outcomes) if not isinstance(each, PlantlabError)}
    if is_loaded and (seen := {photos[index].digest for index in usable} & set(classifier.training_.digests)):
        st.info(f"This model trained on {len(seen)} of these photos, so they are no fair test.")
    if collection.generated and not is_loaded:
        models.show_provenance(collection, None, is_loaded)
    if one_plant and usable:
        st.markdown(f"**All {len(usable)} photos together**")
        answers.show_answer(model_without(*by_row).answer(list(usable.values())))
    first = latest("first usable", photos, lambda: min(usable, default=0))
    return choices[
        st.selectbox("Look closer at", range(len(photos)), first, lambda index: photos[index].name)
    ]


def _way(photo: Photo, classifier: LeafClassifier) -> Way:
    with suppress(PlantlabError):
        return way_for(photo, classifier.method == "paper")
    return _UNREADABLE


def _outcomes(jobs: list[_Job]) -> list[tuple[list[Row], Parts] | PlantlabError]:
    """After a correction to one photo, only that photo is identified again."""
    known = st.session_state.get("_leaf_outcomes", {})
    if new := [job for job in jobs if job not in known]:
        judges = tuple(map(models.identity, dict.fromkeys(job.model for job in new)))
        asked = tuple(
            (job.way is _UNREADABLE or job.photo.digest, job.photo.name, job.way, job.dpi) for job in new
        )
        done = run_once(
            ("leaf answers", judges, asked),
            "Identifying",
            lambda progress: run_batch(_Job.run, new, progress),
            queue=False,
        )
        known = known | dict(zip(new, done, strict=True))
    st.session_state["_leaf_outcomes"] = {job: known[job] for job in jobs}
    return [known[job] for job in jobs]


def _show_table(table: pd.DataFrame) -> None:
    for problem in table["problem"].dropna()[:_MOST_MESSAGES]:
        st.warning(markdown_text(problem), icon=":material/broken_image:")
    shown = table.filter(["file", "leaf", "species", "probability", "unsure", "species_2", *_SIZES, "unit"])
    formats = {"Probability": "percent"} | {size.capitalize(): "%.1f" for size in _SIZES}
    st.dataframe(
        shown.rename(columns={"species_2": "runner-up"}).rename(columns=str.capitalize),
        hide_index=True,
        placeholder="",
        column_config={name: st.column_config.NumberColumn(format=shape) for name, shape in formats.items()},
    )
    csv_download(table, "answers")
