"""Each interval that is read from the draws, against its formula. test_guards.py has the rest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm, t, ttest_ind_from_stats

import rosim
from rosim import schemes, stats

pytestmark = pytest.mark.filterwarnings("ignore::rosim.RosimWarning")

N = 48
RNG = np.random.default_rng(4)
DATA = pd.DataFrame({"x": RNG.lognormal(size=N), "z": RNG.normal(size=N), "g": np.arange(N) % 2})
DATA["y"] = DATA.x + RNG.exponential(size=N) * (1 + DATA.x) + 9 * DATA.g
DATA["yes"] = RNG.random(N) < 0.3 + 0.4 * (DATA.z > 0)
DATA["stratum"] = np.minimum(np.arange(N) // 6, 2)
DATA["cluster"] = np.arange(N) ** 2 * 12 // N**2
EACH_ROW, NO_STRATA = np.arange(N), np.zeros(N)

# Each scheme, with each row's unit and stratum, and the number of values that it fits.
SCHEMES = {
    "rows": (schemes.Rows(), EACH_ROW, NO_STRATA, 1),
    "strata": (schemes.Stratified("stratum"), EACH_ROW, DATA.stratum, 3),
    "clusters": (schemes.Clusters("cluster"), DATA.cluster, NO_STRATA, 1),
    "two stages": (schemes.Clusters("cluster", within=True), DATA.cluster, NO_STRATA, 1),
    "blocks": (schemes.Blocks(5), EACH_ROW // 5, NO_STRATA, 1),
    "residuals": (schemes.Residuals("y ~ x + z + g"), EACH_ROW, NO_STRATA, 4),
}
STATISTICS = {
    "mean": stats.mean("y"),
    "sd": stats.sd("y"),
    "quantile": stats.quantile(0.7, "y"),
    "correlation": stats.correlation("x", "y"),
    "ols": stats.ols("y ~ x + z"),
    "logistic": stats.logistic("yes ~ z"),
    "ratio": stats.ratio(stats.mean("y"), "g", (0, 1)),
    "difference": stats.difference(stats.median("y"), "g", (0, 1)),
    "function": lambda d: {"a": d["y"].to_numpy().var(), "b": -d["y"].to_numpy().mean()},
}


def accelerations(statistic, units, strata):
    """Efron's acceleration of each value, by deleting each unit in turn."""
    deleted = [DATA[units != unit] for unit in np.unique(units)]
    values = pd.DataFrame([pd.Series(statistic(rest)).to_numpy() for rest in deleted])
    by_stratum = values.groupby(pd.Series(strata).groupby(np.asarray(units)).first().to_numpy())
    size = by_stratum.transform("count")
    u = ((by_stratum.transform("mean") - values) * (size - 1) / size).to_numpy()
    return (u**3).sum(axis=0) / (6 * (u**2).sum(axis=0) ** 1.5)


def reaching(draws, z):
    """The draws that stand where -z and z would in a standard normal distribution."""
    return pytest.approx(np.quantile(draws, norm.cdf([-z, z])))


@pytest.mark.parametrize(
    ("scheme", "statistic"),
    [
        *((scheme, name) for scheme in ("rows", "clusters") for name in STATISTICS),
        *(
            (scheme, name)
            for scheme in ("strata", "two stages", "blocks", "residuals")
            for name in ("sd", "difference", "function")
        ),
    ],
)
def test_bca(scheme, statistic):
    (scheme, units, strata, _), statistic = SCHEMES[scheme], STATISTICS[statistic]
    result = rosim.bootstrap(DATA, statistic, 200, scheme=scheme, rng=1)
    each = zip(
        np.asarray(result.draws).reshape(len(result.draws), -1).T,
        np.ravel(result.estimate),
        accelerations(statistic, units, strata),
        np.atleast_2d(result.interval(0.8, "bca")),
        strict=True,
    )
    for draws, estimate, a, found in each:
        ties = np.isclose(draws, estimate, rtol=1e-11, atol=0)
        bias = norm.ppf(np.where(ties, 0.5, draws < estimate).mean())
        z = bias + norm.ppf([0.1, 0.9])
        assert found == pytest.approx(np.quantile(draws, norm.cdf(bias + z / (1 - a * z))), 1e-5)


