"""Look for cliffs: every statistic with every scheme and interval, then the other slow work.

    uv run benchmarks/combinations.py [--rows 2000] [--draws 10000] [--memory]

Cells are milliseconds for the draws and six intervals or, with --memory, the peak megabytes
above the data.
"""

import argparse
import io
import subprocess
import sys
import time
import tracemalloc
from functools import partial

import matplotlib.figure
import numpy as np
import pandas as pd

import rosim
from rosim import schemes, stats

METHODS = ["guarded", "expanded", "percentile", "basic", "normal", "bca"]
STATISTICS = {
    "mean": stats.mean("y"),
    "sd": stats.sd("y"),
    "median": stats.median("y"),
    "correlation": stats.correlation("x", "y"),
    "ols": stats.ols("y ~ x + z"),
    "logistic": stats.logistic("yes ~ x + z"),
    "ratio of medians": stats.ratio(stats.median("y"), by="g", groups=(0, 1)),
    "difference of means": stats.difference(stats.mean("y"), by="g", groups=(0, 1)),
    "function": lambda data: data["y"].max() - data["y"].mean(),
}
SCHEMES = {
    "Rows": schemes.Rows(),
    "Stratified": schemes.Stratified("g"),
    "Clusters": schemes.Clusters("school"),
    "Two stages": schemes.Clusters("school", within=True),
    "Blocks": schemes.Blocks(10),
    "Stationary": schemes.Blocks(10, "stationary"),
    "Residuals": schemes.Residuals("y ~ x + z + g"),
    "Wild": schemes.Residuals("y ~ x + z + g", wild=True),
}


def make_data(n):
    rng = np.random.default_rng(1)
    x, z, noise = rng.normal(size=(3, n))
    groups = {"g": rng.integers(2, size=n), "school": rng.integers(n // 25, size=n)}
    return pd.DataFrame({"x": x, "z": z, "y": 9 + x + noise, "yes": x + noise > 0} | groups)


def everything(data, statistic, scheme, n_sims):
    result = rosim.bootstrap(data, statistic, n_sims, scheme=scheme, rng=1)
    return [result.interval(0.5, method) for method in METHODS], result.notes


def milliseconds(work):
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def picture(draw):
    figure = matplotlib.figure.Figure()
    draw(ax=figure.subplots())
    figure.savefig(io.BytesIO())


def import_cost():
    code = "import numpy, pandas, time; t = time.time(); import rosim; print(time.time() - t)"
    return 1000 * min(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)
    )


def other_work(measure):
    x = np.random.default_rng(1).normal(size=1_000_000)
    result = rosim.bootstrap(x[:30], np.mean, len(x), rng=1)
    table, null = make_data(len(x)), rosim.nulls.Shuffle("g")
    test = partial(rosim.hypothesis_test, table, n_sims=20, null=null, rng=1)
    for name, work in {
        "Test of two means, a million rows, 20 shuffles": partial(
            test, STATISTICS["difference of means"]
        ),
        "The same for medians": partial(test, STATISTICS["ratio of medians"]),
        "The same for a function": partial(test, lambda d: d["y"][d["g"] == 1].mean()),
        "`summarize`, a million draws": partial(rosim.summarize, x),
        "`Result.plot`, a million draws": partial(picture, result.plot),
        "`densify`, a million points": partial(rosim.densify, x[:1000], rng=1),
        "`tune_peaks`, n = 11": partial(rosim.tune_peaks, x[:11], resolution=0.3),
        "`tune_peaks`, n = 100,000": partial(rosim.tune_peaks, x[:100_000], resolution=0.1),
    }.items():
        print(f"| {name} | {min(measure(work), measure(work)):,.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--draws", type=int, default=10_000)
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    data, measure = make_data(options.rows), megabytes if options.memory else milliseconds
    everything(make_data(100), STATISTICS["ols"], schemes.Rows(), 10_000)  # Imports do not count.
    print("| | " + " | ".join(SCHEMES) + " |\n|---|" + "---|" * len(SCHEMES))
    for name, statistic in STATISTICS.items():
        cells = [
            "refused"
            if name == "logistic" and isinstance(scheme, schemes.Residuals)
            else f"{measure(partial(everything, data, statistic, scheme, options.draws)):,.0f}"
            for scheme in SCHEMES.values()
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print("\n| Work | |\n|---|---|")
    other_work(measure)
    print(f"\n`import rosim` adds {import_cost():.0f} ms to NumPy and pandas.")


if __name__ == "__main__":
    main()
