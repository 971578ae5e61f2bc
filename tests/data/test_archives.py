import io
import stat
import struct
import tarfile
import zipfile

import pytest

from plantlab import PlantlabError, open_collection
from plantlab.data import archives
from plantlab.files import cache_folder
from tests.data.making import encoded, folder_of, labels, picture, zip_of


def unpack(content, folder):
    return archives.unpack(io.BytesIO(content), "set.zip", folder)


@pytest.mark.parametrize(
    "name", ["../out.jpg", "oak/../../out.jpg", "..\\out.jpg", "C:/out.jpg", "{}/out.jpg"]
)
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    with pytest.raises(PlantlabError, match="points outside"):
        unpack(zip_of([name.format(tmp_path)]), tmp_path / "inside")
    assert list(tmp_path.iterdir()) == []


def test_links_are_left_out(tmp_path):
    zipped, packed = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        link = zipfile.ZipInfo("oak")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, str(tmp_path))
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        link = tarfile.TarInfo("oak")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
        archive.addfile(link)
    assert unpack(zipped.getvalue(), tmp_path / "a") == unpack(packed.getvalue(), tmp_path / "b") == []
    assert list(tmp_path.iterdir()) == []


def test_limits_are_checked_before_anything_is_written(tmp_path, monkeypatch):
    content = bytearray(zip_of(["oak/a.jpg", "oak/b.jpg"]))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 200 * 10**6)  # the last file's size
    with pytest.raises(PlantlabError, match="limit of 100 MB"):
        unpack(content, tmp_path)
    monkeypatch.setattr(archives, "MAX_FILES", 2)
    with pytest.raises(PlantlabError, match="more than 2 files"):
        unpack(zip_of(["a.jpg", "b.jpg", "c.jpg"]), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_zip_that_understates_a_size_is_refused(tmp_path):
    content = bytearray(zip_of({"a.jpg": bytes(10**6)}))
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, 10)
    with pytest.raises(PlantlabError, match="damaged"):
        unpack(content, tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_states_no_encoding(tmp_path, encoding):
    name = "Chêne".encode(encoding)
    content = zip_of([f"{'Q' * len(name)}/a.jpg"]).replace(b"Q" * len(name), name)
    assert unpack(content, tmp_path) == ["Chêne/a.jpg"]


@pytest.mark.parametrize("compression", ["gz", "bz2"])
def test_tar_archives(tmp_path, compression):
    with tarfile.open(tmp_path / f"set.tar.{compression}", f"w:{compression}") as archive:
        archive.add(folder_of(tmp_path / "files", ["ash/a.jpg", "oak/b.jpg"]), ".")
    collection = open_collection(tmp_path / f"set.tar.{compression}")
    assert (collection.name, labels(collection)) == ("set", {"ash/a.jpg": "ash", "oak/b.jpg": "oak"})


def test_unpacked_files_are_restored_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "KEPT_ARCHIVES", 2)
    for number in range(4):
        path = folder_of(tmp_path, {f"{number}.zip": zip_of(["ash/a.jpg", "oak/b.jpg"])}) / f"{number}.zip"
        first = open_collection(path)
    assert len([entry for entry in (cache_folder() / "archives").iterdir() if entry.is_dir()]) == 2
    first.paths[0].write_bytes(encoded(picture(77)))
    assert open_collection(path).table.equals(first.table)
