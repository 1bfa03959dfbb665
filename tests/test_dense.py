import itertools
import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.stats import ks_2samp, kurtosis, norm, skew

import rosim

SAMPLE = np.array([1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10])
TABLE = pd.DataFrame({"x": SAMPLE, "stars": [1, 3, 1, 4, 2, 2, 5, 3, 4, 1, 5]})


def literal_loop(sample, n_sims, b, rng):
    copies = []
    for _ in range(n_sims):
        shift = rng.choice(sample, size=b).mean(axis=0) - sample.mean(axis=0)
        copies.append(sample + shift)
    return np.concatenate(copies)


def assert_average(per_point, expected, rounding=0.0, n=11):
    """Trials are independent and points are not, so the error comes from the trials."""
    trials = np.reshape(per_point, (-1, n)).mean(axis=1)
    assert abs(trials.mean() - expected) <= 4.5 * trials.std() / math.sqrt(len(trials)) + rounding


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "b"), [((11,), 33), ((11,), 1), ((11,), 2000), ((7, 3), 20), ((300,), 900)]
)
def test_the_shifts_have_the_distribution_of_the_literal_loops(shape, b):
    sample = np.random.default_rng(0).lognormal(size=shape)
    ours = rosim.densify(sample, 20_000, boot_per_sample=b, rng=1).values
    literal = literal_loop(sample, 4000, b, np.random.default_rng(1))
    # A sum over the columns would show it if their shifts came from different rows.
    first = [
        each[:: len(sample)].reshape(-1, sample[0].size).sum(axis=1) for each in (ours, literal)
    ]
    assert ks_2samp(first[0].round(9), first[1].round(9)).pvalue > 1e-4


def test_a_value_beyond_the_levels_is_refused():
    stars = [4, 5, 3, 5, 4, 2, 5, 10, 5]
    with pytest.raises(ValueError, match=r"holds 10, which lies beyond the levels \(1 to 5\)"):
        rosim.densify(stars, levels=range(1, 6))
    dense = rosim.densify(stars, levels=range(1, 11), rng=1)
    assert dense.values.mean() == pytest.approx(np.mean(stars), abs=0.1)


def test_the_samples_reference_values():
    dense = rosim.densify(SAMPLE, rng=1)
    assert (dense.boot_per_sample, dense.values.shape) == (33, (11_000,))
    raw = dense.summary().loc["raw"]
    assert raw["sd"] ** 2 * 10 / 11 == pytest.approx(6.9752, abs=5e-5)
    shape = raw[["mean", "skewness", "excess kurtosis"]].tolist()
    assert shape == pytest.approx([4.4545, 0.4507, -0.5161], abs=5e-5)


@pytest.mark.parametrize(
    ("b", "variance", "skewness", "excess", "below_zero", "rounding"),
    [
        (1, 13.95, 0.319, -0.258, 0.14, 0.005),
        (4, 8.719, 0.343, -0.335, 0.044, 0.0005),
        (10, 7.673, 0.395, -0.427, 0.021, 0.0005),
        (33, 7.187, 0.431, -0.486, 0.002, 0.0005),
    ],
)
def test_reference_table(b, variance, skewness, excess, below_zero, rounding):
    exact = (
        SAMPLE.var() * (1 + 1 / b),
        skew(SAMPLE) * (1 + b**-2) / (1 + 1 / b) ** 1.5,
        kurtosis(SAMPLE) * (1 + b**-3) / (1 + 1 / b) ** 2,
    )
    assert exact == pytest.approx((variance, skewness, excess), abs=6e-4)
    values = rosim.densify(SAMPLE, 100_000, boot_per_sample=b, rng=b).values
    z = (values - SAMPLE.mean()) / math.sqrt(exact[0])
    for power, expected in enumerate([0, 1, exact[1], exact[2] + 3], start=1):
        assert_average(z**power, expected)
    assert_average(values < 0, below_zero, rounding)


def test_one_draw_gives_17_distinct_values():
    values = rosim.densify(SAMPLE, boot_per_sample=1, rng=1).values
    assert len(np.unique(values.round(9))) == 17


def test_synthetic_points_give_false_certainty():
    def naive(sample, rng):
        points = rosim.densify(sample, rng=rng).values
        se = points.std(ddof=1) / math.sqrt(len(points))
        return points.mean() - 1.96 * se, points.mean() + 1.96 * se

    assert SAMPLE.std(ddof=1) / math.sqrt(11) == pytest.approx(0.835, abs=5e-4)
    assert np.ptp(naive(SAMPLE, 1)) / (2 * 1.96) == pytest.approx(0.026, abs=1e-3)
    found = rosim.coverage(lambda rng: rng.normal(size=11), naive, 0, rng=1)
    assert abs(found.rate - 0.045) < 4 * found.se


