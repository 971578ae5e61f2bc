"""The paper's recognition (section 2.3): nearest neighbours by a weighted L1 distance."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax

from plantlab.flower.paper_features import APPROACHES, feature_columns
from plantlab.learn import Parts, stored
from plantlab.learn.gallery import FAMILIAR_SHARE

PART = "features"
TOP = 5
_PROBES = 1000


def top_five_rates(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """AR5: by each feature alone, the share of images with their species among the five nearest others."""
    _, same = _nearest_by_feature(features, labels)
    return same[..., :TOP].any(axis=2).mean(axis=1)


def held_out_rates(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(images, features): row i is `top_five_rates` of all the images but i.

    Leaving an image out only lets the sixth neighbour move up where it was among the first five.
    """
    nearest, same = _nearest_by_feature(features, labels)
    hits = same[..., :TOP].any(axis=2).astype(float)
    totals = hits.sum(axis=1, keepdims=True) - hits
    for place in range(min(TOP, same.shape[2])):
        change = np.delete(same, place, axis=2).any(axis=2) - hits
        np.add.at(totals, (np.arange(len(totals))[:, None], nearest[..., place]), change)
    return totals.T / (len(labels) - 1)


def _nearest_by_feature(features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(features, images, 6): each image's nearest others, and whether they are of its species."""
    # Colour cells tie all the time. Without a nudge, the order of the files would decide.
    nudged = features + 1e-9 * np.random.default_rng(0).random(features.shape)
    ranks = range(2, min(TOP + 1, len(labels) - 1) + 2)
    nearest = np.array([KDTree(values).query(values, ranks)[1] for values in nudged.T[..., None]])
    return nearest, labels[nearest] == labels[:, None]


def weights_of(rates: np.ndarray) -> np.ndarray:
    """Equation 28, along the last axis: rates as shares of 100."""
    rates = rates + 1e-12  # equal weights if no feature ever hits
    return 100 * rates / rates.sum(axis=-1, keepdims=True)


def weighted_distances(queries: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Equation 27: (queries, images)."""
    return cdist(queries * weights, features * weights, "cityblock") / weights.sum()


def nearest_of_each(apart: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(queries, species): the distance to each species' nearest image."""
    return np.column_stack([apart[:, labels == label].min(axis=1) for label in range(labels.max() + 1)])


@stored("flower-neighbours")
@dataclass(frozen=True)
class NeighbourModel:
    """Species rank as their nearest images do. The paper gives no probabilities, so these are a softmax."""

    features: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    """One for each of the 18 features; 0 for those not in use."""
    limit: float
    sharpness: float

    def distances(self, parts: Parts) -> np.ndarray:
        return weighted_distances(parts[PART][:, 0], self.features, self.weights) / self.limit

    def strangeness(self, parts: Parts) -> np.ndarray:
        return self.distances(parts).min(1)

    def probabilities(self, parts: Parts) -> np.ndarray:
        return softmax(-self.sharpness * nearest_of_each(self.distances(parts), self.labels), axis=1)

    def part_probabilities(self, parts: Parts) -> dict[str, np.ndarray]:
        return {"weighted features": self.probabilities(parts)}


@dataclass(frozen=True)
class WeightedNeighbours:
    feature_groups: tuple[str, ...] = APPROACHES[6]

    def __post_init__(self) -> None:
        feature_columns(self.feature_groups)

    def fit(self, parts: Parts, labels: np.ndarray, groups: np.ndarray) -> NeighbourModel:
        features, columns = parts[PART][:, 0].astype(float), feature_columns(self.feature_groups)
        weights = np.zeros(features.shape[1])
        weights[columns] = weights_of(top_five_rates(features[:, columns], labels))
        probes = slice(None, None, len(labels) // _PROBES + 1)
        apart = weighted_distances(features[probes], features, weights)
        apart[groups[probes, None] == groups] = apart.max()
        limit = float(np.quantile(apart.min(axis=1), FAMILIAR_SHARE)) + 1e-6
        nearest = nearest_of_each(apart / limit, labels)

        def surprise(sharpness: float) -> float:
            return -log_softmax(-sharpness * nearest, axis=1)[np.arange(len(nearest)), labels[probes]].mean()

        sharpness = scipy.optimize.minimize_scalar(surprise, bounds=(1, 30), method="bounded").x
        return NeighbourModel(features, labels, weights, limit, float(sharpness))
