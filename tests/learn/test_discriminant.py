import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantlab.learn import FusedDiscriminant
from plantlab.learn.discriminant import held_out_folds
from plantlab.learn.shrinkage import Discriminant

CENTRES = np.random.default_rng(0).normal(size=(8, 20))


def plants(seed, classes=6, spread=1.6):
    """Ten plants a class, whose four images are far more alike than the plants are."""
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(10 * classes), 4)
    labels = groups // 10
    signal = (
        CENTRES[labels]
        + random.normal(0, spread, (10 * classes, 20))[groups]
        + random.normal(0, 0.2, (len(groups), 20))
    )
    return {"signal": signal[:, None], "noise": random.normal(size=(len(groups), 1, 20))}, labels, groups


@pytest.mark.parametrize("features", [5, 80], ids=["more rows", "more features"])
def test_two_classes_give_fishers_direction(features):
    labels = np.arange(30) % 2
    rows = (
        np.random.default_rng(1).normal(size=(30, features)) * np.linspace(1, 3, features) + labels[:, None]
    )
    means = np.array([rows[labels == label].mean(0) for label in (0, 1)])
    scatter = (rows - means[labels]).T @ (rows - means[labels])
    fisher = np.linalg.solve(scatter + 0.01 * np.trace(scatter) * np.eye(features), means[1] - means[0])
    axis = Discriminant.fit(rows[:, None], labels, 0.01).axes[:, 0]
    assert abs(axis @ fisher) / np.linalg.norm(axis) / np.linalg.norm(fisher) == pytest.approx(1, abs=1e-4)


def test_confidence_holds_on_new_plants_only_if_plants_were_held_out():
    (parts, labels, groups), tests = plants(1), [plants(seed) for seed in range(2, 12)]

    def overconfidence(model):
        said = np.vstack([model.probabilities(test[0]) for test in tests])
        return said.max(1).mean() - np.mean(said.argmax(1) == np.tile(labels, len(tests)))

    honest = FusedDiscriminant().fit(parts, labels, groups)
    assert abs(overconfidence(honest)) < 0.08
    assert overconfidence(FusedDiscriminant().fit(parts, labels, np.arange(len(labels)))) > 0.12
    assert honest.shares["signal"] > 0.6


def test_an_unknown_class_is_strange():
    model = FusedDiscriminant().fit(*_signal_only(plants(1, spread=0.3)))
    parts, labels, _ = plants(2, classes=8, spread=0.3)
    strange = model.strangeness(parts) > 1
    assert strange[labels >= 6].mean() > 0.9
    assert strange[labels < 6].mean() < 0.2


def _signal_only(sample):
    return {"signal": sample[0]["signal"]}, *sample[1:]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=2, max_size=40))
def test_no_fold_empties_a_class(images):
    species, plant = np.array(images).T
    labels = np.unique(species, return_inverse=True)[1]
    folds = held_out_folds(labels, 10 * species + plant)
    for fold in set(folds) - {-1}:
        assert set(labels[folds != fold]) == set(labels)


def test_identical_descriptions_give_even_odds_and_no_nan():
    parts = {"flat": np.ones((6, 1, 4))}
    model = FusedDiscriminant().fit(parts, np.arange(6) % 2, np.arange(6))
    np.testing.assert_allclose(model.probabilities(parts), 0.5)
