from dataclasses import replace

import numpy as np
import pytest

from plantlab import PlantlabError, open_collection
from plantlab.data.practice.leaves import practice_leaves
from plantlab.experiments import Divide, Settings, study_sites
from plantlab.experiments.sites.background import describe_background
from plantlab.images import Photo

BEECH = "Practice beech"


def beeches(**options):
    return open_collection(practice_leaves(**{"kinds": [BEECH], "plants_a_side": 4, **options}))


def without(collection, column):
    return replace(collection, table=collection.table.assign(**{column: None}))


@pytest.fixture(scope="module")
def true_effect():
    return study_sites(beeches(site_effect=1))


def test_no_effect_gives_chance():
    study = study_sites(beeches(kinds=[BEECH, "Practice maple", "Practice oak"], plants_a_side=5))
    assert {finding.verdict for finding in study.findings.values()} == {"no effect found"}
    assert 0.25 < study.table().query("split == 'plant'").balanced.mean() < 0.65


def test_a_true_effect_is_found(true_effect):
    finding = true_effect.findings[BEECH]
    assert (finding.verdict, finding.p_value, finding.plants) == ("sites differ", 1 / 35, (4, 4))
    assert finding.scores["plant"]["product"].folds == 8 and finding.scores["leaf"]["product"].folds == 10
    assert "date could not be checked" in finding.sentence


def test_a_scanner_effect_is_called_a_confound_even_if_nobody_recorded_the_scanner():
    finding = study_sites(without(beeches(scanner_effect=0.5), "photographer")).findings[BEECH]
    assert finding.scores["plant"]["product"].accuracy > 0.9
    assert (finding.verdict, finding.confounds) == ("confounded", ["background"])


def test_two_trees_a_side_are_too_few_whatever_they_score():
    for effect in (0, 1):
        finding = study_sites(beeches(site_effect=effect, plants_a_side=2)).findings[BEECH]
        assert finding.sentence.startswith("Too few trees")


def test_one_significant_species_among_many_may_be_luck(true_effect):
    assert replace(true_effect.findings[BEECH], adjusted_p=0.2).sentence.startswith("May be luck")


def test_unknown_plants_allow_no_conclusion():
    study = study_sites(without(beeches(site_effect=1), "plant"))
    assert set(study.table().split) == {"leaf"}
    assert "nothing can be concluded" in study.findings[BEECH].sentence


def test_giving_up_on_hopeless_shuffles_does_not_change_the_p_value():
    study = study_sites(beeches(site_effect=0.25, plants_a_side=3))
    trial, finding = study.trials[BEECH], study.findings[BEECH]
    plant = np.unique(trial.groups, return_inverse=True)[1]
    ways = [np.isin(plant, (0, a, b)).astype(int) for a in range(1, 6) for b in range(a + 1, 6)]
    scores = [replace(trial, sides=sides).scores(["product"])["product"].balanced.value for sides in ways]
    observed = finding.scores["plant"]["product"].balanced.value
    assert finding.p_value == np.mean(np.array(scores) >= observed - 1e-9)


def test_the_background_control_sees_nothing_of_the_leaf():
    pixels = beeches().photos[0].pixels()
    repainted = pixels.copy()
    repainted[170:210, 180:200] = pixels[170:210, 180:200][::-1]
    np.testing.assert_array_equal(
        describe_background(Photo.of(repainted)), describe_background(Photo.of(pixels))
    )


def test_the_side_of_new_leaves(true_effect):
    new = beeches(seed=1, site_effect=1, plants_a_side=2)
    answers = [true_effect.predict(BEECH, photo) for photo in new.photos]
    assert [max(answer, key=answer.get) for answer in answers] == list(new.table.site)


def test_a_leaf_of_the_collection_is_judged_without_its_plant(true_effect):
    collection = true_effect.sides.collection
    others = study_sites(collection.subset(collection.groups != collection.groups[0]))
    leaf = collection.photos[0]
    assert true_effect.predict(BEECH, leaf) == pytest.approx(others.predict(BEECH, leaf))


def test_impossible_studies_say_why(leaves):
    with pytest.raises(PlantlabError, match="No species has 2 plants on each side"):
        study_sites(leaves, Divide(60))
    with pytest.raises(PlantlabError, match="Fern cannot be studied"):
        study_sites(leaves, species=["Fern"])
    with pytest.raises(PlantlabError, match='method "paper"'):
        study_sites(leaves, settings=Settings("enhanced"))


def test_real_trees_flatter_random_folds_and_share_a_photographer(shared_data):
    study = study_sites(open_collection(shared_data / "plantleaves"), species=["Castanea sativa"])
    finding = study.findings["Castanea sativa"]
    assert (
        finding.scores["leaf"]["product"].accuracy > 0.9 > 0.6 > finding.scores["plant"]["product"].accuracy
    )
    assert finding.verdict == "too few trees" and "photographer" in finding.confounds
