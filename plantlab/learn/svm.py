"""Exact one-versus-all support vector machines with hinge loss."""

import numpy as np

from plantlab.batch import in_threads
from plantlab.learn.smo import TOLERANCE, solve

SHARED_GRAM_ROWS = 4000
_NEW_ROWS = 400
_NEAR_MARGIN = 1.1  # rows that almost touch the margin are worth having at hand
_LEAST_SQUARES_COLUMNS = 3000
_PRUNING_ROUNDS = 7  # after these a working set only grows, so the search must end


def fit_kernel_svms(gram: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """(classes, rows) signed dual coefficients and (classes,) biases, all from one Gram matrix."""
    gram = np.ascontiguousarray(gram, np.float32)
    duals, biases = zip(*(solve(gram, signs, cost) for signs in _signs(labels)), strict=True)
    return np.array(duals), np.array(biases)


def fit_linear_svms(rows: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """(classes, d) weights and (classes,) biases, in memory that grows with the rows, not their square."""
    # Without the large part that all histograms share, single precision is enough.
    centre = rows.mean(0)
    rows = rows - centre
    if len(rows) <= SHARED_GRAM_ROWS:
        duals, biases = fit_kernel_svms(rows @ rows.T, labels, cost)
        weights = duals @ rows
    else:
        weights, biases = _fit_on_working_sets(rows, _signs(labels), cost)
    return weights, biases - weights @ centre


def _signs(labels: np.ndarray) -> np.ndarray:
    return np.where(labels == np.arange(labels.max() + 1)[:, None], np.int8(1), np.int8(-1))


def _fit_on_working_sets(rows: np.ndarray, signs: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """Classes advance in step, so that one pass over the rows checks them all."""
    guesses = _guessed_scores(rows, signs)
    unsolved = machines = [_Machine(rows, *pair, cost) for pair in zip(signs, guesses, strict=True)]
    while unsolved:
        scores = np.array(in_threads(_Machine.solve, unsolved)) @ rows.T
        unsolved = [machine for machine, own in zip(unsolved, scores, strict=True) if machine.grow(own)]
    return np.array([each.weights for each in machines]), np.array([each.bias for each in machines])


def _guessed_scores(rows: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """(classes, rows): which rows lie nearest to each boundary, by least squares or else by class means."""
    directions = signs @ rows
    if rows.shape[1] <= _LEAST_SQUARES_COLUMNS:
        scatter = rows.T @ rows
        scatter[np.diag_indices_from(scatter)] += 0.1 * scatter.diagonal().mean() + 1e-12
        directions = np.linalg.solve(scatter, directions.T).T
    return directions @ rows.T


class _Machine:
    """One class's SVM, solved on the rows that matter until no other row lies inside its margin."""

    def __init__(self, rows: np.ndarray, signs: np.ndarray, guesses: np.ndarray, cost: float) -> None:
        self._rows, self._signs, self._cost, self._rounds = rows, signs, cost, 0
        self._dual, self._working = np.zeros(len(rows)), np.zeros(len(rows), bool)
        for side in (signs > 0, signs < 0):
            self._admit(np.flatnonzero(side), signs * guesses, _NEW_ROWS)

    def solve(self) -> np.ndarray:
        working = np.flatnonzero(self._working)
        chosen = self._rows[working]
        dual, self.bias = solve(chosen @ chosen.T, self._signs[working], self._cost, self._dual[working])
        self._dual[working], self.weights = dual, dual.astype(chosen.dtype) @ chosen
        return self.weights

    def grow(self, scores: np.ndarray) -> bool:
        """Take in the rows that the present weights miss. False if there are none."""
        margins = self._signs * (scores + self.bias)
        missed = np.flatnonzero(~self._working & (margins < 1 - TOLERANCE))
        self._rounds += 1
        if self._rounds <= _PRUNING_ROUNDS and self._dual.any():
            near = np.flatnonzero(~self._working & (margins < _NEAR_MARGIN))
            self._working = (self._working & (margins < _NEAR_MARGIN)) | (self._dual != 0)
            self._admit(near, margins, _NEW_ROWS)
        self._admit(missed, margins, max(_NEW_ROWS, int(self._working.sum()) // 3))
        return bool(len(missed))

    def _admit(self, candidates: np.ndarray, margins: np.ndarray, most: int) -> None:
        self._working[candidates[np.argsort(margins[candidates])[:most]]] = True
