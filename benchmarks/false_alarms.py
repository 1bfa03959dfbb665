"""How often does a test at the 5% level reject a true null, and how often a false one?

uv run benchmarks/false_alarms.py [--repeats 2000]
"""

import argparse
import warnings
from functools import partial

import numpy as np
import pandas as pd

import rosim
from rosim import nulls, stats

N_SIMS = 399  # With the data's own draw, each 2.5% tail holds a whole number of them.


def correlated(n, r, is_unequal, effect, rng):
    """x and z correlate by r. With unequal spreads, an error's sd is |x|."""
    z, other, noise = rng.normal(size=(3, n))
    x = r * z + np.sqrt(1 - r * r) * other
    return pd.DataFrame({"x": x, "z": z, "y": effect * x + z + noise * abs(x) ** is_unequal})


def skewed(effect, rng):
    """A lognormal x, so some rows have great leverage, and skewed errors whose sd grows with x."""
    z = rng.normal(size=40)
    x = np.exp(0.8 * z + 0.6 * rng.normal(size=40))
    noise = (rng.exponential(size=40) - 1) * np.sqrt(x)
    return pd.DataFrame({"x": x, "z": z, "y": effect * x + z + noise})


def rare_yes(effect, rng):
    x, z = rng.lognormal(size=400), rng.normal(size=400)
    return pd.DataFrame({"x": x, "z": z, "y": rng.random(400) < 0.05 + effect * x})


def rare_yes_in_clusters(effect, rng):
    return rare_yes(effect, rng).assign(cluster=np.arange(400) // 10)


def category(sizes, effect, rng):
    """Four levels, whose sds are 3, 2, 1 and 1, and whose z differ."""
    level = np.repeat(np.arange(4), sizes)
    z = level + rng.normal(size=len(level))
    noise = rng.normal(0, np.array([3, 2, 1, 1])[level])
    return pd.DataFrame({"x": level, "z": z, "y": effect * (level % 2) + z + noise})


def clustered(sizes, n_levels, effect, rng):
    """x goes to whole clusters in turn, z goes with x, and half the variance is the cluster's."""
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    x = (rng.permutation(len(sizes)) % n_levels)[cluster]
    z = x + rng.normal(size=len(cluster))
    noise = rng.normal(size=len(sizes))[cluster] + rng.normal(size=len(cluster))
    return pd.DataFrame({"cluster": cluster, "x": x, "z": z, "y": effect * (x == 1) + z + noise})


def two_groups(sizes, sds, shape, effect, rng):
    group = np.repeat([1, 0], sizes)
    noise = (
        rng.exponential(size=len(group)) - 1 if shape == "skewed" else rng.normal(0, 1, sum(sizes))
    )
    return pd.DataFrame({"x": group, "y": effect * group + noise * np.repeat(sds, sizes)})


def unequal(n_clusters):
    return np.geomspace(3, 60, n_clusters).astype(int)


def without(term, clusters=None):
    return {"Without": (stats.ols(f"y ~ {term} + z"), nulls.Without(term, clusters=clusters))}


ROWS, LEVELS = without("x"), without("C(x)")
CLUSTERS, LEVELS_IN_CLUSTERS = without("x", "cluster"), without("C(x)", "cluster")
SHUFFLES = {
    "t_ratio": (stats.t_ratio("y", "x", (1, 0)), nulls.Shuffle("x")),
    "difference": (stats.difference(stats.mean("y"), "x", (1, 0)), nulls.Shuffle("x")),
}
# For each setting: its data, the effect at which the power is measured, and its tests.
SETTINGS = {
    "40 rows, r = 0.9": (partial(correlated, 40, 0.9, False), 1, ROWS),
    "40 rows, r = 0.8, unequal spreads": (partial(correlated, 40, 0.8, True), 1, ROWS),
    "15 rows, r = 0.8, unequal spreads": (partial(correlated, 15, 0.8, True), 1.5, ROWS),
    "40 rows, skewed x and errors, unequal spreads": (skewed, 1, ROWS),
    "4 levels of 15 rows, unequal spreads": (partial(category, [15] * 4), 1.5, LEVELS),
    "4 levels of 6 to 30 rows, unequal spreads": (partial(category, [6, 9, 15, 30]), 1.5, LEVELS),
    "12 clusters of 10 rows": (partial(clustered, [10] * 12, 2), 2, CLUSTERS),
    "12 clusters of 3 to 60 rows": (partial(clustered, unequal(12), 2), 2, CLUSTERS),
    "30 clusters of 10 rows": (partial(clustered, [10] * 30, 2), 1, CLUSTERS),
    "30 clusters of 3 to 60 rows": (partial(clustered, unequal(30), 2), 1, CLUSTERS),
    "3 levels in 12 clusters of 10 rows": (partial(clustered, [10] * 12, 3), 2, LEVELS_IN_CLUSTERS),
    "3 levels in 12 clusters of 3 to 60 rows": (
        partial(clustered, unequal(12), 3),
        2,
        LEVELS_IN_CLUSTERS,
    ),
    "10 against 40, sds 3 and 1": (partial(two_groups, [10, 40], [3, 1], "normal"), 3, SHUFFLES),
    "10 against 40, sds 1 and 3": (partial(two_groups, [10, 40], [1, 3], "normal"), 1.5, SHUFFLES),
    "10 against 40, equal sds": (partial(two_groups, [10, 40], [1, 1], "normal"), 1, SHUFFLES),
    "10 against 40, sds 3 and 1, skewed": (
        partial(two_groups, [10, 40], [3, 1], "skewed"),
        3,
        SHUFFLES,
    ),
    "400 rows, skewed x, a yes in 5%": (rare_yes, 0.05, ROWS),
    "The same in 40 clusters": (rare_yes_in_clusters, 0.05, CLUSTERS),
}


def rejections(sample, effect, tests, repeats, rng):
    """The percentage of samples in which each test rejects."""
    p_values = []
    for _ in range(repeats):
        data = sample(effect, rng)
        found = [
            rosim.hypothesis_test(data, statistic, N_SIMS, null=null, rng=rng).p_value
            for statistic, null in tests.values()
        ]
        p_values.append(found)
    return 100 * np.mean(np.array(p_values) <= 0.05, axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2000, help="a quarter as many for the power")
    repeats = parser.parse_args().repeats
    warnings.simplefilter("ignore")
    print("| Setting | Test | False alarms | Effect | Power |\n|---|---|---|---|---|")
    for i, (setting, (sample, effect, tests)) in enumerate(SETTINGS.items()):
        rng = np.random.default_rng([2030, i])
        alarms = rejections(sample, 0, tests, repeats, rng)
        powers = rejections(sample, effect, tests, repeats // 4, rng)
        for test, alarm, power in zip(tests, alarms, powers, strict=True):
            print(f"| {setting} | {test} | {alarm:.1f} | {effect} | {power:.0f} |", flush=True)


if __name__ == "__main__":
    main()
