"""Kill the process or fill the disk: nothing stored is lost, and the next run works."""

import errno
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from plantlab import PlantlabError, open_collection
from plantlab.data import edits
from plantlab.data.downloads import download
from tests.data.making import folder_of, labels, picture, zip_of
from tests.data.serving import FIRST, SECOND, SMALL, nothing_is_listed

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

DOWNLOAD = (
    "from tests.data.serving import SMALL; from plantlab.data.downloads import download; download(SMALL)"
)
# Die, with no chance to tidy up, just before the nth file or folder is moved into place.
KILL_AT_MOVE = """
import itertools, os, signal, sys
moves = itertools.count(1)
def watch(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[0]) and next(moves) == {}:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
"""


def killed_at_move(nth, code, *arguments):
    assert (
        subprocess.run([sys.executable, "-c", KILL_AT_MOVE.format(nth) + code, *arguments]).returncode == -9
    )


@contextmanager
def no_room(size):
    """No file can grow past this size, as on a disk that is nearly full."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def trees(tmp_path):
    collection = open_collection(folder_of(tmp_path, ["ash/a.jpg", "oak/b.jpg"]))
    edits.relabel(collection, "ash/a.jpg", "elm")
    return collection


@pytest.mark.parametrize("nth", [1, 2], ids=["the photo", "the edits"])
def test_killed_while_adding_a_photo(trees, nth):
    code = (
        "import numpy, plantlab; from plantlab.data import edits\n"
        "edits.add_photo(plantlab.open_collection(sys.argv[1]), numpy.eye(9), 'lime')"
    )
    killed_at_move(nth, code, trees.source)
    assert labels(open_collection(trees.source)) == {"ash/a.jpg": "elm", "oak/b.jpg": "oak"}
    edits.add_photo(trees, picture(5), "lime")
    assert list(open_collection(trees.source).table["species"]) == ["elm", "oak", "lime"]


def test_full_disk_while_editing(trees):
    for attempt in (
        lambda: edits.exclude(trees, "oak/b.jpg"),
        lambda: edits.add_photo(trees, picture(), "x"),
    ):
        with pytest.raises(PlantlabError, match="Free some space"), no_room(50):
            attempt()
        assert labels(open_collection(trees.source)) == {"ash/a.jpg": "elm", "oak/b.jpg": "oak"}
    edits.exclude(trees, "oak/b.jpg")
    assert len(open_collection(trees.source)) == 1


def test_a_full_cache_stops_an_archive_but_not_a_folder(tmp_path):
    folder_of(tmp_path, {"set/oak/a.jpg": None, "set.zip": zip_of(["oak/a.jpg"])})
    with no_room(50):
        assert len(open_collection(tmp_path / "set")) == 1
        with pytest.raises(PlantlabError, match="Free some space"):
            open_collection(tmp_path / "set.zip")
    assert len(open_collection(tmp_path / "set.zip")) == 1


def test_killed_while_unpacking(tmp_path):
    archive = folder_of(tmp_path, {"set.zip": zip_of(["ash/a.jpg", "oak/b.jpg"])}) / "set.zip"
    killed_at_move(2, "import plantlab; plantlab.open_collection(sys.argv[1])", archive)
    assert len(open_collection(archive)) == 2


def test_killed_in_the_middle_of_a_file(server, data_home):
    server.faults[SECOND] = ["stall"]
    part = data_home / ".downloads" / f"{SECOND}.part"
    with subprocess.Popen([sys.executable, "-c", DOWNLOAD]) as process:
        while not (part.exists() and part.stat().st_size):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert nothing_is_listed()
    had = part.stat().st_size
    assert len(open_collection(download(SMALL))) == 2
    assert server.requests == [(FIRST, 0), (SECOND, 0), (SECOND, had)]


def test_killed_while_installing_a_download(server):
    killed_at_move(3, DOWNLOAD)
    assert nothing_is_listed()
    assert len(open_collection(download(SMALL))) == 2
    assert server.requests == [(FIRST, 0), (SECOND, 0)]


def test_full_disk_while_downloading_and_unpacking(server, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(PlantlabError, match="Free some space"), no_room(200_000):
        download(SMALL)
    with monkeypatch.context() as patch, pytest.raises(PlantlabError, match="No space left"):
        patch.setattr("pathlib.Path.write_bytes", no_space)
        download(SMALL)
    assert nothing_is_listed()
    assert len(open_collection(download(SMALL))) == 2
    assert server.requests == [(FIRST, 0), (FIRST, 200_000), (SECOND, 0)]
