import cv2
import numpy as np
import pytest

import plantlab
from plantlab import leaf
from plantlab.cutout import Stroke
from tests.leaf.scenes import (
    GREEN,
    SHAPE,
    blade,
    colour_card,
    label,
    line,
    overlap,
    rectangle,
    ruler,
    scene,
    shrunk,
)

LEAF = blade()
PLAIN = [(LEAF, GREEN)]
WOOD, WHITE = (150, 105, 60), (240, 238, 232)
SCENES = {
    "shadow": lambda: scene(PLAIN, shadow_of=LEAF),
    "uneven light": lambda: scene(PLAIN, shadow_of=LEAF, uneven=0.6),
    "pink paper": lambda: scene(PLAIN, (250, 90, 140), LEAF, 0.2),
    "blue paper": lambda: scene(PLAIN, (50, 90, 180), LEAF),
    "black paper": lambda: scene(PLAIN, (18, 18, 20)),
    "dark grey paper": lambda: scene(PLAIN, (70, 70, 72)),
    "red leaf": lambda: scene([(LEAF, (160, 40, 35))], shadow_of=LEAF),
    "yellow leaf": lambda: scene([(LEAF, (240, 215, 70))], shadow_of=LEAF),
    "cream margin": lambda: scene([(LEAF, (232, 228, 175)), (shrunk(LEAF, 18), GREEN)]),
    "cream centre": lambda: scene([*PLAIN, (shrunk(LEAF, 25), (232, 232, 200))]),
    "brown margin": lambda: scene([(LEAF, (140, 95, 50)), (shrunk(LEAF, 14), GREEN)], shadow_of=LEAF),
    "dark ruler": lambda: scene(PLAIN + ruler((60, 60, 65))),
    "wooden ruler": lambda: scene(PLAIN + ruler((215, 175, 90))),
    "white ruler": lambda: scene(PLAIN + ruler((225, 225, 225))),
    "colour card": lambda: scene(PLAIN + colour_card(frame=True)),
    "loose colour patches": lambda: scene(PLAIN + colour_card(frame=False)),
    "label": lambda: scene(PLAIN + label()),
    "table all round": lambda: scene(
        [(rectangle((400, 300), (600, 430), 6), WHITE), *PLAIN], WOOD, uneven=0.3
    ),
    "thin rim of table": lambda: scene([(rectangle((400, 300), (750, 550)), WHITE), *PLAIN], (40, 30, 25)),
    "table on two sides": lambda: scene([(rectangle((500, 380), (760, 600), 4), WHITE), *PLAIN], WOOD),
    "table on three sides": lambda: scene([(rectangle((400, 400), (520, 620), 3), WHITE), *PLAIN], WOOD),
    "pale table": lambda: scene([(rectangle((400, 300), (600, 430), -8), WHITE), *PLAIN], (185, 185, 180)),
}


@pytest.mark.parametrize("name", SCENES)
def test_the_leaf_and_nothing_else_is_found(name):
    [found] = leaf.find_leaves(SCENES[name]())
    assert overlap(found.photo_mask(), LEAF) > 0.95


def test_a_dark_leaf_beside_a_far_larger_ruler_wins():
    small = blade(length=130, width=60)
    assert overlap(leaf.segment(scene([(small, (30, 34, 30)), *ruler((215, 175, 90))])), small) > 0.9


@pytest.mark.parametrize("method", ["paper", "enhanced"])
def test_leaflets_stay_together(method):
    leaflets = [
        blade((x, 300 + side * 72), 130, 55, side * 80) for x in (250, 350, 450, 550) for side in (-1, 1)
    ]
    whole = np.logical_or.reduce(leaflets)
    picture = scene([(line((200, 300), (570, 300), 2), (150, 160, 110)), (whole, GREEN)])
    assert overlap(leaf.segment(picture, method), whole) > 0.9


