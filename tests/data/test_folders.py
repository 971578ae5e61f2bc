import json
import subprocess
import sys
import tracemalloc
import unicodedata

import pytest
from PIL import ExifTags, Image

from plantlab import PlantlabError, open_collection
from plantlab.data.catalogue import known_collections
from plantlab.files import cache_folder
from tests.data.making import encoded, folder_of, labels, picture, problems, zip_of

SPECIES = ["Érable champêtre", "Дуб", "銀杏"]
CLUTTER = {"__MACOSX/Дуб/._a.JPG": b"x", ".DS_Store": b"x", "Дуб/Thumbs.db": b"x", "Дуб/._a.JPG": b"x"}


@pytest.fixture(params=["folder", "zip"])
def opened(request, tmp_path):
    def open_files(files):
        if request.param == "folder":
            return open_collection(folder_of(tmp_path / "set", files))
        return open_collection(folder_of(tmp_path, {"set.zip": zip_of(files)}) / "set.zip")

    return open_files


@pytest.mark.parametrize("outer", ["", "My trees/", "download/My trees/images/"])
def test_a_folder_per_species_however_it_is_wrapped(opened, outer):
    # macOS stores accents apart from their letters.
    files = {f"{outer}{unicodedata.normalize('NFD', name)}/a.JPG": None for name in SPECIES}
    collection = opened(files | CLUTTER | {f"{outer}README.txt": "Notes"})
    assert sorted(collection.table["species"]) == SPECIES
    assert collection.name == "set"
    assert collection.problems.empty


@pytest.mark.parametrize("pattern", ["all/{split}/{species}/a.jpg", "{species}/{split}/a.jpg"])
def test_train_and_test_folders_give_the_split(opened, pattern):
    expected = {
        pattern.format(split=s, species=n): (n, s.lower()) for s in ("Train", "test") for n in SPECIES
    }
    table = opened(list(expected)).table
    assert {row.file: (row.species, row.split) for row in table.itertuples()} == expected


@pytest.mark.parametrize(
    "expected",
    [
        {"oak/Paris/a.jpg": "oak", "oak/Lyon/a.jpg": "oak", "ash/Nice/a.jpg": "ash", "ash/b.jpg": "ash"},
        {"Fagaceae/Quercus robur/a.jpg": "Quercus robur", "Oleaceae/Olea europaea/a.jpg": "Olea europaea"},
        {"field/acer_rubrum/a.jpg": "acer_rubrum", "lab/ulmus_rubra/a.jpg": "ulmus_rubra"},
        {"oak/tree 1/a.jpg": "oak", "oak/tree 2/a.jpg": "oak"},
    ],
)
def test_deeper_folders(opened, expected):
    assert labels(opened(list(expected))) == expected


def test_plant_folders_group_within_their_species(opened):
    collection = opened(["ash/tree 1/a.jpg", "ash/tree 1/b.jpg", "ash/tree 2/a.jpg", "oak/tree 1/a.jpg"])
    assert collection.groups.tolist() == [0, 0, 1, 2]


def test_what_is_skipped_is_listed_with_its_reason(opened):
    whole = encoded(picture(9, 300, 300))
    bad = {"all/oak/cut.jpg": whole[:2000], "all/oak/words.png": "words", "all/cover.jpg": None}
    collection = opened({"all/oak/a.jpg": None, "all/ash/no extension": None, "all/masks/a.png": None} | bad)
    assert labels(collection) == {"all/ash/no extension": "ash", "all/oak/a.jpg": "oak"}
    reasons = problems(collection)
    assert "cut short" in reasons["all/oak/cut.jpg"]
    assert "not a readable" in reasons["all/oak/words.png"]
    assert "No species" in reasons["all/cover.jpg"]
    assert "masks" in reasons["all/masks"]


def test_identical_images_stay_together_and_conflicts_are_flagged(opened):
    twin, disputed = encoded(picture(50)), encoded(picture(51))
    files = {"test/ash/a.jpg": disputed, "test/oak/b.jpg": twin, "test/oak/c.jpg": disputed}
    collection = opened(files | {"train/oak/d.jpg": twin, "train/oak/e.jpg": None})
    assert collection.groups.tolist() == [0, 1, 0, 1, 2]
    assert list(collection.table["split"]) == ["test", "train", "test", "train", "train"]
    assert list(collection.duplicates.query("conflict")["file"]) == ["test/ash/a.jpg", "test/oak/c.jpg"]
    assert "labelled oak" in problems(collection)["test/ash/a.jpg"]


