"""Each visitor's uploads and files, and their removal once the visitor has left."""

from __future__ import annotations

import atexit
import gc
import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import streamlit as st
from filelock import BaseFileLock, FileLock
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from plantlab.data.staging import plain_disk_errors
from plantlab.files import visitors_folder
from plantlab.ui.jobs import JOBS

if TYPE_CHECKING:
    from plantlab.images import Photo

_SWEEP_SECONDS = 2
_SWEEPS_PER_COLLECTION = 10


@dataclass
class Visitor:
    """One browser tab."""

    session: str
    uploads: dict[str, list[Photo]] = field(default_factory=dict)  # by kind
    folder: Path | None = None
    last_seen: float = field(default_factory=time.monotonic)

    def own_folder(self) -> Path:
        with _lock:
            self.folder = self.folder or _lab_folder()[0] / secrets.token_hex(16)
        return self.folder


_visitors: dict[str, Visitor] = {}
_lock = threading.Lock()


def current_visitor() -> Visitor:
    if "_visitor" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state["_visitor"] = Visitor(context.session_id if context else "")
    visitor: Visitor = st.session_state["_visitor"]
    with _lock:
        _start_sweeping()
        _visitors[visitor.session] = visitor
    return visitor


@cache
def _lab_folder() -> tuple[Path, BaseFileLock]:
    """This process's share of the visitors' folder. Its lock tells other labs that the process lives."""
    folder = visitors_folder() / secrets.token_hex(8)
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    with plain_disk_errors(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
        folder.mkdir(mode=0o700)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder, lock


def remove_leftovers() -> None:
    """Remove the visitors' files of labs that were killed."""
    for lock in visitors_folder().glob("*.lock"):
        with suppress(OSError):  # which includes the time-out on a living lab's lock
            with FileLock(lock, timeout=0):
                shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink()


@cache
def _start_sweeping() -> None:
    threading.Thread(target=_sweep, name="plantlab-visitors", daemon=True).start()


def _sweep() -> None:
    remove_leftovers()
    while True:
        for _ in range(_SWEEPS_PER_COLLECTION):
            time.sleep(_SWEEP_SECONDS)
            with _lock:
                gone = [
                    _visitors.pop(session) for session in list(_visitors) if _has_left(_visitors[session])
                ]
            for visitor in gone:
                JOBS.withdraw(visitor.session)
                visitor.uploads.clear()
                if visitor.folder:
                    shutil.rmtree(visitor.folder, ignore_errors=True)
        if _visitors:
            gc.collect()  # pictures held by finished page runs sit in reference cycles


def _has_left(visitor: Visitor) -> bool:
    """Gone for longer than Streamlit would let the same tab reconnect."""
    if runtime.exists() and runtime.get_instance().is_active_session(visitor.session):
        visitor.last_seen = time.monotonic()
    return bool(time.monotonic() - visitor.last_seen > st.get_option("server.disconnectedSessionTTL"))
