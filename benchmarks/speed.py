"""Time rosim beside its peers, and check that their answers agree.

    uv run --group bench benchmarks/speed.py [WORD ...] [--beside PYTHON]

Words keep only the rows whose name has them all. With --beside, each row is also timed in the rosim
that another Python has installed, such as the last release.
"""

import argparse
import os
import platform
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import peers
import statsmodels.api as sm
from scipy.stats import ks_2samp

import rosim
from rosim import schemes, stats
from rosim.datasets import load

RNG = np.random.default_rng(2027)
B = 10_000


def n_sims_for(n):
    return B if n < 100_000 else 2000


def ours(data, statistic, scheme=schemes.Rows(), n_sims=None, **interval):  # noqa: B008
    def run():
        result = rosim.bootstrap(
            data, statistic, n_sims or n_sims_for(len(data)), scheme=scheme, rng=2
        )
        result.interval(**interval)
        return np.asarray(result.draws).T[-1] if np.ndim(result.estimate) else result.draws

    return run


def one_column(x, kind, q=0.5, method="percentile"):
    """rosim, SciPy and foostrap on one statistic of one array."""
    function = {"mean": np.mean, "std": np.std, "quantile": np.median}[kind]
    statistic = function if q == 0.5 else stats.quantile(q)
    function = function if q == 0.5 else lambda x, axis: np.quantile(x, q, axis=axis)
    n_sims = n_sims_for(len(x))
    return ours(x, statistic, **({"method": "bca"} if method == "BCa" else {})), {
        "SciPy": partial(peers.scipy_vectorised, (x,), function, n_sims, method),
        "foostrap": partial(peers.foo, x, kind, n_sims, q, method),
    }


def earnings():
    data = load("earnings")
    earn, male = data["earn"].to_numpy(), data["male"].to_numpy()
    return ours(data, stats.ratio(stats.median("earn"), by="male", groups=(0, 1))), {
        "SciPy": partial(peers.scipy_vectorised, (earn, male), peers.ratio_of_medians, B),
        "arch": partial(
            peers.arch_rows, lambda e, m: np.median(e[m == 0]) / np.median(e[m == 1]), B, earn, male
        ),
    }


def blocks():
    births = load("daily_births")["births"].to_numpy(dtype=float)
    return ours(births, np.mean, schemes.Blocks(7)), {
        "arch": partial(peers.arch_blocks, births, 7, B)
    }


def clusters():
    data = load("schools")
    columns = data["score"].to_numpy(), data["school"].to_numpy()
    return ours(data, stats.mean("score"), schemes.Clusters("school")), {
        "NumPy loop": partial(peers.loop_clusters, *columns, B),
        "loop over totals": partial(peers.loop_cluster_totals, *columns, B),
    }


def regression(kind):
    data = pd.DataFrame(RNG.normal(size=(2000, 2)), columns=["a", "b"])
    x = np.column_stack([np.ones(len(data)), data])
    y = x @ [0.2, 1, -0.5] + RNG.logistic(size=len(data))
    data = data.assign(y=y, yes=y > 0)
    if kind == "logistic":
        loop = partial(peers.loop_logistic, x, 1.0 * (y > 0), B)
        return ours(data, stats.logistic("yes ~ a + b")), {"statsmodels loop": loop}
    if kind == "pairs":
        return ours(data, stats.ols("y ~ a + b")), {
            "arch": partial(peers.arch_rows, peers.least_squares, B, x, y),
            "NumPy loop": partial(peers.loop_pairs, x, y, B),
        }
    return ours(data, stats.ols("y ~ a + b"), schemes.Residuals("y ~ a + b")), {
        "NumPy loop": partial(peers.loop_residuals, x, y, B, partial(peers.least_squares, x)),
        "loop with pinv": partial(peers.loop_residuals, x, y, B, np.linalg.pinv(x).dot),
    }


def function_of_array():
    def statistic(x):
        return np.abs(x - x.mean()).mean()

    x = RNG.normal(size=1000)
    return ours(x, statistic), {
        "SciPy": partial(peers.scipy_unvectorised, x, statistic, B),
        "arch": partial(peers.arch_rows, statistic, B, x),
    }


