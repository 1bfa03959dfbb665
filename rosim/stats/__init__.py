"""Statistics that `bootstrap` and `hypothesis_test` can compute much sooner than a function.

Each can also be called on data. `column` may be left out when the data have only one.
"""

from rosim.stats.categories import chi_square, f_ratio
from rosim.stats.columns import correlation, mean, median, quantile, sd
from rosim.stats.groups import difference, ratio, t_ratio
from rosim.stats.regression import logistic, ols

__all__ = [
    "chi_square",
    "correlation",
    "difference",
    "f_ratio",
    "logistic",
    "mean",
    "median",
    "ols",
    "quantile",
    "ratio",
    "sd",
    "t_ratio",
]
