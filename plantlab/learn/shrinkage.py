"""Linear discriminant analysis for many features and few images."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from plantlab.learn.stored import stored


@stored("discriminant")
@dataclass(frozen=True)
class Discriminant:
    """A projection in which each class is a round cloud about its centre."""

    axes: np.ndarray
    origin: np.ndarray
    centres: np.ndarray
    """(classes, axes), at a mean squared distance of one from the origin."""

    @classmethod
    def fit(cls, views: np.ndarray, labels: np.ndarray, shrinkage: float) -> "Discriminant":
        """Fit (images, views, d). `shrinkage` of the total within-class variance is added to each feature."""
        rows, labels = views.reshape(-1, views.shape[2]).astype(np.float32), np.repeat(labels, views.shape[1])
        shares = (1 / np.bincount(labels)[labels]).astype(np.float32)
        means = sparse.csr_array((shares, (labels, np.arange(len(labels))))) @ rows
        rows -= means[labels]
        origin = means.mean(0)
        between = means - origin
        ridge = shrinkage * float(np.vdot(rows, rows) + 0.01 * np.vdot(between, between)) + 1e-12
        directions = _ridge_solve(rows, between.T, ridge)
        spread, turn = np.linalg.eigh((between @ directions).astype(np.float64))
        kept = spread > 1e-5 * spread[-1]
        scale = np.sqrt(spread[kept] * spread[kept].sum() / len(means))
        axes = directions @ (turn[:, kept] / scale).astype(np.float32)
        return cls(axes, origin, between @ axes)

    def project(self, views: np.ndarray) -> np.ndarray:
        return (views.mean(1, dtype=np.float32) - self.origin) @ self.axes

    def likeness(self, views: np.ndarray) -> np.ndarray:
        """(images, classes) cosines, 1 at a class's centre.

        An image from a new plant lands nearer the origin than the training images did, so its direction says
        more than its distance. Angles are seen from a little above the space, which matters with few classes.
        """
        points, height = self.project(views), 3 / len(self.centres)
        lengths = [np.sqrt((rows**2).sum(1) + height) for rows in (points, self.centres)]
        return (points @ self.centres.T + height) / np.outer(*lengths)


def _ridge_solve(rows: np.ndarray, targets: np.ndarray, ridge: float) -> np.ndarray:
    """ridge · (rowsᵀ rows + ridge · I)⁻¹ targets, through the smaller of the two Gram matrices."""
    few_rows = len(rows) < rows.shape[1]
    gram = (rows @ rows.T if few_rows else rows.T @ rows) / np.float32(ridge)
    gram[np.diag_indices_from(gram)] += 1
    factor = linalg.cho_factor(gram, overwrite_a=True, check_finite=False)
    if few_rows:
        return targets - rows.T @ linalg.cho_solve(factor, rows @ targets) / np.float32(ridge)
    return np.asarray(linalg.cho_solve(factor, targets))
