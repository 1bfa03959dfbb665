import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import median_abs_deviation, norm

from rosim import RosimWarning, interval, mad, mad_sd, summarize
from rosim.summaries import MAD_TO_SD, interpolate

samples = st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=40).map(np.array)
SUMMARIES = [mad, mad_sd, interval, summarize]


def test_the_normal_of_chapter_four():
    exact = norm(5, 2)
    exact_mad = exact.ppf(0.75) - 5
    assert exact_mad == pytest.approx(1.349, abs=5e-4)
    assert pytest.approx(1.4826, abs=5e-5) == MAD_TO_SD
    assert exact.interval(0.5) == pytest.approx((3.651, 6.349), abs=5e-4)
    assert exact.interval(0.95) == pytest.approx((1.080, 8.920), abs=5e-4)

    # Evenly spaced quantiles are draws with no Monte Carlo error.
    draws = np.random.default_rng(1).permutation(exact.ppf((np.arange(100_000) + 0.5) / 100_000))
    assert mad(draws) == pytest.approx(exact_mad, abs=1e-3)
    assert mad_sd(draws) == pytest.approx(2, abs=1e-3)
    for level in (0.5, 0.95):
        assert interval(draws, level) == pytest.approx(exact.interval(level), abs=1e-3)


@given(samples)
def test_mad_agrees_with_scipy(z):
    assert mad(z) == pytest.approx(median_abs_deviation(z))
    assert mad_sd(z) == pytest.approx(median_abs_deviation(z, scale="normal"))


@given(samples, st.floats(-100, 100), st.floats(-100, 100))
def test_mad_ignores_a_shift_and_follows_a_scale(z, shift, scale):
    assert mad(scale * z + shift) == pytest.approx(abs(scale) * mad(z), abs=1e-6)


@given(st.floats(10, 1e300))
def test_an_outlier_does_not_move_the_mad(wild):
    assert mad([1, 2, 3, 4, wild]) == 1


@given(samples, st.floats(0, 1))
def test_interpolation_agrees_with_numpy(z, share):
    z = np.sort(z)
    found = interpolate(lambda i, j: (z[i], z[j]), len(z), share)
    assert found == pytest.approx(np.quantile(z, share), abs=1e-6)


@given(samples)
def test_summarize_agrees_with_numpy_and_leaves_the_draws_alone(z):
    before = z.copy()
    expected = [z.mean(), z.std(ddof=1), np.median(z), median_abs_deviation(z, scale="normal")]
    expected += list(np.quantile(z, [0.025, 0.25, 0.75, 0.975]))
    assert summarize(z).iloc[0].tolist() == pytest.approx(expected, abs=1e-6)
    assert np.array_equal(z, before)


@pytest.mark.parametrize(
    ("draws", "names"),
    [
        (pd.Series([1, 2, 6], name="a", index=[5, 5, 0]), ["a"]),
        ({"a": [1, 2, 6], "b": [1, 5]}, ["a", "b"]),
        (pd.DataFrame({"a": [1, 2, 6], "b": [0, 3, 6]}), ["a", "b"]),
        (np.array([[1, 0], [2, 3], [6, 6]]), [0, 1]),
        (pd.array([1, 2, 6], dtype="Int64"), ["draws"]),
    ],
)
def test_summarize_gives_a_row_for_each_quantity(draws, names):
    assert summarize(draws)["mean"].to_dict() == dict.fromkeys(names, 3)


def test_constant_draws_have_no_spread():
    assert summarize([7, 7, 7, 7]).iloc[0].tolist() == [7, 0, 7, 0, 7, 7, 7, 7]
    assert interval([7] * 200) == (7, 7)


@pytest.mark.parametrize("offset", [1e9, 10**15])
def test_huge_values_keep_their_spread(offset):
    z = np.array([0, 1, 1, 2, 5])
    spreads = ["sd", "mad_sd"]
    pd.testing.assert_frame_equal(summarize(z + offset)[spreads], summarize(z)[spreads])


def test_booleans_and_small_integers_are_numbers():
    assert summarize([True, False, False, False]).loc["draws", "mean"] == 0.25
    assert mad(np.array([0, 100, 250], dtype=np.uint8)) == 100


def test_an_interval_prints_the_digits_that_its_width_needs():
    assert repr(interval(1e9 + np.linspace(0, 1, 1001))) == (
        "Interval(low=1000000000.025, high=1000000000.975)"
    )


@pytest.mark.parametrize(("level", "needed"), [(0.5, 20), (0.9, 100), (0.95, 200), (0.99, 1000)])
def test_too_few_draws_warn_with_the_number_needed(level, needed):
    interval(range(needed), level)  # The suite turns any RosimWarning into an error.
    with pytest.warns(RosimWarning, match=f"at least {needed:,}, and there are {needed - 1}"):
        interval(range(needed - 1), level)


def test_a_percentage_is_not_a_level():
    with pytest.raises(ValueError, match=r"write level=0\.95"):
        interval(range(1000), level=95)


def test_one_draw_cannot_be_summarized():
    with pytest.raises(ValueError, match="One draw"):
        summarize([3])


@pytest.mark.parametrize("summary", SUMMARIES)
@pytest.mark.parametrize(
    ("draws", "message"),
    [
        ([], "empty"),
        (pd.Series([1, None, None], name="pay"), "'pay' has 2 missing values.*dropna"),
        ([1, np.inf], "1 infinite value"),
        (["$2,000", "$3,000"], r"'\$2,000'.*read_table"),
        (["1,5", "2,5"], "'1,5'.*read_table"),
    ],
)
def test_bad_draws_are_explained(summary, draws, message):
    with pytest.raises(ValueError, match=message):
        summary(draws)
