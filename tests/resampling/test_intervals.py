"""Each interval against its formula, and each jackknife against literal deletion."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, t
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import rosim
from rosim import schemes, stats
from rosim.resampling import shortcuts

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
STATISTICS = [
    stats.mean("y"),
    stats.sd("y"),
    stats.quantile(0.7, "y"),
    stats.correlation("x", "y"),
    stats.ols("y ~ x + z"),
    stats.logistic("yes ~ z"),
    stats.ratio(stats.mean("y"), "g", (0, 1)),
    stats.difference(stats.median("y"), "g", (0, 1)),
    lambda d: {"a": d["y"].to_numpy().var(), "b": -d["y"].to_numpy().mean()},
]


def limits(result, method, level=0.95):
    return np.atleast_2d(result.interval(level, method))


def columns(result):
    return np.asarray(result.draws).reshape(len(result.draws), -1).T


def pulls(statistic, units, strata):
    """From the statistic with each unit deleted in turn; and the size of each unit's stratum."""
    deleted = [DATA[units != unit] for unit in np.unique(units)]
    values = pd.DataFrame([pd.Series(statistic(rest)).to_numpy() for rest in deleted])
    by_stratum = values.groupby(pd.Series(strata).groupby(np.asarray(units)).first().to_numpy())
    size = by_stratum.transform("count")
    return ((by_stratum.transform("mean") - values) * (size - 1) / size).to_numpy(), size.to_numpy()


def accelerations(statistic, units, strata):
    u, _ = pulls(statistic, units, strata)
    return (u**3).sum(axis=0) / (6 * (u**2).sum(axis=0) ** 1.5)


def around(plain, guard):
    return min(plain[0], guard[0]), max(plain[1], guard[1])


@pytest.mark.parametrize(
    ("scheme", "statistic"),
    [
        pytest.param(name, statistic, id=f"{name} {i}")
        for name in SCHEMES
        for i, statistic in enumerate(STATISTICS)
        if name != "residuals" or "logistic" not in repr(statistic)
    ],
)
def test_bca(scheme, statistic):
    scheme, units, strata, _ = SCHEMES[scheme]
    result = rosim.bootstrap(DATA, statistic, 400, scheme=scheme, rng=1)
    each = zip(
        columns(result),
        np.ravel(result.estimate),
        accelerations(statistic, units, strata),
        limits(result, "bca", 0.8),
        strict=True,
    )
    for draws, estimate, a, found in each:
        ties = np.isclose(draws, estimate, rtol=1e-11, atol=0)
        bias = norm.ppf(np.where(ties, 0.5, draws < estimate).mean())
        z = bias + norm.ppf([0.1, 0.9])
        assert found == pytest.approx(np.quantile(draws, norm.cdf(bias + z / (1 - a * z))), 1e-5)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_expanded(scheme):
    scheme, units, _, k = SCHEMES[scheme]
    result, n = rosim.bootstrap(DATA, stats.sd("y"), scheme=scheme, rng=1), len(set(units))
    z = np.sqrt(n / (n - k)) * t.ppf([0.05, 0.95], n - k)
    assert result.interval(0.9, "expanded") == pytest.approx(np.quantile(result.draws, norm.cdf(z)))


def test_percentile_basic_and_normal():
    result = rosim.bootstrap(DATA, stats.sd("y"), rng=1)
    draws, estimate = result.draws, result.estimate
    assert draws.mean() < estimate - 0.1 * result.se
    low, high = np.quantile(draws, [0.1, 0.9])
    assert result.interval(0.8, "percentile") == pytest.approx((low, high))
    assert result.interval(0.8, "basic") == pytest.approx((2 * estimate - high, 2 * estimate - low))
    assert result.interval(0.8, "normal") == pytest.approx(
        norm.interval(0.8, 2 * estimate - draws.mean(), draws.std(ddof=1))
    )


@pytest.mark.parametrize("n", [40, 400])
def test_the_default_reaches_out_for_skew_in_small_and_large_samples(n):
    x = np.exp(1.5 * norm.ppf((np.arange(n) + 0.5) / n))
    result = rosim.bootstrap(x, np.mean, rng=1)
    assert result.interval().high > result.interval(method="expanded").high + 0.2 * result.se


