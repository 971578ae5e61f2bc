import io
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from plantlab import PlantlabError, open_collection
from plantlab.data import edits
from plantlab.data.transfer import create_collection, export_zip, import_zip
from plantlab.files import cache_folder
from plantlab.images import Photo
from tests.data.making import encoded, folder_of, labels, picture, snapshot, zip_of

FILES = ["ash/a.jpg", "ash/b.jpg", "oak/c.jpg"]
AWKWARD = ["=1+1", "<b>x</b>", "../x", "masks", 'Дуб, "old"; tall', "-1"]


@pytest.fixture
def trees(tmp_path):
    return open_collection(folder_of(tmp_path / "trees", FILES))


def test_edits_last_and_leave_the_originals_alone(trees):
    before = snapshot(trees.root)
    edits.relabel(trees, "ash/a.jpg", "elm")
    edits.exclude(trees, ["ash/b.jpg"])
    edits.set_box(trees, "oak/c.jpg", (-5, 2.2, 500, 20))
    added = edits.add_photo(trees, picture(9), "lime", box=(1, 2, 10, 12), plant="tree 1")
    assert trees.is_stale()
    shutil.rmtree(cache_folder())
    again = open_collection(trees.source)
    assert labels(again) == {"ash/a.jpg": "elm", "oak/c.jpg": "oak", added: "lime"}
    assert again.boxes == [None, (0, 2, 32, 20), (1, 2, 10, 12)]
    assert (again.photos[2].pixels() == picture(9)).all()
    assert snapshot(trees.root) == before
    edits.exclude(again, again.excluded["file"], False)
    assert labels(open_collection(trees.source))["ash/b.jpg"] == "ash"


def test_a_read_only_data_folder_is_left_as_it_is(data_home):
    before = snapshot(folder_of(data_home, [f"trees/{file}" for file in FILES]))
    data_home.chmod(0o555)
    edits.relabel(open_collection("trees"), "ash/a.jpg", "elm")
    create_collection("Garden", "flowers")
    assert open_collection("Garden").kind == "flowers"
    assert snapshot(data_home) == before
    data_home.chmod(0o755)
    assert labels(open_collection("trees"))["ash/a.jpg"] == "elm"


def test_edits_move_with_the_data_folder(data_home, monkeypatch):
    folder_of(data_home, {"trees.zip": zip_of(FILES)})
    edits.relabel(open_collection("trees.zip"), "ash/a.jpg", "elm")
    monkeypatch.setenv("PLANTLAB_DATA", str(data_home.rename(data_home.with_name("moved"))))
    assert labels(open_collection("trees.zip"))["ash/a.jpg"] == "elm"


def test_an_edit_does_not_pass_to_another_photo_of_the_same_name(trees):
    edits.relabel(trees, "ash/a.jpg", "elm")
    trees.paths[0].write_bytes(encoded(picture(40)))
    assert labels(open_collection(trees.source))["ash/a.jpg"] == "ash"


def test_simultaneous_edits_are_all_kept(trees):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: edits.add_photo(trees, picture(100 + n % 12), "elm"), range(16)))
    assert list(open_collection(trees.source).table["species"]).count("elm") == 12


def test_bad_edits_change_nothing(trees):
    for cause, attempt in {
        "a real name": lambda: edits.relabel(trees, "ash/a.jpg", "  "),
        "not in trees": lambda: edits.exclude(trees, ["ash/a.jpg", "../x.jpg"]),
        "not a box inside": lambda: edits.set_box(trees, "ash/a.jpg", (50, 50, 60, 60)),
        "not a readable": lambda: edits.add_photo(trees, b"words", "elm"),
    }.items():
        with pytest.raises(PlantlabError, match=cause):
            attempt()
    assert open_collection(trees.source).table.equals(trees.table)


@pytest.mark.parametrize(("text", "cause"), [("{", "damaged"), ('{"version": 2}', "another version")])
def test_unreadable_edits_are_reported_and_never_overwritten(trees, text, cause):
    edits.exclude(trees, "ash/a.jpg")
    edits.edits_file(trees.source).write_text(text)
    with pytest.raises(PlantlabError, match=cause):
        edits.exclude(trees, "ash/b.jpg")
    assert edits.edits_file(trees.source).read_text() == text


def test_an_export_opens_again_whole(tmp_path, data_home):
    made = open_collection(create_collection("../Garden", "flowers"))
    assert made.source.parent == data_home
    for number, species in enumerate(AWKWARD):
        photo = Photo.of(encoded(picture(number)), f"{species}.jpg")
        file = edits.add_photo(made, photo, species, box=(number, 1, 20, 21), plant=f"@{number}")
    edits.exclude(open_collection(made.source), file)
    made = open_collection(made.source)
    export_zip(made, tmp_path / "out.zip")

    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert ",'=1+1," in archive.read("specimens.csv").decode()
        assert not any(set(name) & set('<>"') or "../" in name for name in archive.namelist())
    imported = import_zip(io.BytesIO((tmp_path / "out.zip").read_bytes()), "out.zip", "leaves")
    for again in (open_collection(tmp_path / "out.zip"), imported):
        assert dict(zip(again.table["plant"], again.table["species"], strict=True)) == {
            f"@{number}": species for number, species in enumerate(AWKWARD[:-1])
        }
        assert again.table.equals(made.table.sort_values("file", ignore_index=True))
        assert again.excluded.equals(made.excluded)
        assert (again.kind, len(again.problems)) == ("flowers", 0)
    edits.relabel(imported, imported.table["file"], "rose")
    assert list(open_collection(imported.source).table["species"]) == ["rose"] * (len(AWKWARD) - 1)


def test_imports_never_replace_a_collection_or_leave_half_of_one(data_home):
    for _ in range(2):
        import_zip(io.BytesIO(zip_of(FILES)), "trees.zip", "leaves")
    with pytest.raises(PlantlabError, match=r"loose.zip holds no labelled images"):
        import_zip(io.BytesIO(zip_of(["a.jpg"])), "loose.zip", "leaves")
    with pytest.raises(PlantlabError, match="already"):
        create_collection("trees", "leaves")
    assert sorted(path.name for path in data_home.iterdir() if path.is_dir()) == ["trees", "trees 2"]
