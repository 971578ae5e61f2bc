"""A discriminant for each part of a description, fused and calibrated on held-out plants."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import scipy  # loads its optimiser on first use, which a process that only describes is spared
from scipy.special import log_softmax, softmax

from plantlab.learn.gallery import distances
from plantlab.learn.protocol import Parts
from plantlab.learn.shrinkage import Discriminant
from plantlab.learn.stored import stored

_FOLDS = 5
_FAMILIAR_SHARE = 0.95
_PRIOR_STRENGTH = 10.0


@dataclass(frozen=True)
class FusedDiscriminant:
    """`priors` say how much each part is expected to count (1 if not named); held-out plants adjust them."""

    priors: Mapping[str, float] = field(default_factory=dict)
    shrinkage: float = 6e-4

    def fit(self, parts: Parts, labels: np.ndarray, groups: np.ndarray) -> "FusedModel":
        folds = held_out_folds(labels, groups)
        scored = folds >= 0
        likeness = np.zeros((len(parts), len(labels), labels.max() + 1))
        for index, views in enumerate(parts.values()):
            for fold in np.unique(folds[scored]):
                held = folds == fold
                fitted = Discriminant.fit(views[~held], labels[~held], self.shrinkage)
                likeness[index, held] = fitted.likeness(views[held])
        likeness, truth = likeness[:, scored], labels[scored]
        weights = _fit_weights(likeness, truth, np.array([self.priors.get(name, 1.0) for name in parts]))
        alone = np.array([_fit_weights(part[None], truth, np.ones(1))[0] for part in likeness])
        misfit = 1 - np.tensordot(weights / weights.sum(), likeness, 1).max(1)
        limit = float(np.quantile(misfit, _FAMILIAR_SHARE)) + 1e-6 if len(misfit) else 1.0
        final = {name: Discriminant.fit(views, labels, self.shrinkage) for name, views in parts.items()}
        return FusedModel(final, weights, alone, limit, _points(final, weights, parts))


@stored("fused-discriminants")
@dataclass(frozen=True)
class FusedModel:
    discriminants: dict[str, Discriminant]
    weights: np.ndarray
    sharpness_alone: np.ndarray
    """Calibrates each part's own probabilities."""
    limit: float
    """Most held-out images fit their best class at least this well."""
    points: np.ndarray

    @property
    def shares(self) -> dict[str, float]:
        """How much each part counts."""
        return dict(zip(self.discriminants, (self.weights / self.weights.sum()).tolist(), strict=True))

    def _likeness(self, parts: Parts) -> np.ndarray:
        return np.stack([fitted.likeness(parts[name]) for name, fitted in self.discriminants.items()])

    def scores(self, parts: Parts) -> np.ndarray:
        """(images, classes) log-probabilities, up to a constant for each image."""
        return np.tensordot(self.weights, self._likeness(parts), 1)

    def probabilities(self, parts: Parts) -> np.ndarray:
        return softmax(self.scores(parts), axis=1)

    def part_probabilities(self, parts: Parts) -> Parts:
        alone = softmax(self.sharpness_alone[:, None, None] * self._likeness(parts), axis=2)
        return dict(zip(self.discriminants, alone, strict=True))

    def strangeness(self, parts: Parts) -> np.ndarray:
        return (1 - self.scores(parts).max(1) / self.weights.sum()) / self.limit

    def distances(self, parts: Parts) -> np.ndarray:
        return distances(_points(self.discriminants, self.weights, parts), self.points)


def held_out_folds(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A fold for each image, keeping groups whole; −1 where holding it out would leave its class empty."""
    first = np.unique(groups, return_index=True)[1]
    dealt = np.argsort(np.argsort(labels[first], kind="stable")) % _FOLDS
    folds = dealt[np.searchsorted(groups[first], groups)]
    for label in range(labels.max() + 1):
        if np.ptp(folds[labels == label]) == 0:
            folds[labels == label] = -1
    if (folds < 0).all() and len(first) < len(groups):
        # One plant a species: other leaves of the same plant are the only test there is.
        return held_out_folds(labels, np.arange(len(labels)))
    return folds


def _fit_weights(likeness: np.ndarray, truth: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """The weights that make held-out probabilities most truthful, near the priors' proportions."""
    count, classes = likeness.shape[1:]
    # As in Platt's method, targets short of certainty keep the weights finite when nothing was missed.
    doubt = 1 / (count + 2)
    targets = np.full((count, classes), doubt / (classes - 1))
    targets[np.arange(count), truth] = 1 - doubt

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights, drift = priors * np.exp(logs), logs - logs.mean()
        fitted = log_softmax(np.tensordot(weights, likeness, 1), axis=1)
        slope = weights * np.tensordot(likeness, np.exp(fitted) - targets, 2)
        return _PRIOR_STRENGTH * drift @ drift - np.vdot(targets, fitted), slope + 2 * _PRIOR_STRENGTH * drift

    start = np.full(len(priors), np.log(8 / priors.sum()))
    return priors * np.exp(
        scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(-8, 5)] * len(priors)).x
    )


def _points(discriminants: dict[str, Discriminant], weights: np.ndarray, parts: Parts) -> np.ndarray:
    scales = np.sqrt(weights / weights.sum()).tolist()
    return np.hstack(
        [
            scale * fitted.project(parts[name])
            for scale, (name, fitted) in zip(scales, discriminants.items(), strict=True)
        ]
    )