@pytest.mark.parametrize("name", ["rows", "strata", "clusters", "blocks"])
@pytest.mark.parametrize("statistic", [STATISTICS[i] for i in (0, 1, 3, 4, 8)])
def test_the_default_reaches_the_jackknife_t_interval(name, statistic):
    scheme, units, strata, k = SCHEMES[name]
    result = rosim.bootstrap(DATA, statistic, 400, scheme=scheme, rng=1)
    u, size = (each[:, -1] for each in pulls(statistic, units, strata))
    q, n, z = u**2 * size / (size - 1), len(u), norm.ppf(0.95)
    student = t.ppf(0.95, np.clip(2 * q.sum() ** 2 / (n * q.var()) - 2, 2, n - k))
    of_draws = np.ravel(result.se)[-1] * np.sqrt(max(n / (n - k), q.sum() / (u @ u)))
    se = np.clip(np.sqrt(q.sum()), of_draws * (name == "strata"), of_draws * student / z)
    a = accelerations(statistic, units, strata)[-1]
    reach = se * student / z * (np.array([-z, z]) + a * (2 * z**2 + 1))
    if name == "clusters":
        most = t.ppf(0.95, 2) * min(se, of_draws)
        reach = reach.clip(-most, most)
    estimate = np.ravel(result.estimate)[-1]
    guard = estimate + reach
    if isinstance(statistic, stats.correlation):
        room = np.array([-1, 1]) - estimate
        guard = around(estimate + room * np.tanh(reach / room), result.interval(0.9, "expanded"))
    if isinstance(statistic, stats.sd):
        guard[0] = estimate * (1 + np.tanh(reach[0] / estimate))
    expected = around(limits(result, "percentile", 0.9)[-1], guard)
    assert limits(result, "guarded", 0.9)[-1] == pytest.approx(expected)


@pytest.mark.parametrize("n", [3, 8, 30, 3000])
@pytest.mark.parametrize("statistic", [np.mean, lambda x: x.sum() / len(x)])
def test_the_default_for_a_normal_mean_is_students(n, statistic):
    x = 50 + norm.ppf((np.arange(n) + 0.5) / n)
    low, high = rosim.bootstrap(x, statistic, 4000, rng=1).interval()
    exact = 2 * t.ppf(0.975, n - 1) * x.std(ddof=1) / np.sqrt(n)
    assert (high - low) / exact == pytest.approx(1, abs=0.05)


def test_where_the_jackknife_is_undefined_the_default_is_the_expanded_interval():
    result = rosim.bootstrap([1, 3], stats.sd(), rng=1)
    assert result.interval() == result.interval(method="expanded") == (0, 2**0.5)


def test_a_function_that_is_not_smooth_is_not_widened_by_its_jackknife():
    x = np.r_[np.linspace(-3, -0.2, 100), np.linspace(0.2, 3, 100)] + 10
    result = rosim.bootstrap(x, lambda x: np.sort(x)[100], 1000, rng=1)
    low, high = result.interval()
    assert high - low < 4.4 * result.se  # The jackknife's own se is 10 times that of the draws.


@pytest.mark.parametrize("n", [100, 200, 500, 2000])
@pytest.mark.parametrize("statistic", [np.mean, lambda x: x.sum() / len(x)])
def test_no_limit_jumps_when_an_ordinary_row_is_added(n, statistic):
    x = np.random.default_rng(n).lognormal(sigma=2, size=n)
    a, b = (rosim.bootstrap(v, statistic, 2000, rng=1) for v in (x, np.append(x, x.mean())))
    assert a.interval().high > a.interval(method="expanded").high + 0.5 * a.se
    assert b.interval() == pytest.approx(a.interval(), abs=0.25 * a.se)


@pytest.mark.parametrize(("yes", "n"), [(0, 30), (1, 30), (12, 12), (400, 1000)])
def test_a_share_reaches_wilsons_interval(yes, n):
    result = rosim.bootstrap(np.arange(n) < yes, np.mean, rng=1)
    wilson = proportion_confint(yes, n, 0.1, "wilson")
    assert result.interval(0.9) == pytest.approx(around(result.interval(0.9, "percentile"), wilson))


@pytest.mark.parametrize(
    "scheme",
    [
        schemes.Rows(),
        schemes.Stratified("g"),
        schemes.Clusters("cluster"),
        schemes.Blocks(4),
        lambda data, rng: data,
    ],
)
@pytest.mark.parametrize("statistic", [stats.mean("yes"), lambda d: (d["x"] > 99).mean()])
def test_a_share_with_no_yes_never_gets_0_to_0(scheme, statistic):
    result = rosim.bootstrap(DATA.assign(yes=False), statistic, 200, scheme=scheme, rng=1)
    z = (
        t.ppf(0.975, 11)
        if isinstance(scheme, schemes.Clusters | schemes.Blocks)
        else norm.ppf(0.975)
    )
    assert result.interval() == pytest.approx((0, z**2 / (N + z**2)))
    assert "Wilson's formula" in result.notes[0]


def test_shares_from_value_counts():
    answers = pd.Series(["a"] * 48 + ["c"] * 2)
    result = rosim.bootstrap(answers, lambda s: s.value_counts(normalize=True), 400, rng=1)
    assert result.interval().loc["c"].tolist() == pytest.approx([0, 0.135], abs=0.02)


