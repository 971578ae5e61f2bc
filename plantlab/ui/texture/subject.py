"""What the Texture page is looking at, and the Python that would load it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

import streamlit as st

from plantlab.errors import PlantlabError
from plantlab.explore.specimen import SURFACES, WORKING_SIDE, Specimen, surface
from plantlab.images import Photo
from plantlab.leaf.ffirst import Ffirst
from plantlab.text import markdown_text
from plantlab.ui.access import is_shared
from plantlab.ui.pickers import choose_collection, choose_photos
from plantlab.ui.widgets import IN_URL

if TYPE_CHECKING:
    from plantlab.data.collection import Collection

UNLABELLED = "Unlabelled"


@dataclass(frozen=True)
class Subject:
    """A surface has no collection or photo, and an upload has no row."""

    specimen: Specimen
    collection: Collection | None = None
    photo: Photo | None = None
    row: int | None = None
    max_side: int = WORKING_SIDE
    ffirst: Ffirst = Ffirst()  # noqa: RUF009 (frozen)

    @classmethod
    def of_surface(cls, name: str) -> Subject:
        return cls(_surface(name))

    @classmethod
    def of_row(cls, collection: Collection, row: int) -> Subject:
        return cls.of_photo(collection, collection.photos[row], row)

    @classmethod
    def of_photo(
        cls,
        collection: Collection,
        photo: Photo,
        row: int | None,
        whole: bool = False,
        max_side: int = WORKING_SIDE,
    ) -> Subject:
        name = photo.name if row is None else str(collection.table["species"].fillna(UNLABELLED)[row])
        return cls(_specimen(photo, photo.digest, name, whole, max_side), collection, photo, row, max_side)

    def as_trained(self) -> Subject:
        """At the size of the collection's images and with the paper's settings, as its model expects."""
        if self.collection is None or self.photo is None:
            return replace(self, ffirst=Ffirst())
        side = max(WORKING_SIDE, *self.collection.photos[self.row or 0].shape)
        return Subject.of_photo(self.collection, self.photo, self.row, self.specimen.whole, side)

    @property
    def code(self) -> str:
        """An expression for the specimen, given `collection`."""
        if self.photo is None:
            return f"explore.surface({self.specimen.name!r})"
        arguments = [repr(self.photo.name) if self.row is None else f"collection.photos[{self.row}]"]
        if self.specimen.whole:
            arguments.append("whole=True")
        if self.max_side != WORKING_SIDE:
            arguments.append(f"max_side={self.max_side}")
        return f"explore.Specimen.of({', '.join(arguments)})"

    @property
    def collection_code(self) -> str:
        if self.collection is None:
            return ""
        # A guest is not told where the server keeps its files.
        by_name = is_shared() or self.collection.generated or _opens_by_name(self.collection)
        source = self.collection.name if by_name else str(self.collection.source)
        return f"collection = plantlab.open_collection({source!r})\n"


def _opens_by_name(collection: Collection) -> bool:
    from plantlab.data.catalogue import locate

    try:
        return locate(collection.name) == collection.source
    except PlantlabError:
        return False


def choose_subject() -> Subject:
    """A leaf of a collection, an upload, or one of scikit-image's surfaces."""
    left, right = st.columns((3, 2))
    choices = left.container(horizontal=True, vertical_alignment="bottom")
    source = choices.segmented_control(
        "Picture",
        ("leaf", *SURFACES),
        default="leaf",
        required=True,
        format_func=str.capitalize,
        key="picture",
        **IN_URL,
    )
    if source in SURFACES:
        left.caption("One of scikit-image's sample images (CC0). The whole picture is described.")
        return Subject.of_surface(str(source))
    with right:
        collection = choose_collection("leaves")
    with choices.popover("Choose or upload a leaf", icon=":material/image:"), st.container(width=640):
        photo, row = choose_photos("leaves", collection)[0]
        whole = st.toggle(
            "Describe the whole picture",
            key="whole",
            help="For bark, cloth or anything else that is not a dark leaf on light paper.",
            **IN_URL,
        )
    notes = []
    try:
        subject = Subject.of_photo(collection, photo, row, whole)
    except PlantlabError:
        subject = Subject.of_photo(collection, photo, row, whole=True)
        notes.append("No dark leaf on light paper was found, so the whole picture is described.")
    if max(photo.shape) > WORKING_SIDE:
        notes.append(f"Reduced to {WORKING_SIDE} pixels.")
    if row is None:
        origin = markdown_text(f"{photo.name}. A link cannot carry an upload.")
    else:
        origin = markdown_text(f"{subject.specimen.name} ({PurePath(photo.name).name}).")
    left.caption(" ".join([origin, *notes]))
    return subject


@st.cache_resource(max_entries=32, ttl=600, show_spinner=False)
def _specimen(_photo: Photo, digest: str, name: str, whole: bool, max_side: int) -> Specimen:
    return replace(Specimen.of(_photo, whole=whole, max_side=max_side), name=name)


@st.cache_resource(show_spinner=False)
def _surface(name: str) -> Specimen:
    return surface(name)
