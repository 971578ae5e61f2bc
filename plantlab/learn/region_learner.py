"""The leaf paper's classifier for one region: feature map, one-versus-all scores and Platt's sigmoids."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from plantlab.errors import PlantlabError, require_choice
from plantlab.learn.feature_maps import FEATURE_MAPS, exact_kernel, map_features
from plantlab.learn.gallery import distances
from plantlab.learn.platt import fit_sigmoids
from plantlab.learn.stored import stored
from plantlab.learn.svm import fit_kernel_svms, fit_linear_svms

SOLVERS = ("linear", "kernel", "neighbour")
MAX_PAIRWISE_ROWS = 12_000


@stored("region-learner")
@dataclass(frozen=True)
class RegionLearner:
    """`regularisation` is the paper's λ. The solver is a linear SVM on mapped features, an SVM on the
    exact kernel, or the nearest neighbour among mapped features."""

    feature_map: str = "chi2"
    regularisation: float = 1e-7
    solver: str = "linear"

    def __post_init__(self) -> None:
        require_choice("feature_map", self.feature_map, FEATURE_MAPS)
        require_choice("solver", self.solver, SOLVERS)
        if not 1e-12 <= self.regularisation <= 1e3:
            raise PlantlabError(f"λ is {self.regularisation}. Use a value from 1e-12 to 1000.")

    def fit(self, descriptors: np.ndarray, labels: np.ndarray) -> "RegionModel":
        """Train on (images, n_conc, d) descriptors, each one a row. Labels run from 0 with none missing."""
        per_image = descriptors.shape[1]
        rows, labels = descriptors.reshape(-1, descriptors.shape[2]), np.repeat(labels, per_image)
        if self.solver != "linear" and len(rows) > MAX_PAIRWISE_ROWS:
            raise PlantlabError(
                f"The {self.solver} solver takes at most {MAX_PAIRWISE_ROWS} descriptors, and there are "
                f"{len(rows)}. Use the linear solver."
            )
        cost = 1 / (self.regularisation * len(rows))
        if self.solver == "linear":
            mapped, kept = map_features(rows, self.feature_map), rows[:0]
            weights, biases = fit_linear_svms(mapped, labels, cost)
            scores = mapped @ weights.astype(mapped.dtype).T + biases
        elif self.solver == "kernel":
            gram, kept = exact_kernel(rows, rows, self.feature_map), rows
            weights, biases = fit_kernel_svms(gram, labels, cost)
            scores = gram @ weights.T + biases
        else:
            kept = map_features(rows, self.feature_map)
            weights, biases = labels == np.arange(labels.max() + 1)[:, None], np.zeros(labels.max() + 1)
            apart, image = distances(kept, kept), np.arange(len(rows)) // per_image
            apart[image[:, None] == image] = apart.max()
            scores = _neighbour_scores(apart, weights)
        return RegionModel(self, kept, weights, biases, *fit_sigmoids(scores, labels))


@stored("region-model")
@dataclass(frozen=True)
class RegionModel:
    learner: RegionLearner
    rows: np.ndarray
    """Training rows, for the solvers that compare with them."""
    weights: np.ndarray
    """By class: weights of the mapped features, dual coefficients, or which rows are its members."""
    biases: np.ndarray
    slopes: np.ndarray
    offsets: np.ndarray

    def scores(self, descriptors: np.ndarray) -> np.ndarray:
        """(images, n_conc, classes) scores, positive on a class's side of its boundary."""
        rows, feature_map = descriptors.reshape(-1, descriptors.shape[2]), self.learner.feature_map
        if self.learner.solver == "linear":
            scores = map_features(rows, feature_map) @ self.weights.T
        elif self.learner.solver == "kernel":
            scores = exact_kernel(rows, self.rows, feature_map) @ self.weights.T
        else:
            scores = _neighbour_scores(distances(map_features(rows, feature_map), self.rows), self.weights)
        return (scores + self.biases).reshape(*descriptors.shape[:2], -1)

    def posteriors(self, descriptors: np.ndarray) -> np.ndarray:
        """(images, n_conc, classes) Platt probabilities, each class against the rest."""
        return expit(self.slopes * self.scores(descriptors) + self.offsets)


def _neighbour_scores(apart: np.ndarray, members: np.ndarray) -> np.ndarray:
    """From −1 to 1: how much nearer a class's nearest row is than the nearest of any other class."""
    own = np.column_stack([apart[:, member].min(1) for member in members])
    best, second = np.sort(own, axis=1)[:, :2].T[..., None]
    rival = np.where(own == best, second, best)
    return (rival - own) / np.maximum(rival + own, 1e-12)
