"""How every Numba kernel is compiled."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Serial, free of the interpreter lock so that threads can share the cores, and kept between runs."""
    # Reordering sums lets loops vectorise; NaN and infinity keep their meaning.
    return numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"contract", "reassoc", "nsz"})(
        function
    )
