import itertools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantlab import PlantlabError
from plantlab.cutout import Stroke, checked_box, cut_out, propose_box, scaled_box
from plantlab.cutout.barrier import barrier_distance
from plantlab.cutout.labelling import Labelling
from plantlab.cutout.marks import grown_box
from plantlab.cutout.masks import bounding_box, edge_distance, overlap
from plantlab.data.practice.flowers import KINDS, draw_flower


def discs(*specs, ground=(50, 90, 40), shape=(200, 300)):
    """A noisy picture of (x, y, radius, colour) discs, and each disc's mask."""
    image, masks = np.full((*shape, 3), ground, np.uint8), []
    for x, y, radius, colour in specs:
        masks.append(cv2.circle(np.zeros(shape, np.uint8), (x, y), radius, 1, -1).view(bool))
        image[masks[-1]] = colour
    return image + np.random.default_rng(0).integers(0, 8, image.shape, np.uint8), masks


@pytest.mark.parametrize("seed", range(5))
def test_relaxation_finds_the_cheapest_of_all_labellings(seed):
    random = np.random.default_rng(seed)
    evidence = random.normal(0, 1, (3, 4)).astype(np.float32)
    across, down = random.random((3, 3), np.float32), random.random((2, 4), np.float32)

    def cost(mask):
        return across[np.diff(mask, axis=1)].sum() + down[np.diff(mask, axis=0)].sum() - evidence[mask].sum()

    field = np.zeros((3, 4), np.float32)
    Labelling(field, across, down, np.ones((3, 4), bool)).relax(evidence, 3000)
    every = (np.reshape(bits, (3, 4)) for bits in itertools.product([False, True], repeat=12))
    assert cost(field > 0.5) == pytest.approx(min(map(cost, every)), abs=1e-5)


def test_leaving_out_forbidden_pixels_changes_nothing():
    random, allowed = np.random.default_rng(0), np.zeros((60, 70), bool)
    allowed[5:50, 20:] = True
    evidence = np.where(allowed, random.normal(0, 1, allowed.shape), -10)
    costs = random.random((60, 69), np.float32), random.random((59, 70), np.float32)
    fields = np.zeros((2, 60, 70), np.float32)
    for field, worked_on in zip(fields, (allowed, np.ones_like(allowed)), strict=True):
        Labelling(field, *costs, worked_on).relax(evidence, 40)
    assert 0.1 < fields[0].mean() < 0.9
    np.testing.assert_allclose(*fields, atol=1e-5)


def test_barrier_is_the_range_crossed_on_the_easiest_path():
    values = np.array([[0, 9, 1], [2, 9, 1], [3, 4, 3]], np.float32)
    seeds = np.zeros((3, 3), bool)
    seeds[0, 0] = True
    assert barrier_distance(values, seeds).tolist() == [[0, 9, 4], [2, 9, 4], [3, 4, 4]]


def test_edge_distance_of_nested_bands():
    narrow, wide = np.zeros((2, 20, 10), bool)
    narrow[8:12], wide[5:15] = True, True
    assert edge_distance(narrow, wide) == pytest.approx(3)


def test_the_edge_is_within_a_pixel_and_a_half_on_generated_flowers():
    errors = []
    for number, kind in enumerate(KINDS.values()):
        image, exact = draw_flower(kind, np.random.default_rng([7, number]))
        mask = cut_out(image, grown_box(bounding_box(exact), 0.12, exact.shape))
        assert overlap(mask, exact) > 0.93
        errors.append(edge_distance(mask, exact))
    assert np.mean(errors) <= 1.5


def test_a_very_loose_box_or_none_gives_the_same_flower_every_time():
    image, exact = draw_flower(KINDS["Practice poppy"], np.random.default_rng(1))
    for box in (propose_box(image), (0, 0, 480, 360), (20, 10, 470, 350)):
        assert overlap(cut_out(image, box), exact) > 0.97
        assert np.array_equal(cut_out(image, box), cut_out(image, box))


def test_a_small_flower_off_centre_is_proposed_without_its_bud():
    image, (disc, _) = discs((225, 60, 25, (230, 40, 90)), (120, 130, 12, (230, 40, 90)))
    left, top, right, bottom = propose_box(image)
    assert disc[top:bottom, left:right].sum() == disc.sum()
    assert right - left < 75


