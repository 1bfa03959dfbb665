"""Each interval against its formula, and each jackknife against literal deletion."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, t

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


def accelerations(statistic, units, strata):
    """Efron's formula, from the statistic with each unit deleted in turn."""
    deleted = [DATA[units != unit] for unit in np.unique(units)]
    values = pd.DataFrame([pd.Series(statistic(rest)).to_numpy() for rest in deleted])
    by_stratum = values.groupby(pd.Series(strata).groupby(np.asarray(units)).first().to_numpy())
    size = by_stratum.transform("count")
    influence = (by_stratum.transform("mean") - values) * (size - 1) / size
    return ((influence**3).sum() / (6 * (influence**2).sum() ** 1.5)).to_numpy()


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


@pytest.mark.parametrize("statistic", [stats.mean("y"), lambda d: d["y"].to_numpy().mean()])
def test_residuals_are_centred_when_the_formula_has_no_intercept(statistic):
    fitted = DATA.x * (DATA.x @ DATA.y) / (DATA.x @ DATA.x)
    result = rosim.bootstrap(DATA, statistic, 400, scheme=schemes.Residuals("y ~ 0 + x"), rng=1)
    assert abs(DATA.y.mean() - fitted.mean()) > result.se
    assert result.draws.mean() == pytest.approx(fitted.mean(), abs=4 * result.se / np.sqrt(400))