def test_percentile_basic_and_normal():
    result = rosim.bootstrap(DATA, stats.sd("y"), rng=1)
    draws, estimate = result.draws, result.estimate
    assert draws.mean() < estimate - 0.05 * result.se
    low, high = np.quantile(draws, [0.1, 0.9])
    assert result.interval(0.8, "percentile") == pytest.approx((low, high))
    assert result.interval(0.8, "basic") == pytest.approx((2 * estimate - high, 2 * estimate - low))
    assert result.interval(0.8, "normal") == pytest.approx(
        norm.interval(0.8, 2 * estimate - draws.mean(), draws.std(ddof=1))
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_the_expanded_interval_counts_the_schemes_units_and_fitted_values(scheme):
    scheme, units, _, k = SCHEMES[scheme]
    result, n = rosim.bootstrap(DATA, stats.sd("y"), 1000, scheme=scheme, rng=1), len(set(units))
    z = np.sqrt(n / (n - k)) * t.ppf(0.95, n - k)
    assert result.interval(0.9, "expanded") == reaching(result.draws, z)


@pytest.mark.parametrize(("n", "tail"), [(5, 0.0010), (10, 0.0086), (20, 0.0159), (40, 0.0203)])
def test_the_expanded_interval_has_the_tails_that_hesterberg_tabulates(n, tail):
    result = rosim.bootstrap(DATA.y[:n], np.mean, 20_000, rng=1)
    low, high = result.interval(method="expanded")
    assert (result.draws < low).mean() <= tail + 0.0001
    assert (result.draws <= low).mean() >= tail - 0.0001
    assert (result.draws > high).mean() <= tail + 0.0001
    assert (result.draws >= high).mean() >= tail - 0.0001


@pytest.mark.parametrize(("m", "n"), [(4, 9), (5, 30), (6, 6)])
@pytest.mark.parametrize("compare", [stats.difference, stats.ratio])
@pytest.mark.parametrize("scheme", [schemes.Rows(), schemes.Stratified("g")])
def test_a_comparison_reaches_as_far_as_welchs_interval_does_for_equal_sds(compare, scheme, m, n):
    data = pd.DataFrame({"y": DATA.x[: m + n], "g": np.repeat([0, 1], [m, n])})
    result = rosim.bootstrap(data, compare(stats.mean("y"), "g", (0, 1)), scheme=scheme, rng=1)
    # SciPy shows its degrees of freedom only through a p-value, so find the gap that gives 0.2.
    gaps = np.linspace(0.4, 1.4, 2001)
    p_values = ttest_ind_from_stats(gaps, 1, m, 0, 1, n, equal_var=False).pvalue
    reach = np.interp(-0.2, -p_values, gaps)
    se_of_draws = np.sqrt((m - 1) / m**2 + (n - 1) / n**2)
    assert result.interval(0.8, "expanded") == reaching(result.draws, reach / se_of_draws)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", ["quantile", "correlation", "ratio", "difference", "function"])
def test_without_a_guard_the_default_is_the_expanded_interval(name, scheme):
    result = rosim.bootstrap(DATA, STATISTICS[name], 100, scheme=SCHEMES[scheme][0], rng=1)
    np.testing.assert_array_equal(result.interval(0.8), result.interval(0.8, "expanded"))


@pytest.mark.parametrize("n", [15, 30, 1000])
def test_the_default_for_a_normal_mean_is_near_students(n):
    x = 50 + norm.ppf((np.arange(n) + 0.5) / n)
    low, high = rosim.bootstrap(x, np.mean, rng=1).interval()
    exact = 2 * t.ppf(0.975, n - 1) * x.std(ddof=1) / np.sqrt(n)
    assert (high - low) / exact == pytest.approx(1, abs=0.05)


FUNCTIONS = [
    lambda x: x.mean(),
    lambda x: x.var(),
    lambda x: (x > 1).mean(),
    lambda x: np.sort(x)[len(x) // 3],
    lambda x: np.tanh(x.mean()),
]
samples = st.lists(st.integers(0, 40).map(lambda i: i / 4), min_size=4, max_size=25).map(np.array)
levels = st.sampled_from([0.5, 0.9, 0.95, 0.999])


@given(samples, st.sampled_from(FUNCTIONS), levels)
def test_a_functions_limits_lie_among_its_draws(x, function, level):
    result = rosim.bootstrap(x, function, 100, rng=1)
    low, high = result.interval(level)
    if np.ptp(result.draws) < 1e-12:
        assert np.isnan([low, high]).all()
    else:
        assert result.draws.min() <= low <= high <= result.draws.max()


@given(
    samples,
    st.sampled_from(FUNCTIONS),
    st.sampled_from([100, 1e-9, -1, 1.8]),
    st.sampled_from([0, 32]),
)
def test_a_change_of_units_changes_a_functions_limits_in_step(x, function, scale, shift):
    plain = rosim.bootstrap(x, function, 100, rng=1).interval()
    changed = rosim.bootstrap(x, lambda x: scale * (function(x) + shift), 100, rng=1).interval()
    np.testing.assert_allclose(np.sort(np.divide(changed, scale)) - shift, plain, atol=1e-9)


@given(samples, st.sampled_from([stats.mean(), stats.sd(), stats.median()]), st.integers(-6, 6))
def test_a_change_of_units_changes_a_built_in_statistics_limits_in_step(x, statistic, power):
    x, scale = np.r_[x, 0.3], 2.0**power  # With 0.3 among them, the values are no share.
    plain, changed = (rosim.bootstrap(v, statistic, 100, rng=1).interval() for v in (x, scale * x))
    np.testing.assert_allclose(np.divide(changed, scale), plain, atol=1e-9)


@pytest.mark.parametrize(
    ("statistic", "least", "most"),
    [
        (stats.mean("x"), 0, np.inf),
        (stats.sd("x"), 0, np.inf),
        (stats.correlation("x", "y"), -1, 1),
        (stats.mean("yes"), 0, 1),
        (stats.difference(stats.mean("yes"), "g", (0, 1)), -1, 1),
        (stats.ratio(stats.mean("yes"), "g", (1, 0)), 0, np.inf),
        (stats.ratio(stats.mean("x"), "g", (0, 1)), 0, np.inf),
    ],
    ids=str,
)
@given(
    seed=st.integers(0, 1000),
    n=st.integers(12, 25),
    scheme=st.sampled_from([schemes.Rows(), schemes.Stratified("g"), schemes.Blocks(2)]),
)
def test_default_intervals_are_nested_and_possible(statistic, least, most, seed, n, scheme):
    x, noise = np.random.default_rng(seed).lognormal(0, 2, size=(2, n))
    x[:4] += 2  # two yes in each group
    data = pd.DataFrame({"x": x, "y": x + noise / 3, "yes": x > 2, "g": np.arange(n) % 2})
    result = rosim.bootstrap(data, statistic, 60, scheme=scheme, rng=1)
    lows, highs = np.transpose([result.interval(level) for level in (0.5, 0.9, 0.95, 0.9999)])
    in_order = np.round([least, *lows[::-1], *highs, most], 12)
    assert (in_order[:-1] <= in_order[1:]).all()


def test_the_studentized_interval_of_a_mean_against_every_resample():
    x = np.array([1, 2, 4, 7, 12, 30.0])
    every = x[np.indices([6] * 6).reshape(6, -1)]
    with np.errstate(divide="ignore"):
        table = (every.mean(axis=0) - x.mean()) / every.std(axis=0, ddof=1)
    found = rosim.bootstrap(x, np.mean, 50_000, rng=1).interval(0.8, "studentized")
    shares = [(table <= (x.mean() - limit) / x.std(ddof=1)).mean() for limit in found]
    assert shares == pytest.approx([0.9, 0.1], abs=0.012)


def test_the_studentized_interval_of_equal_clusters_is_that_of_their_means():
    cluster = np.arange(N) // 4
    rows = rosim.bootstrap(DATA.x, np.mean, scheme=schemes.Clusters(cluster), rng=1)
    means = rosim.bootstrap(DATA.x.groupby(cluster).mean(), np.mean, rng=2)
    expected = means.interval(0.5, "studentized")
    assert rows.interval(0.5, "studentized") == pytest.approx(expected, abs=0.15 * means.se)


@pytest.mark.slow
@pytest.mark.parametrize(
    "scheme",
    [
        *(SCHEMES[name][0] for name in ("strata", "blocks", "residuals")),
        schemes.Clusters("cluster"),
        schemes.Residuals("y ~ x", wild=True),
        pytest.param(
            lambda data, rng: data.assign(y=rng.normal(data.y.mean(), data.y.std(), N)),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_the_studentized_interval_of_a_normal_mean_is_near_the_basic_one(scheme):
    data = DATA.assign(y=np.random.default_rng(1).normal(size=N))
    n_sims = 40 if callable(scheme) else 400
    result = rosim.bootstrap(data, stats.mean("y"), n_sims, scheme=scheme, rng=1)
    found, basic = (result.interval(0.5, method) for method in ("studentized", "basic"))
    assert found == pytest.approx(basic, abs=7 / np.sqrt(n_sims) * result.se)


def test_the_studentized_interval_refuses_with_a_cure_that_works():
    result = rosim.bootstrap([0] * 29 + [1], np.mean, rng=1)
    with pytest.raises(ValueError, match=r"standard error of 0.*default interval"):
        result.interval(method="studentized")
    assert result.interval().high == pytest.approx(0.1667, abs=1e-4)  # Wilson's

    def shifted(x):
        return x.mean() + shift

    shift = 0
    early, late = (rosim.bootstrap(DATA.z.to_numpy(), shifted, 200, rng=1) for _ in range(2))
    found, shift = early.interval(0.8, "studentized"), 5
    with pytest.raises(ValueError, match="straight after bootstrap"):
        late.interval(0.8, "studentized")
    assert found == pytest.approx(late.interval(0.8), abs=0.7 * late.se)


@pytest.mark.parametrize("statistic", [stats.mean("y"), lambda d: d["y"].to_numpy().mean()])
def test_residuals_are_centred_when_the_formula_has_no_intercept(statistic):
    fitted = DATA.x * (DATA.x @ DATA.y) / (DATA.x @ DATA.x)
    result = rosim.bootstrap(DATA, statistic, 400, scheme=schemes.Residuals("y ~ 0 + x"), rng=1)
    assert abs(DATA.y.mean() - fitted.mean()) > result.se
    assert result.draws.mean() == pytest.approx(fitted.mean(), abs=4 * result.se / np.sqrt(400))


def test_a_column_in_place_of_the_index_allows_the_studentized_interval_within_groups():
    data = DATA[["z", "g"]].rename_axis("day")
    scheme = schemes.Stratified("g")
    result = rosim.bootstrap(data, lambda d: d["z"][d.index < 40].mean(), 20, scheme=scheme, rng=1)
    with pytest.raises(ValueError, match=r"data\.reset_index"):
        result.interval(method="studentized")
    column = data.reset_index().to_numpy()
    result = rosim.bootstrap(
        column, lambda d: d[d[:, 0] < 40, 1].mean(), 200, scheme=schemes.Stratified(DATA.g), rng=1
    )
    expected = t.interval(0.5, 39, DATA.z[:40].mean(), DATA.z[:40].sem())
    assert result.interval(0.5, "studentized") == pytest.approx(expected, abs=0.4 * result.se)
