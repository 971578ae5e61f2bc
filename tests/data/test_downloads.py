import hashlib
import io
import tarfile
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from plantlab import PlantlabError, open_collection
from plantlab.cli import app
from plantlab.data.downloads import download
from plantlab.data.published import FLAVIA_RANGES
from plantlab.data.sets import SETS, Remote
from tests.data.making import contents, encoded, picture, zip_of
from tests.data.serving import FIRST, SECOND, SMALL, nothing_is_listed, starter_mirror


def test_the_starter_set_from_the_command_line(server, shared_data, data_home):
    server.files.update(starter_mirror(shared_data))
    listing = CliRunner().invoke(app, ["download"])
    assert all(name in listing.stdout for name in SETS)
    assert server.requests == []
    result = CliRunner().invoke(app, ["download", "starter-leaves"])
    assert result.stdout.strip() == str(data_home / "starter-leaves")
    assert all(fact in result.stderr for fact in ("11 MB", server.url, "Goëau"))
    collection = open_collection("starter-leaves")
    assert collection.summary == "297 images of 12 species"
    sites = {"Acer campestre", "Corylus avellana", "Castanea sativa", "Crataegus monogyna"}
    assert sites <= set(collection.table.query("latitude > 48")["species"])
    asked = len(server.requests)
    download("starter-leaves")
    assert len(server.requests) == asked


def tar_of(names, compression):
    buffer, content = io.BytesIO(), encoded(picture())
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}", compresslevel=1) as archive:
        for name in names:
            entry, own = (
                tarfile.TarInfo(name),
                content[:2] + b"\xff\xfe\0\x0a" + name[-8:].encode() + content[2:],
            )
            entry.size = len(own)
            archive.addfile(entry, io.BytesIO(own))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "summary"),
    [
        ("oxford17", "1,360 images of 17 species"),
        ("flavia", "1,907 images of 32 species"),
        ("swedish", "1,125 images of 15 species"),
    ],
)
def test_archives_laid_out_as_published(server, name, summary):
    if name == "oxford17":
        files = {"17flowers.tgz": tar_of([f"jpg/image_{n:04}.jpg" for n in range(1, 1361)], "gz")}
    elif name == "flavia":
        names = [f"Leaves/{n}.jpg" for first, last, _ in FLAVIA_RANGES for n in range(first, last + 1)]
        files = {"Leaves.tar.bz2": tar_of(names, "bz2")}
    else:
        files = {f"leaf{s}.zip": zip_of([f"l{s}nr{n:03}.tif" for n in range(1, 76)]) for s in range(1, 16)}
    server.files.update({f"{name}/{file}": content for file, content in files.items()})
    collection = open_collection(download(name))
    assert (collection.summary, collection.known_as) == (summary, name)


def test_a_broken_connection_resumes(server):
    server.faults[FIRST] = ["cut"]
    assert len(open_collection(download(SMALL))) == 2
    assert server.requests[1][0] == FIRST
    assert server.requests[1][1] > 100_000


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((404, {}), "not available"),
        ((429, {"Retry-After": 3600}), "pause of 3600 s"),
        (b"<html>Please sign in</html>", "not as published"),
        (zip_of({"README.txt": "moved"}), "holds 0 images, not 1"),
    ],
    ids=["gone", "rate limit", "web page", "other archive"],
)
def test_a_failure_leaves_no_collection_and_keeps_finished_files(server, fault, cause):
    server.faults[SECOND] = [fault]
    with pytest.raises(PlantlabError, match=cause):
        download(SMALL)
    assert nothing_is_listed()
    assert len(open_collection(download(SMALL))) == 2
    assert server.requests == [(FIRST, 0), (SECOND, 0), (SECOND, 0)]


def test_a_short_rate_limit_is_waited_out(server):
    server.faults[FIRST] = [(429, {"Retry-After": 1})]
    download(SMALL)
    assert server.times[1] - server.times[0] >= 1


def test_a_wrong_checksum_is_refused(server):
    (content,) = contents(["a.jpg"]).values()
    server.files["swedish/l1nr001.jpg"] = content + b"!"
    wanted = replace(SMALL, files=(Remote("l1nr001.jpg", hashlib.sha256(content).hexdigest()),), images=1)
    with pytest.raises(PlantlabError, match="checksum"):
        download(wanted)
    assert nothing_is_listed()
    server.files["swedish/l1nr001.jpg"] = content
    assert open_collection(download(wanted)).paths[0].read_bytes() == content


def test_unreadable_images_do_not_count(server):
    server.faults[SECOND] = [zip_of({"l2nr001.tif": "words"})]
    with pytest.raises(PlantlabError, match="1 readable images, not 2"):
        download(SMALL)
    assert nothing_is_listed()


def test_an_unknown_name_lists_the_known_ones(server):
    with pytest.raises(PlantlabError, match="starter-leaves, oxford17, flavia, swedish"):
        download("roses")
