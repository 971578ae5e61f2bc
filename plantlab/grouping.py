"""Which images must stay on the same side of any split."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def group_numbers(digests: Iterable[str], species: Iterable[Any], plants: Iterable[Any]) -> np.ndarray:
    """One number for images of the same plant and for identical images. An unknown plant joins nothing.

    A plant's name counts within its species, so that every species may have a "tree 1".
    """
    from scipy.cluster.hierarchy import DisjointSet

    table = pd.DataFrame({"digest": list(digests), "species": list(species), "plant": list(plants)})
    joined = DisjointSet(range(len(table)))
    for key in (["digest"], ["species", "plant"]):
        for rows in table.groupby(key, sort=False).indices.values():
            for row in rows[1:]:
                joined.merge(int(rows[0]), int(row))
    return np.asarray(pd.factorize(np.array([joined[row] for row in range(len(table))], int))[0])
