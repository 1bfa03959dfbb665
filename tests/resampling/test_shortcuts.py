"""Formulas of weights, and the shortcuts, against real resamples and exact moments."""

import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, f_oneway, ks_2samp, ttest_ind

import rosim
from rosim import nulls, schemes, stats
from rosim.batches import Picked, Weighted
from rosim.resampling import loop, shortcuts
from rosim.resampling.jackknife import jackknife
from rosim.resampling.plan import prepare


def make_table(n):
    rng = np.random.default_rng(0)
    x = np.sort(rng.lognormal(size=n))
    school = np.arange(n) ** 2 * 25 // n**2
    return pd.DataFrame(
        {
            "x": x,
            "y": x + rng.normal(size=n) * x + np.sin(school),
            "z": rng.normal(size=n),
            "yes": rng.random(n) < 0.3 + 0.4 * (x > 1),
            "g": rng.integers(2, size=n),
            "kind": rng.choice(list("abc"), n),
            "school": school,
        }
    )


TABLE = make_table(601)
SCHEMES = [
    schemes.Rows(),
    schemes.Stratified("g"),
    schemes.Stratified("school"),
    schemes.Clusters("school"),
    schemes.Clusters("school", within=True),
    schemes.Blocks(9),
    schemes.Blocks(9, "moving"),
    schemes.Blocks(9, "stationary"),
    schemes.Residuals("y ~ x"),
    schemes.Residuals("y ~ x", wild=True),
]
STATISTICS = [
    stats.mean("y"),
    stats.sd("y"),
    stats.quantile(0.9, "y"),
    stats.correlation("x", "y"),
    stats.ols("y ~ x + z + kind"),
    stats.logistic("yes ~ x"),
    stats.ratio(stats.median("y"), by="g", groups=(0, 1)),
    stats.difference(stats.sd("y"), by="kind", groups=("c", "a")),
    stats.difference(stats.logistic("yes ~ z"), by="g", groups=(0, 1)),
    stats.ols("y ~ x", absorb="kind"),
    stats.f_ratio("y", "kind"),
    stats.t_ratio("y", "kind", ("a", "b")),
    stats.chi_square("kind", "g"),
]


def slopes(formula):
    return lambda d: smf.ols(formula, d).fit().params


def logit(formula):
    return lambda d: smf.logit(formula, d.astype({"yes": int})).fit(disp=0).params


def groups(d):
    return [rows["y"] for _, rows in d.groupby("kind")]


# The same, by other libraries.
THEIRS = [
    lambda d: d["y"].mean(),
    lambda d: d["y"].std(),
    lambda d: d["y"].quantile(0.9),
    lambda d: d["x"].corr(d["y"]),
    lambda d: slopes("y ~ x + z + kind")(d).iloc[[0, 3, 4, 1, 2]],
    logit("yes ~ x"),
    lambda d: np.divide(*d.groupby("g")["y"].median()),
    lambda d: groups(d)[2].std() - groups(d)[0].std(),
    lambda d: logit("yes ~ z")(d[d["g"] == 0]) - logit("yes ~ z")(d[d["g"] == 1]),
    lambda d: slopes("y ~ x + kind")(d)["x"],
    lambda d: f_oneway(*groups(d)).statistic,
    lambda d: ttest_ind(*groups(d)[:2], equal_var=False).statistic,
    lambda d: chi2_contingency(pd.crosstab(d["kind"], d["g"])).statistic,
]
NULLS = [
    nulls.Shuffle("y"),
    nulls.Shuffle("g"),
    nulls.Shuffle("kind", within="school"),
    nulls.FlipSigns("y", centre=1),
]


def take_no_shortcuts(monkeypatch):
    monkeypatch.setattr(sys.modules["rosim.resampling.bootstrap"], "shortcut", lambda plan: None)


@pytest.mark.parametrize("scheme", SCHEMES + NULLS, ids=str)
def test_every_formula_gives_what_another_library_gives_for_the_real_data_sets(scheme):
    batch = scheme.on(TABLE).draw(np.random.default_rng(1), 7)
    last = list(batch.data_sets(TABLE))[-1]
    for statistic, theirs in zip(STATISTICS, THEIRS, strict=True):
        if scheme in NULLS[:3] and getattr(statistic, "by", None) == "kind":
            continue  # A test leaves the third group out before it shuffles.
        if scheme is NULLS[2] and getattr(statistic, "absorb", None):
            continue  # It refuses to shuffle the absorbed groups.
        found = statistic.on(TABLE).of(batch)[-1]
        np.testing.assert_allclose(found, np.ravel(theirs(last)), 1e-7, err_msg=statistic.label)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES[:3], ids=str)
@pytest.mark.parametrize("statistic", [STATISTICS[i] for i in (0, 1, 2, 3, 6, 7)], ids=str)
def test_without_the_shortcuts_the_draws_have_the_same_distribution(statistic, scheme, monkeypatch):
    """So many draws show a shift of a tenth of a standard error."""
    quick = rosim.bootstrap(TABLE, statistic, 10_000, scheme=scheme, rng=1).draws
    take_no_shortcuts(monkeypatch)
    plain = rosim.bootstrap(TABLE, statistic, 4000, scheme=scheme, rng=2).draws
    assert ks_2samp(quick.round(9), plain.round(9), method="asymp").pvalue > 1e-4


