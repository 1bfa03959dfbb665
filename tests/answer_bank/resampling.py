"""Plain NumPy for the answers of several chapters."""

import numpy as np


def resamples(rng, values, n_sims, size=None):
    """One resample in each row."""
    values = np.asarray(values)
    return values[rng.integers(len(values), size=(n_sims, size or len(values)))]


def row_numbers(rng, n, n_sims):
    return rng.integers(n, size=(n_sims, n))


def slopes(x, y):
    """The least-squares slope of each row of y on that row of x."""
    x = x - x.mean(axis=-1, keepdims=True)
    return (x * y).sum(axis=-1) / (x * x).sum(axis=-1)


def pooled_means(rng, totals, sizes, n_sims):
    """The mean of all members, when whole groups are drawn."""
    drawn = row_numbers(rng, len(totals), n_sims)
    return np.asarray(totals)[drawn].sum(axis=1) / np.asarray(sizes)[drawn].sum(axis=1)


def share_covered(low, high, truth):
    return np.mean((low <= truth) & (truth <= high))


def percentile_coverage(draws, truth, level=0.95):
    """The coverage of percentile intervals, given a row of draws for each data set."""
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], axis=1)
    return share_covered(low, high, truth)


def bootstrap_means(rng, samples, n_sims):
    """A row of bootstrap means for each sample. For speed, 250 samples share their picks."""
    n = samples.shape[1]
    batches = np.split(samples, len(samples) // 250)
    return np.vstack(
        [x @ rng.multinomial(n, np.full(n, 1 / n), size=n_sims).T / n for x in batches]
    )
