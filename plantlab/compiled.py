"""How every Numba kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba

# Reordering sums lets loops vectorise; NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz"}}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serial, free of the interpreter lock so that threads can share the cores, and kept between runs."""
    return numba.njit(cache=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A piece of a kernel that is copied into each caller, so that constant arguments cost nothing."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)
