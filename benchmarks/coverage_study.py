"""How often do 95% intervals miss the truth, on which side, and at what cost?

The interval score is the width, plus 40 times the distance by which the interval misses; lower is
better. The power is how often an interval excludes a false value. The false values are the two
that hold the central 95% of the estimates, so an exact normal interval has a power of 50%.

uv run benchmarks/coverage_study.py [grid] [hard] [designs] [functions] [--scale 0.1]
"""

import argparse
import warnings

import numpy as np
import pandas as pd
import scipy.stats
from coverage_settings import DESIGNS, FUNCTIONS, GRID, HARD

import rosim

N_SIMS = 2000
PARTS = {
    "grid": (GRID, 800),
    "hard": (HARD, 1500),
    "designs": (DESIGNS, 300),
    "functions": (FUNCTIONS, 120),
}


def limits_from(setting, data, result, rng):
    """Each method's limits. Outside the grid, rosim's BCa stands in for SciPy's."""
    limits = {
        "default": result.interval(),
        "percentile": result.interval(method="percentile"),
    }
    if setting.in_scipy:
        columns = data.to_numpy().T
        limits["BCa"] = scipy.stats.bootstrap(
            columns, setting.in_scipy, n_resamples=N_SIMS, paired=True, rng=rng
        ).confidence_interval
    else:
        limits["BCa"] = result.interval(method="bca")
    return {method: np.atleast_2d(each)[-1] for method, each in limits.items()}


def measures(limits, truth, false_values):
    """One method's record in one setting. Rates are in percent."""
    low, high = limits.T
    is_excluded = (false_values[:, None] < low) | (high < false_values[:, None])
    missed_by = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return {
        "coverage": 100 * np.mean((low <= truth) & (truth <= high)),
        "too low": 100 * np.mean(high < truth),
        "too high": 100 * np.mean(truth < low),
        "score": np.mean(high - low + 40 * missed_by),
        "width": np.median(high - low),
        "power": 100 * is_excluded.mean(),
    }


def study(setting, repeats, seed):
    """A row for each method, with its score and width relative to BCa's."""
    samples, draws = np.random.default_rng([2029, *seed]).spawn(2)
    found, estimates, is_noted = [], [], []
    for _ in range(repeats * setting.effort):
        data = setting.sample(samples)
        result = rosim.bootstrap(data, setting.statistic, N_SIMS, scheme=setting.scheme, rng=draws)
        found.append(limits_from(setting, data, result, draws))
        estimates.append(np.ravel(result.estimate)[-1])
        is_noted.append(bool(result.notes))
    false_values = np.quantile(estimates, [0.025, 0.975])
    rows = {}
    for method in found[0]:
        limits = np.array([each[method] for each in found])
        has_none = np.isnan(limits).any(axis=1)  # These are counted, and not held against it.
        rows[method] = measures(limits[~has_none], setting.truth, false_values)
        rows[method]["no limits"] = has_none.sum()
    table = pd.DataFrame(rows).T.rename_axis("method")
    table[["score", "width"]] /= table.loc["BCa", ["score", "width"]]
    return table.assign(noted=100 * np.mean(is_noted))


def show(table):
    print(table.round(2).to_string(), end="\n\n", flush=True)


def summarise_grid(table):
    table = table.rename_axis(["statistic", "population", "n", "method"])
    table["distance"] = (table["coverage"] - 95).abs()
    for by in (["method"], ["statistic", "method"]):
        means = table.groupby(by, sort=False).mean().drop(columns="no limits")
        means["under 90"] = (table["coverage"] < 90).groupby(by).sum()
        means["no limits"] = table["no limits"].groupby(by).sum()
        show(means)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of samples")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    for part in options.parts:
        settings, repeats = PARTS[part]
        repeats = round(options.scale * repeats)
        tables = {
            name: study(setting, repeats, seed=[list(PARTS).index(part), i])
            for i, (name, setting) in enumerate(settings.items())
        }
        print(f"{part}: {repeats:,} samples in each setting, times its effort")
        show(pd.concat(tables))
        if part == "grid":
            summarise_grid(pd.concat(tables))


if __name__ == "__main__":
    main()
