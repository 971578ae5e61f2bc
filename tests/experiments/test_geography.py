from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plantlab import PlantlabError, open_collection
from plantlab.experiments import Divide, assign_sides
from plantlab.experiments.sites import geography
from plantlab.experiments.sites.confounds import check_records
from plantlab.experiments.sites.geography import NEITHER, NORTH, SOUTH, coordinate_problems, widest_gap

FRANCE = [(43.6, 3.9), (43.5, 3.2), (42.6, 2.4), (48.8, 2.3), (48.9, 2.6), (48.7, 2.7)]


def problems(points):
    table = pd.DataFrame(points, columns=["latitude", "longitude"]).assign(site=None)
    return list(coordinate_problems(table, np.arange(len(points))))


@pytest.mark.parametrize(
    ("point", "problem"),
    [
        ((np.nan, np.nan), geography.MISSING),
        ((np.nan, 48.8), geography.NO_LATITUDE),
        ((0, 0), geography.PLACEHOLDER),
        ((0, np.nan), geography.PLACEHOLDER),
        ((46.227638, 2.213749), geography.PLACEHOLDER),
        ((2.3, 48.8), geography.SWAPPED),
        ((52.5, 13.4), geography.OUTLIER),
        ((-43.6, 3.9), geography.OUTLIER),
        ((46.8, 5.7), ""),
        ((48.8, np.nan), ""),
        ((49.2, 0.0), ""),
    ],
)
def test_one_odd_point_among_french_ones(point, problem):
    assert problems([*FRANCE, point]) == [""] * 6 + [problem]


def test_a_small_second_site_is_no_outlier():
    assert set(problems([(43.6 + k / 50, 3.9) for k in range(12)] + [(48.8, 2.3), (48.9, 2.4)])) == {""}


def test_the_divide_leaves_two_plants_a_side():
    assert widest_gap(np.array([30, 43, 44, 48, 49, 60.0]), np.arange(6)) == 46
    assert widest_gap(np.array([43, 44, 45.0, 60, 60, 60]), np.array([0, 1, 2, 3, 3, 3])) == 44.5
    assert widest_gap(np.array([50.001, 50.002, 50.008, 50.009]), np.arange(4)) == 50.005
    assert widest_gap(np.array([43, 44, 49.0]), np.arange(3)) is None
    assert widest_gap(np.full(6, 43.0), np.arange(6)) is None


def test_the_real_collection(shared_data):
    collection = open_collection(shared_data / "plantleaves")
    sides = assign_sides(collection)
    assert 43.7 < sides.divide.latitude < 46.7
    assert sides.left_out.groupby("site").size().to_dict() == {
        "France": 84,
        "Germany - Berlin": 34,
        "Paris region - Point4": 2,
    }
    species = sides.species.set_index("species")
    assert list(species.loc["Castanea sativa", ["north_plants", "south_plants", "why_not"]]) == [2, 2, ""]
    assert species.why_not["Betula pendula"] == "no plant from the south"

    wider = assign_sides(collection, Divide(46, gap=4, keep_outliers=True))
    site = collection.table.site
    assert set(wider.side[site == "France - Jura"]) == {NEITHER}
    assert set(wider.side[site == "Germany - Berlin"]) == {NORTH}


def test_bad_coordinates_in_a_sheet_are_never_south(leaves, copy_of):
    def spoil(sheet):
        sheet.loc[:3, ["latitude", "longitude"]] = [(np.nan, np.nan), (0, 0), (2.3, 48.8), (-999, -999)]
        return sheet

    sides = assign_sides(open_collection(copy_of(leaves, spoil)))
    assert list(sides.side[:4]) == [NEITHER] * 4 and len(sides.left_out) == 4
    assert np.sum(sides.side == SOUTH) == 18


def test_without_coordinates_the_site_column_divides(leaves):
    sides = assign_sides(replace(leaves, table=leaves.table.assign(latitude=np.nan, longitude=np.nan)))
    assert sides.divide == Divide(north=("north",), south=("south",))
    assert list(sides.side) == list(assign_sides(leaves).side)
    with pytest.raises(PlantlabError, match="no site 'east'"):
        assign_sides(leaves, Divide(north=("east",), south=("south",)))
    with pytest.raises(PlantlabError, match="Add the columns latitude"):
        assign_sides(replace(leaves, table=leaves.table.assign(latitude=np.nan, site=None)))


def test_leaves_that_could_leak_a_plant_are_left_out(leaves):
    table = leaves.table.copy()
    table.loc[0, "latitude"], table.loc[12, "plant"] = 43.7, None
    sides = assign_sides(replace(leaves, table=table))
    assert list(sides.left_out.index) == [0, 1, 12]


@pytest.mark.parametrize(
    ("column", "values", "found"),
    [
        ("photographer", list("AAAABCDE"), ["photographer"]),
        ("photographer", list("ABABABAB"), []),
        ("photographer", list("ABCDEFGH"), []),
        ("date", [f"2020-{month:02}-01" for month in range(1, 9)], ["date"]),
        ("date", [f"{2010 + k % 4}-{5 + 4 * (k // 4):02}-10" for k in range(8)], ["date"]),
        ("date", [f"2020-{month:02}-01" for month in (1, 3, 5, 7, 2, 4, 6, 8)], []),
        ("width", [600, 610, 620, 630, 900, 910, 920, 930], ["image size"]),
        ("width", [600, 910, 620, 930, 900, 610, 920, 630], []),
    ],
)
def test_records_that_separate_the_sides(column, values, found):
    table = pd.DataFrame({"photographer": None, "date": None, "width": 500} | {column: values})
    shapes = np.column_stack([table.width, np.full(8, 400)])
    checks = check_records(table, shapes, np.arange(8) // 4, np.arange(8))
    assert [check.name for check in checks if check.separates] == found