def test_coordinates_and_date_from_exif(opened):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {1: "S", 2: (33.0, 51.0, 36.0), 3: "W", 4: (70.0, 30.0, 0.0)}
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2024:05:06 10:00:00"}
    row = opened({"oak/a.jpg": encoded(picture(), exif=exif)}).table.iloc[0]
    assert (row["latitude"], row["longitude"], row["date"]) == (pytest.approx(-33.86), -70.5, "2024-05-06")


def test_nothing_to_open(tmp_path):
    with pytest.raises(PlantlabError, match=r"no such folder.*practice-leaves"):
        open_collection("nonesuch")
    with pytest.raises(PlantlabError, match=r"no labelled images.*specimens.csv"):
        open_collection(folder_of(tmp_path, ["a.jpg", "b.jpg"]))


def test_a_subset_keeps_rows_and_photos_in_step(tmp_path):
    collection = open_collection(folder_of(tmp_path, ["ash/a.jpg", "elm/b.jpg", "oak/c.jpg"]))
    part = collection.subset([2, 0])
    assert [path.name for path in part.paths] == ["c.jpg", "a.jpg"]
    assert part.table["species"].to_dict() == {0: "oak", 1: "ash"}
    assert part.fingerprint != collection.fingerprint == open_collection(tmp_path).fingerprint


def test_the_index_follows_the_files_and_is_rebuilt_when_damaged(tmp_path):
    first = open_collection(folder_of(tmp_path, ["ash/a.jpg", "oak/b.jpg"]))
    (index,) = (cache_folder() / "indexes").iterdir()
    altered = json.loads(index.read_text())
    altered["files"]["ash/a.jpg"][2] = "0" * 64
    for damage in (json.dumps(altered), "{", "[]"):
        index.write_text(damage)
        assert open_collection(tmp_path).table.equals(first.table)
    assert not first.is_stale()
    folder_of(tmp_path, {"oak/b.jpg": first.paths[0].read_bytes(), "elm/c.png": encoded(picture(7))})
    assert first.is_stale()
    assert open_collection(tmp_path).groups.tolist() == [0, 1, 0]


def test_several_processes_open_one_archive_at_once(tmp_path):
    archive = folder_of(tmp_path, {"set.zip": zip_of([f"oak/{n}.jpg" for n in range(200)])}) / "set.zip"
    code = "import plantlab, sys; print(len(plantlab.open_collection(sys.argv[1])))"
    runs = [subprocess.Popen([sys.executable, "-c", code, archive], stdout=subprocess.PIPE) for _ in range(2)]
    assert [int(run.communicate()[0]) for run in runs] == [200, 200]


def test_ten_thousand_images_open_without_their_pixels(tmp_path):
    content = encoded(picture(0, 600, 800), quality=1)
    for species in range(100):
        # A comment segment makes each file different.
        comments = {n: b"\xff\xd8\xff\xfe\0\4" + bytes([species, n]) for n in range(100)}
        folder_of(tmp_path, {f"kind {species}/{n}.jpg": comments[n] + content[2:] for n in comments})
    assert len(open_collection(tmp_path)) == 10_000
    tracemalloc.start()
    collection = open_collection(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert collection.summary == "10,000 images of 100 species"
    assert collection.duplicates.empty
    assert peak < 50e6  # the pixels would take 14 GB


def test_the_catalogue_reaches_nested_sets_and_leaves_out_masks(data_home):
    files = ["uci-leaf/photos/oak/a.jpg", "uci-leaf/masks/a.png", "roses-trimaps/a.png", "garden/oak/a.jpg"]
    folder_of(data_home, dict.fromkeys(files) | {"metadata/1.xml": "<Image/>", "folds.csv": "file,fold"})
    assert {entry.name: entry.kind for entry in known_collections()} == {
        "garden": None,
        "uci-leaf/photos": "leaves",
        "practice-leaves": "leaves",
        "practice-flowers": "flowers",
    }
    assert open_collection("uci-leaf/photos").name == "uci-leaf/photos"
