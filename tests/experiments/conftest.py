import pandas as pd
import pytest

from plantlab import open_collection
from plantlab.data.practice.leaves import practice_leaves
from plantlab.experiments import Protocol, Settings, compare

LOOK_ALIKES = ["Practice beech", "Practice elm", "Practice laurel"]


@pytest.fixture(scope="session")
def leaves():
    """Three look-alike kinds, each with six plants of two leaves."""
    return open_collection(practice_leaves(kinds=LOOK_ALIKES, plants_a_side=3))


@pytest.fixture(scope="session")
def run(leaves):
    return compare(leaves, Settings("paper"), Protocol("count", train=2, repeats=3))


@pytest.fixture
def copy_of(tmp_path):
    """A collection's images in a new folder, with a sheet that `edit` may change."""

    def copy(collection, edit=lambda sheet: sheet):
        sheet = pd.read_csv(collection.root / "specimens.csv")
        for file in sheet.file:
            target = tmp_path / "copy" / file
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes((collection.root / file).read_bytes())
        edit(sheet).to_csv(tmp_path / "copy" / "specimens.csv", index=False)
        return tmp_path / "copy"

    return copy
