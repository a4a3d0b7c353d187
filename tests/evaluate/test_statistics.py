import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from kgembed.evaluate.common.statistics import bootstrap, mean_interval, t_test, wilcoxon
from kgembed.evaluate.outcomes import Outcome, difference


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40))
def test_a_mean_is_inside_its_interval_and_its_range(quarters):
    values = np.array(quarters) / 4
    low, high = mean_interval(values)
    assert 0 <= low <= values.mean() + 1e-12 <= high + 2e-12 <= 1 + 2e-12


def test_intervals_hold_the_truth_about_19_times_in_20():
    samples = np.random.default_rng(0).beta(2, 6, (200, 60))
    for interval in (mean_interval, lambda values: bootstrap(lambda v: v.mean(axis=(-2, -1)), values[:, None])[:2]):
        assert 0.9 <= np.mean([low <= 0.25 <= high for low, high in map(interval, samples)]) <= 0.99


def test_all_misses_still_leave_room():
    assert mean_interval(np.zeros(10)) == pytest.approx((0, 1.96**2 / (10 + 1.96**2)), abs=1e-4)


def test_no_difference_is_not_significant():
    assert (t_test(np.zeros(5)), wilcoxon(np.zeros(5))) == ((0, 0, 1), 1)


def test_means_are_paired_by_item_and_tested_as_scipy_does():
    ours, theirs = np.random.default_rng(0).random((2, 20))
    first = Outcome.of("set", "map", range(20), ours, 1.0)
    second = Outcome.of("set", "map", range(19, 4, -1), theirs[:4:-1], 0.75)
    found, expected = difference(first, second), stats.ttest_rel(ours[5:], theirs[5:])
    assert (found.low, found.high, found.details["p"]) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )
    assert (found.value, found.coverage) == pytest.approx(((ours - theirs)[5:].mean(), 0.75))
