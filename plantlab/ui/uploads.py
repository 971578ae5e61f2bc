"""Take files from the browser, so that they outlive the widget and count against one limit."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from plantlab.errors import PlantlabError
from plantlab.images import Photo
from plantlab.ui.access import is_shared
from plantlab.ui.page import show_error

OWNER_MB = 250
GUEST_MB = 50
FILES_OF_THAT_SIZE = 4  # one drop may hold this many times the limit on a file


def upload_limit_mb() -> int:
    return GUEST_MB if is_shared() else OWNER_MB


def upload_box(
    label: str,
    key: str,
    receive: Callable[[list[UploadedFile]], None],
    *,
    many: bool = False,
    types: Sequence[str] | None = None,
    disabled: bool = False,
) -> None:
    """An uploader that hands each drop to `receive`, before the page runs, and is then empty again."""
    widget = _fresh_key(key)
    st.file_uploader(
        label,
        type=types,
        accept_multiple_files=many,
        key=widget,
        max_upload_size=upload_limit_mb(),
        on_change=_hand_over,
        args=(key, widget, receive),
        disabled=disabled,
    )
    _show_refusal(key)


def camera_box(label: str, key: str, receive: Callable[[list[UploadedFile]], None]) -> None:
    widget = _fresh_key(key)
    st.camera_input(label, key=widget, on_change=_hand_over, args=(key, widget, receive))


def as_photos(files: list[UploadedFile]) -> list[Photo]:
    return [Photo.of(file.getvalue(), file.name) for file in files]


def _show_refusal(key: str) -> None:
    if error := st.session_state.pop(f"_{key}_error", None):
        show_error(error)


def _fresh_key(key: str) -> str:
    return f"{key}_{st.session_state.get(f'_{key}_drops', 0)}"


def _hand_over(key: str, widget: str, receive: Callable[[list[UploadedFile]], None]) -> None:
    dropped = st.session_state[widget]
    dropped = dropped if isinstance(dropped, list) else [dropped]
    files = [file for file in dropped if isinstance(file, UploadedFile)]
    if not files:
        return
    st.session_state[f"_{key}_drops"] = st.session_state.get(f"_{key}_drops", 0) + 1
    limit = FILES_OF_THAT_SIZE * upload_limit_mb()
    try:
        if sum(file.size for file in files) > limit * 2**20:
            raise PlantlabError(
                f"These files are over the limit of {limit} MB at a time. Drop fewer at once."
            )
        receive(files)
    except PlantlabError as error:
        st.session_state[f"_{key}_error"] = PlantlabError(str(error))
    finally:
        # Streamlit would keep every file ever dropped until the session ends.
        if context := get_script_run_ctx():
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