def function_of_table():
    def statistic(data):
        return data["income"].mean() / data["hrs_work"].mean()

    data = load("acs12").query("employment == 'employed'")
    return ours(data, statistic), {"arch": partial(peers.arch_rows, statistic, B, data)}


def many_categories():
    data = pd.DataFrame({"x": RNG.normal(size=2000), "k": np.arange(2000) % 100})
    data["y"] = data["x"] + RNG.normal(size=2000)
    x = np.column_stack([np.eye(100)[data["k"]], data["x"]])
    loop = partial(peers.loop_pairs, x, data["y"].to_numpy(), 1000)
    return ours(data, stats.ols("y ~ C(k) + x"), n_sims=1000), {"NumPy loop": loop}


def slow_function():
    """A Poisson regression that takes about 5 ms, on every core."""
    x = np.column_stack([np.ones(8000), RNG.normal(size=(8000, 3))])
    table = np.column_stack([RNG.poisson(np.exp(x @ [1, 0.2, 0, -0.3])), x])

    def slope(table):
        return sm.GLM(table[:, 0], table[:, 1:], sm.families.Poisson()).fit().params[-1]

    def run(n_jobs):
        return rosim.bootstrap(table, slope, 2000, n_jobs=n_jobs, rng=2).draws

    return partial(run, -1), {
        "rosim on one core": partial(run, None),
        "SciPy": partial(
            peers.scipy_unvectorised, np.arange(8000), lambda i: slope(table[i]), 2000
        ),
        "arch": partial(peers.arch_rows, slope, 2000, table),
    }


def studentized():
    x = RNG.gamma(2, size=100)
    return ours(x, np.mean, method="studentized"), {"arch": partial(peers.arch_studentized, x, B)}


def shuffle(n):
    n_sims = B if n < 20_000 else 2000
    data = pd.DataFrame({"y": RNG.gamma(2, size=n), "g": np.arange(n) % 2})
    gap, null = stats.difference(stats.mean("y"), "g", (0, 1)), rosim.nulls.Shuffle("g")
    return a_test(data, gap, n_sims, null), {
        "SciPy": partial(peers.scipy_shuffle, data["y"].to_numpy(), n_sims)
    }


def shuffle_function(as_table):
    def gap(data):
        y, g = (data["y"], data["g"]) if as_table else data.T
        return np.median(y[g == 0]) - np.median(y[g == 1])

    y, g = RNG.gamma(2, size=200), np.arange(200) % 2

    def build(g):
        return pd.DataFrame({"y": y, "g": g}) if as_table else np.column_stack([y, g])

    null = rosim.nulls.Shuffle("g" if as_table else 1)
    return a_test(build(g), gap, B, null), {
        "SciPy": partial(peers.scipy_pairings, g, lambda g: gap(build(g)), B)
    }


def a_test(data, statistic, n_sims, null):
    def run():
        test = rosim.hypothesis_test(data, statistic, n_sims, null=null, rng=2)
        assert test.p_value > 0
        return test.draws

    return run


def twins():
    girls = partial(rosim.models.girls, twins=True, n_sims=B, rng=2)
    return girls, {"plain loop": partial(peers.loop_twins, B)}


def dense():
    sample = np.array([1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10])
    return lambda: rosim.densify(sample, B, rng=2).values[::11], {
        "plain loop": partial(peers.loop_dense, sample, B)
    }


def skewed(n, *arguments, **options):
    return lambda: one_column(RNG.gamma(2, size=n), *arguments, **options)


