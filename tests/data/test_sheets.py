import datetime
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantlab import PlantlabError, open_collection
from plantlab.data.cells import read_cells
from plantlab.data.headers import is_header
from plantlab.data.values import angle, iso_date
from tests.data.making import encoded, folder_of, labels, picture, problems

PLAIN = """file,species,latitude,longitude,site,plant,photographer,date,split,left,top,right,bottom
img/a.jpg,Érable,48.85,-2.5,Forêt d’Orléans,007,scanner A,2024-05-31,train,1,2,20,22
img/b.jpg,Chêne,43.6,3.875,Sète,8,scanner B,2024-06-01,test,,,,
"""
ROWS = PLAIN.partition("\n")[2]
FRENCH = PLAIN.replace(",", ";").replace("48.", "48,").replace("-2.", "-2,").replace("3.", "3,")


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    first = ["img/a.jpg", "Érable", 48.85, -2.5, "Forêt d’Orléans", "007", "scanner A"]
    second = ["img/b.jpg", "Chêne", 43.6, 3.875, "Sète", 8.0, "scanner B", datetime.date(2024, 6, 1), "test"]
    first += [datetime.date(2024, 5, 31), "train", 1, 2, 20, 22]
    for row in (["Field trip"], [], PLAIN.split()[0].split(","), first, [], second):
        sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


FORMS = {
    "plain": ("specimens.csv", PLAIN),
    "the only sheet": ("Field Trip.CSV", PLAIN),
    "headers": (
        "specimens.csv",
        "File Name,Scientific_Name,Lat (°N),decimalLongitude,Locality,Tree ID,Recorded by,Event date,Set,"
        "xmin,ymin,xmax,ymax\n" + ROWS,
    ),
    "semicolons and decimal commas": ("specimens.csv", "sep=;\n" + FRENCH),
    "title and empty rows": ("specimens.csv", "Trees, 2024\n\n" + PLAIN.replace("\n", "\r\n,,,\r\n")),
    "Excel's UTF-8": ("specimens.csv", PLAIN.encode("utf-8-sig")),
    "Excel's Western": ("specimens.csv", FRENCH.encode("cp1252")),
    "Excel's Unicode text": ("specimens.tsv", PLAIN.replace(",", "\t").encode("utf-16")),
    "workbook": ("trip.xlsx", workbook()),
    "another case": ("Specimens.csv", PLAIN.replace("img/a.jpg", "IMG\\A.JPG")),
    "bare names": ("specimens.csv", PLAIN.replace("img/a.jpg", "a").replace("img/", "")),
    "day first": (
        "specimens.csv",
        PLAIN.replace("2024-05-31", "31/5/24").replace("2024-06-01", "01/06/2024"),
    ),
    "month first": ("specimens.csv", PLAIN.replace("2024-05-31", "5/31/24").replace("2024-06-01", "6/1/24")),
    "box in one cell": (
        "specimens.csv",
        PLAIN.replace("left,top,right,bottom", "box").replace("1,2,20,22", '"(1, 2, 20, 22)"'),
    ),
}


def with_sheet(root, text, name="specimens.csv", photos=("img/a.jpg", "img/b.jpg")):
    return open_collection(folder_of(root, dict.fromkeys(photos) | {name: text}))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_table(tmp_path, form):
    name, text = FORMS[form]
    collection = with_sheet(tmp_path, text, name)
    assert collection.table.loc[:, :"split"].to_numpy().tolist() == [
        ["img/a.jpg", "Érable", 48.85, -2.5, "Forêt d’Orléans", "007", "scanner A", "2024-05-31", "train"],
        ["img/b.jpg", "Chêne", 43.6, 3.875, "Sète", "8", "scanner B", "2024-06-01", "test"],
    ]
    assert collection.boxes == [(1, 2, 20, 22), None]
    assert collection.problems.empty


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "Ñandú", "Größe", "Åsa × Öland", "œil", "Crataegus ‘Paul’"])
def test_short_sheets_keep_their_accents(tmp_path, name, encoding):
    (tmp_path / "s.csv").write_bytes(f"file,species\na.jpg,{name}\n".encode(encoding))
    assert read_cells(tmp_path / "s.csv", "s.csv", is_header)[1] == (2, ["a.jpg", name])


