"""At sizes where the shortcuts split their work: against exact moments and real resamples."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, chisquare, ks_2samp

import rosim
from rosim import schemes, stats
from rosim.resampling import shortcuts
from rosim.resampling.plan import Plan, prepare
from rosim.resampling.shortcuts import counts, order, rearranged, threads
from rosim.resampling.shortcuts.sums import sums_for
from rosim.resampling.shortcuts.urn import Urn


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
]
PAIRS = [
    pytest.param(scheme, statistic, id=f"{scheme} {statistic}")
    for scheme in SCHEMES
    for statistic in STATISTICS
    if not (isinstance(scheme, schemes.Residuals) and "logistic" in statistic.label)
]


def take_no_shortcuts(monkeypatch):
    monkeypatch.setattr(shortcuts, "choose", lambda *_: shortcuts.Shortcut())


@pytest.mark.parametrize(("scheme", "statistic"), PAIRS)
def test_every_pair_gives_on_the_same_rows_what_the_plain_loop_gives(scheme, statistic):
    worked, units = statistic.on(TABLE), scheme.units(TABLE)
    resamples = scheme.resamples(TABLE, units, np.random.default_rng(1), 3)
    plain = np.column_stack([worked.of(each) for each in resamples])
    rng = np.random.default_rng(1)
    if isinstance(scheme, schemes.Residuals):
        quick = rearranged.of_changes(worked, "y", units.fitted)(scheme.errors(units, rng, 3))
    else:
        drawn = counts.drawn(scheme, units, rng, 3)
        quick = counts.counted(worked).of_counts(drawn)
        if sums := sums_for(worked):
            np.testing.assert_allclose(sums.of_totals(sums.table @ drawn.T), plain, rtol=1e-8)
    np.testing.assert_allclose(quick, plain, rtol=1e-8)


@pytest.mark.parametrize("scheme", SCHEMES[5:8], ids=str)
def test_block_totals_are_those_of_the_same_rows(scheme):
    worked, units = stats.sd("y").on(TABLE), scheme.units(TABLE)
    quick = shortcuts.choose(Plan(TABLE, worked, scheme, units)).draws.draw(
        np.random.default_rng(1), 50
    )
    rows = scheme.rows(units, np.random.default_rng(1), 50)
    np.testing.assert_allclose(quick[0], TABLE["y"].to_numpy()[rows].std(axis=1, ddof=1))


@pytest.mark.parametrize("statistic", [STATISTICS[i] for i in (1, 2, 6, 7)], ids=str)
@pytest.mark.parametrize("scheme", SCHEMES[:5], ids=str)
def test_urns_and_order_statistics_agree_with_counted_rows(scheme, statistic):
    """These draw no rows. So many draws show a shift of a tenth of a standard error."""
    quick = rosim.bootstrap(TABLE, statistic, 20_000, scheme=scheme, rng=1).draws
    drawn = counts.drawn(scheme, scheme.units(TABLE), np.random.default_rng(2), 4000)
    counted = counts.counted(statistic.on(TABLE)).of_counts(drawn)[0]
    assert ks_2samp(quick.round(9), counted.round(9), method="asymp").pvalue > 1e-4


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_without_the_shortcuts_the_answer_has_the_same_distribution(scheme, monkeypatch):
    table, statistic = TABLE[["x", "y", "g", "school"]].iloc[::4], stats.mean("y")
    quick = rosim.bootstrap(table, statistic, 20_000, scheme=scheme, rng=1)
    take_no_shortcuts(monkeypatch)
    plain = rosim.bootstrap(table, statistic, 2000, scheme=scheme, rng=2)
    assert ks_2samp(quick.draws, plain.draws, method="asymp").pvalue > 1e-4
    np.testing.assert_allclose(quick.interval(0.6), plain.interval(0.6), atol=0.2 * quick.se)


@pytest.mark.parametrize("statistic", [stats.ols, stats.logistic])
def test_many_categories_give_the_plain_fit(statistic):
    table = make_table(3000).assign(k=np.arange(3000) % 40, x=lambda d: d["x"] + 1e6)
    worked = statistic("I(1 * yes) ~ x + C(k)").on(table)
    rows = np.random.default_rng(1).integers(3000, size=3000)
    drawn = np.bincount(rows, minlength=3000) * np.array([np.ones(3000), table["k"] != 0])
    whole, lacking = counts.counted(worked).of_counts(drawn).T
    np.testing.assert_allclose(whole, worked.of(table.iloc[rows]), rtol=1e-6)
    assert np.isnan(lacking).all()


@pytest.mark.parametrize(
    ("size", "n_kinds", "n_terms"),
    [(7, 7, 1), (256, 256, 2), (601, 601, 3), (601, 601, 12), (5000, 3, 2), (40_000, 300, 1)],
)
def test_urn_totals_have_the_exact_mean_and_covariance(size, n_kinds, n_terms):
    rng = np.random.default_rng(1)
    kinds = np.sort(rng.normal(size=(n_terms, n_kinds)))
    terms = kinds[:, np.arange(size) % n_kinds]
    urn = Urn(terms)
    assert (urn.repeats is not None) == (n_kinds < size)
    k, n_draws = 6000, 101
    totals = urn.totals(rng, np.full(k, n_draws))
    covariance = n_draws * np.atleast_2d(np.cov(terms, ddof=0))
    error = totals.mean(axis=1) - n_draws * terms.mean(axis=1)
    assert (np.abs(error) < 4 * np.sqrt(np.diag(covariance) / k)).all()
    np.testing.assert_allclose(np.atleast_2d(np.cov(totals)), covariance, rtol=4 * np.sqrt(2.5 / k))


@pytest.mark.parametrize(("n", "sizes"), [(5, [2, 3]), (40, [1, 9]), (10**6, [999_000, 600])])
def test_the_groups_sizes_are_binomial_and_come_in_no_order(n, sizes):
    drawn = order._sizes(np.random.default_rng(1), 20_000, n, sizes)
    for counted, size in zip(drawn, sizes, strict=True):
        exact = binom.rvs(n, size / n, size=20_000, random_state=2)
        assert ks_2samp(counted[:10_000], exact, method="asymp").pvalue > 1e-4
    assert (sum(drawn) <= n).all()


def test_urn_draws_every_unit_equally_often_and_as_many_as_asked():
    rng = np.random.default_rng(1)
    urn = Urn([np.arange(601.0)])
    singles = urn.totals(rng, np.ones(12_000, dtype=int))[0].astype(int)
    assert chisquare(np.bincount(singles, minlength=601)).pvalue > 1e-4
    asked = rng.integers(50, size=1000)
    assert (Urn([1e6 + np.arange(601)]).totals(rng, asked)[0] // 1e6 == asked).all()


@pytest.mark.parametrize("scheme", SCHEMES[:9], ids=str)
def test_the_number_of_cores_does_not_change_the_draws(scheme, monkeypatch):
    def draws_on(cores):
        monkeypatch.setattr(threads, "usable_cores", lambda: cores)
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


@pytest.mark.parametrize("function", [np.mean, np.std])
def test_the_jackknife_of_tallied_values_is_that_of_deleting_each_row(function):
    x = np.repeat([0.0, 5, 60], [490, 7, 3])
    jackknife = shortcuts.choose(prepare(x, function, schemes.Rows(), 10, None)).jackknife()
    assert jackknife.values.size == 3
    by_deletion = [function(np.delete(x, row)) for row in range(len(x))]
    assert jackknife.values[0].repeat(jackknife.repeats.astype(int)) == pytest.approx(by_deletion)


@pytest.mark.parametrize("scheme", SCHEMES[:6], ids=str)
def test_absorbed_groups_that_are_drawn_in_parts_get_the_fit_with_dummies(scheme):
    plan = prepare(TABLE, stats.ols("y ~ x + z", absorb="kind"), scheme, 3, None)
    quick = shortcuts.choose(plan).draws.draw(np.random.default_rng(1), 3)
    rows = scheme.rows(plan.units, np.random.default_rng(1), 3)
    plain = [stats.ols("y ~ x + z + kind")(TABLE.iloc[each])[["x", "z"]] for each in rows]
    np.testing.assert_allclose(quick.T, plain, rtol=1e-8)
