"""Long work on a page: progress, a Cancel button, and one run for all visitors who ask the same."""

import hashlib
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState

from plantlab.batch import Progress
from plantlab.text import markdown_text
from plantlab.ui.jobs import JOBS, CancelledError, Job
from plantlab.ui.visitors import current_visitor

Result = TypeVar("Result")

_QUIET_SECONDS = 0.4  # quicker work shows no progress bar
_POLL_SECONDS = 0.3


def run_once(
    key: Hashable,
    label: str,
    work: Callable[[Progress], Result],
    *,
    queue: bool = True,
    on_cancel: Callable[[], None] | None = None,
) -> Result:
    """The result of `work(progress)`, which runs in the background unless it is running or kept already.

    `key` must hold everything that the result depends on. `work` must not call Streamlit, and its result is
    shared, so leave it unchanged. After Cancel the page stops here and offers to start again; or, given
    `on_cancel`, that takes back the request and the page is drawn afresh.
    `queue=False` is for light work that should not wait behind other visitors' experiments.
    """
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    # The page has the same elements whether or not there is a wait, so nothing below is drawn afresh.
    slot = st.empty()
    cancelled = st.session_state.setdefault("_cancelled", set())
    if key in cancelled and on_cancel:
        cancelled.discard(key)
        on_cancel()
        st.rerun()
    if key in cancelled:
        with slot.container():
            st.info(f"Cancelled: {markdown_text(label)}.", icon=":material/cancel:")
            st.button("Start again", key=f"_again_{name}", on_click=cancelled.discard, args=(key,))
        st.stop()
    session = current_visitor().session
    job = JOBS.join(key, label, work, session, queue)
    if not job.finished.wait(_QUIET_SECONDS):
        with slot.container():
            if ThreadState.get().fragment_id:
                # A click inside a fragment cannot interrupt a running page, so look in from time to time.
                _look_in(job, name)
                st.stop()
            bar = _progress_row(job, name)
            while not job.finished.wait(_POLL_SECONDS):
                bar.progress(*_state(job))
        slot.empty()
    if isinstance(job.error, CancelledError):
        st.rerun()
    if job.error:
        JOBS.withdraw(session, key)
        raise job.error
    return cast(Result, job.result)


def has_run(key: Hashable) -> bool:
    """Whether this work is kept or under way, so that a page need not ask before showing it."""
    return JOBS.knows(key)


@st.fragment(run_every=2 * _POLL_SECONDS)
def _look_in(job: Job, name: str) -> None:
    if job.finished.is_set() or job.key in st.session_state["_cancelled"]:
        st.rerun()
    _progress_row(job, name)


def _progress_row(job: Job, name: str) -> st.delta_generator.DeltaGenerator:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bar = st.progress(*_state(job))
        st.button("Cancel", key=f"_cancel_{name}", on_click=_cancel, args=(job.key,))
    return bar


def _state(job: Job) -> tuple[float, str]:
    done, total = job.steps
    detail = (
        "waiting for other work to finish" if not job.started else f"{done:,} of {total:,}" if total else ""
    )
    return min(1.0, done / total) if total else 0.0, f"{markdown_text(job.label)}… {detail}"


def _cancel(key: Hashable) -> None:
    st.session_state["_cancelled"].add(key)
    JOBS.withdraw(current_visitor().session, key)
