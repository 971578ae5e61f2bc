"""The training images as points: which are most like a new image, and whether any is like it at all."""

from dataclasses import dataclass

import numpy as np

from plantlab.learn.stored import stored

FAMILIAR_SHARE = 0.95
_PROBES = 1000


def distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(n, m) Euclidean distances between rows."""
    squares = np.einsum("ij,ij->i", first, first)[:, None] + np.einsum("ij,ij->i", second, second)
    return np.sqrt(np.maximum(squares - 2 * (first @ second.T), 0))


@stored("gallery")
@dataclass(frozen=True)
class Gallery:
    points: np.ndarray
    limit: float
    """The distance within which most training images have a neighbour from another plant."""

    @classmethod
    def of(cls, points: np.ndarray, groups: np.ndarray) -> "Gallery":
        probes = slice(None, None, len(points) // _PROBES + 1)
        apart = distances(points[probes], points)
        apart[groups[probes, None] == groups] = apart.max()
        return cls(points, float(np.quantile(apart.min(1), FAMILIAR_SHARE)) + 1e-6)

    def distances(self, points: np.ndarray) -> np.ndarray:
        """(n, training images) distances, in units of the limit."""
        return distances(points, self.points) / self.limit
