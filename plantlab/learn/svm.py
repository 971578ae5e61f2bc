"""Exact one-versus-all support vector machines with hinge loss."""

import numpy as np

SHARED_GRAM_ROWS = 4000
_TOLERANCE = 1e-3


def fit_kernel_svms(gram: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """(classes, rows) signed dual coefficients and (classes,) biases, all from one Gram matrix."""
    gram = np.ascontiguousarray(gram, np.float64)
    duals, biases = zip(
        *(_solve(gram, labels == label, cost) for label in range(labels.max() + 1)), strict=True
    )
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
        solved = [_solve_by_working_set(rows, labels == label, cost) for label in range(labels.max() + 1)]
        weights, biases = map(np.array, zip(*solved, strict=True))
    return weights, biases - weights @ centre


def _solve(gram: np.ndarray, positive: np.ndarray, cost: float) -> tuple[np.ndarray, float]:
    from sklearn import config_context
    from sklearn.svm import SVC

    with config_context(assume_finite=True, skip_parameter_validation=True):
        machine = SVC(C=cost, kernel="precomputed", tol=_TOLERANCE, random_state=0).fit(gram, positive)
    dual = np.zeros(len(gram))
    dual[machine.support_] = machine.dual_coef_[0]
    return dual, float(machine.intercept_[0])


def _solve_by_working_set(rows: np.ndarray, positive: np.ndarray, cost: float) -> tuple[np.ndarray, float]:
    """Solve on the rows that matter, adding those inside the margin until none is left outside the set."""
    signs = np.where(positive, 1, -1)
    closeness = -signs * (rows @ rows[positive].mean(0))
    working = np.zeros(len(rows), bool)
    for side in (np.flatnonzero(positive), np.flatnonzero(~positive)):
        working[side[np.argsort(-closeness[side])[:250]]] = True
    while True:
        chosen = rows[working]
        dual, bias = _solve((chosen @ chosen.T).astype(np.float64), positive[working], cost)
        weights = dual.astype(rows.dtype) @ chosen
        margins = signs * (rows @ weights + bias)
        missed = np.flatnonzero(~working & (margins < 1 - _TOLERANCE))
        if not len(missed):
            return weights, bias
        working[missed[np.argsort(margins[missed])[: max(250, len(chosen) // 2)]]] = True
