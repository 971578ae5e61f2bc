import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

from plantlab import PlantlabError, open_collection
from plantlab.cli import app
from plantlab.data.practice.flowers import KINDS, draw_flower
from plantlab.experiments.flower_outlines import Truth
from plantlab.experiments.flowers import TOP_COLUMNS, evaluate_flowers, leave_one_out_ranks
from plantlab.experiments.protocols import Protocol

SPECIES = {"daisy": "Practice daisy", "poppy": "Practice poppy", "R&D": "Practice cosmos"}


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    """Four photos of three kinds with masks beside them, and one flat photo."""
    home = tmp_path_factory.mktemp("evaluation")
    for species, kind in SPECIES.items():
        for number in range(4):
            pictures = draw_flower(KINDS[kind], np.random.default_rng(number), (180, 240))
            for folder, picture in zip(("garden", "garden-masks"), pictures, strict=True):
                (home / folder / species).mkdir(parents=True, exist_ok=True)
                Image.fromarray(picture).save(home / folder / species / f"{number}.png")
    Image.new("RGB", (60, 60), "grey").save(home / "garden" / "daisy" / "wall.png")
    return home / "garden"


def test_top_k_counts_images_and_leaves_copies_out():
    features, labels = np.array([[0.0], [0], [1], [2], [4]]), np.array([0, 0, 1, 1, 0])
    ranks = leave_one_out_ranks(features, None, labels, groups=np.array([0, 0, 1, 2, 3]))
    assert ranks.tolist() == [2, 2, 2, 0, 2]


def test_edge_points_are_judged_against_the_unlabelled_band():
    columns = np.broadcast_to(np.arange(400), (400, 400))
    truth = Truth(flower=columns < 100, background=columns >= 120)
    assert [truth.is_on_edge((200, at)) for at in (0, 50, 98, 110, 122, 123)] == [1, 0, 1, 1, 1, 0]
    assert truth.overlap(columns < 115) == 1
    assert truth.overlap(columns < 145) == 100 / 125


def test_the_tables(garden):
    result = evaluate_flowers(open_collection(garden), protocol=Protocol("folds", folds=2, repeats=1))
    recognition = result.recognition.set_index("method")
    approaches = [f"approach {number}" for number in range(1, 7)]
    assert recognition.index.tolist() == ["Hong et al.", "Saitoh et al.", *approaches, "enhanced"]
    assert recognition.loc["enhanced", "top_1"] == 1
    assert (np.diff(recognition[TOP_COLUMNS]) >= 0).all()
    by_method = result.species.groupby("method")["top_1"].mean()
    np.testing.assert_allclose(by_method[recognition.index], recognition["top_1"])
    assert result.weights["weight"].sum() == pytest.approx(100)
    outlines = result.outlines.set_index("tracer")
    assert outlines["photos"].tolist() == [12, 12]
    assert outlines.loc["enhanced", "mean_iou"] > 0.9
    [problem] = result.problems
    assert "wall.png is one flat colour" in problem


def test_the_command_prints_a_table_and_writes_a_report(garden, tmp_path):
    options = ["--method", "paper", "--train", "2", "--format", "csv", "--report", str(tmp_path / "r.html")]
    ran = CliRunner().invoke(app, ["evaluate", "flowers", str(garden), *options], catch_exceptions=False)
    last = pd.read_csv(io.StringIO(ran.stdout)).iloc[-1]
    assert last["method"] == "paper"
    assert last["protocol"].startswith("2 training photos a species")
    report = (tmp_path / "r.html").read_text()
    assert "<td>R&amp;D</td>" in report
    assert "--method paper --train 2" in report


def test_refusals_name_their_cause(garden, tmp_path):
    collection = open_collection(garden)
    with pytest.raises(PlantlabError, match="too few photos"):
        evaluate_flowers(collection, protocol=Protocol("count", train=9))
    with pytest.raises(PlantlabError, match="holds no usable mask"):
        evaluate_flowers(collection, masks=tmp_path)