@given(st.text(st.characters(categories=["Lu", "Ll", "Lo"], max_codepoint=0x9FFF), min_size=1, max_size=9))
def test_utf8_is_never_taken_for_something_else(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "utf8.csv"
    path.write_bytes(f"file,species\na.jpg,{name}\n".encode())
    assert read_cells(path, "s.csv", is_header)[1][1][1] == pd.Series([name]).str.normalize("NFC")[0]


def test_a_sheet_cannot_point_outside(tmp_path):
    (tmp_path / "secret.jpg").write_bytes(encoded(picture(99)))
    outside = ["../secret.jpg", "..\\secret.jpg", str(tmp_path / "secret.jpg"), "img/../../secret.jpg"]
    text = f"file,species\n{tmp_path}/set/img/a.jpg,oak\n" + "".join(f"{path},ash\n" for path in outside)
    collection = with_sheet(tmp_path / "set", text)
    assert labels(collection) == {"img/a.jpg": "oak"}
    assert all("points outside" in problems(collection)[path] for path in outside)


def test_bad_rows_are_named_and_good_ones_kept(tmp_path):
    text = """file,species,lat,lon,date,left,top,right,bottom
        img/a.jpg,oak,95,2,01/02/2024,100,100,200,200
        img/a.jpg,ash
        gone.jpg,oak
        c.jpg,oak
        img/b.jpg,,1,2
        x/c.jpg,oak,48,85,2,35,,,,,1"""
    collection = with_sheet(tmp_path, text, photos=["img/a.jpg", "img/b.jpg", "x/c.jpg", "y/c.jpg"])
    assert labels(collection) == {"img/a.jpg": "oak"}
    assert collection.table["latitude"].isna().all()
    assert labels(collection, "date") == {"img/a.jpg": "01/02/2024"}
    expected = [
        ("img/a.jpg", 'Row 2 of specimens.csv: latitude "95"'),
        ("img/a.jpg", "box is left out"),
        ("img/a.jpg", "Row 3 of specimens.csv lists it again"),
        ("gone.jpg", "not there"),
        ("c.jpg", "could mean x/c.jpg or y/c.jpg"),
        ("img/b.jpg", "No species"),
        ("x/c.jpg", "more cells than headers"),
        ("specimens.csv", "unclear"),
    ]
    assert [pair for pair in expected if pair[1] not in problems(collection)[pair[0]]] == []


def test_a_sheet_without_species_adds_to_the_folders(tmp_path):
    collection = with_sheet(tmp_path, "file,tree,height\na.jpg,T1,3 m", photos=["ash/a.jpg", "oak/b.jpg"])
    assert labels(collection) == {"ash/a.jpg": "ash", "oak/b.jpg": "oak"}
    assert collection.table.loc[0, ["plant", "height"]].tolist() == ["T1", "3 m"]


def test_species_are_spelled_one_way(tmp_path):
    text = "file,genus,species\na,Acer,campestre\nb,Acer,Acer campestre\nc,,ACER  CAMPESTRE "
    collection = with_sheet(tmp_path, text, photos=["a.jpg", "b.jpg", "c.jpg"])
    assert list(collection.table["species"]) == ["Acer campestre"] * 3


def test_a_named_sheet_is_the_one_that_is_read(tmp_path):
    folder_of(tmp_path, {"a.jpg": None, "old.csv": "file,species\na,ash", "new.csv": "file,species\na,oak"})
    assert labels(open_collection(tmp_path / "old.csv")) == {"a.jpg": "ash"}
    assert labels(open_collection(tmp_path / "new.csv")) == {"a.jpg": "oak"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"specimens.csv": "img/a.jpg,oak"}, "no row of headers"),
        ({"specimens.xls": "x"}, "Save it as XLSX or CSV"),
        ({"specimens.xlsx": workbook()[:900]}, "not a readable sheet"),
        ({"one.csv": PLAIN, "two.csv": PLAIN}, "one.csv and two.csv could each be"),
        ({"specimens.csv": 'file,species\nimg/a.jpg,"oak\nimg/b.jpg,ash\n'}, "quotation mark"),
    ],
    ids=["headers", "xls", "cut", "two", "quote"],
)
def test_an_unusable_sheet_stops_with_its_cause(tmp_path, files, cause):
    with pytest.raises(PlantlabError, match=cause):
        open_collection(folder_of(tmp_path, {"img/a.jpg": None} | files))


@pytest.mark.parametrize(
    "text", ["-33.86", "−33,86", "33.86 S", "S 33° 51.6'", "33°51′36″S", "33 51 36 s", "-3.386E+01"]
)
def test_angles(text):
    assert angle(text, "NS") == pytest.approx(-33.86)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2013-3-21", "2013-03-21"),
        ("5 June 2024", "2024-06-05"),
        ("20240605", "2024-06-05"),
        ("05/06/2024", None),
        ("June 2024", None),
        ("2024-02-30", None),
    ],
)
def test_dates_are_never_guessed(text, expected):
    assert iso_date(text) == expected
