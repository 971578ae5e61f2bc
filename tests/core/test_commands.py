import io
import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from plantlab import leaf, read_image
from plantlab.cli import app
from plantlab.images import jpeg_bytes


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def folder(few_leaves, tmp_path_factory):
    """A folder per species, with a formula for a name and three bad files."""
    root = tmp_path_factory.mktemp("leaves")
    for path, species in zip(few_leaves.paths[1:], few_leaves.table["species"][1:], strict=True):
        (place := root / species.replace("Practice maple", "=1+1")).mkdir(exist_ok=True)
        shutil.copy(path, place)
    (place / "text.jpg").write_text("not an image")
    (place / "cut.jpg").write_bytes(few_leaves.paths[0].read_bytes()[:3000])
    (place / "blank.jpg").write_bytes(jpeg_bytes(np.full((200, 200, 3), 250, np.uint8)))
    return root


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "leaves.plantlab"
    result = run("train", "leaves", folder, "-o", path)
    assert "3 species from 23 images" in result.stderr
    assert all(name in result.stderr for name in ("text.jpg", "cut.jpg", "blank.jpg"))
    return path


def test_identify_goes_on_past_bad_files(model, folder, few_leaves):
    result = run(
        "identify", model, few_leaves.paths[0], folder / "Practice willow", "--format", "csv", "--top", 2
    )
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table.columns) == ["file", "species", "probability", "unsure", "species_2", "probability_2"]
    assert list(table["species"]) == ["'=1+1"] + ["Practice willow"] * 8
    assert result.exit_code == 1
    assert "blank.jpg is blank" in result.stderr
    assert "cut.jpg is damaged or cut short" in result.stderr


def test_identify_measures_or_combines(model, few_leaves):
    [row] = json.loads(run("identify", model, few_leaves.paths[0], "--dpi", 254, "--format", "json").stdout)
    assert (row["species"], row["leaf"], row["unit"]) == ("=1+1", 1, "mm")
    assert row["area"] == pytest.approx(leaf.segment(few_leaves.paths[0]).sum() / 100)
    [row] = json.loads(
        run("identify", model, *few_leaves.paths[8:11], "--one-plant", "--format", "json").stdout
    )
    assert (row["file"], row["species"]) == ("3 photos", "Practice oak")


def test_describe_writes_the_descriptors(folder, tmp_path):
    run("describe", "leaves", folder, "-o", tmp_path / "features.csv", "--method", "paper")
    table = pd.read_csv(tmp_path / "features.csv")
    image = read_image(folder / table["file"].iloc[-1])
    expected = leaf.Ffirst().describe(image, leaf.segment(image, "paper")).border[2]
    assert table.shape == (23, 3 + 9 * 456)
    np.testing.assert_allclose(table.filter(like="border3_").iloc[-1], expected, atol=1e-6)


def test_an_error_is_one_plain_line(folder, tmp_path):
    command = [
        sys.executable,
        "-m",
        "plantlab",
        "train",
        "leaves",
        folder / "Practice oak",
        "-o",
        tmp_path / "m",
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "species" in result.stderr
    assert "Traceback" not in result.stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "plantlab", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "sklearn", "streamlit", "numpy", "pandas"}
