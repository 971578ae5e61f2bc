"""Compiled loops of the cut-out: a minimal-boundary solver and a barrier distance."""

import numpy as np
from numpy.typing import NDArray

from plantlab.compiled import kernel

Field = NDArray[np.float32]


def new_flow(field: Field) -> Field:
    """The state from which `relax` starts."""
    return np.zeros((2, field.shape[0] + 1, field.shape[1] + 1), np.float32)


@kernel
def relax(field: Field, flow: Field, evidence: Field, across: Field, down: Field, steps: int) -> None:
    """Move `field` (0 background, 1 object) towards the cheapest labelling, in place.

    The cost is the length of the boundary, weighted by `across` and `down` between
    neighbouring pixels, less the `evidence` inside it. This is a graph cut's energy, minimised
    by Chambolle and Pock's primal-dual steps, which vectorise and can resume from an earlier
    answer. `flow` holds the dual variables.
    """
    rows, columns = field.shape
    ahead = field.copy()
    field_step, flow_step = np.float32(0.375), np.float32(1 / 3)
    zero, one = np.float32(0), np.float32(1)
    for _ in range(steps):
        for row in range(rows):
            here, sideways, limit = ahead[row], flow[0, row], across[row]
            for x in range(columns - 1):
                moved = sideways[x + 1] + flow_step * (here[x + 1] - here[x])
                sideways[x + 1] = min(max(moved, -limit[x]), limit[x])
            above, below = flow[1, row], flow[1, row + 1]
            if row + 1 < rows:
                under, limit = ahead[row + 1], down[row]
                for x in range(columns):
                    moved = below[x] + flow_step * (under[x] - here[x])
                    below[x] = min(max(moved, -limit[x]), limit[x])
            values, pull = field[row], evidence[row]
            for x in range(columns):
                force = sideways[x + 1] - sideways[x] + below[x] - above[x] + pull[x]
                value = min(max(values[x] + field_step * force, zero), one)
                here[x] = value + value - values[x]
                values[x] = value


@kernel
def barrier_distance(channel: Field, seeds: NDArray[np.bool_]) -> Field:
    """The smallest range of values on any path from a seed to each pixel, by raster sweeps.

    Unlike a summed distance it does not grow across a long stretch of mild clutter.
    """
    rows, columns = channel.shape
    distance = np.where(seeds, np.float32(0), np.float32(1e6))
    highest, lowest = channel.copy(), channel.copy()
    for sweep in range(4):
        step = 1 if sweep % 2 == 0 else -1
        for i in range(rows):
            row = i if step == 1 else rows - 1 - i
            for j in range(columns):
                column = j if step == 1 else columns - 1 - j
                for y, x in ((row - step, column), (row, column - step)):
                    if 0 <= y < rows and 0 <= x < columns and distance[y, x] < 1e6:
                        high = max(highest[y, x], channel[row, column])
                        low = min(lowest[y, x], channel[row, column])
                        if high - low < distance[row, column]:
                            distance[row, column] = high - low
                            highest[row, column], lowest[row, column] = high, low
    return distance
