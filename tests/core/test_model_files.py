import hashlib
import io
import json
import os
import random
import zipfile

import numpy as np
import pytest

from plantlab import PlantlabError, leaf, load_model
from plantlab.training import train
from tests.data.test_faults import killed_at_move, no_room

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(scope="module")
def model(few_leaves):
    return train(leaf.LeafClassifier(), few_leaves.subset(np.arange(0, 24, 3)))


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "leaves.plantlab")
    return tmp_path / "leaves.plantlab"


def rewritten(path, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "settings", [{}, {"method": "paper"}, {"method": "paper", "solver": "kernel", "points": 4}]
)
def test_a_loaded_model_gives_the_same_answers(few_leaves, tmp_path, settings):
    fitted = train(leaf.LeafClassifier(**settings), few_leaves, without=[3])
    fitted.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert loaded.get_params() == fitted.get_params()
    assert loaded.identify(few_leaves.paths[3]) == fitted.identify(few_leaves.paths[3])


def test_the_file_holds_only_json_and_plain_arrays_and_no_full_path(few_leaves, tmp_path):
    leaf.LeafClassifier().fit(few_leaves.paths, few_leaves.table["species"]).save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as archive:
        manifest = archive.read("model.json").decode()
        arrays = [np.load(archive.open(name)) for name in archive.namelist() if name.endswith(".npy")]
    assert json.loads(manifest)["version"] == 1
    assert {array.dtype.kind for array in arrays} <= set("fiub")
    assert few_leaves.root.name not in manifest


def test_a_pickle_is_never_opened(saved):
    buffer, checksum = io.BytesIO(), hashlib.sha256()
    np.save(buffer, np.array([{}], object), allow_pickle=True)

    def with_pickle(name, old):
        new = {"0.npy": buffer.getvalue(), "sha256": checksum.hexdigest().encode()}.get(name, old)
        checksum.update(new)
        return new

    with pytest.raises(PlantlabError, match="not a plantlab model") as refusal:
        load_model(rewritten(saved, with_pickle))
    assert "allow_pickle" in str(refusal.value.__cause__)


def test_a_newer_version_and_a_missing_file_are_named(saved):
    with pytest.raises(PlantlabError, match="newer plantlab"):
        load_model(rewritten(saved, lambda _, old: old.replace(b'"version": 1', b'"version": 2')))
    with pytest.raises(PlantlabError, match="absent cannot be read"):
        load_model(saved.with_name("absent"))


@posix_only
@pytest.mark.parametrize("inside", [False, True], ids=["the file", "a member, rezipped"])
def test_damage_gives_only_plantlab_errors(model, saved, few_leaves, inside):
    from tests.data.damaging import damaged

    refused = 0
    for seed in range(200):
        rng = random.Random(seed)
        member = rng.choice(["model.json", f"{seed % 20}.npy"])

        def change(name, old, rng=rng, member=member):
            return damaged(old, rng) if name == member else old

        try:
            loaded = load_model(rewritten(saved, change) if inside else damaged(saved.read_bytes(), rng))
            assert loaded.identify(few_leaves.paths[1]) == model.identify(few_leaves.paths[1])
        except PlantlabError:
            refused += 1
    assert refused > 80


@posix_only
def test_a_kill_or_a_full_disk_while_saving_keeps_the_old_model(model, saved):
    before = saved.read_bytes()
    killed_at_move(1, "import plantlab; plantlab.load_model(sys.argv[1]).save(sys.argv[1])", saved)
    with no_room(1000), pytest.raises(PlantlabError, match="Free some space"):
        model.save(saved)
    assert saved.read_bytes() == before
    model.save(saved)
    assert list(load_model(saved).classes_) == list(model.classes_)
