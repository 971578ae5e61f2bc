import colorsys

import numpy as np
import pytest

from plantlab.flower.baselines import hong_features, petal_count, saitoh_features
from plantlab.flower.neighbours import held_out_rates, top_five_rates, weighted_distances, weights_of
from plantlab.flower.paper_features import FEATURE_NAMES, PaperFeatures, normalised_distances

ROWS, COLUMNS = np.ogrid[-100:101, -100:101]


def measured_by_name(image, mask):
    return dict(zip(FEATURE_NAMES, PaperFeatures().measure(image, mask).features, strict=True))


def test_colour_cells_agree_with_colorsys():
    image = np.random.default_rng(0).integers(0, 256, (20, 20, 3), np.uint8)
    expected = [
        int(hue * 12 + 1e-9) % 12 * 6 + min(int(saturation * 6 + 1e-9), 5)
        for hue, saturation, _ in (colorsys.rgb_to_hsv(*pixel) for pixel in image.reshape(-1, 3).tolist())
    ]
    assert PaperFeatures().colour_cells(image).ravel().tolist() == expected


def test_a_red_square_with_a_blue_disc_worked_out_by_hand():
    square, pistil = (abs(ROWS) <= 60) & (abs(COLUMNS) <= 60), np.hypot(ROWS, COLUMNS) <= 20
    image = np.where(pistil[..., None], (100, 120, 250), (255, 20, 10)).astype(np.uint8)
    found = measured_by_name(image, square)
    # Red: hue 2°, saturation 0.96. Blue: hue 232°, saturation 0.6.
    red, blue = 11 / 12 * np.exp(1j * np.radians(15)), 7 / 12 * np.exp(1j * np.radians(225))
    share = pistil.sum() / 121**2
    # Along half a side, the distance is 60 √(1 + t²) for t from 0 to 1.
    distances = 60 * np.hypot(1, np.linspace(0, 1, 1000))
    near, far = distances[:100].mean(), distances[-100:].mean()
    # In a disc, the distance is √u for an even u.
    radii = np.sqrt(np.linspace(0, 1, 10_000))
    spread = np.clip((radii - radii[:1000].mean()) / (radii[-1000:].mean() - radii[:1000].mean()), 0, 1)
    expected = [
        *(red.real, red.imag, 1 - share, blue.real, blue.imag, share, 0, 0, 0),
        *(near / far, np.clip((distances - near) / (far - near), 0, 1).mean(), 4 * np.pi * 121**2 / 480**2),
        *(blue.real, blue.imag, pistil.sum() / (2 * int(far / 3) + 1) ** 2),
        *(spread.mean(), spread.std(), -(abs(np.mean((spread - spread.mean()) ** 3)) ** (1 / 3))),
    ]
    assert found == pytest.approx(dict(zip(FEATURE_NAMES, expected, strict=True)), abs=0.006)


def test_distances_are_normalised_between_the_outer_tenths():
    near, far, normalised = normalised_distances(np.arange(1.0, 21))
    assert (near, far) == (1.5, 19.5)
    assert normalised[[0, 5, 19]].tolist() == [0, 0.25, 1]


@pytest.mark.parametrize("radius", [0, 1, 50])
def test_one_colour_and_no_pistil_give_zeros(radius):
    image, mask = np.full((201, 201, 3), 128, np.uint8), np.hypot(ROWS, COLUMNS) <= radius
    measured = PaperFeatures().measure(image, mask)
    assert measured.features[2] == 1
    assert not measured.features[3:9].any()
    assert not measured.features[12:].any()
    for features in (measured.features, hong_features(mask, measured), saitoh_features(mask, measured)):
        assert np.isfinite(features).all()


@pytest.mark.parametrize("petals", [3, 5, 12])
def test_petals_are_counted(petals):
    assert (
        petal_count(np.hypot(ROWS, COLUMNS) <= 70 + 20 * np.cos(petals * np.arctan2(ROWS, COLUMNS))) == petals
    )


def test_the_baselines_see_a_disc_as_round():
    disc = np.hypot(ROWS, COLUMNS) <= 90
    measured = PaperFeatures().measure(np.zeros((201, 201, 3), np.uint8), disc)
    colour, curve, angles = np.split(hong_features(disc, measured), [72, 136])
    assert (colour.sum(), angles[3:5].sum()) == (0.5, 0.25)
    np.testing.assert_allclose(curve * 128, 1, atol=0.02)
    np.testing.assert_allclose(saitoh_features(disc, measured)[:4], [0.95, 0, 1, 0.91], atol=0.02)


def test_top_five_rates_against_a_plain_loop():
    random = np.random.default_rng(0)
    features, labels = random.random((30, 4)), random.integers(0, 8, 30)
    expected = [
        np.mean([labels[i] in labels[np.argsort(abs(column - column[i]))[1:6]] for i in range(30)])
        for column in features.T
    ]
    np.testing.assert_allclose(top_five_rates(features, labels), expected)


@pytest.mark.parametrize("count", [3, 7, 30])
def test_held_out_rates_equal_refitting_without_each_image(count):
    random = np.random.default_rng(count)
    features, labels = random.random((count, 4)), random.integers(0, count // 3 + 1, count)
    refitted = [top_five_rates(np.delete(features, i, 0), np.delete(labels, i)) for i in range(count)]
    np.testing.assert_allclose(held_out_rates(features, labels), refitted)


def test_a_feature_that_always_ties_does_not_gain_from_sorted_files():
    assert top_five_rates(np.zeros((400, 1)), np.repeat(np.arange(40), 10))[0] < 0.2


def test_weights_and_distance_follow_equations_28_and_27():
    weights = weights_of(np.array([0.2, 0.6]))
    np.testing.assert_allclose(weights, [25, 75])
    assert weighted_distances(np.array([[0.0, 0]]), np.array([[4.0, -2]]), weights).item() == pytest.approx(
        2.5
    )
