"""What a classifier of images asks of whatever learns from their descriptions."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

Parts = dict[str, np.ndarray]
"""Named parts of a description: (views, d) each for one image, (images, views, d) for many."""


class Model(Protocol):
    def probabilities(self, parts: Parts) -> np.ndarray:
        """(images, classes), adding up to one."""

    def part_probabilities(self, parts: Parts) -> dict[str, np.ndarray]:
        """What each part or variant says on its own."""

    def distances(self, parts: Parts) -> np.ndarray:
        """(images, training images), for showing the most similar."""

    def strangeness(self, parts: Parts) -> np.ndarray:
        """(images,), above 1 for an image that is unlike what the model knows."""


class Learner(Protocol):
    def fit(self, parts: Parts, labels: np.ndarray, groups: np.ndarray) -> Model:
        """Labels run from 0 with none missing. Images of one plant share a group."""


def stack_parts(descriptions: Sequence[Parts]) -> Parts:
    return {name: np.stack([parts[name] for parts in descriptions]) for name in descriptions[0]}
