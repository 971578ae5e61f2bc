import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from plantlab import PlantlabError, load_model, open_collection
from plantlab.data.practice.flowers import KINDS, draw_flower
from plantlab.flower import FlowerClassifier, appearance
from plantlab.flower.portrait import second_order

NAMES = ["Practice daisy", "Practice anemone", "Practice poppy"]


def drawn(name, seed):
    return draw_flower(KINDS[name], np.random.default_rng(seed), (180, 240))


@pytest.fixture(scope="module")
def training():
    species = NAMES * 4
    return [drawn(name, seed)[0] for seed, name in enumerate(species)], species


@pytest.mark.parametrize("method", ["enhanced", "paper"])
def test_fit_predict_save_and_load(training, method, tmp_path):
    model = FlowerClassifier(method).fit(*training)
    new = [drawn(name, 50)[0] for name in NAMES]
    assert model.predict(new).tolist() == NAMES
    assert model.predict(new, boxes=[(25, 5, 215, 175)] * 3).tolist() == NAMES
    answer = model.identify(new[2])
    assert answer.species == answer.similar[0].species == NAMES[2]
    model.save(tmp_path / "flowers.plantlab")
    loaded = load_model(tmp_path / "flowers.plantlab")
    np.testing.assert_allclose(loaded.predict_proba(new), model.predict_proba(new), atol=1e-6)
    assert clone(loaded).fit(*training).predict(new).tolist() == NAMES


def test_the_box_chooses_among_two_flowers(training):
    both = np.hstack([drawn(NAMES[0], 60)[0], drawn(NAMES[2], 61)[0]])
    model = FlowerClassifier().fit(*training)
    boxes = [(20, 5, 220, 175), (260, 5, 460, 175)]
    assert model.predict([both, both], boxes=boxes).tolist() == [NAMES[0], NAMES[2]]


def test_grid_search_over_the_papers_settings(training):
    grid = {"feature_groups": [("flower shape",), ("pistil colour",)], "hue_cells": [6]}
    best = GridSearchCV(FlowerClassifier("paper"), grid, cv=2).fit(*training).best_estimator_
    assert np.count_nonzero(best.model_.weights) == 3
    assert best.model_.weights.sum() == pytest.approx(100)


@pytest.mark.parametrize(
    "settings", [{"method": "best"}, {"hue_cells": 0}, {"feature_groups": ()}, {"pistil_width": -1}]
)
def test_bad_settings_are_refused(training, settings):
    with pytest.raises(PlantlabError):
        FlowerClassifier(**{"method": "paper"} | settings).fit(*training)


def test_second_order_pooling_of_two_independent_values():
    samples = np.array([[2.0, 1], [2, -1], [100, 100]])
    pooled = second_order(samples, np.array([1.0, 1, 0]), floor=0.5)
    np.testing.assert_allclose(pooled, [np.log(1 + 4 / 0.5), 0, np.log(1 + 1 / 0.5)], atol=1e-12)


@pytest.mark.parametrize(
    "change", [np.fliplr, np.rot90, lambda a: a.repeat(2, 0).repeat(2, 1)], ids=["mirror", "turn", "enlarge"]
)
def test_the_description_moves_less_than_between_species(change):
    image, mask = draw_flower(KINDS[NAMES[0]], np.random.default_rng(0))
    own = appearance.describe(image, mask)
    changed = appearance.describe(*(np.ascontiguousarray(change(each)) for each in (image, mask)))
    other = appearance.describe(*drawn(NAMES[1], 0))
    for name in own.keys() - {"pose"}:
        assert np.linalg.norm(own[name] - changed[name]) < 0.4 * np.linalg.norm(own[name] - other[name]), name


def test_five_real_photos_a_species_without_boxes(shared_data):
    collection = open_collection(shared_data / "oxford17")
    place = collection.table.groupby("species").cumcount()
    train, test = collection.subset(place < 5), collection.subset(place.between(5, 8))
    model = FlowerClassifier().fit(train.photos, train.table["species"])
    assert model.score(test.photos, test.table["species"]) > 0.82
