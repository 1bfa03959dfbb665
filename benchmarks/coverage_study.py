"""How often do 95% intervals hold the truth, and how wide are they?

rosim's default stands beside SciPy's on a grid of ordinary settings, on the same samples. Then come
settings chosen to be hard.

uv run benchmarks/coverage_study.py [--repeats 800] [--processes 1]
"""

import argparse
import itertools
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
import scipy.signal
import scipy.stats

import rosim
from rosim import schemes, stats

N_SIMS = 2000
METHODS = ["guarded", "expanded", "percentile"]
SIZES = [8, 15, 30, 100]
POPULATIONS = {
    "normal": scipy.stats.norm(),
    "skewed": scipy.stats.expon(),
    "heavy-tailed": scipy.stats.t(5),
}


def slope(x, y, axis):
    x = x - x.mean(axis, keepdims=True)
    return (x * y).sum(axis) / (x * x).sum(axis)


def correlation(x, y, axis):
    return slope(x, y, axis) * x.std(axis) / y.std(axis)


# For each statistic: rosim's, SciPy's, its columns, and its truth. y is x plus a second draw.
STATISTICS = {
    "mean": (stats.mean("x"), np.mean, "x", lambda population: population.mean()),
    "median": (stats.median("x"), np.median, "x", lambda population: population.median()),
    "sd": (stats.sd("x"), lambda x, axis: x.std(axis, ddof=1), "x", lambda p: p.std()),
    "correlation": (stats.correlation("x", "y"), correlation, "xy", lambda _: 0.5**0.5),
    "slope": (stats.ols("y ~ x"), slope, "xy", lambda _: 1),
}


def two_groups(small, large):
    group = np.repeat(["small", "large"], [len(small), len(large)])
    return pd.DataFrame(
        {"y": np.r_[small, large], "group": group, "rare": 1.0 * (group == "small")}
    )


def series(rng, n):
    """AR(0.8), begun early enough to have forgotten its start."""
    return scipy.signal.lfilter([1], [1, -0.8], rng.normal(size=n + 100))[100:]


DIFFERENCE = stats.difference(stats.mean("y"), "group", ("small", "large"))
WILD = schemes.Residuals("y ~ rare", wild=True)
# For each hard setting: its data, its statistic, its scheme, and the truth of its last value.
HARD = {
    "A share of 0.05, n = 30": (lambda rng: rng.random(30) < 0.05, np.mean, schemes.Rows(), 0.05),
    "Shares of 0.1 and 0.05, 15 against 200": (
        lambda rng: two_groups(rng.random(15) < 0.1, rng.random(200) < 0.05),
        DIFFERENCE,
        schemes.Rows(),
        0.05,
    ),
    "Wild residuals, a level with 3 rows of 100": (
        lambda rng: two_groups(rng.normal(size=3), rng.normal(size=97)),
        stats.ols("y ~ rare"),
        WILD,
        0,
    ),
    "A stratum of 5 rows in 100 with 30 times the sd": (
        lambda rng: two_groups(rng.normal(0, 30, 5), rng.normal(size=95)),
        stats.mean("y"),
        schemes.Stratified("group"),
        0,
    ),
    **{
        f"23 lognormal values against {n:,}": (
            lambda rng, n=n: two_groups(rng.lognormal(size=23), rng.lognormal(size=n)),
            DIFFERENCE,
            schemes.Rows(),
            0,
        )
        for n in (470, 1664)
    },
    **{
        f"The mean of {n} lognormal values, sigma = {sigma}": (
            lambda rng, n=n, sigma=sigma: rng.lognormal(0, sigma, n),
            np.mean,
            schemes.Rows(),
            np.exp(sigma**2 / 2),
        )
        for n, sigma in [(500, 1.5), (501, 1.5), (500, 2)]
    },
    "Blocks of 7 on 365 values of an AR(0.8) series": (
        lambda rng: series(rng, 365),
        np.mean,
        schemes.Blocks(7),
        0,
    ),
}


def last_limits(result, methods):
    return [np.atleast_2d(result.interval(method=method))[-1] for method in methods]