ROWS = {
    "Ratio of medians, 1990 earnings": earnings,
    "Median, n = 1,000": skewed(1000, "quantile"),
    "Median, n = 100,000": skewed(100_000, "quantile"),
    "0.9 quantile, n = 1,000": skewed(1000, "quantile", 0.9),
    "0.9 quantile, n = 100,000": skewed(100_000, "quantile", 0.9),
    "Mean of 7-day blocks, 7,305 days": blocks,
    "Mean by cluster, 160 schools": clusters,
    "Regression by pairs, n = 2,000": partial(regression, "pairs"),
    "Regression by residuals, n = 2,000": partial(regression, "residuals"),
    "Logistic regression, n = 2,000": partial(regression, "logistic"),
    "Mean, n = 1,000": skewed(1000, "mean"),
    "Mean, n = 100,000": skewed(100_000, "mean"),
    "Sd, n = 1,000": skewed(1000, "std"),
    "Sd, n = 100,000": skewed(100_000, "std"),
    "Mean of yes/no, n = 1,000,000": lambda: one_column(RNG.random(10**6) < 0.3, "mean"),
    "Mean of heaped data, n = 1,000,000": lambda: one_column(
        np.ceil(RNG.gamma(2, 15, size=10**6)) * 1000, "mean"
    ),
    "Mean, n = 30": skewed(30, "mean"),
    "Any function of an array, n = 1,000": function_of_array,
    "Any function of a DataFrame, n = 843": function_of_table,
    "BCa for a mean, n = 20,000": skewed(20_000, "mean", method="BCa"),
    "BCa for a median, n = 20,000": skewed(20_000, "quantile", method="BCa"),
    "Regression on 100 categories, 1,000 resamples": many_categories,
    "A function of 5 ms with n_jobs=-1, 2,000 resamples": slow_function,
    "Studentized interval for a mean, n = 100": studentized,
    "Test of two means, n = 30": partial(shuffle, 30),
    "Test of two means, n = 1,000": partial(shuffle, 1000),
    "Test of two means, n = 20,000, 2,000 shuffles": partial(shuffle, 20_000),
    "Test of any function of an array, n = 200": partial(shuffle_function, as_table=False),
    "Test of any function of a DataFrame, n = 200": partial(shuffle_function, as_table=True),
    "`girls` with twins": twins,
    "`densify`": dense,
}


def best_time(run, compiles=False):
    """The quickest of several runs, so that imports do not count. A long run is not repeated."""
    times = []
    while len(times) < 1 + compiles or (sum(times[1:]) < 1 and min(times) < 3 and len(times) < 50):
        start = time.perf_counter()
        draws = run()
        times.append(time.perf_counter() - start)
    return min(times), draws


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def against_peers(name):
    """rosim's time, a cell on the peers, and those whose draws differ from rosim's."""
    run, others = ROWS[name]()
    (seconds, draws), cells, disagree = best_time(run), [], []
    for peer, other in others.items():
        their_seconds, their_draws = best_time(other, compiles=peer == "foostrap")
        cells.append(f"{peer} {shown(their_seconds)} ({their_seconds / seconds:,.1f}×)")
        if ks_2samp(draws.round(8), their_draws.round(8), method="asymp").pvalue < 1e-4:
            disagree.append(f"{name}: {peer}")
    return seconds, "; ".join(cells), disagree


def alone(name, python):
    """rosim's time on one row, in a fresh process of this Python. None if it lacks the feature."""
    code = f"import speed; print(speed.best_time(speed.ROWS[{name!r}]()[0])[0])"
    run = subprocess.run([python, "-c", code], cwd=os.path.dirname(__file__), capture_output=True)
    return None if run.returncode else float(run.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--beside", type=os.path.abspath, metavar="PYTHON")
    options = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    other = " The other rosim |" if options.beside else ""
    print(f"| Work | rosim | Peers, and how many times as long they take |{other}")
    print("|---|---|---|" + "---|" * bool(other))
    disagree = []
    for name in ROWS:
        if all(word in name for word in options.words):
            seconds, cell, others = against_peers(name)
            if options.beside:
                theirs = alone(name, options.beside)
                cell += f" | {shown(theirs)} ({theirs / seconds:.2f}×)" if theirs else " | cannot"
            print(f"| {name} | {shown(seconds)} | {cell} |", flush=True)
            disagree += others
    if disagree:
        sys.exit(f"The draws differ in distribution (Kolmogorov-Smirnov test): {disagree}")


if __name__ == "__main__":
    main()
