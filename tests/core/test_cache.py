import os
import subprocess
import sys

import numpy as np
import pytest

from plantlab import PlantlabError, cache
from plantlab.batch import run_batch
from plantlab.images import Photo
from tests.data.test_faults import killed_at_move, no_room

FILL = """
import numpy as np
from plantlab import cache
from plantlab.images import Photo
for n in range(150):
    found = cache.remember(Photo.of(sys.argv[1]), "s/1", n, lambda: {"x": np.arange(n)})
    assert found["x"].sum() == sum(range(n))
"""


@pytest.fixture
def photo(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTLAB_CACHE", str(tmp_path / "cache"))
    cache.forget_recent()
    (tmp_path / "a.jpg").write_bytes(b"only the content matters here")
    return Photo.of(tmp_path / "a.jpg")


def entries(photo):
    return list(photo.path.parent.glob("cache/stages/*/*"))


def computes(photo, settings=0):
    """Whether a new process would have to compute this stage."""
    calls = []
    cache.forget_recent()
    found = cache.remember(photo, "stage/1", settings, lambda: calls.append(1) or {"x": np.arange(500)})
    assert found["x"].tolist() == list(range(500))
    return bool(calls)


def test_entries_follow_content_and_settings(photo):
    (copy := photo.path.with_name("b.jpg")).write_bytes(photo.path.read_bytes())
    assert [computes(photo), computes(Photo.of(copy)), computes(photo, 1)] == [True, False, True]
    photo.path.write_bytes(b"edited")
    assert computes(photo)


@pytest.mark.parametrize("damage", [lambda b: b[:900], lambda b: b[:900] + b"\xff" + b[901:], lambda b: b""])
def test_a_damaged_entry_is_rebuilt(photo, damage):
    computes(photo)
    [entry] = entries(photo)
    entry.write_bytes(damage(entry.read_bytes()))
    assert [computes(photo), computes(photo)] == [True, False]


def test_the_disk_is_bounded(photo, monkeypatch):
    monkeypatch.setattr(cache, "_SHELVES", 2)
    monkeypatch.setattr(cache, "DISK_BYTES", 40_000)
    for settings in range(40):
        computes(photo, settings)
    assert 20_000 < sum(entry.stat().st_size for entry in entries(photo)) <= 40_000


def test_uploads_never_reach_the_disk(photo):
    computes(Photo.of(b"an upload"))
    assert not entries(photo)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
def test_a_full_disk_a_kill_and_two_processes(photo):
    with no_room(50):
        assert computes(photo)
    killed_at_move(20, FILL, photo.path)
    both = [subprocess.Popen([sys.executable, "-c", f"import sys{FILL}", photo.path]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert sum(entry.suffix == ".npz" for entry in entries(photo)) == 150


def test_an_interrupted_batch_keeps_what_it_computed(photo):
    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch(lambda settings: computes(photo, settings), range(50), interrupt)
    assert not any(computes(photo, settings) for settings in range(5))


def test_a_bad_item_does_not_stop_a_batch():
    def half(number):
        if number % 2:
            raise PlantlabError("odd")
        return number // 2

    assert list(map(str, run_batch(half, range(5)))) == ["0", "odd", "1", "odd", "2"]


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_a_long_batch_is_shared_with_a_process_and_keeps_its_order(monkeypatch):
    monkeypatch.setattr("plantlab.workers.WORTH_SECONDS", 1e-9)
    monkeypatch.setattr("plantlab.workers._CACHED_SECONDS", -1)
    numbers, processes = zip(*run_batch(lambda n: (n, os.getpid()), range(100), processes=True), strict=True)
    assert numbers == tuple(range(100))
    assert len(set(processes)) > 1


@pytest.mark.parametrize("count", [0, 2, 13, 60])
def test_a_short_batch_is_finished_by_threads_in_order(monkeypatch, count):
    monkeypatch.setattr("plantlab.workers.WORTH_SECONDS", 1e9)
    monkeypatch.setattr("plantlab.workers._CACHED_SECONDS", -1)
    outcomes = run_batch(lambda n: (n, os.getpid()), range(count), processes=True)
    assert outcomes == [(n, os.getpid()) for n in range(count)]


def test_a_worker_needs_neither_scikit_learn_nor_pandas():
    modules = "plantlab.leaf.describer, plantlab.flower.describer, plantlab.training_set"
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"])
    assert not {b"sklearn", b"pandas"} & set(loaded.split())
