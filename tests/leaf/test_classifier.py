import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score

import plantlab
from plantlab import PlantlabError, deep, leaf
from plantlab.leaf.features.description import Description
from plantlab.training import held_out_rows, train
from tests.conftest import missing

BLANK = np.full((100, 100, 3), 255, np.uint8)


@pytest.fixture(scope="module")
def model(few_leaves):
    return train(leaf.LeafClassifier(), few_leaves, without=[0, 1, 8, 9, 16, 17])


@pytest.mark.parametrize("method", ["paper", "enhanced"])
def test_it_is_a_scikit_learn_estimator(few_leaves, method):
    classifier, species = leaf.LeafClassifier(method), few_leaves.table["species"]
    assert clone(classifier).get_params() == classifier.get_params()
    scores = cross_val_score(
        classifier, few_leaves.paths, species, groups=few_leaves.groups, cv=GroupKFold(4)
    )
    assert scores.mean() > 0.9


def test_grid_search_on_arrays(few_leaves):
    arrays = [plantlab.read_image(path) for path in few_leaves.paths]
    search = GridSearchCV(leaf.LeafClassifier("paper"), {"scales": [2, 6], "variant": ["border"]}, cv=2)
    assert search.fit(arrays, list(few_leaves.table["species"])).best_score_ > 0.9


def test_an_answer_ranks_and_explains(model, few_leaves):
    answer = model.identify(few_leaves.paths[8], top=2)
    assert (answer.species, answer.unsure, len(answer.ranking)) == ("Practice oak", False, 2)
    assert answer.ranking[0].probability == pytest.approx(model.predict_proba([few_leaves.paths[8]]).max())
    assert [example.species for example in answer.examples] == [species for species, _ in answer.ranking]
    assert answer.similar[0].species == "Practice oak"
    assert plantlab.read_image(answer.similar[0].thumbnail).ndim == 3
    assert set(answer.parts) == {"margin", "shape", "veins", "border", "interior", "colour"}


def test_photos_of_one_plant_combine_by_the_geometric_mean(model, few_leaves):
    photos = [few_leaves.paths[row] for row in (8, 9, 0)]
    expected = model.predict_proba(photos).prod(0) ** (1 / 3)
    assert model.identify(photos).ranking[0] == (
        "Practice oak",
        pytest.approx(expected.max() / expected.sum()),
    )


def test_photos_of_two_species_make_an_unsure_answer(model, few_leaves):
    assert "disagree" in model.identify([few_leaves.paths[1], few_leaves.paths[9]]).doubt


def test_each_leaf_of_a_sheet_is_identified(model, few_leaves):
    pictures = [plantlab.read_image(few_leaves.paths[row]) for row in (0, 8, 16)]
    sheet = np.full((450, 1300, 3), 245, np.uint8)
    for place, picture in enumerate(pictures):
        mask = leaf.find_leaves(picture)[0].photo_mask(stalk=True)
        sheet[30 : 30 + mask.shape[0], 20 + 420 * place :][:, : mask.shape[1]][mask] = picture[mask]
    found = sorted(model.identify_each(sheet), key=lambda pair: pair[0].box)
    assert [answer.species for _, answer in found] == list(model.classes_)


def test_the_heat_map_lies_on_the_blade_and_mostly_speaks_for_a_clear_answer(model, few_leaves):
    [found] = leaf.find_leaves(few_leaves.paths[0])
    evidence = model.evidence(found)
    assert not evidence[~found.blade].any()
    assert np.abs(evidence).max() == pytest.approx(1)
    assert evidence.std() > 0.05


def test_weights_of_one_leave_the_description_as_it_is(few_leaves):
    description = Description(leaf.find_leaves(few_leaves.paths[0])[0])
    weighted = description.parts(np.ones(description.upright.cover.shape, np.float32))
    for name, values in description.parts().items():
        np.testing.assert_allclose(weighted[name], values, atol=1e-5)


def test_a_speck_of_a_few_pixels_gives_numbers_and_doubt(model):
    speck = BLANK.copy()
    speck[40:48, 40:50] = (40, 100, 30)
    assert np.isfinite(model.predict_proba([speck])).all()
    assert model.identify(speck).unsure