def test_reference_wasserstein_distances_from_a_normal():
    rng, shares = np.random.default_rng(1), (np.arange(2200) + 0.5) / 2200
    truth, found = norm.ppf(shares), []
    for sample in rng.normal(size=(1500, 11)):
        dense = [rosim.densify(sample, 200, boot_per_sample=b, rng=rng).values for b in (4, 10)]
        found.append(np.abs(np.sort([np.repeat(sample, 200), *dense]) - truth).mean(axis=1))
    for distances, expected in zip(np.transpose(found), [0.38, 0.33, 0.33], strict=True):
        assert_average(distances, expected, rounding=0.005, n=1)


def test_counts_give_the_exact_distribution_of_the_shift():
    b = 40  # Over 16 draws for each observation, so counts are drawn.
    values = rosim.densify([0, 1], 50_000, boot_per_sample=b, rng=1).values
    ones = np.round((values[::2] + 0.5) * b)
    for k in range(12, 29):
        assert_average(ones == k, math.comb(b, k) / 2**b, n=1)


@pytest.mark.parametrize("b", [3, 500, 10**12])
def test_covariances_grow_by_one_over_b_and_correlations_stay(b):
    values = rosim.densify(TABLE, 20_000, boot_per_sample=b, rng=1).values.to_numpy()
    shifts = values[::11] - TABLE.to_numpy()[0]
    centred, covariance = values - TABLE.mean().to_numpy(), TABLE.cov(ddof=0).to_numpy()
    for i, j in itertools.combinations_with_replacement(range(2), 2):
        assert_average(shifts[:, i] * shifts[:, j] * b, covariance[i, j], n=1)
        assert_average(centred[:, i] * centred[:, j], covariance[i, j] * (1 + 1 / b), 1e-12)
    assert np.corrcoef(values.T)[0, 1] == pytest.approx(TABLE.corr().iloc[0, 1], abs=0.005)


def test_names_are_kept_and_the_index_is_fresh():
    shuffled = TABLE.set_axis([5] * 11).astype("Int64")
    table = rosim.densify(shuffled, 4, rng=1).values
    pd.testing.assert_frame_equal(table, rosim.densify(TABLE, 4, rng=1).values)
    assert (list(table.columns), list(table.index)) == (["x", "stars"], list(range(44)))
    pd.testing.assert_series_equal(rosim.densify(shuffled["x"], 4, rng=1).values, table["x"])


def test_the_result_does_not_share_the_callers_array():
    sample = SAMPLE.astype(float)
    dense = rosim.densify(sample, levels=range(11), rng=1)
    np.testing.assert_array_equal(sample, SAMPLE)
    sample[:] = 0
    np.testing.assert_array_equal(dense.raw, SAMPLE)


def test_huge_values_keep_their_spread():
    near, far = (rosim.densify(SAMPLE + start, rng=1) for start in (0, 10**9))
    np.testing.assert_allclose(far.values - 1e9, near.values, atol=2e-7)
    shape = ["sd", "skewness", "excess kurtosis"]
    np.testing.assert_allclose(far.summary()[shape], near.summary()[shape], rtol=1e-6)


def test_constant_data_stay_constant_and_the_display_says_why():
    dense = rosim.densify([0.1] * 7, rng=1)
    assert set(dense.values) == {0.1}
    assert dense.summary()["sd"].tolist() == [0, 0]
    assert "every shift is 0" in repr(dense)


def test_summary_agrees_with_numpy_and_scipy():
    dense = rosim.densify(TABLE, 50, rng=1)
    z = dense.values["stars"].to_numpy()
    expected = [z.mean(), np.median(z), z.std(ddof=1), skew(z), kurtosis(z), z.min(), z.max()]
    expected += np.quantile(z, [0.05, 0.95]).tolist()
    np.testing.assert_allclose(dense.summary().loc["stars", "dense"], expected)


def test_levels_apply_to_the_named_columns_only():
    free = rosim.densify(TABLE, rng=1).values
    snapped = rosim.densify(TABLE, levels={"stars": {5, 4, 3, 2, 1}}, rng=1).values
    pd.testing.assert_series_equal(snapped["x"], free["x"])
    np.testing.assert_array_equal(snapped["stars"], free["stars"].round().clip(1, 5))
    assert set(rosim.densify(TABLE, levels=[0, 7], rng=1).values.to_numpy().flat) == {0, 7}


