import shutil

import pandas as pd
import pytest

from plantlab import PlantlabError, open_collection
from tests.data.making import folder_of, labels, problems


@pytest.mark.parametrize(
    ("name", "images", "species", "file", "label"),
    [
        ("swedish", 1125, 15, "leaf10/l10nr013.jpg", "Sorbus aucuparia"),
        ("plantleaves", 933, 71, "1001.jpg", "Celtis australis"),
        ("flavia", 8, 5, "1322.jpg", "Acer palmatum"),
        ("leafsnap", 42, 14, "juniperus_virginiana/13001955321723.jpg", "juniperus_virginiana"),
        ("oxford17", 354, 14, "jpg/image_0005.jpg", "daffodil"),
        ("uci-leaf/photos", 30, 30, "2. Salix atrocinerea/iPAD2_C02_EX02.JPG", "2. Salix atrocinerea"),
    ],
)
def test_the_research_sets(shared_data, name, images, species, file, label):
    collection = open_collection(shared_data / name)
    assert (len(collection), len(collection.counts), labels(collection)[file]) == (images, species, label)
    assert collection.kind == ("flowers" if name == "oxford17" else "leaves")
    assert collection.problems.empty


def test_swedish_names_and_its_three_identical_pairs(shared_data):
    collection = open_collection(shared_data / "swedish")
    names = pd.read_csv(shared_data / "swedish-species.csv", index_col="folder")["species"]
    assert all(label == names[file.split("/")[0]] for file, label in labels(collection).items())
    assert len(set(collection.groups)) == 1125 - 3


def test_imageclef_trees_and_the_placeholder_site(shared_data):
    collection = open_collection(shared_data / "plantleaves")
    table = collection.table
    assert len(set(collection.groups)) == 213
    assert table["latitude"].isna().equals(table["site"] == "France")
    assert table.loc[0, ["latitude", "plant", "date"]].tolist() == [43.59123611, "113", "2010-07-06"]


def test_oxford_numbers_agree_with_its_sheet(shared_data, tmp_path):
    shutil.copytree(shared_data / "oxford17" / "jpg", tmp_path / "jpg", copy_function=shutil.copyfile)
    assert labels(open_collection(tmp_path)) == labels(open_collection(shared_data / "oxford17"))


def test_other_years_of_clef(shared_data, tmp_path):
    samples = shared_data / "clef-metadata"
    files = {f"{path.stem}.xml": path.read_bytes() for path in samples.glob("*.xml")}
    photos = {name.replace(".xml", ".jpg"): None for name in files}
    collection = open_collection(folder_of(tmp_path / "xml", files | photos))
    assert labels(collection) == {"2012.jpg": "Platanus x hispanica", "2013.jpg": "Fraxinus angustifolia"}
    assert "No species" in problems(collection)["2011-unlabelled.jpg"]
    sheet = {"1.jpg": None, "2015.csv": (samples / "2015.csv").read_bytes()}
    assert labels(open_collection(folder_of(tmp_path / "csv", sheet))) == {"1.jpg": "Narcissus dubius"}


@pytest.mark.parametrize("place", ["Location", "Locality"])
def test_flat_lifeclef_xml(tmp_path, place):
    xml = f"""<Image><ObservationId>7</ObservationId><Content>Flower</Content><ClassId>5810</ClassId>
        <Genus>Bellis</Genus><Species>Bellis perennis L.</Species><Date>2013-3-2</Date><{place}>Sète</{place}>
        <Latitude>-21.5</Latitude><Longitude>55.25</Longitude><LearnTag>Train</LearnTag></Image>"""
    collection = open_collection(folder_of(tmp_path, {"1.jpg": None, "1.xml": xml}))
    row = collection.table.loc[0, ["species", "plant", "site", "latitude", "longitude", "date", "split"]]
    assert row.tolist() == ["Bellis perennis", "7", "Sète", -21.5, 55.25, "2013-03-02", "train"]
    assert collection.kind == "flowers"


def test_clef_answers_in_a_folder_of_their_own(tmp_path):
    answer = "<Image><Taxon><Species>x hispanica</Species><Genus>Platanus</Genus></Taxon></Image>"
    files = {"Test/1.jpg": None, "Test/1.xml": "<Image/>", "TestXmlWithGroundTruth/1.xml": answer}
    row = open_collection(folder_of(tmp_path, files)).table.iloc[0]
    assert (row["species"], row["split"]) == ("Platanus x hispanica", "test")


def test_xml_entities_are_refused_and_other_xml_is_ignored(tmp_path):
    entity = '<!DOCTYPE a [<!ENTITY e "elm">]><Image><ClassId>&e;</ClassId></Image>'
    files = {"ash/a.jpg": None, "ash/a.xml": entity, "oak/b.jpg": None, "oak/b.xml": "<annotation/>"}
    collection = open_collection(folder_of(tmp_path, files))
    assert labels(collection) == {"ash/a.jpg": "ash", "oak/b.jpg": "oak"}
    assert "not readable XML" in problems(collection)["ash/a.xml"]


@pytest.mark.parametrize(
    ("known_as", "expected"),
    [
        ("flavia", {"Leaves/1059.jpg": "Phyllostachys edulis", "Leaves/1060.jpg": "Aesculus chinensis"}),
        ("swedish", {"leaf1/l1nr001.tif": "Ulmus carpinifolia", "leaf15/l15nr075.tif": "Fagus silvatica"}),
        ("swedish", {"l2nr001.tif": "Acer", "l13nr001.tif": "Tilia"}),
        ("oxford17", {"jpg/image_0080.jpg": "daffodil", "jpg/image_0081.jpg": "snowdrop"}),
        ("oxford17", {"jpg/image_1360.jpg": "pansy"}),
        (None, {"ash/1059.jpg": "ash", "oak/1060.jpg": "oak"}),
        (None, {"rose/image_0001.jpg": "rose", "lily/image_0002.jpg": "lily"}),
    ],
)
def test_layouts_as_published(tmp_path, known_as, expected):
    collection = open_collection(folder_of(tmp_path / "set", list(expected)))
    assert (collection.known_as, labels(collection)) == (known_as, expected)


@pytest.mark.parametrize("files", [["1001.jpg", "1002.jpg"], ["image_0001.jpg", "image_0002.jpg"]])
def test_a_cameras_numbers_are_not_taken_for_a_published_set(tmp_path, files):
    with pytest.raises(PlantlabError, match="no labelled images"):
        open_collection(folder_of(tmp_path / "holiday", files))
