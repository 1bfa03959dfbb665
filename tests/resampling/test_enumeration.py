"""On tiny samples, every route against the list of all possible resamples."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import rosim
from rosim import schemes, stats

pytestmark = pytest.mark.filterwarnings("ignore::rosim.RosimWarning")

X = np.array([1.0, 2.0, 4.0, 8.0, 17.0])
Y = np.array([3.0, 1.0, 7.0, 2.0, 11.0])
G = np.array([0, 1, 1, 0, 1])
TINY = pd.DataFrame({"x": X, "y": Y, "g": G, "c": list("babcc")})
CLUSTERS = [(1,), (0, 2), (3, 4)]


def with_replacement(rows):
    return list(product(rows, repeat=len(rows)))


def two_stages():
    for chosen in with_replacement(CLUSTERS):
        ways = list(product(*map(with_replacement, chosen)))
        yield from ((sum(way, ()), 1 / len(ways)) for way in ways)


def blocks(n_starts):
    for starts in product(range(n_starts), repeat=3):
        yield [(start + step) % 5 for start in starts for step in range(2)][:5], 1


def stationary():
    for rows in with_replacement(range(5)):
        follows = np.diff(rows) % 5 == 1
        yield rows, np.prod(np.where(follows, 1 / 2 + 1 / 10, 1 / 10))


# Each scheme, and every resample's rows with a number proportional to its probability.
SCHEMES = {
    "rows": (schemes.Rows(), [(rows, 1) for rows in with_replacement(range(5))]),
    "stratified": (
        schemes.Stratified("g"),
        [(a + b, 1) for a in with_replacement([0, 3]) for b in with_replacement([1, 2, 4])],
    ),
    "clusters": (schemes.Clusters("c"), [(sum(c, ()), 1) for c in with_replacement(CLUSTERS)]),
    "two stages": (schemes.Clusters("c", within=True), list(two_stages())),
    "circular": (schemes.Blocks(2), list(blocks(5))),
    "moving": (schemes.Blocks(2, "moving"), list(blocks(4))),
    "stationary": (schemes.Blocks(2, "stationary"), list(stationary())),
}


def by_group(f, combine):
    return lambda x, y, g: combine(f(x[g == 0]), f(x[g == 1])) if 0 < g.mean() < 1 else np.nan


def slope(x, y, g=None):
    return np.polyfit(x, y, 1)[0] if np.ptp(x) else np.nan


STATISTICS = {
    "mean": (stats.mean("x"), lambda x, y, g: x.mean()),
    "sd": (stats.sd("x"), lambda x, y, g: x.std(ddof=1)),
    "median": (stats.median("x"), lambda x, y, g: np.median(x)),
    "quantile": (stats.quantile(0.3, "x"), lambda x, y, g: np.quantile(x, 0.3)),
    "maximum": (stats.quantile(1, "x"), lambda x, y, g: x.max()),
    "correlation": (
        stats.correlation("x", "y"),
        lambda x, y, g: np.corrcoef(x, y)[0, 1] if np.ptp(x) else np.nan,
    ),
    "slope": (stats.ols("y ~ x"), slope),
    "ratio of medians": (
        stats.ratio(stats.median("x"), by="g", groups=(0, 1)),
        by_group(np.median, np.divide),
    ),
    "difference of means": (
        stats.difference(stats.mean("x"), by="g", groups=(0, 1)),
        by_group(np.mean, np.subtract),
    ),
}


def assert_follows(result, values, weights):
    """Every draw is a possible value, and each value comes up as often as it should."""
    draws = np.asarray(result.draws).reshape(len(result.draws), -1)[:, -1]
    draws = np.append(draws, [np.nan] * result.n_undefined)

    def key(numbers):
        return np.floor(np.nan_to_num(numbers, nan=-999) * 1e6 + 0.3183)

    exact = pd.Series(weights).groupby(key(values)).sum()
    seen = pd.Series(key(draws)).value_counts()
    assert set(seen.index) <= set(exact.index)
    expected = exact / exact.sum() * len(draws)
    cell = expected.cumsum() // 25  # Rare values share a cell.
    seen = seen.reindex(exact.index, fill_value=0)
    assert chisquare(seen.groupby(cell).sum(), expected.groupby(cell).sum()).pvalue > 1e-4


def exact_values(resamples, plain):
    chance = Counter()
    for rows, weight in resamples:
        chance[tuple(sorted(rows))] += weight
    return [plain(*(z[list(rows)] for z in (X, Y, G))) for rows in chance], list(chance.values())


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_shortcuts(scheme, statistic):
    (scheme, resamples), (statistic, plain) = SCHEMES[scheme], STATISTICS[statistic]
    result = rosim.bootstrap(TINY, statistic, 20_000, scheme=scheme, rng=1)
    assert_follows(result, *exact_values(resamples, plain))
    assert np.ravel(result.estimate)[-1] == pytest.approx(plain(X, Y, G))


@pytest.mark.slow
@pytest.mark.parametrize("scheme", SCHEMES)
def test_real_resamples(scheme):
    scheme, resamples = SCHEMES[scheme]
    result = rosim.bootstrap(TINY, lambda d: d["x"].to_numpy().mean(), 1000, scheme=scheme, rng=2)
    assert_follows(result, *exact_values(resamples, STATISTICS["mean"][1]))


@pytest.mark.slow
@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize(
    ("statistic", "plain"),
    [
        (stats.ols("y ~ x"), lambda y: ((X - X.mean()) @ y) / (X.var() * 5)),
        (stats.median("y"), np.median),
        (stats.correlation("x", "y"), lambda y: np.corrcoef(X, y)[0, 1]),
        (lambda d: d["y"].to_numpy().max(), np.max),
    ],
)
def test_residuals(statistic, plain, wild):
    fitted = np.polyval(np.polyfit(X, Y, 1), X)
    r = Y - fitted
    errors = np.array(list(product([-1, 1], repeat=5))) * r if wild else with_replacement(r)
    values = [plain(fitted + e) for e in errors]
    result = rosim.bootstrap(TINY, statistic, 2000, scheme=schemes.Residuals("y ~ x", wild), rng=1)
    assert_follows(result, values, np.ones(len(values)))
