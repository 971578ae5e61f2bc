"""Keep each stage's last result for this visitor, so that a change redoes only what follows it."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar, cast

import streamlit as st

Result = TypeVar("Result")


def latest(stage: str, inputs: object, compute: Callable[[], Result]) -> Result:
    kept = st.session_state.get(f"_latest_{stage}")
    if kept is None or kept[0] != inputs:
        # A spinner on every change would only delay the result.
        with nullcontext() if kept else st.spinner("Working. The first run also compiles the code."):
            kept = st.session_state[f"_latest_{stage}"] = inputs, compute()
    return cast(Result, kept[1])