def study(setting, repeats, seed):
    """Each method's coverage in one setting, in percent, and its median width."""
    warnings.simplefilter("ignore")
    name, shape, n = setting
    ours, theirs, columns, truth = STATISTICS[name]
    population, rng = POPULATIONS[shape], np.random.default_rng([2027, seed])
    samples = population.rvs((repeats, 2, n), random_state=rng)
    limits, n_noted = [], 0
    for x, noise in samples:
        data = {"x": x, "y": x + noise}
        result = rosim.bootstrap(pd.DataFrame(data), ours, N_SIMS, rng=rng)
        peer = scipy.stats.bootstrap(
            [data[column] for column in columns], theirs, n_resamples=N_SIMS, paired=True, rng=rng
        )
        limits.append([*last_limits(result, METHODS), peer.confidence_interval])
        n_noted += bool(result.notes)
    low, high = np.array(limits).T
    covers = (low <= truth(population)) & (truth(population) <= high)
    answered = ~np.isnan(low[-1] + high[-1])  # SciPy's NaNs are not held against it
    widths = np.nanmedian(high - low, axis=1)
    t_width = 2 * scipy.stats.t.ppf(0.975, n - 1) * scipy.stats.sem(samples[:, 0], axis=1)
    return {
        **dict(zip(METHODS, 100 * covers[:-1].mean(axis=1), strict=True)),
        "scipy": 100 * covers[-1, answered].mean(),
        "nan": (~answered).sum(),
        "width": widths[0] / widths[-1],
        "against t": (high - low)[0].mean() / t_width.mean(),
        "noted": 100 * n_noted / repeats,
    }


def hard_study(setting, repeats, seed):
    """One row of the table of hard settings."""
    warnings.simplefilter("ignore")
    make_data, statistic, scheme, truth = HARD[setting]
    rng = np.random.default_rng([2028, seed])
    limits, n_noted = [], 0
    for _ in range(repeats):
        result = rosim.bootstrap(make_data(rng), statistic, N_SIMS, scheme=scheme, rng=rng)
        limits.append(last_limits(result, ["guarded", "percentile"]))
        n_noted += bool(result.notes)
    low, high = np.array(limits).T
    ours, plain = 100 * ((low <= truth) & (truth <= high)).mean(axis=1)
    width = np.divide(*np.median(high - low, axis=1))
    return f"| {setting} | {ours:.1f} | {plain:.1f} | {width:.2f} | {n_noted / repeats:.0%} |"


def report(table):
    print("| Statistic | Population | " + " | ".join(f"n = {n}" for n in SIZES) + " |")
    print("|---|---|" + "---|" * len(SIZES))
    coverage = table[[*METHODS, "scipy"]]
    distance = (coverage - 95).abs()
    loses = distance["guarded"] > distance["scipy"]
    cells = table.apply("{0[guarded]:.1f} / {0[scipy]:.1f} ({0[width]:.2f})".format, axis=1)
    for key, row in cells.mask(loses, "**" + cells + "**").groupby(level=[0, 1], sort=False):
        print("| " + " | ".join([*key, *row]) + " |")
    print("\n| Interval | Mean distance from 95% | Relative to SciPy | Under 90% | 98% or more |")
    print("|---|---|---|---|---|")
    for method, mean in distance.mean().items():
        counts = f"{(coverage[method] < 90).sum()} | {(coverage[method] >= 98).sum()}"
        print(f"| {method} | {mean:.2f} | {mean / distance['scipy'].mean():.2f} | {counts} |")
    print(f"\nSciPy gave NaN {table['nan'].sum()} times")
    print(f"rosim is further from 95% in {loses.sum()} of {len(table)} settings (bold)")
    print(f"Width relative to SciPy's, in the median setting: {table['width'].median():.2f}")
    normal_means = table["against t"].xs("mean").xs("normal")
    print(f"Normal means, mean width relative to the t interval: {normal_means.round(3).to_dict()}")
    print(f"\nPercent of samples with a note:\n{table['noted'].unstack().round(1)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=800, help="samples in each setting")
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    options = parser.parse_args()
    settings = list(itertools.product(STATISTICS, POPULATIONS, SIZES))
    repeats = itertools.repeat(options.repeats)
    with ProcessPoolExecutor(options.processes) as pool:
        rows = list(pool.map(study, settings, repeats, itertools.count()))
        report(pd.DataFrame(rows, pd.MultiIndex.from_tuples(settings)))
        print("\n| Setting | Default | Percentile | Width ratio | With a note |")
        print("|---|---|---|---|---|")
        print(*pool.map(hard_study, HARD, repeats, itertools.count()), sep="\n")


if __name__ == "__main__":
    main()
