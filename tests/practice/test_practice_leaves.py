import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from plantlab.data.practice.folder import Specimen, practice_folder
from plantlab.data.practice.leaves import KINDS, practice_leaves
from plantlab.errors import PlantlabError

FEW = {"kinds": ["Practice elm"], "plants_a_side": 2, "leaves_a_plant": 1}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTLAB_CACHE", str(tmp_path / "cache"))


def contents(folder, pattern="*.jpg"):
    return {path.name: path.read_bytes() for path in folder.rglob(pattern)}


def test_every_kind_is_a_whole_green_leaf_on_paper_on_both_sides():
    folder = practice_leaves(plants_a_side=1, leaves_a_plant=1)
    sheet = pd.read_csv(folder / "specimens.csv")
    assert sheet.species.nunique() == len(KINDS) >= 8
    assert ((sheet.latitude > 46) == (sheet.site == "north")).all()
    for file in sheet.file:
        pixels = np.asarray(Image.open(folder / file))
        leaf = pixels[..., 2] < 150
        assert 0.04 < leaf.mean() < 0.5
        assert leaf.sum() == leaf[3:-3, 3:-3].sum()
        assert pixels[leaf].mean(axis=0).argmax() == 1


def test_the_seed_alone_decides_the_leaves(tmp_path, monkeypatch):
    first = contents(practice_leaves(**FEW))
    monkeypatch.setenv("PLANTLAB_CACHE", str(tmp_path / "another"))
    assert contents(practice_leaves(**FEW)) == first
    assert not set(contents(practice_leaves(1, **FEW)).values()) & set(first.values())


@pytest.mark.parametrize("dial", ["site_effect", "scanner_effect"])
def test_a_dial_changes_only_the_northern_scans(dial):
    plain = contents(practice_leaves(**FEW))
    turned = contents(practice_leaves(**FEW, **{dial: 0.5}))
    changed = {name for name in plain if plain[name] != turned[name]}
    assert changed == {"elm-north-1-1.jpg", "elm-north-2-1.jpg"}


@pytest.mark.parametrize("options", [{"site_effect": 2}, {"kinds": ["Fern"]}, {"seed": -1}])
def test_impossible_requests_are_refused(options):
    with pytest.raises(PlantlabError):
        practice_leaves(**options)


def test_a_folder_that_lost_a_file_is_drawn_again():
    folder = practice_leaves(**FEW)
    before = contents(folder)
    next(folder.rglob("*.jpg")).unlink()
    assert contents(practice_leaves(**FEW)) == before


def test_an_interrupted_run_leaves_no_folder_and_the_next_one_works(tmp_path):
    def draw(number):
        return Specimen(np.zeros((4, 4, 3), np.uint8), {"file": f"{number}.jpg"})

    def fail_at_the_end(number):
        if number == 2:
            raise OSError(28, "No space left on device")
        return draw(number)

    with pytest.raises(PlantlabError, match="No space left"):
        practice_folder("dots", "recipe", range(3), fail_at_the_end)
    assert not list(tmp_path.rglob("dots"))
    assert len(contents(practice_folder("dots", "recipe", range(3), draw))) == 3


def test_two_processes_get_the_same_whole_folder():
    script = (
        "from plantlab.data.practice.leaves import practice_leaves\n"
        "folder = practice_leaves(plants_a_side=1, leaves_a_plant=1)\n"
        "print(folder, folder.stat().st_ino, len(list(folder.rglob('*.jpg'))))"
    )
    command = [sys.executable, "-c", script]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ) for _ in range(2)]
    first, second = (run.communicate()[0].split() for run in runs)
    assert first == second
    assert int(first[-1]) == 2 * len(KINDS)
