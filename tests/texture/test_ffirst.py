import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import plantlab
from plantlab import leaf, texture
from tests.texture import oracle

REGIONS = ("whole", "interior", "border")


def specimen(seed, shape=(70, 90)):
    """Noise, and a ragged mask that reaches the image's edge."""
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.normal(size=shape), 7)
    return random.integers(0, 256, shape, dtype=np.uint8), field > np.quantile(field, 0.3)


def assert_same(described, expected, mask):
    # Single precision may tip a bit that lies on its threshold, and so move a pixel or two between bins.
    for region in REGIONS:
        difference = np.abs(getattr(described, region) - expected[region])
        assert np.mean(difference) < 0.3 / mask.sum()
        assert np.mean(difference < 1e-6) > 0.7


@pytest.mark.parametrize("points", texture.POINT_COUNTS)
def test_descriptors_match_the_oracle(points):
    grey, mask = specimen(points)
    assert_same(leaf.Ffirst(points).describe(grey, mask), oracle.describe(grey, mask, points), mask)


def test_other_scales_and_steps_match_the_oracle():
    grey, mask = specimen(1)
    described = leaf.Ffirst(scales=3, descriptors=2, radius_step=1.9).describe(grey, mask)
    assert_same(described, oracle.describe(grey, mask, 8, 3, 2, 1.9), mask)


def test_a_real_leaf_matches_the_oracle(shared_data):
    image = plantlab.read_image(shared_data / "swedish/leaf4/l4nr001.jpg")[::2, ::2]
    mask = leaf.segment(image, "paper")
    described, expected = leaf.Ffirst().describe(image, mask), oracle.describe(texture.to_grey(image), mask)
    for region in REGIONS:
        assert getattr(described, region).shape == (3, 456)
        np.testing.assert_allclose(getattr(described, region), expected[region], atol=1e-3)


@given(st.integers(0, 10**6), st.sampled_from([4, 8, 12, 16]), st.integers(1, 3))
def test_quarter_turns_change_nothing(seed, points, turns):
    grey, mask = specimen(seed)
    turned = leaf.Ffirst(points).describe(np.rot90(grey, turns), np.rot90(mask, turns))
    assert_same(turned, vars(leaf.Ffirst(points).describe(grey, mask)), mask)


@given(st.integers(0, 10**6), st.integers(1, 40), st.integers(1, 40))
def test_every_pixel_is_counted_once_whatever_the_shape(seed, rows, columns):
    random = np.random.default_rng(seed)
    grey, mask = (
        random.integers(0, 256, (rows, columns), dtype=np.uint8),
        random.random((rows, columns)) < 0.7,
    )
    counts = texture.count_patterns(grey, mask, leaf.Ffirst().circles)
    assert counts.sum(axis=(1, 2, 3)).tolist() == [mask.sum()] * 8


def test_a_code_worked_out_on_paper():
    grey = np.array([[0, 9, 0], [1, 5, 7], [0, 4, 0]], np.uint8)
    maps = texture.pattern_maps(grey, None, texture.Circle(4, 1))
    # Right and up are brighter than the centre: bits 0 and 1, two ones starting at rotation 0.
    assert (maps.sign[1, 1], maps.sign_bin[1, 1]) == (0b0011, 4)
    assert texture.differences_at(grey, 1, 1, texture.Circle(4, 1)).tolist() == [2, 4, -4, -1]
    assert maps.interior.tolist() == [[False] * 3, [False, True, False], [False] * 3]


@pytest.mark.parametrize("points", [4, 8, 12])
def test_each_code_falls_in_the_bin_of_its_pattern(points):
    for code in range(2**points):
        bits = np.array([code >> p & 1 for p in range(points)], bool)
        pattern = texture.bin_pattern(texture.pattern_bin(code, points), points)
        assert (pattern is None) if (bits != np.roll(bits, 1)).sum() > 2 else (pattern == bits).all()


def test_a_needle_has_no_interior_and_no_nan():
    grey, mask = specimen(2)[0], np.zeros((70, 90), bool)
    mask[30, 10:80] = True
    described = leaf.Ffirst().describe(grey, mask)
    assert not described.interior.any()
    np.testing.assert_array_equal(described.border, described.whole)


def test_a_flat_area_has_one_pattern():
    sign = texture.pattern_maps(np.full((40, 40), 201, np.uint8), None, texture.Circle(8, 5.66)).sign
    assert (sign == 255).all()


def test_regions_match_the_oracle():
    grey, mask = specimen(3)
    interior, border = leaf.regions(mask, 2.83)
    np.testing.assert_array_equal(interior[mask], oracle.bits(grey, mask, 8, 2.83)[2])
    np.testing.assert_array_equal(interior ^ border, mask)


def test_smoothing_is_the_gaussian_of_algorithm_1():
    grey = specimen(4)[0]
    np.testing.assert_allclose(
        texture.smooth(grey, texture.Circle(8, 8)), oracle.smoothed(grey, 8, 8), atol=1e-3
    )


@pytest.mark.parametrize(
    ("settings", "length"),
    [({"codes": "sign"}, 228), ({"histogram": "plain"}, 708), ({"histogram": "invariant"}, 120)],
)
def test_names_follow_the_settings(settings, length):
    ffirst = leaf.Ffirst(**settings)
    assert ffirst.describe(*specimen(5)).whole.shape[1] == len(set(ffirst.feature_names)) == length


@pytest.mark.parametrize("settings", [{"points": 7}, {"scales": 0}, {"radius_step": 4}, {"codes": "S"}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(plantlab.PlantlabError):
        leaf.Ffirst(**settings)
