import numpy as np
import pytest
from scipy.special import expit
from sklearn.kernel_approximation import AdditiveChi2Sampler
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from plantlab import learn
from plantlab.learn import smo, svm
from plantlab.learn.platt import fit_sigmoids


def histograms(count, seed=0):
    """Three classes of overlapping histograms."""
    labels = np.arange(count) % 3
    rows = np.random.default_rng(seed).gamma(4 + 3 * (np.arange(12) % 3 == labels[:, None]))
    return (rows / rows.sum(1, keepdims=True)).astype(np.float32), labels


def test_the_chi2_map_is_scikit_learns():
    rows = histograms(6)[0] * (np.arange(12) > 1)
    ours, theirs = learn.map_features(rows, "chi2"), AdditiveChi2Sampler().fit_transform(rows)
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("chi2", 1 / 3 + 0.6), ("hellinger", 0.125**0.5 + 0.375**0.5), ("intersection", 0.75), ("none", 0.5)],
)
def test_each_map_imitates_its_kernel(name, expected):
    x, y = np.array([[0.5, 0.5, 0]]), np.array([[0.25, 0.75, 0]])
    assert learn.exact_kernel(x, y, name)[0, 0] == pytest.approx(expected)
    assert np.vdot(learn.map_features(x, name), learn.map_features(y, name)) == pytest.approx(
        expected, rel=0.15
    )


@pytest.mark.parametrize("shared_gram_rows", [10_000, 0], ids=["shared Gram matrix", "working set"])
def test_both_solvers_find_the_exact_svm(monkeypatch, shared_gram_rows):
    monkeypatch.setattr(svm, "SHARED_GRAM_ROWS", shared_gram_rows)
    monkeypatch.setattr(svm, "_NEW_ROWS", 20)
    rows, labels = histograms(1500)
    weights, biases = svm.fit_linear_svms(rows, labels, 50)
    for label in range(3):
        exact = SVC(kernel="linear", C=50, tol=1e-6).fit(rows, labels == label)
        np.testing.assert_allclose(
            rows @ weights[label] + biases[label], exact.decision_function(rows), atol=0.02
        )


@pytest.mark.parametrize("cost", [1e-5, 1e-2, 50])
@pytest.mark.parametrize("columns", [0, 100], ids=["guess by means", "guess by least squares"])
def test_working_sets_stay_small_when_nearly_all_rows_touch_the_margin(monkeypatch, cost, columns):
    sizes, rows = [], histograms(3000)[0]
    labels = (rows[:, 0] > np.quantile(rows[:, 0], 0.99)).astype(int)
    monkeypatch.setattr(svm, "SHARED_GRAM_ROWS", 0)
    monkeypatch.setattr(svm, "_NEW_ROWS", 50)
    monkeypatch.setattr(svm, "_LEAST_SQUARES_COLUMNS", columns)
    monkeypatch.setattr(svm, "solve", lambda gram, *rest: sizes.append(len(gram)) or smo.solve(gram, *rest))
    weights, biases = svm.fit_linear_svms(rows, labels, cost)
    exact = SVC(kernel="linear", C=cost, tol=1e-6).fit(rows, labels)
    np.testing.assert_allclose(rows @ weights[1] + biases[1], exact.decision_function(rows), atol=0.02)
    assert max(sizes) < 500


def test_two_points_by_hand():
    # At 1 and 3 the boundary lies at 2 with a slope of 1, unless the cost caps the coefficients below 1/2.
    gram, signs = np.outer([1.0, 3], [1, 3]), np.array([-1, 1])
    for cost, coefficient, bias in ((10, 0.5, -2), (0.1, 0.1, -0.4)):
        dual, found = smo.solve(gram, signs, cost)
        assert [*dual, found] == pytest.approx([-coefficient, coefficient, bias])


@pytest.mark.parametrize("cost", [1e-4, 1, 1e4])
@pytest.mark.parametrize("seed", range(3))
def test_a_resumed_solution_is_libsvms_even_with_contradictory_copies(cost, seed):
    rows, labels = histograms(90, seed)
    rows[1::9] = rows[::9]
    gram, signs = learn.exact_kernel(rows, rows, "chi2"), np.where(labels == 0, 1, -1)
    start = np.append(smo.solve(gram[:40, :40].copy(), signs[:40], cost)[0], np.zeros(50))
    dual, bias = smo.solve(gram, signs, cost, start)
    exact = SVC(kernel="precomputed", C=cost, tol=1e-6).fit(gram, signs)
    np.testing.assert_allclose(gram @ dual + bias, exact.decision_function(gram), atol=0.02)


def test_sigmoids_are_logistic_regression_on_platts_targets():
    labels = np.arange(30) % 3
    scores = np.random.default_rng(0).normal(2.0 * np.eye(3)[labels] - 1)
    slopes, offsets = fit_sigmoids(scores, labels)
    targets, column = np.where(labels == 0, 11 / 12, 1 / 22), scores[:, :1]
    peer = LogisticRegression(C=np.inf, tol=1e-10).fit(
        np.vstack([column, column]), [1] * 30 + [0] * 30, sample_weight=np.r_[targets, 1 - targets]
    )
    np.testing.assert_allclose(
        expit(slopes * scores + offsets)[:, 0], peer.predict_proba(column)[:, 1], atol=1e-4
    )


@pytest.mark.parametrize("solver", learn.SOLVERS)
def test_every_solver_learns(solver):
    (train, labels), (test, truth) = histograms(150), histograms(150, seed=1)
    model = learn.RegionLearner(regularisation=1e-4, solver=solver).fit(train[:, None], labels)
    assert np.mean(model.posteriors(test[:, None])[:, 0].argmax(1) == truth) > 0.7


def test_fusion_pairs_descriptors_before_taking_the_maximum():
    posteriors = {
        "interior": np.array([[[0.9, 0.5], [0.1, 0.2]]]),
        "border": np.array([[[0.2, 0.5], [0.9, 0.1]]]),
    }
    np.testing.assert_allclose(learn.fuse(posteriors, "product"), [[0.18 / 0.43, 0.25 / 0.43]])
    np.testing.assert_allclose(learn.fuse(posteriors, "sum"), [[1.1 / 2.1, 1 / 2.1]])
    np.testing.assert_allclose(learn.fuse(posteriors, "sum", 1), learn.fuse(posteriors, "interior"))