def test_a_needle_is_a_leaf():
    needle = line((120, 400), (680, 220), 6)
    assert overlap(leaf.segment(scene([(needle, GREEN)], uneven=0.4)), needle) > 0.75


def test_each_leaf_of_a_sheet_is_found():
    blades = [blade((200, 160), 260, 130), blade((560, 200), 230, 110, 100), blade((330, 420), 200, 90, -10)]
    found = leaf.find_leaves(scene([*zip(blades, [GREEN, (170, 60, 40), GREEN], strict=True), *ruler(WOOD)]))
    assert [overlap(one.photo_mask(), true) > 0.95 for one, true in zip(found, blades, strict=True)] == [
        True
    ] * 3


def test_a_small_leaf_in_a_large_photo_is_looked_at_closely():
    picture = np.full((3000, 4000, 3), WHITE, np.uint8)
    picture[1000:1600, 2000:2800] = scene(PLAIN)
    assert overlap(leaf.segment(picture)[1000:1600, 2000:2800], LEAF) > 0.98


def test_a_box_and_strokes_find_a_leaf_among_clutter():
    noise = np.random.default_rng(1).integers(40, 220, (40, 53, 3), dtype=np.uint8) // np.uint8([1, 2, 2])
    picture = np.where(LEAF[..., None], scene(PLAIN), cv2.resize(noise, SHAPE[::-1]))
    box = (230, 180, 570, 420)
    assert overlap(leaf.segment(picture, box=box), LEAF) > 0.9
    corrected = leaf.segment(
        picture, box=box, strokes=[Stroke([(310, 490), (370, 490)], keep=False, width=20)]
    )
    assert corrected[300, 400]
    assert not corrected[340, 490]


def test_the_stalk_is_no_part_of_the_blade_or_its_measurements():
    oval = cv2.ellipse(np.zeros(SHAPE, np.uint8), (400, 300), (150, 80), 30, 0, 360, 1, -1) > 0
    [found] = leaf.find_leaves(scene([(oval | line((400, 300), (640, 439), 6), GREEN)]))
    # Area πab, and the perimeter by Ramanujan's formula.
    assert found.measure()[:4] == pytest.approx((np.pi * 150 * 80, 300, 160, 739.4), rel=0.02)
    assert found.stalk_length == pytest.approx(128, abs=10)
    assert found.measure(dpi=254)[:2] == pytest.approx((377, 30), rel=0.02)
    assert (found.measure().unit, found.measure(pixels_per_mm=2).unit) == ("px", "mm")


def test_the_papers_mask_fills_holes_drops_specks_and_takes_a_threshold():
    speck, pale = rectangle((60, 60), (6, 6)), blade((650, 480), 200, 90)
    picture = scene([*PLAIN, (shrunk(LEAF, 50), WHITE), (speck, GREEN), (pale, (200, 200, 200))])
    assert overlap(leaf.segment(picture, "paper"), LEAF) > 0.97
    assert overlap(leaf.segment(picture, "paper", threshold=220), LEAF | pale) > 0.95


@pytest.mark.parametrize("method", ["paper", "enhanced"])
@pytest.mark.parametrize(
    "picture",
    [
        np.full((200, 300, 3), 255, np.uint8),
        np.zeros((200, 300, 3), np.uint8),
        scene([]),
        np.zeros((1, 1, 3), np.uint8),
    ],
)
def test_a_blank_picture_is_refused(method, picture):
    with pytest.raises(plantlab.PlantlabError, match=r"blank|no leaf|only 1 × 1"):
        leaf.segment(picture, method)


def test_real_leaves_on_coloured_paper(shared_data):
    overlaps = [
        overlap(
            leaf.segment(path),
            plantlab.read_image(shared_data / f"uci-leaf/masks/{path.stem}.png")[..., 0] > 127,
        )
        for path in plantlab.open_collection(shared_data / "uci-leaf/photos").paths
    ]
    assert np.mean(overlaps) >= 0.97
    assert min(overlaps) >= 0.85
