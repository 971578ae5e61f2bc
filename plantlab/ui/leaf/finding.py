"""Find the leaves in the photo on the page, with the visitor's corrections."""

from dataclasses import dataclass

import streamlit as st

from plantlab import leaf
from plantlab.cutout.marks import Stroke, grown_box
from plantlab.cutout.masks import bounding_box, resized_mask
from plantlab.images import Box, Photo, shrink
from plantlab.leaf import FoundLeaf, LeafClassifier
from plantlab.learn import Parts
from plantlab.ui.latest import latest
from plantlab.ui.marking.marks import marks_on

_DRAWN_SIDE = 1600


@dataclass(frozen=True)
class OnPaperOrMarked:
    """The enhanced way."""

    box: Box | None
    strokes: tuple[Stroke, ...]
    sensitivity: float

    def find(self, photo: Photo) -> list[FoundLeaf]:
        return leaf.find_leaves(photo, self.box, self.strokes, self.sensitivity)

    def describe(self, model: LeafClassifier, photo: Photo, found: list[FoundLeaf]) -> list[Parts]:
        return [model.describe_leaf(each) for each in found]


@dataclass(frozen=True)
class ByThreshold:
    """The paper's way. Without a level, Otsu's is used."""

    level: int | None

    def find(self, photo: Photo) -> list[FoundLeaf]:
        pixels = photo.pixels()
        mask = leaf.segment(Photo.of(pixels, photo.name), "paper", threshold=self.level)
        box = left, top, right, bottom = grown_box(bounding_box(mask), 0.03, mask.shape)
        crop = shrink(pixels[top:bottom, left:right], _DRAWN_SIDE)
        return [
            FoundLeaf(crop, resized_mask(mask[top:bottom, left:right].copy(), crop.shape), box, photo.shape)
        ]

    def describe(self, model: LeafClassifier, photo: Photo, found: list[FoundLeaf]) -> list[Parts]:
        return [vars(leaf.paper_texture(photo, model.ffirst, self.level))]


Way = OnPaperOrMarked | ByThreshold


def marks_key(photo: Photo) -> str:
    """Each photo keeps its own marks, since a table may hold many."""
    return f"leaf_marks_{photo.digest[:12]}"


def way_for(photo: Photo, as_in_paper: bool, stored_box: Box | None = None) -> Way:
    """How to find this photo's leaves, with whatever the visitor has corrected so far."""
    if as_in_paper:
        return ByThreshold(st.session_state.get(f"_level_{photo.digest}"))
    marks, sensitivity = (
        marks_on(marks_key(photo), photo),
        st.session_state.get(f"_sensitivity_{photo.digest}", 1.0),
    )
    return OnPaperOrMarked(marks.box or stored_box, marks.strokes, sensitivity)


def threshold_slider(photo: Photo) -> None:
    automatic, key = (
        latest("otsu", photo.digest, lambda: leaf.otsu_threshold(photo.pixels())),
        f"_threshold_{photo.digest}",
    )
    st.slider(
        f"Threshold (Otsu's is {automatic})",
        0,
        255,
        automatic,
        key=key,
        persist_state="session",
        on_change=lambda: st.session_state.update({f"_level_{photo.digest}": st.session_state[key]}),
        help="Pixels this dark or darker are leaf. Raise it if parts are missing; lower it to lose a shadow.",
    )


def sensitivity_slider(photo: Photo) -> None:
    st.select_slider(
        "Threshold sensitivity",
        (0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.5, 2.0, 3.0),
        1.0,
        key=f"_sensitivity_{photo.digest}",
        persist_state="session",
        help="Raise it if pale parts are missing; lower it to lose a shadow. On a cluttered background, open "
        "Outline and draw a box.",
    )


def choose_leaf(photo: Photo, count: int) -> int:
    if count == 1:
        return 0
    return st.pills(
        f"This photo has {count} leaves; Outline shows their numbers.",
        range(count),
        default=0,
        required=True,
        format_func=lambda index: f"Leaf {index + 1}",
        key=f"_leaf_{photo.digest}_{count}",
    )
