"""Take files from the browser, so that they outlive the widget and count against one limit."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.ui.access import is_shared
from plantlab.ui.page import show_error

Receiver = Callable[[list[UploadedFile]], None]

OWNER_MB = 250
GUEST_MB = 50
FILES_OF_THAT_SIZE = 4  # one drop may hold this many times the limit on a file


def upload_limit_mb() -> int:
    return GUEST_MB if is_shared() else OWNER_MB


@dataclass
class _Inbox:
    """One uploader's state. It is a plain object because any use of the session state can end a page run."""

    key: str
    drops: int = 0
    refusal: str | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def widget(self) -> str:
        """A new key gives an empty widget."""
        return f"{self.key}_{self.drops}"


def upload_box(
    label: str,
    key: str,
    receive: Receiver,
    *,
    many: bool = False,
    types: Sequence[str] | None = None,
    disabled: bool = False,
) -> None:
    """An uploader that hands each drop to `receive`, before the page runs, and is then empty again.

    If a click interrupts `receive`, it gets the same drop again.
    """
    uploader = partial(
        st.file_uploader,
        label,
        type=types,
        accept_multiple_files=many,
        max_upload_size=upload_limit_mb(),
        disabled=disabled,
    )
    _draw(uploader, key, receive)


def camera_box(label: str, key: str, receive: Receiver) -> None:
    _draw(partial(st.camera_input, label), key, receive)


def as_photos(files: list[UploadedFile]) -> list[Photo]:
    return [Photo.of(file.getvalue(), file.name) for file in files]


def _draw(uploader: Callable[..., object], key: str, receive: Receiver) -> None:
    inbox = st.session_state.setdefault(f"_inbox_{key}", _Inbox(key))
    hand_over = partial(_hand_over, inbox, inbox.widget, receive)

    def on_change() -> None:
        context = get_script_run_ctx()
        # A drop can arrive with a fragment's own update, which would redraw only that fragment.
        if hand_over() and context and context.fragment_ids_this_run:
            st.rerun()

    # A newer page run does not repeat the callback of the one that it cut short.
    if uploader(key=inbox.widget, on_change=on_change) and hand_over():
        st.rerun()
    if inbox.refusal:
        show_error(PlantlabError(inbox.refusal))
        inbox.refusal = None


def _hand_over(inbox: _Inbox, widget: str, receive: Receiver) -> bool:
    """Whether the widget's drop has been dealt with, now or by another run."""
    dropped = st.session_state.get(widget)
    dropped = dropped if isinstance(dropped, list) else [dropped]
    files = [file for file in dropped if isinstance(file, UploadedFile)]
    limit = FILES_OF_THAT_SIZE * upload_limit_mb()
    with inbox.lock:
        if not files or inbox.widget != widget:
            return inbox.widget != widget
        try:
            if sum(file.size for file in files) > limit * 2**20:
                raise PlantlabError(f"These files are over the limit of {limit} MB at a time. Drop fewer.")
            receive(files)
        except PlantlabError as error:
            inbox.refusal = str(error)
        inbox.drops += 1
    # Streamlit would keep every file ever dropped until the session ends.
    if context := get_script_run_ctx():
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return True
