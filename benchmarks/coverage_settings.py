"""The populations and designs of the coverage study, each with its known truth."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.signal
import scipy.stats

from rosim import schemes, stats


class Setting(NamedTuple):
    sample: Callable[[np.random.Generator], Any]
    statistic: Any
    truth: float
    """The true value of the statistic, or of its last coefficient."""
    scheme: Any = schemes.Rows()
    in_scipy: Callable[..., Any] | None = None
    """The same statistic, as a function of the columns and an axis."""
    effort: int = 1
    """Multiplies the number of samples, where a coverage must be known more closely."""


def slope(x, y, axis):
    x = x - x.mean(axis, keepdims=True)
    return (x * y).sum(axis) / (x * x).sum(axis)


def correlation(x, y, axis):
    return slope(x, y, axis) * x.std(axis) / y.std(axis)


def one_column(population, n, rng):
    return pd.DataFrame({"x": population.rvs(n, random_state=rng)})


def two_columns(population, n, rng):
    x, noise = population.rvs((2, n), random_state=rng)
    return pd.DataFrame({"x": x, "y": x + noise})


def ordinary(name, population, n):
    one, two = partial(one_column, population, n), partial(two_columns, population, n)
    sample, ours, truth, theirs = {
        "mean": (one, stats.mean("x"), population.mean(), np.mean),
        "median": (one, stats.median("x"), population.median(), np.median),
        "sd": (one, stats.sd("x"), population.std(), partial(np.std, ddof=1)),
        "correlation": (two, stats.correlation("x", "y"), 0.5**0.5, correlation),
        "slope": (two, stats.ols("y ~ x"), 1, slope),
    }[name]
    return Setting(sample, ours, truth, in_scipy=theirs)


POPULATIONS = {
    "normal": scipy.stats.norm(),
    "skewed": scipy.stats.expon(),
    "heavy-tailed": scipy.stats.t(5),
}
GRID = {
    (name, shape, n): ordinary(name, POPULATIONS[shape], n)
    for name, shape, n in itertools.product(
        ["mean", "median", "sd", "correlation", "slope"], POPULATIONS, [8, 15, 30, 100]
    )
}


def two_groups(small, large):
    rare = np.repeat([1, 0], [len(small), len(large)])
    return pd.DataFrame({"y": np.r_[small, large], "rare": rare})


def lognormal_groups(n, rng):
    return two_groups(rng.lognormal(size=23), rng.lognormal(size=n))


def lognormal_mean(n, sigma):
    return Setting(lambda rng: rng.lognormal(0, sigma, n), stats.mean(), np.exp(sigma**2 / 2))


def series(rng):
    """365 values of an AR(0.8) series, begun early enough to have forgotten its start."""
    return scipy.signal.lfilter([1], [1, -0.8], rng.normal(size=465))[100:]


DIFFERENCE = stats.difference(stats.mean("y"), "rare", (1, 0))
HARD = {
    "A share of 0.05, n = 30": Setting(lambda rng: rng.random(30) < 0.05, stats.mean(), 0.05),
    "Shares of 0.1 and 0.05, 15 against 200": Setting(
        lambda rng: two_groups(rng.random(15) < 0.1, rng.random(200) < 0.05), DIFFERENCE, 0.05
    ),
    "Wild residuals, a level with 3 rows of 100": Setting(
        lambda rng: two_groups(rng.normal(size=3), rng.normal(size=97)),
        stats.ols("y ~ rare"),
        0,
        schemes.Residuals("y ~ rare", wild=True),
    ),
    "A stratum of 5 rows in 100 with 30 times the sd": Setting(
        lambda rng: two_groups(rng.normal(0, 30, 5), rng.normal(size=95)),
        stats.mean("y"),
        0,
        schemes.Stratified("rare"),
    ),
    "23 lognormal values against 470": Setting(
        partial(lognormal_groups, 470), DIFFERENCE, 0, effort=4
    ),
    "23 lognormal values against 1,664": Setting(
        partial(lognormal_groups, 1664), DIFFERENCE, 0, effort=4
    ),
    "The mean of 500 lognormal values, σ = 1.5": lognormal_mean(500, 1.5),
    "The mean of 501 lognormal values, σ = 1.5": lognormal_mean(501, 1.5),
    "The mean of 500 lognormal values, σ = 2": lognormal_mean(500, 2),
    "Blocks of 7 on an AR(0.8) series": Setting(series, stats.mean(), 0, schemes.Blocks(7)),
}


def clustered(sizes, n_treated, rng):
    """Half of the variance is the cluster's. Treatment goes to whole clusters, and adds 1."""
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    treated = 1 * (rng.permutation(len(sizes)) < n_treated)[cluster]
    noise = rng.normal(size=len(sizes))[cluster] + rng.normal(size=len(cluster))
    return pd.DataFrame(
        {"cluster": cluster, "rare": treated, "y": treated + noise, "yes": noise > 1}
    )