def test_bad_training_sets_are_named(few_leaves, tmp_path):
    paths, species = few_leaves.paths, list(few_leaves.table["species"])
    (broken := tmp_path / "cut.jpg").write_bytes(paths[0].read_bytes()[:2000])
    with pytest.raises(PlantlabError, match="one species, Practice maple"):
        leaf.LeafClassifier().fit(paths[:8], species[:8])
    with pytest.raises(PlantlabError, match=r"cut\.jpg is damaged or cut short"):
        leaf.LeafClassifier().fit([*paths, broken], [*species, "x"])
    with pytest.raises(PlantlabError, match="24 images but 23 species"):
        leaf.LeafClassifier().fit(paths, species[1:])
    with pytest.raises(PlantlabError, match="Every species has just one image"):
        leaf.LeafClassifier().fit(paths[::8], species[::8], skip_bad=True)
    with pytest.warns(UserWarning, match="only image of Practice willow"):
        leaf.LeafClassifier().fit(paths[:17], species[:17])
    skipping = leaf.LeafClassifier().fit([broken, *paths, BLANK], ["x", *species, "x"], skip_bad=True)
    assert "x" not in skipping.classes_
    assert [problem.split(" is ")[0] for problem in skipping.problems_] == [str(broken), "Image 26"]


def test_misuse_is_explained(model, few_leaves):
    with pytest.raises(PlantlabError, match="not been trained"):
        leaf.LeafClassifier().identify(few_leaves.paths[0])
    with pytest.raises(PlantlabError, match="list of images"):
        model.predict(few_leaves.paths[0])
    with pytest.raises(PlantlabError, match="method is 'best'"):
        leaf.LeafClassifier("best").fit(few_leaves.paths, few_leaves.table["species"])


def test_a_picked_leaf_is_held_out_with_its_plant_and_no_species_vanishes(shared_data):
    collection = plantlab.open_collection(shared_data / "plantleaves")
    table, trees = collection.table, collection.table.groupby("species")["plant"].transform("nunique")
    for row in range(0, len(table), 37):
        kept = table.drop(index=list(held_out_rows(collection, [row])))
        assert row not in kept.index
        assert trees[row] == 1 or table["plant"][row] not in set(kept["plant"])
        assert set(table["species"]) - set(kept["species"]) <= {table["species"][row]}


@pytest.fixture(scope="module")
def swedish(shared_data):
    return plantlab.open_collection(shared_data / "swedish")


def test_real_leaves_are_known_at_any_size_and_strangers_are_doubted(swedish, shared_data):
    species, place = swedish.table["species"], swedish.table.groupby("species").cumcount()
    known = species.isin(species.unique()[:10])
    model = train(leaf.LeafClassifier(), swedish.subset(known & (place < 10)))
    new = swedish.subset(known & (place == 40))
    pictures = [plantlab.read_image(path) for path in new.paths]
    for change in (lambda p: p, lambda p: p[::2, ::2], lambda p: p.repeat(3, 0).repeat(3, 1), np.rot90):
        assert list(model.predict([change(picture) for picture in pictures])) == list(new.table["species"])
    strangers = swedish.subset(~known & (place < 4)).paths
    flowers = sorted((shared_data / "oxford17/jpg").iterdir())[::25]
    assert np.mean([model.identify(path).unsure for path in strangers]) >= 0.8
    assert all(model.identify(path).unsure for path in flowers)
    assert np.mean([model.identify(picture).unsure for picture in pictures]) <= 0.2


def test_the_deep_method_adds_the_network(few_leaves):
    if not deep.available():
        missing("the deep extra is not installed")
    model = train(leaf.LeafClassifier("deep"), few_leaves.subset(np.arange(0, 24, 2)), without=[4])
    assert model.identify(few_leaves.paths[8]).parts["network"].species == "Practice oak"


def test_without_the_extra_deep_says_how_to_get_it(few_leaves, monkeypatch):
    monkeypatch.setattr(deep, "available", lambda: False)
    monkeypatch.setenv("PLANTLAB_DEEP_MODEL", "never-loaded")
    with pytest.raises(PlantlabError, match=r"install.*deep"):
        train(leaf.LeafClassifier("deep"), few_leaves)