@pytest.mark.parametrize("start", [0, 0.1, 10**9])
def test_halfway_points_go_both_ways(start):
    # With one draw from these two values, every point is halfway between two levels.
    levels = start + np.arange(-1, 3)
    dense = rosim.densify(levels[1:3], 5000, boot_per_sample=1, levels=levels, rng=1)
    for level, share in zip(levels, [1 / 8, 3 / 8, 3 / 8, 1 / 8], strict=True):
        assert_average(dense.values == level, share, n=2)


def test_display_counts_the_real_observations_and_keeps_names_as_text():
    name = "<b>$ in_^ $</b>"
    dense = rosim.densify(pd.DataFrame({name: [7] * 11, "x": SAMPLE}), rng=1)
    for shown in (repr(dense), dense._repr_html_()):
        assert "11,000 synthetic points from 11 real observations" in shown
    assert "<b>" not in dense._repr_html_()
    assert "&lt;b&gt;" in dense._repr_html_()
    dense.plot(name, ax=Figure().subplots()).figure.draw_without_rendering()


def test_plot_shows_a_density_and_marks_the_real_values():
    dense, ax = rosim.densify(TABLE, rng=1), Figure().subplots()
    assert dense.plot("x", ax=ax, title="Mine") is ax
    heights, edges, _ = ax.patches[0].get_data()
    assert heights @ np.diff(edges) == pytest.approx(1)
    assert set(ax.lines[0].get_xdata()) == set(SAMPLE)
    assert (ax.get_xlabel(), ax.get_title("left")) == ("x", "Mine")
    with pytest.raises(ValueError, match="Say which column"):
        dense.plot(ax=ax)


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        ([], {}, "empty"),
        (TABLE[[]], {}, "empty"),
        ([3], {}, "only one observation"),
        ([1, np.nan, 2], {}, "1 missing value"),
        (TABLE.assign(pay="$2,000"), {}, r"'pay' has text, such as '\$2,000'"),
        (TABLE[["x", "x"]], {}, "Several columns are called 'x'"),
        (np.ones((2, 2, 2)), {}, "shape"),
        (SAMPLE, {"n_sims": 0}, "n_sims must be a whole number"),
        (SAMPLE, {"n_sims": 10**11}, "the limit is 200,000,000"),
        (SAMPLE, {"boot_per_sample": 0}, "boot_per_sample must be a whole number, at least 1"),
        (SAMPLE, {"boot_per_sample": 2.3}, "whole number"),
        (SAMPLE, {"boot_per_sample": 10**30}, "at most 1,000,000,000,000"),
        (SAMPLE, {"levels": 5}, "levels must list"),
        (SAMPLE, {"levels": [1, 1]}, "levels must list"),
        (SAMPLE, {"levels": ["low", "high"]}, "levels must list"),
        (SAMPLE, {"levels": {"x": [1, 2]}}, "no named columns"),
        (TABLE, {"levels": {"star": [1, 2]}}, "Did you mean 'stars'"),
    ],
)
def test_bad_input_names_its_cause(sample, options, message):
    with pytest.raises(ValueError, match=message):
        rosim.densify(sample, **options)


@pytest.mark.parametrize("b", [None, 1_600_000, 10**12])
def test_temporary_memory_is_a_few_copies_of_the_sample(b):
    sample = np.random.default_rng(1).normal(size=100_000)
    tracemalloc.start()
    try:
        dense = rosim.densify(sample, 8, boot_per_sample=b, levels=range(-5, 6), rng=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak - dense.values.nbytes < 10 * sample.nbytes


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    sample=st.lists(st.floats(-1e3, 1e3), min_size=2, max_size=12),
    b=st.integers(1, 400),
    levels=st.sets(st.integers(-1000, 1000), min_size=2, max_size=6),
)
def test_each_trial_is_a_moved_copy_and_each_level_is_the_nearest(sample, b, levels):
    x = np.array(sample)
    free = rosim.densify(sample, 7, boot_per_sample=b, rng=1).values
    shifts = free.reshape(7, -1) - x
    assert np.ptp(shifts, axis=1).max() < 1e-9
    assert x.min() - 1e-9 <= (x.mean() + shifts).min() <= (x.mean() + shifts).max()
    assert (x.mean() + shifts).max() <= x.max() + 1e-9
    levels = {*levels, min(sample), max(sample)}
    snapped = rosim.densify(sample, 7, boot_per_sample=b, levels=levels, rng=1).values
    assert set(snapped) <= levels
    nearest = np.abs(free[:, None] - list(levels)).min(axis=1)
    np.testing.assert_allclose(np.abs(free - snapped), nearest, atol=1e-5)
