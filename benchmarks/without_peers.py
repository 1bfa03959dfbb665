"""`nulls.Without` beside wildboottest and pyfixest: the same t ratio and p-value, and the time.

A time is the least of three runs, in CPU seconds on one thread, from the table and the formula to
the p-value. A first run lets the peers compile their code.

uv run --with wildboottest --with pyfixest benchmarks/without_peers.py
"""

import time
import warnings

import numpy as np
import pandas as pd
import pyfixest
import statsmodels.formula.api as smf
from threadpoolctl import threadpool_limits
from wildboottest.wildboottest import wildboottest

import rosim
from rosim import nulls, stats

N_SIMS = 9999
FORMULA = "y ~ x + a + b + c"
# Numbers of rows and of clusters. With 12 clusters, the peers list all 4,096 choices of signs.
SIZES = [
    (40, None),
    (1000, None),
    (10_000, None),
    (120, 12),
    (1000, 50),
    (100_000, 50),
    (100_000, 300),
]


def table(n, n_clusters):
    rng = np.random.default_rng(n)
    data = pd.DataFrame(rng.normal(size=(n, 4)), columns=list("xabc"))
    data["cluster"] = np.arange(n) % (n_clusters or n)
    of_x, of_y = rng.normal(size=(2, n_clusters or n))[:, data.cluster]
    data["x"] += data.a + of_x
    data["y"] = data.x / np.sqrt(n_clusters or n) + data.a + of_y + rng.normal(size=n)
    return data


def by_rosim(data, clusters):
    null = nulls.Without("x", clusters=clusters)
    test = rosim.hypothesis_test(data, stats.ols(FORMULA), N_SIMS, null=null, rng=1)
    return test.observed, test.p_value


def by_wildboottest(data, clusters):
    cluster = data[clusters] if clusters else None
    model = smf.ols(FORMULA, data)
    found = wildboottest(model, N_SIMS, cluster, "x", seed=1, parallel=False, show=False)
    return found["statistic"].iloc[0], found["p-value"].iloc[0]


def by_pyfixest(data, clusters):
    fit = pyfixest.feols(FORMULA, data, vcov={"CRV1": clusters} if clusters else "hetero")
    found = fit.wildboottest(N_SIMS, param="x", seed=1)
    return found["t value"], found["Pr(>|t|)"]


def timed(test, data, clusters):
    t, p = (np.asarray(value, dtype=float).item() for value in test(data, clusters))
    seconds = []
    for _ in range(3):
        start = time.process_time()
        test(data, clusters)
        seconds.append(time.process_time() - start)
    return {"t": t, "p": p, "seconds": min(seconds)}


def main():
    warnings.simplefilter("ignore")
    tests = {"rosim": by_rosim, "wildboottest": by_wildboottest, "pyfixest": by_pyfixest}
    for n, n_clusters in SIZES:
        data, clusters = table(n, n_clusters), "cluster" if n_clusters else None
        with threadpool_limits(1):
            found = pd.DataFrame(
                {name: timed(test, data, clusters) for name, test in tests.items()}
            )
        seconds = found.loc["seconds"]
        gain = seconds.drop("rosim").min() / seconds["rosim"]
        print(f"{n:,} rows, {n_clusters or 'no'} clusters: {gain:.1f} times as quick")
        print(found.round(4), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
