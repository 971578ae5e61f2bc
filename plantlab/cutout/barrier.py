"""How strong an edge lies between each pixel and the nearest seed."""

import numpy as np

from plantlab.compiled import kernel
from plantlab.cutout.masks import Field, Mask


@kernel
def barrier_distance(channel: Field, seeds: Mask) -> Field:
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
