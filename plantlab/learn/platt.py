"""Platt's sigmoid, from a classifier's score to a probability."""

import numpy as np
from scipy.special import expit


def fit_sigmoids(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slope and offset for each column of (rows, classes) scores: P = expit(slope · score + offset)."""
    positive = labels[:, None] == np.arange(scores.shape[1])
    members, others = positive.sum(0), (~positive).sum(0)
    # Targets short of 0 and 1 keep the slope finite when the classes are separable.
    targets = np.where(positive, (members + 1) / (members + 2), 1 / (others + 2))

    def loss(line: np.ndarray) -> np.ndarray:
        logits = line[0] * scores + line[1]
        return (np.logaddexp(0, logits) - targets * logits).sum(0)

    line = np.stack([np.zeros(len(members)), np.log((members + 1) / (others + 1))])
    current = loss(line)
    for _ in range(100):
        fitted = expit(line[0] * scores + line[1])
        error, spread = fitted - targets, fitted * (1 - fitted)
        gradient = np.stack([(error * scores).sum(0), error.sum(0)], axis=-1)
        mixed = (spread * scores).sum(0)
        hessian = np.array([[(spread * scores**2).sum(0), mixed], [mixed, spread.sum(0)]]).T
        step = np.linalg.solve(hessian + 1e-9 * np.eye(2), gradient[..., None])[..., 0].T
        if (gradient.T * step).sum(0).max() < 1e-8:
            break
        for _ in range(30):
            proposed = loss(line - step)
            worse = proposed > current + 1e-9
            if not worse.any():
                break
            step[:, worse] /= 2
        line, current = line - step, proposed
    return line[0], line[1]
