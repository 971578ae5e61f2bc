"""A shrinkage discriminant for each part of a description, fused and calibrated on held-out plants."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from plantlab.learn.gallery import Gallery, distances
from plantlab.learn.protocol import Parts
from plantlab.learn.stored import stored


@dataclass(frozen=True)
class FusedDiscriminant:
    shrinkage: float = 0.3

    def fit(self, parts: Parts, labels: np.ndarray, groups: np.ndarray) -> "DiscriminantModel":
        axes, centres = {}, {}
        for name, views in parts.items():
            rows, y = views.reshape(-1, views.shape[2]), np.repeat(labels, views.shape[1])
            means = np.stack([rows[y == label].mean(0) for label in range(labels.max() + 1)])
            scatter = np.cov((rows - means[y]).T)
            scatter += self.shrinkage * (np.trace(scatter) / len(scatter) + 1e-12) * np.eye(len(scatter))
            solved = np.linalg.solve(scatter, (means - means.mean(0)).T)
            values, vectors = np.linalg.eigh((means - means.mean(0)) @ solved)
            axes[name] = solved @ vectors[:, 1:] / np.sqrt(np.maximum(values[1:], 1e-9))
            centres[name] = means @ axes[name]
        points = np.hstack([parts[name].mean(1) @ axes[name] for name in axes])
        return DiscriminantModel(axes, centres, Gallery.of(points, groups))


@stored("discriminant")
@dataclass(frozen=True)
class DiscriminantModel:
    axes: dict[str, np.ndarray]
    centres: dict[str, np.ndarray]
    gallery: Gallery

    def _scores(self, parts: Parts) -> Parts:
        return {
            n: -(distances(parts[n].mean(1) @ self.axes[n], self.centres[n]) ** 2) / 20 for n in self.axes
        }

    def probabilities(self, parts: Parts) -> np.ndarray:
        return softmax(sum(self._scores(parts).values()), axis=1)

    def part_probabilities(self, parts: Parts) -> Parts:
        return {name: softmax(scores, axis=1) for name, scores in self._scores(parts).items()}

    def distances(self, parts: Parts) -> np.ndarray:
        return self.gallery.distances(
            np.hstack([parts[name].mean(1) @ self.axes[name] for name in self.axes])
        )
