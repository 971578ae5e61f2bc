"""The cheapest split of a picture into object and background.

The cost is the length of the boundary, weighted between neighbouring pixels, less the evidence inside it.
This is a graph cut's energy, minimised by Chambolle and Pock's primal-dual steps, which vectorise and can
resume from an earlier answer.
"""

import numpy as np

from plantlab.compiled import inlined, kernel
from plantlab.cutout.masks import Field, Mask, bounding_box

_RUN = 1024  # pixels a pass, few enough to stay in the fastest cache


class Labelling:
    """`field` runs from 0 (background) to 1 (object).

    `across` and `down` are the costs between neighbours. Only the pixels in and next to the bounding box of
    `allowed` change, so the evidence must hold all that are not allowed at 0.
    """

    def __init__(self, field: Field, across: Field, down: Field, allowed: Mask) -> None:
        left, top, right, bottom = bounding_box(allowed)
        self.field = field
        self._window = np.s_[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
        rows, columns = field[self._window].shape
        # No flow passes the last column or row, so all rows can be worked on as one.
        self._limits = np.zeros((2, rows, columns), np.float32)
        self._limits[0, :, :-1] = across[self._window][:, : columns - 1]
        self._limits[1, :-1] = down[self._window][: rows - 1]
        self._flow = np.zeros((2, (rows + 1) * columns), np.float32)

    def relax(self, evidence: Field, steps: int) -> None:
        """Move `field` towards the cheapest labelling, in place."""
        values, pull = self.field[self._window].copy(), evidence[self._window].astype(np.float32)
        ahead = np.append(values, np.zeros_like(values[0]))
        limits = self._limits.reshape(2, -1)
        _relax(values.ravel(), ahead, self._flow, limits, pull.ravel(), values.shape[1], steps)
        self.field[self._window] = values


@kernel
def _relax(
    values: Field, ahead: Field, flow: Field, limits: Field, pull: Field, width: int, steps: int
) -> None:
    """A pixel's flows to the right and downwards are stored `width` places after it."""
    for _ in range(steps):
        for start in range(0, len(values), _RUN):
            stop = min(start + _RUN, len(values))
            here, right, below = ahead[start:stop], flow[0, start + width :], flow[1, start + width :]
            _push(right, here, ahead[start + 1 :], limits[0, start:])
            _push(below, here, ahead[start + width :], limits[1, start:])
            left, above = flow[0, start + width - 1 :], flow[1, start:]
            own, evidence = values[start:], pull[start:]
            for at in range(len(here)):
                force = right[at] - left[at] + below[at] - above[at] + evidence[at]
                value = min(max(own[at] + np.float32(0.375) * force, np.float32(0)), np.float32(1))
                here[at] = value + value - own[at]
                own[at] = value


@inlined
def _push(flow: Field, here: Field, there: Field, limit: Field) -> None:
    for at in range(len(here)):
        flow[at] = min(max(flow[at] + np.float32(1 / 3) * (there[at] - here[at]), -limit[at]), limit[at])
