"""The peers, each used as well as its own docs allow. Every function returns its draws.

They all make the percentile interval, their cheapest, unless the row is about BCa.
"""

import numpy as np
import scipy.stats
import statsmodels.api as sm
from arch.bootstrap import CircularBlockBootstrap, IIDBootstrap
from foostrap import foostrap


def scipy_vectorised(data, statistic, n_sims, method="percentile"):
    # Batches of about 200,000 numbers stay in the cache, and were the quickest size tried.
    batch = max(1, 200_000 // len(data[0]))
    options = {"n_resamples": n_sims, "batch": batch, "method": method, "paired": len(data) > 1}
    return scipy.stats.bootstrap(data, statistic, **options, rng=1).bootstrap_distribution


def scipy_unvectorised(x, statistic, n_sims):
    options = {"n_resamples": n_sims, "batch": 200, "method": "percentile", "vectorized": False}
    return scipy.stats.bootstrap((x,), statistic, **options, rng=1).bootstrap_distribution


def foo(x, statistic, n_sims, q=0.5, method="percentile"):
    options = {"boot_samples": n_sims, "ci_method": method, "random_state": 1}
    return foostrap(x, statistic=statistic, q=q, **options).boot_samples


def arch_rows(statistic, n_sims, *data):
    return IIDBootstrap(*data, seed=1).apply(statistic, n_sims)[:, -1]


def arch_studentized(x, n_sims):
    """With the formula for a mean's se, which spares arch an inner bootstrap."""
    bootstrap, draws = IIDBootstrap(x, seed=1), []

    def se(mean, x):
        draws.append(mean)
        return np.sqrt(x.var() / len(x))

    bootstrap.conf_int(np.mean, n_sims, "studentized", std_err_func=se)
    return np.hstack(draws)


def scipy_shuffle(y, n_sims):
    def gap(a, b, axis):
        return a.mean(axis) - b.mean(axis)

    options = {"n_resamples": n_sims, "batch": max(1, 200_000 // len(y)), "rng": 1}
    return scipy.stats.permutation_test((y[::2], y[1::2]), gap, **options).null_distribution


def scipy_pairings(labels, statistic, n_sims):
    options = {"permutation_type": "pairings", "vectorized": False, "batch": 200, "rng": 1}
    test = scipy.stats.permutation_test((labels,), statistic, n_resamples=n_sims, **options)
    return test.null_distribution


def arch_blocks(x, length, n_sims):
    return CircularBlockBootstrap(length, x, seed=1).apply(np.mean, n_sims)[:, 0]


def ratio_of_medians(earn, male, axis=-1):
    """For SciPy. Sorting with the men lifted above the women puts both medians in one array."""
    lift = 1e7
    ordered = np.sort(earn + lift * male, axis=axis)
    n_men = male.sum(axis=axis, keepdims=True)
    n_women = earn.shape[axis] - n_men

    def median(start, size):
        middles = (np.take_along_axis(ordered, start + i // 2, axis) for i in (size - 1, size))
        return sum(middles).squeeze(axis) / 2

    return median(0, n_women) / (median(n_women, n_men) - lift)


def least_squares(x, y):
    return np.linalg.lstsq(x, y)[0]


def loop(one_draw, n_sims):
    rng = np.random.default_rng(1)
    return np.array([one_draw(rng) for _ in range(n_sims)])


def loop_clusters(values, labels, n_sims):
    groups = [values[labels == label] for label in np.unique(labels)]

    def one_draw(rng):
        chosen = rng.integers(len(groups), size=len(groups)).tolist()
        return np.concatenate([groups[i] for i in chosen]).mean()

    return loop(one_draw, n_sims)


def loop_cluster_totals(values, labels, n_sims):
    """A loop that already uses rosim's idea of totalling each cluster once."""
    codes = np.unique(labels, return_inverse=True)[1]
    totals, sizes = np.bincount(codes, values), np.bincount(codes)

    def one_draw(rng):
        chosen = rng.integers(len(sizes), size=len(sizes))
        return totals[chosen].sum() / sizes[chosen].sum()

    return loop(one_draw, n_sims)


def loop_pairs(x, y, n_sims):
    def one_draw(rng):
        rows = rng.integers(len(y), size=len(y))
        return least_squares(x.take(rows, axis=0), y[rows])[-1]

    return loop(one_draw, n_sims)


def loop_residuals(x, y, n_sims, solver):
    """`solver` maps a response to its coefficients."""
    fitted = x @ solver(y)
    residuals = y - fitted
    return loop(
        lambda rng: solver(fitted + residuals[rng.integers(len(y), size=len(y))])[-1], n_sims
    )


def loop_logistic(x, y, n_sims):
    start = sm.Logit(y, x).fit(disp=0).params

    def one_draw(rng):
        rows = rng.integers(len(y), size=len(y))
        model = sm.Logit(y[rows], x[rows], check_rank=False, hasconst=True)
        return model.fit(start, disp=0, skip_hessian=True).params[-1]

    return loop(one_draw, n_sims)


def loop_twins(n_sims):
    """The loop of chapter 2."""

    def one_birth(rng):
        kind = rng.random()
        if kind < 1 / 125:
            return int(rng.random() < 0.495) + int(rng.random() < 0.495)
        if kind < 1 / 125 + 1 / 300:
            return 2 * int(rng.random() < 0.495)
        return int(rng.random() < 0.488)

    return loop(lambda rng: sum(one_birth(rng) for _ in range(400)), n_sims)


def loop_dense(sample, n_sims):
    """The loop of chapter 13. It returns the first point of each trial."""
    return loop(lambda rng: sample + rng.choice(sample, 33).mean() - sample.mean(), n_sims)[:, 0]
