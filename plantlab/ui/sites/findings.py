"""One species in detail, and the side of a new leaf."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from plantlab.experiments import tables, wording
from plantlab.experiments.sites import verdict
from plantlab.experiments.sites.selection import Sides
from plantlab.experiments.sites.study import UNREADABLE, SiteStudy, study_sites
from plantlab.experiments.sites.verdict import HEADLINE, Finding
from plantlab.text import markdown_text
from plantlab.ui.pickers import choose_photos
from plantlab.ui.results import show_table
from plantlab.ui.widgets import show_image
from plantlab.ui.work import run_once


def studied(sides: Sides, seed: int) -> SiteStudy:
    """Divides that sort the leaves alike share one run, so moving the line within a gap costs nothing."""
    collection = sides.collection
    study = run_once(
        ("sites", collection.source, collection.fingerprint, sides.side.tobytes(), seed),
        "Cross-validating and shuffling plants",
        lambda progress: study_sites(collection, sides.divide, seed=seed, progress=progress),
    )
    return replace(study, sides=sides.without(study.unreadable, UNREADABLE))


def show_finding(finding: Finding) -> None:
    show = {verdict.FOUND: st.success, verdict.NOT_FOUND: st.info}.get(finding.verdict, st.warning)
    show(markdown_text(finding.sentence))
    with st.container(horizontal=True):
        if finding.plants:
            held_out = finding.scores["plant"][HEADLINE].accuracy
            st.metric(
                "New plants", f"{100 * held_out:.0f} %", help="Whole plants are held out. Trust this one."
            )
        by_leaf = finding.scores["leaf"][HEADLINE].accuracy
        st.metric("Random leaves", f"{100 * by_leaf:.0f} %", help="Leaves of one plant both train and test.")
        st.metric("Baseline", f"{100 * finding.baseline:.0f} %", help="Always answering the larger side.")
    show_table(tables.controls_table(finding))
    st.caption(wording.CONTROLS)


def show_prediction(study: SiteStudy, species: str) -> None:
    collection = study.sides.collection
    photo = choose_photos("leaves", collection.subset(study.sides.rows_of(species)))[0].photo
    probabilities = study.predict(species, photo)
    picture, answer = st.columns([1, 2])
    with picture:
        show_image(photo, photo.name, max_side=400, square=True)
    with answer:
        for side, probability in sorted(probabilities.items(), key=lambda pair: -pair[1]):
            st.progress(probability, f"{markdown_text(side)}: {100 * probability:.0f} %")
        found = study.findings[species].verdict
        caution = (
            ""
            if found == verdict.FOUND
            else f" Treat it as a guess: the verdict for this species is “{found}”."
        )
        st.caption(
            markdown_text(
                f"This assumes that the leaf is {species}. A leaf from the collection is judged by a model "
                "that never saw its plant. The percentages are fitted on training leaves, so they overstate "
                f"how sure the model can be.{caution}"
            )
        )
