from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantlab import PlantlabError, open_collection
from plantlab.experiments import Protocol, default_protocol, read_folds
from plantlab.experiments.protocols import UnmetProtocol, make_splits
from plantlab.experiments.standards import quoted_row


def specimens(*species):
    """A table and its groups, from the number of leaves on each plant of each species."""
    rows = [
        (f"species {kind}", f"{kind}-{plant}")
        for kind, plants in enumerate(species)
        for plant, size in enumerate(plants)
        for _ in range(size)
    ]
    table = pd.DataFrame(rows, columns=["species", "plant"])
    names = table.index.astype(str)
    return table.assign(file=names, digest=names, split=None), pd.factorize(table.plant)[0]


collections = st.lists(st.lists(st.integers(1, 6), min_size=1, max_size=6), min_size=2, max_size=4)
protocols = st.builds(
    Protocol,
    kind=st.sampled_from(["count", "halves", "folds"]),
    train=st.integers(1, 8),
    test=st.none() | st.integers(1, 3),
    folds=st.integers(2, 5),
    repeats=st.just(3),
    seed=st.integers(0, 9),
)


@given(collections, protocols)
def test_no_plant_is_on_both_sides_and_an_offer_always_works(species, protocol):
    table, plants = specimens(*species)
    try:
        splits = make_splits(table, plants, protocol)
    except UnmetProtocol as unmet:
        if unmet.offer is None:
            assert max(map(len, species)) == 1
            return
        splits = make_splits(table, plants, unmet.offer)
    for split in splits:
        assert split.test.size and not set(plants[split.train]) & set(plants[split.test])
        assert set(table.species[split.train]) == set(table.species)


@pytest.mark.parametrize(
    ("protocol", "train", "test"),
    [(Protocol("count", 25), 25, 50), (Protocol("count", 40, 10), 40, 10), (Protocol("halves"), 38, 37)],
)
def test_the_papers_protocols_give_its_numbers_of_leaves(protocol, train, test):
    table, plants = specimens([1] * 75, [1] * 75)
    splits = make_splits(table, plants, protocol)
    assert len({tuple(split.train) for split in splits}) == 10
    for split in splits:
        assert list(table.species[split.train].value_counts()) == [train, train]
        assert list(table.species[split.test].value_counts()) == [test, test]


def test_a_count_is_met_whenever_some_plant_can_be_spared():
    table, plants = specimens([9, 1], [3, 3, 3, 3])
    for split in make_splits(table, plants, Protocol("count", 8)):
        assert list(table.species[split.train].value_counts()) == [8, 8]
        assert sorted(table.plant[split.test].value_counts()) == [1, 3]


def test_folds_test_each_leaf_once_a_repeat_except_of_a_species_with_one_plant():
    table, plants = specimens([2, 3, 1], [4, 4], [5])
    splits = make_splits(table, plants, Protocol("folds", folds=3, repeats=1))
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(14))


def test_plants_may_be_mixed_but_identical_images_never_are():
    table, plants = specimens([10], [10])
    table.loc[:3, "digest"] = "same"
    for split in make_splits(table, plants, Protocol("halves", keep_plants=False)):
        assert set(plants[split.train]) == set(plants[split.test])
        assert not set(table.digest[split.train]) & set(table.digest[split.test])


def test_a_limit_thins_the_training_set_and_keeps_the_test_set():
    table, plants = specimens([2] * 8, [2] * 8)
    whole, four, two = (make_splits(table, plants, Protocol(limit=n))[3] for n in (None, 4, 2))
    assert set(two.train) < set(four.train) < set(whole.train) and len(two.train) == 4
    assert list(two.test) == list(whole.test)


def test_an_unmet_protocol_names_the_species_and_offers_fewer_leaves():
    table, plants = specimens([1] * 30, [1] * 12)
    with pytest.raises(UnmetProtocol, match=r"species 1 has 12.*would work: 6 training leaves"):
        make_splits(table, plants, Protocol("count", 25))
    with pytest.raises(UnmetProtocol, match=r"not marked.*would work: 5 folds"):
        make_splits(table, plants, Protocol("given"))
    with pytest.raises(UnmetProtocol, match="two species"):
        make_splits(*specimens([1] * 30), Protocol())


def test_a_given_split_is_the_default_only_if_it_keeps_plants_apart(leaves):
    def with_tests(chosen):
        return replace(leaves, table=leaves.table.assign(split=np.where(chosen, "test", "train")))

    by_plant = with_tests(leaves.table.plant.str.endswith("-1"))
    assert default_protocol(by_plant).kind == "given"
    assert len(make_splits(by_plant.table, by_plant.groups, Protocol("given"))[0].test) == 12
    assert default_protocol(with_tests(leaves.table.file.str.endswith("-1.jpg"))).kind == "folds"


def test_the_papers_sets_get_its_protocol_and_figures(shared_data, leaves):
    swedish, flavia = (open_collection(shared_data / name) for name in ("swedish", "flavia"))
    assert str(default_protocol(swedish)) == "25 training leaves a species, 10 repeats"
    assert quoted_row(swedish).means == (99.7, 99.6, 98.8, 99.8, 99.8)
    assert quoted_row(flavia, Protocol("halves")).means[-1] == 99.4
    assert quoted_row(flavia, Protocol("count")).means[-1] == 99.7
    assert quoted_row(replace(leaves, name="autumn foliage")) is None


def test_the_published_folds_of_trees(shared_data):
    collection = open_collection(shared_data / "plantleaves")
    splits = make_splits(collection.table, collection.groups, read_folds("plantleaves-folds.csv", collection))
    assert len(splits) == 5 and sum(len(split.test) for split in splits) == 794
    assert {len(split.train) + len(split.test) for split in splits} == {933}


def test_a_folds_file_as_excel_saves_it_and_bad_ones(leaves, tmp_path):
    path = tmp_path / "folds.csv"
    rows = [f"{file.split('/')[1]};{plant[-1]}" for file, plant in leaves.table[["file", "plant"]].values]
    path.write_text("\r\n".join(["File;Fold", *rows]), "utf-8-sig")
    assert [len(s.test) for s in make_splits(leaves.table, leaves.groups, read_folds(path, leaves))] == [
        12
    ] * 3
    for text, message in (("a,b\n1,2", "no columns named"), ("file,fold\nx.jpg,1", "to no image")):
        path.write_text(text)
        with pytest.raises(PlantlabError, match=message):
            read_folds(path, leaves)
