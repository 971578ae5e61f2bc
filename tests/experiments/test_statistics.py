import numpy as np
import pytest
from scipy import stats

from plantlab.experiments.statistics import arrangements, balanced_interval, paired_interval, permutation_p


def test_paired_interval_of_a_worked_case():
    # Two of ten plants are won: squares 1.6 · 10/9 + 2, and t(9) = 2.262.
    interval = paired_interval(np.array([1, 1] + [0] * 8), np.arange(10))
    assert (interval.value, interval.high) == pytest.approx((0.2, 0.2 + 2.262 * 3.7778**0.5 / 10), abs=1e-3)


def test_testing_the_same_leaves_again_is_no_new_evidence():
    differences, plants = np.array([1] * 4 + [0] * 96), np.arange(100)
    once, often = paired_interval(differences, plants), paired_interval(*np.tile([differences, plants], 10))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize("wins", range(1, 9))
def test_a_clean_run_of_wins_is_real_when_the_exact_sign_test_says_so(wins):
    interval = paired_interval((np.arange(500) < wins).astype(int), np.arange(500))
    assert interval.excludes_zero == (stats.binomtest(wins, wins).pvalue < 0.05)


def test_equally_good_runs_are_seldom_called_different():
    random, plants = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    calls = [paired_interval(random.integers(-1, 2, 40)[plants], plants).excludes_zero for _ in range(400)]
    assert np.mean(calls) < 0.07


def test_balanced_interval_counts_plants_not_leaves():
    truth, plants = np.repeat([0, 1], [50, 10]), np.repeat(np.arange(10), [10] * 5 + [2] * 5)
    wilson = stats.binomtest(5, 5).proportion_ci(method="wilson").low
    perfect = balanced_interval(truth, truth, plants)
    assert (perfect.low, perfect.high) == pytest.approx((1 - (1 - wilson) / 2**0.5, 1))
    assert balanced_interval(truth, 0 * truth, plants).value == 0.5


@pytest.mark.parametrize(("first", "second", "ways"), [(2, 2, 3), (3, 3, 10), (3, 4, 35), (5, 5, 126)])
def test_few_plants_are_shuffled_whole_in_every_way(first, second, ways):
    plants = np.repeat(np.arange(first + second), 2)
    sides, seen = (plants < first).astype(int), []
    p = permutation_p(lambda shuffled: bool(seen.append(shuffled)), sides, plants, np.random.default_rng(0))
    assert p == 1 / ways and arrangements(first, second) == ways
    assert len({tuple(each ^ each[0]) for each in [sides, *seen]}) == ways
    assert all((each[::2] == each[1::2]).all() and each.sum() == 2 * first for each in seen)


def test_p_values_are_valid_when_there_is_no_effect():
    random, plants, sides = np.random.default_rng(1), np.arange(16), np.arange(16) % 2

    def p_of(values):
        observed = values @ sides
        return permutation_p(lambda shuffled: values @ shuffled >= observed, sides, plants, random)

    p_values = np.array([p_of(random.normal(size=16)) for _ in range(400)])
    assert 0.02 < np.mean(p_values <= 0.05) < 0.08 and 0.42 < np.mean(p_values <= 0.5) < 0.58