@pytest.mark.parametrize(("first", "second"), [(0, 10), (1, 10), (0, 0), (15, 3), (9, 100)])
def test_two_shares_reach_newcombes_interval_and_its_like_for_a_ratio(first, second):
    yes = np.r_[np.arange(15) < first, np.arange(200) < second]
    data = pd.DataFrame({"yes": yes, "g": np.arange(215) >= 15})
    result = rosim.bootstrap(data, stats.difference(stats.mean("yes"), "g", (0, 1)), 400, rng=1)
    newcombe = confint_proportions_2indep(first, 15, second, 200, method="newcomb")
    assert result.interval() == pytest.approx(around(result.interval(0.95, "percentile"), newcombe))
    if not second:
        return
    result = rosim.bootstrap(data, stats.ratio(stats.mean("yes"), "g", (0, 1)), 400, rng=1)
    (p, q), r = (first / 15, second / 200), np.arange(0, 100, 0.001)
    ours, theirs = (proportion_confint(*n, method="wilson") for n in [(first, 15), (second, 200)])
    low = p - r * q - np.hypot(p - ours[0], r * (theirs[1] - q))
    high = p - r * q + np.hypot(ours[1] - p, r * (q - theirs[0]))
    expected = around(result.interval(0.95, "percentile"), r[(low < 1e-9) & (high > 0)][[0, -1]])
    assert result.interval() == pytest.approx(expected, abs=0.002)


def test_a_share_keeps_what_stratifying_gains():
    g = np.arange(400) % 2
    data = pd.DataFrame({"g": g, "yes": (np.arange(400) < 40) ^ (g == 1)})
    result = rosim.bootstrap(data, stats.mean("yes"), scheme=schemes.Stratified("g"), rng=1)
    assert result.interval() == pytest.approx(norm.interval(0.95, 0.5, 0.3 / 20), abs=0.002)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.integers(0, 1000),
    st.integers(6, 25),
    st.sampled_from(
        [
            (stats.sd("x"), 0, np.inf),
            (stats.correlation("x", "y"), -1, 1),
            (lambda d: np.corrcoef(d["x"], d["y"])[0, 1], -1, 1),
            (stats.mean("yes"), 0, 1),
        ]
    ),
)
def test_default_intervals_are_nested_and_keep_to_possible_values(seed, n, case):
    statistic, least, most = case
    x, noise = np.random.default_rng(seed).lognormal(size=(2, n))
    data = pd.DataFrame({"x": x, "y": x + noise / 3, "yes": x > 2})
    result = rosim.bootstrap(data, statistic, 60, scheme=schemes.Blocks(1), rng=1)
    lows, highs = np.transpose([result.interval(level) for level in (0.5, 0.9, 0.95, 0.99, 0.9999)])
    assert (np.diff([least, *lows[::-1], *highs, most]) >= -1e-12).all()


def test_the_studentized_interval_of_a_mean_against_every_resample():
    x = np.array([1, 2, 4, 7, 12, 30.0])
    every = x[np.indices([6] * 6).reshape(6, -1)]
    with np.errstate(divide="ignore"):
        table = (every.mean(axis=0) - x.mean()) / every.std(axis=0, ddof=1)
    found = rosim.bootstrap(x, np.mean, 50_000, rng=1).interval(0.8, "studentized")
    shares = [(table <= (x.mean() - limit) / x.std(ddof=1)).mean() for limit in found]
    assert shares == pytest.approx([0.9, 0.1], abs=0.012)


@pytest.mark.parametrize("name", ["rows", "clusters"])
def test_the_studentized_interval_needs_no_shortcut(name, monkeypatch):
    data, scheme = DATA[["y", "cluster"]].iloc[::4], SCHEMES[name][0]
    quick = rosim.bootstrap(data, stats.mean("y"), 20_000, scheme=scheme, rng=1)
    expected = quick.interval(0.5, "studentized")
    monkeypatch.setattr(shortcuts, "choose", lambda *_: shortcuts.Shortcut())
    plain = rosim.bootstrap(data, stats.mean("y"), 250, scheme=scheme, rng=1)
    assert plain.interval(0.5, "studentized") == pytest.approx(expected, abs=0.35 * quick.se)


@pytest.mark.parametrize(
    "scheme",
    [
        *(SCHEMES[name][0] for name in ("strata", "blocks", "residuals")),
        schemes.Clusters("cluster"),
        schemes.Residuals("y ~ x", wild=True),
        lambda data, rng: data.assign(y=rng.normal(data.y.mean(), data.y.std(), N)),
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
    assert result.interval().high == pytest.approx(proportion_confint(1, 30, method="wilson")[1])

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