def in_clusters(sizes, n_treated, statistic, truth):
    sample = partial(clustered, sizes, n_treated)
    return Setting(sample, statistic, truth, schemes.Clusters("cluster"))


def with_a_far_row(spread, rng):
    """One x of 30 is 8 sds out, so its leverage is about 0.7. Its error has the sd `spread`."""
    x = np.r_[rng.normal(size=29), 8]
    errors = rng.normal(size=30) * np.r_[np.ones(29), spread]
    return pd.DataFrame({"x": x, "y": 0.5 * x + errors})


def with_a_rare_yes(rng):
    x = rng.random(100)
    return pd.DataFrame({"x": x, "y": rng.random(100) < 0.01 + 0.06 * x})


EQUAL, UNEQUAL = [10] * 12, np.geomspace(3, 60, 20).astype(int)
DESIGNS = {
    "12 equal clusters: a mean": in_clusters(EQUAL, 0, stats.mean("y"), 0),
    "12 equal clusters: a share": in_clusters(
        EQUAL, 0, stats.mean("yes"), scipy.stats.norm.sf(0.5**0.5)
    ),
    "12 equal clusters, 6 treated: a difference": in_clusters(EQUAL, 6, DIFFERENCE, 1),
    "20 clusters of 3 to 60 rows: a mean": in_clusters(UNEQUAL, 0, stats.mean("y"), 0),
    "20 clusters of 3 to 60 rows, 5 treated: a coefficient": in_clusters(
        UNEQUAL, 5, stats.ols("y ~ rare"), 1
    ),
    "A slope with one row of great leverage": Setting(
        partial(with_a_far_row, 1), stats.ols("y ~ x"), 0.5
    ),
    "The same, where that row has 3 times the sd": Setting(
        partial(with_a_far_row, 3), stats.ols("y ~ x"), 0.5
    ),
    "Least squares on shares of 0.05, 20 against 200": Setting(
        lambda rng: two_groups(rng.random(20) < 0.05, rng.random(200) < 0.05),
        stats.ols("y ~ rare"),
        0,
    ),
    "Least squares on shares of 0.3 and 0.5, 100 each": Setting(
        lambda rng: two_groups(rng.random(100) < 0.3, rng.random(100) < 0.5),
        stats.ols("y ~ rare"),
        -0.2,
    ),
    "A slope in a chance from 0.01 to 0.07, n = 100": Setting(
        with_a_rare_yes, stats.ols("y ~ x"), 0.06
    ),
}


def cohens_d(x):
    return x.mean() / x.std(ddof=1)


def trimmed_mean(x):
    return np.sort(x)[3:-3].mean()


def ratio_of_totals(rows):
    first, second = rows.sum(axis=0)
    return first / second


FUNCTIONS = {
    "Cohen's d of 1.2, n = 10": Setting(lambda rng: rng.normal(1.2, 1, 10), cohens_d, 1.2),
    "A trimmed mean of 15 heavy-tailed values": Setting(
        lambda rng: rng.standard_t(5, 15), trimmed_mean, 0
    ),
    "A ratio of skewed totals, n = 15": Setting(
        lambda rng: rng.exponential([2, 1], (15, 2)), ratio_of_totals, 2
    ),
    "A variance of 15 normal values": Setting(
        lambda rng: rng.normal(size=15), lambda x: x.var(ddof=1), 1
    ),
    "A variance of 100 skewed values": Setting(
        lambda rng: rng.exponential(size=100), lambda x: x.var(ddof=1), 1
    ),
}
