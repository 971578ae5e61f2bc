import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plantlab
from plantlab import PlantlabError, explore, training
from plantlab.data.practice.leaves import practice_leaves
from plantlab.explore.pixels import Pattern
from plantlab.leaf import Ffirst, LeafClassifier
from plantlab.plots import texture as plots
from plantlab.plots.gallery import gallery
from plantlab.texture import Circle


@pytest.fixture(scope="module")
def collection():
    return plantlab.open_collection(practice_leaves(kinds=["Practice oak", "Practice elm"], plants_a_side=2))


@pytest.fixture(scope="module")
def specimen(collection):
    return explore.Specimen.of(collection.photos[0])


def test_a_pixel_worked_out_on_paper():
    grey = np.array([[0, 90, 0], [10, 50, 60], [0, 48, 0]], np.uint8)
    mask = np.zeros((3, 3), bool)
    mask[1, 1] = True
    pixel = explore.inspect_pixel(explore.Specimen(grey, mask, "tiny"), 1, 1, Circle(4, 1))
    assert pixel.differences.tolist() == [10, 40, -40, -2]  # right, up, left, down
    assert (pixel.grey, pixel.region, pixel.sign.code, pixel.sign.bin) == (50, "border", 0b0011, 4)
    assert pixel.magnitude.code == 0  # the only pixel is exactly as different as usual


def test_background_has_no_code_and_beyond_the_picture_is_refused(specimen):
    corner = explore.inspect_pixel(specimen, 0, 0, Circle())
    assert (corner.region, corner.sign) == ("background", None)
    assert "enters no histogram" in plots.draw_pixel(specimen, corner)._repr_html_()
    with pytest.raises(PlantlabError, match="no pixel at row -1"):
        explore.inspect_pixel(specimen, -1, 0, Circle())


@given(st.sampled_from([4, 8, 12, 16]), st.integers(0, 2**16))
def test_uniform_means_at_most_two_changes(points, number):
    pattern = Pattern(number % 2**points, points)
    digits = f"{pattern.code:0{points}b}"
    changes = sum(digits[at] != digits[at - 1] for at in range(points))
    assert (pattern.transitions, pattern.uniform) == (changes, changes <= 2)


def test_drift_worked_out_on_paper():
    first = np.array([0.5, 0.5, 0])
    others = np.array([[0.5, 0.5, 0], [0.25, 0.5, 0.25], [0, 0, 1]])
    assert explore.drift(first, others).tolist() == [0, 0.25, 1]
    assert explore.drift(np.zeros(3), np.zeros(3)) == 0


def test_a_quarter_turn_is_exact_and_moves_each_row_two_bins(specimen):
    before, after = explore.turned(specimen, 0), explore.turned(specimen, 90)
    assert before.mask.sum() == specimen.mask.sum()
    assert np.array_equal(after.grey, np.rot90(before.grey))
    rows = [copy.histogram(Circle(8, 2))[0, :56].reshape(7, 8) for copy in (before, after)]
    assert np.array_equal(rows[1], np.roll(rows[0], 2, axis=1))


def test_what_the_rotation_lesson_says_of_brick_holds():
    drifts = explore.drift_by_angle(explore.surface("brick"))
    assert drifts["fourier"][90] < 0.001 < 0.1 < drifts["plain"][90]
    assert drifts["fourier"][45] < drifts["fourier"][30] / 2
    assert (drifts["invariant"] <= drifts["fourier"] + 1e-3).all()


@pytest.mark.parametrize(("zoom", "steps"), [(0.5, -2), (1, 0), (1.41, 1), (2, 2)])
def test_the_closest_descriptors_are_as_many_steps_apart_as_the_zoom(specimen, zoom, steps):
    drifts = explore.drift_by_zoom(specimen)[zoom]
    original, zoomed = np.unravel_index(drifts.argmin(), drifts.shape)
    assert zoomed - original == steps


def test_light_moves_nothing_and_noise_moves_the_small_radii():
    brick = explore.surface("brick")

    def moved(**changes):
        return explore.drift_by_scale(brick, explore.Changes(**changes).apply(brick)).loc["interior"].mean()

    assert moved().max() == 0
    assert moved(brightness=-20).max() < 0.001
    for changes in ({"noise": 5}, {"blur": 1}, {"quality": 10}):
        assert moved(**changes)[1.0] > max(0.05, 2 * moved(**changes)[11.3])


def test_a_change_deep_inside_shows_in_the_interior_alone():
    grey, mask = explore.surface("grass").grey, np.ones((384, 512), bool)
    patched = grey.copy()
    patched[100:280, 100:400] = 128
    drifts = explore.drift_by_scale(explore.Specimen(grey, mask, "a"), explore.Specimen(patched, mask, "b"))
    assert drifts.loc["border", "sign"].max() == 0
    assert drifts.loc["interior", "sign"].min() > 0.1


def test_the_working_ends_at_the_classifiers_own_answer(collection, specimen):
    model = training.train(
        LeafClassifier(method="paper"), collection, training.held_out_rows(collection, [0])
    )
    shown = explore.decide(model, specimen).probabilities()["product"]
    assert shown[model.classes_].to_numpy() == pytest.approx(model.predict_proba(collection.photos[:1])[0])
    with pytest.raises(PlantlabError, match='method="paper"'):
        explore.decide(LeafClassifier(), specimen)


@pytest.mark.parametrize("name", explore.SURFACES)
def test_surfaces_are_recognised_from_parts_that_are_not_shown(name):
    assert explore.decide(explore.surface_model(), explore.surface(name)).probabilities().index[0] == name


@pytest.mark.parametrize("points", [4, 16])
@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (40, 30)])
def test_odd_pictures_can_be_drawn_and_their_names_stay_text(shape, points):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    odd, ffirst = explore.Specimen.of_pixels(pixels, "<b>odd", whole=True), Ffirst(points)
    place, circle = explore.telling_pixel(odd), ffirst.circles[-1]
    for drawing in (
        plots.draw_pixel(odd, explore.inspect_pixel(odd, *place, circle)),
        plots.draw_bin(odd, circle, 0),
        plots.draw_turn(odd, circle, 30),
        plots.draw_scales(odd, ffirst, *place),
        plots.draw_zoom(odd, ffirst, 0.5),
        plots.draw_changes(odd, explore.Changes(noise=3, blur=1, quality=20).apply(odd), ffirst),
        plots.draw_pair(odd, odd, ffirst),
        gallery({odd.name: pixels}),
    ):
        assert "<b>odd" not in drawing._repr_html_()
        assert ">nan" not in drawing._repr_html_()


def test_a_gallery_names_a_picture_that_it_cannot_read(tmp_path):
    assert "gone.jpg does not exist" in gallery({"A leaf": tmp_path / "gone.jpg"})._repr_html_()