@pytest.mark.parametrize("name", ["Practice anemone", "Practice sunflower", "Practice cosmos"])
def test_a_close_up_is_not_reduced_to_its_centre(name):
    image, exact = draw_flower(KINDS[name], np.random.default_rng(2))
    left, top, right, bottom = bounding_box(exact)
    window = np.s_[top + 25 : bottom - 25, left + 25 : right - 25]
    assert overlap(cut_out(image[window], propose_box(image[window])), exact[window]) > 0.9


def test_a_background_stroke_removes_a_whole_neighbour_of_the_same_colour():
    image, (wanted, neighbour) = discs((110, 100, 55, (240, 210, 30)), (210, 100, 38, (240, 210, 30)))
    box = (40, 30, 260, 170)
    assert cut_out(image, box)[neighbour].mean() > 0.9
    assert overlap(cut_out(image, box, [Stroke([(100, 195), (100, 230)], keep=False)]), wanted) > 0.97


def test_a_flower_stroke_adds_a_part_that_was_missed_even_outside_the_box():
    image, (bright, dull) = discs((120, 100, 55, (240, 210, 30)), (195, 100, 30, (30, 60, 50)))
    box = (55, 35, 185, 165)
    assert cut_out(image, box)[dull].mean() < 0.1
    mask = cut_out(image, box, [Stroke([(100, 175), (100, 224)], keep=True)])
    assert overlap(mask, bright | dull) > 0.95


def test_a_dark_centre_is_flower_but_a_hole_that_was_painted_out_is_not():
    image, (whole, centre) = discs((150, 100, 80, (240, 200, 30)), (150, 100, 30, (50, 90, 40)))
    box = (60, 10, 240, 190)
    assert overlap(cut_out(image, box), whole) > 0.98
    assert overlap(cut_out(image, box, [Stroke([(100, 150)], keep=False)]), whole & ~centre) > 0.97


def test_a_green_leaf_is_cut_from_bright_ground():
    image, [leaf] = discs((150, 100, 60, (50, 110, 40)), ground=(230, 190, 120))
    assert overlap(cut_out(image, (70, 20, 230, 180), subject="leaf"), leaf) > 0.98


def test_boxes_are_put_in_order_and_clipped():
    assert checked_box((90.4, 70, 10, -5), (60, 80)) == (10, 0, 80, 60)
    assert scaled_box((10, 20, 30, 40), (100, 200), (50, 100)) == (5, 10, 15, 20)


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((5, 5, 7, 50), "covers only 2 × 45"),
        ((400, 0, 500, 50), "lies outside"),
        ((0, 0, 50), "not a box"),
        ((0, 0, float("nan"), 50), "not a box"),
        ((0, 0, float("inf"), 50), "not a box"),
        (7, "not a box"),
    ],
)
def test_a_bad_box_names_the_photo_and_the_cause(box, cause):
    with pytest.raises(PlantlabError, match=f"rose.jpg.*{cause}"):
        cut_out(discs()[0], box, name="rose.jpg")


def test_bad_strokes_are_refused():
    image, _ = discs((150, 100, 60, (240, 210, 30)))
    with pytest.raises(PlantlabError, match="A stroke needs"):
        cut_out(image, (0, 0, 300, 200), [Stroke([(float("nan"), 1)], keep=True)])
    with pytest.raises(PlantlabError, match="leave no flower"):
        cut_out(image, (0, 0, 300, 200), [Stroke([(100, 0), (100, 300)], keep=False, width=300)])


@given(st.integers(8, 300), st.integers(8, 300), st.integers(0, 999))
def test_any_box_on_noise_gives_a_mask_within_it(rows, columns, seed):
    random = np.random.default_rng(seed)
    image = random.integers(0, 256, (rows, columns, 3), np.uint8)
    left, top = random.integers(columns - 7), random.integers(rows - 7)
    right, bottom = random.integers(left + 8, columns + 1), random.integers(top + 8, rows + 1)
    mask = cut_out(image, (left, top, right, bottom))
    assert 0 < mask.sum() == mask[top:bottom, left:right].sum()
