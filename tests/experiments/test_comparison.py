from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import confusion_matrix, top_k_accuracy_score

from plantlab import PlantlabError, open_collection
from plantlab.cli.output import cluster
from plantlab.experiments import Protocol, Settings, compare, diagnostics, differences, learning_curve, sweep
from plantlab.experiments.protocols import make_splits
from plantlab.experiments.settings import PAPER
from plantlab.leaf import Ffirst, LeafClassifier
from plantlab.learn import RegionLearner

ONCE = Protocol("halves", repeats=1)


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"{name} ran again"))


@pytest.mark.parametrize("method", ["paper", "enhanced"])
def test_a_comparison_scores_what_the_classifier_would_answer(leaves, method):
    (split,) = make_splits(leaves.table, leaves.groups, ONCE)
    train, test = leaves.subset(split.train), leaves.subset(split.test)
    model = LeafClassifier(method).fit(train.paths, train.table.species, train.table.plant)
    comparison = compare(leaves, Settings(method), ONCE)
    np.testing.assert_allclose(comparison.probabilities(), model.predict_proba(test.paths), atol=1e-3)
    assert comparison.table().accuracy.iloc[-1] == pytest.approx(model.score(test.paths, test.table.species))


def test_the_table_is_the_mean_and_deviation_of_the_repeats(run):
    answers, table = run.predictions(), run.table().set_index("variant")
    assert list(table.index) == ["whole", "interior", "border", "sum", "product"]
    assert table.accuracy.nunique() > 2
    scores = [np.mean(each.border == each.species) for _, each in answers.groupby("repeat")]
    assert list(table.loc["border", ["accuracy", "deviation"]]) == pytest.approx(
        [np.mean(scores), np.std(scores, ddof=1)]
    )


def test_changing_the_fusion_refits_nothing(run, monkeypatch):
    forbid(monkeypatch, RegionLearner, "fit")
    for weight, region in ((0.0, "border"), (1.0, "interior")):
        answers = run.reweighted(weight).answers
        assert list(answers["sum"]) == list(answers["product"]) == list(run.answers[region])


@pytest.mark.parametrize(
    "change", ["solver=kernel", "solver=neighbour", "feature_map=none", "regularisation=1"]
)
def test_changing_the_classifier_describes_no_image_again(run, change, monkeypatch):
    forbid(monkeypatch, Ffirst, "histograms")
    other = compare(run.collection, Settings.parse(change), run.protocol)
    assert list(other.rows) == list(run.rows)
    assert not np.allclose(other.probabilities(), run.probabilities())


def test_differences_are_paired_on_the_same_splits(run):
    border = run.reweighted(0.0)
    gap = differences(run, [border, run])
    accuracy = run.table().set_index("variant").accuracy
    assert list(gap.difference) == pytest.approx([accuracy.border - accuracy["product"], 0])
    assert not gap.real[1]
    with pytest.raises(PlantlabError, match="share their collection and protocol"):
        differences(run, [replace(run, protocol=ONCE)])


def test_a_sweep_and_a_learning_curve_hold_the_single_runs(run):
    swept = sweep(run.collection, "scales", [2, 6], PAPER, run.protocol)
    assert list(swept[swept.scales == 6].accuracy) == list(run.table().accuracy)
    assert list(swept[swept.scales == 2].accuracy) != list(run.table().accuracy)
    curve = learning_curve(run.collection, PAPER, ONCE)
    assert list(curve.training_leaves.unique()) == [2, 3, 5, 6]
    assert list(curve.accuracy[-5:]) == list(compare(run.collection, PAPER, ONCE).table().accuracy)


def test_diagnostics_agree_with_scikit_learn(run):
    cells = diagnostics.confusion(run, "interior")
    expected = confusion_matrix(run.truth, run.answers["interior"])
    assert list(cells.tests) == list(expected[cells.truth, cells.answer]) and cells.tests.sum() == len(
        run.rows
    )
    truth, answer, tests = cells[cells.truth != cells.answer].iloc[0][["truth", "answer", "tests"]]
    assert diagnostics.leaves_in_cell(run, "interior", truth, answer).sum() == tests

    top_two = diagnostics.shortlist(run).query("variant == 'whole' and length == 2").accuracy.item()
    assert top_two == pytest.approx(top_k_accuracy_score(run.truth, run.probabilities("whole"), k=2))

    bins = diagnostics.calibration(run, "product")
    assert np.average(bins.accuracy, weights=bins.tests) == pytest.approx(run.table().accuracy.iloc[-1])


def test_every_leaf_on_which_sum_and_product_disagree_is_marked(run):
    # The interior is sure of a wrong species, which the border rules out.
    posteriors = {"interior": [0.3, 0.99, 0.01], "border": [0.5, 0.001, 0.01], "whole": [1, 1, 1]}
    outputs = {name: np.array([[values]]) for name, values in posteriors.items()}
    one = replace(run, rows=np.array([0]), repeats=np.array([0]), outputs=outputs)
    assert list(diagnostics.interior_against_border(one).outcome) == ["only product right"]


def test_the_map_puts_leaves_beside_their_own_kind(leaves):
    points = diagnostics.leaf_map(leaves, PAPER)
    places = (points.x + 1j * points.y).to_numpy()
    nearest = np.abs(places[:, None] - places).argsort(axis=1)[:, 1]
    assert np.mean(points.species.to_numpy()[nearest] == points.species) > 0.7


def test_a_blank_image_is_left_out_and_named(leaves, copy_of):
    folder = copy_of(leaves)
    Image.new("RGB", (200, 200), "white").save(folder / leaves.table.file[0])
    comparison = compare(open_collection(folder), PAPER, Protocol(folds=2, repeats=1))
    assert sorted(comparison.rows) == list(range(1, 36))
    assert leaves.table.file[0] in comparison.problems[0]


@pytest.mark.filterwarnings("ignore:.*tasks")
def test_progress_never_goes_back_and_can_cancel(leaves):
    steps = []

    def cancel_while_fitting(done, total):
        steps.append(done / total)
        if done / total > 0.7:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(leaves, PAPER, Protocol("halves", repeats=50), cancel_while_fitting)
    assert steps == sorted(steps) and steps[-1] < 0.75


def test_settings_survive_as_text_and_bad_ones_are_refused():
    settings = Settings("paper", points=16, radius_step=2**0.25, solver="kernel", interior_weight=0.35)
    assert Settings.parse(str(settings)) == settings
    for text in ("enhanced,points=16", "points=many", "colour=red", "fancy", "interior_weight=2", ""):
        with pytest.raises(PlantlabError):
            Settings.parse(text)


def test_a_dask_cluster_gives_identical_results(run):
    distributed = pytest.importorskip("distributed")

    def swept():
        return sweep(run.collection, "scales", [3, 6], PAPER, run.protocol)

    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as local, cluster(local.scheduler_address):
        remote, remote_sweep = compare(run.collection, PAPER, run.protocol), swept()
        assert local.scheduler.n_tasks > 0
    np.testing.assert_array_equal(remote.probabilities(), run.probabilities())
    assert remote_sweep.equals(swept())


def test_product_fusion_reaches_the_papers_level_on_the_swedish_leaves(shared_data):
    table = compare(open_collection(shared_data / "swedish"), PAPER).table().set_index("variant")
    assert table.accuracy["product"] >= 0.995
    assert table.accuracy["product"] > table.accuracy[["whole", "interior", "border"]].max()