@pytest.mark.slow
@pytest.mark.parametrize("statistic", [stats.ols, stats.logistic])
def test_many_categories_give_the_plain_fit(statistic):
    table = make_table(3000).assign(k=np.arange(3000) % 40, x=lambda d: d["x"] + 1e6)
    worked = statistic("I(1 * yes) ~ x + C(k)").on(table)
    rows = np.random.default_rng(1).integers(3000, size=3000)
    drawn = np.bincount(rows, minlength=3000) * np.array([np.ones(3000), table["k"] != 0])
    whole, lacking = worked.of(Weighted(drawn))
    np.testing.assert_allclose(whole, worked(table.iloc[rows]), rtol=1e-6)
    assert np.isnan(lacking).all()


@pytest.mark.parametrize(("n", "n_values"), [(7, 7), (256, 256), (601, 601), (40_000, 300)])
def test_a_mean_has_the_exact_centre_and_spread(n, n_values):
    x = np.sort(np.resize(np.random.default_rng(1).normal(size=n_values), n))
    result, se = rosim.bootstrap(x, np.mean, 20_000, rng=1), x.std() / np.sqrt(n)
    assert abs(result.bias) < 4 * se / np.sqrt(20_000)
    assert result.se == pytest.approx(se, rel=4 / np.sqrt(40_000))


def test_tables_of_pairs_draw_as_many_rows_as_asked_and_each_equally_often():
    batch = shortcuts._DrawnInPairs([np.arange(601)], seed=1, k=200)
    n, *counts = batch.add_up([np.ones(601), *np.eye(601)[::10], np.ones(601)])
    assert (n == 601).all()
    assert (counts.pop() == 601).all()
    assert np.abs(np.mean(counts, axis=1) - 1).max() < 4.5 / np.sqrt(200)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES[:9], ids=str)
def test_the_number_of_cores_does_not_change_the_draws(scheme, monkeypatch):
    _, blas = loop._machine()

    def draws_on(cores):
        monkeypatch.setattr(loop, "_machine", lambda: (cores, blas))
        return rosim.bootstrap(TABLE, stats.ols("y ~ x"), 4000, scheme=scheme, rng=5).draws

    pd.testing.assert_frame_equal(draws_on(1), draws_on(7), check_exact=True)


def test_a_seed_repeats_and_a_generator_moves_on():
    rng = np.random.default_rng(3)
    first, second = (rosim.bootstrap(TABLE["y"], np.mean, 50, rng=rng).draws for _ in range(2))
    assert (first == rosim.bootstrap(TABLE["y"], np.mean, 50, rng=3).draws).all()
    assert not np.isin(first, second).any()


def test_batches_do_not_repeat_one_another():
    assert len(np.unique(rosim.bootstrap(TABLE["y"], np.mean, 5000, rng=1).draws)) == 5000


@pytest.mark.parametrize("function", [np.mean, np.median, np.std])
def test_numpy_functions_keep_their_meaning(function):
    x = TABLE["y"].to_numpy()[:8]
    quick = rosim.bootstrap(x, function, rng=1)
    slow = rosim.bootstrap(x, lambda x: function(x), 3000, rng=2)
    assert quick.estimate == pytest.approx(function(x), rel=1e-14)
    assert ks_2samp(quick.draws.round(9), slow.draws.round(9)).pvalue > 1e-4


samples = st.lists(st.integers(-1000, 1000), min_size=2, max_size=300).map(np.array)


@given(samples, st.floats(0, 1))
def test_draws_of_a_location_stay_within_the_data_and_move_with_them(x, q):
    for statistic in [stats.mean(), stats.quantile(q)]:
        draws = rosim.bootstrap(x, statistic, 50, rng=1).draws
        assert x.min() - 1e-9 <= draws.min() <= draws.max() <= x.max() + 1e-9
        moved = rosim.bootstrap(3 * x + 5000, statistic, 50, rng=1).draws
        np.testing.assert_allclose(moved, 3 * draws + 5000)


@given(samples, st.sampled_from(["guarded", "expanded", "percentile", "basic", "normal", "bca"]))
def test_intervals_are_finite_ordered_and_nested(x, method):
    for statistic in [np.mean, np.median, np.std]:
        result = rosim.bootstrap(x, statistic, 200, rng=1)
        (a, d), (b, c) = result.interval(0.95, method), result.interval(0.5, method)
        assert np.isfinite([a, d]).all()
        assert (np.diff([a, b, c, d]) > -1e-9).all()


@pytest.mark.parametrize("statistic", [STATISTICS[i] for i in (0, 1, 3, 4, 7)], ids=str)
def test_the_jackknife_of_totals_is_that_of_deleting_each_of_many_rows(statistic):
    left_out = jackknife(prepare(TABLE, statistic, schemes.Rows(), 10, None))
    for row in (0, 300, 600):
        np.testing.assert_allclose(left_out[:, row], statistic(TABLE.drop(row)), rtol=1e-9)


def test_a_third_group_may_have_gaps():
    gappy = TABLE.assign(y=TABLE["y"].mask(TABLE["kind"] == "b"))
    batch = Picked(np.random.default_rng(1).integers(601, size=(3, 601)))
    np.testing.assert_allclose(*(STATISTICS[7].on(table).of(batch) for table in (TABLE, gappy)))
