"""A bare page on the shared widgets, for test_shell.py. Work ends when the test creates a file."""

import os
import time
from pathlib import Path

import streamlit as st

from plantlab.ui.pickers import choose_collection, choose_photos
from plantlab.ui.uploads import upload_box
from plantlab.ui.widgets import expert_settings, show_image
from plantlab.ui.work import run_once

FOLDER = Path(os.environ["SHELL_APP_FOLDER"])


def gated(name):
    def work(progress):
        with (FOLDER / f"{name}.runs").open("a") as runs:
            runs.write("x")
        try:
            while not (FOLDER / f"{name}.go").exists():
                progress(1, 2)
                time.sleep(0.05)
        finally:
            (FOLDER / f"{name}.ended").touch()
        return f"finished {name}"

    st.text(run_once(name, "Waiting", work))


def photos():
    st.title("Photos")
    collection = choose_collection("leaves")
    for choice in choose_photos("leaves", collection, many=True):
        st.text(f"chosen {choice.photo.name} row {choice.row}")
        show_image(choice.photo, choice.photo.name, max_side=200, width="content")
    with expert_settings({"size": 3}):
        size = st.number_input("Size", value=3, key="size", bind="query-params")
    st.text(f"size {size}")
    if name := st.query_params.get("work"):
        (st.fragment(gated) if "fragment" in st.query_params else gated)(name)


def other():
    st.title("Other")

    def receive_slowly(files):
        (FOLDER / "upload.begun").touch()
        while not (FOLDER / "upload.go").exists():
            time.sleep(0.05)
        st.session_state["received"] = files[0].name

    upload_box("Slow upload", "slow", receive_slowly)
    st.button("Something else")
    st.fragment(lambda: st.button("In a fragment"))()
    st.text(f"received {st.session_state.get('received')}")


st.navigation([st.Page(photos, title="Photos"), st.Page(other, title="Other")], position="top").run()
