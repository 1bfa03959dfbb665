"""Statistics of several categories at once: the F ratio and chi-square."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from rosim._base import Array, Data, Term, as_centred, as_codes, get_term
from rosim.batches import group_totals
from rosim.stats.base import Statistic, Weights
from rosim.stats.columns import squared_deviations


class f_ratio(Statistic):
    """How far the groups' means lie apart, against how far rows lie from their group's mean.

    It is the F of the analysis of variance, and is near 1 when the groups are alike.

    >>> from rosim import stats
    >>> stats.f_ratio("y", by="g")({"y": [1, 3, 5, 7], "g": ["a", "a", "b", "b"]})
    8.0
    """

    alternative = "greater"
    undefined_when = "It needs two groups, and values that vary."

    def __init__(self, column: Hashable, by: Hashable) -> None:
        super().__init__("F ratio", column, by)
        self.label = f"F ratio of {column} by {by}"

    def read(self, data: Data) -> list[Term]:
        return [get_term(data, self.columns[0], as_centred), _categories(data, self.columns[1])]

    def formula(self, w: Weights, y: Array, group: Array) -> Array:
        n, total, of_squares = w.count_and_total(y, y * y)
        sizes = group_totals(group, w.counts, group.max() + 1)
        totals = group_totals(group, w.counts * y, group.max() + 1)
        n_groups = np.count_nonzero(sizes, axis=1)
        between = squared_deviations(n, total, (totals**2 / sizes.clip(1)).sum(axis=1))
        within = squared_deviations(n, total, of_squares) - between
        within = np.maximum(within, 1e-13 * between)  # F stays finite.
        return (between / (n_groups - 1)) / (within / (n - n_groups))


class chi_square(Statistic):
    """How far a table's counts lie from those expected if its two columns were unrelated.

    The data have a row for each person or thing that is counted. This is Pearson's statistic,
    with no correction for continuity.

    >>> from rosim import stats
    >>> stats.chi_square("a", "b")({"a": [0, 0, 1, 1], "b": ["no", "no", "yes", "yes"]})
    4.0
    """

    alternative = "greater"

    def __init__(self, a: Hashable, b: Hashable) -> None:
        super().__init__("chi-square", a, b)

    def read(self, data: Data) -> list[Term]:
        terms = [_categories(data, name) for name in self.columns]
        table = pd.DataFrame(data)
        counts = [name for name in table.select_dtypes("number") if name not in self.columns]
        in_cells = table.groupby(list(self.columns), observed=True).size()
        if counts and in_cells.nunique() == 1 and not table.drop(columns=counts).duplicated().any():
            raise ValueError(
                "These data look like a table of counts, with a row for each cell, and chi_square "
                f"counts rows. If {counts[-1]!r} holds the counts, give each case its row first: "
                f"data.loc[data.index.repeat(data[{counts[-1]!r}])]. If each row is one case, pass "
                f"only data[{list(self.columns)}]."
            )
        return terms

    def settle(self, a: Array, b: Array) -> None:
        self.n_a, self.n_b = a.max() + 1, b.max() + 1
        self.width = max(len(a), self.n_a * self.n_b)

    def formula(self, w: Weights, a: Array, b: Array) -> Array:
        observed = group_totals(a * self.n_b + b, w.counts, self.n_a * self.n_b)
        observed = observed.reshape(-1, self.n_a, self.n_b)
        of_rows = observed.sum(axis=2, keepdims=True)
        of_columns = observed.sum(axis=1, keepdims=True)
        expected = of_rows * of_columns / of_rows.sum(axis=1, keepdims=True)
        return np.nansum((observed - expected) ** 2 / expected, axis=(1, 2))


def _categories(data: Data, name: Hashable) -> Term:
    term = get_term(data, name, as_codes)
    n = term.values.max() + 1
    if not 1 < n < min(len(data), 1001):
        raise ValueError(
            f"Column {name!r} has {n:,} different values in {len(data):,} rows. It should name "
            "each row's category: 2 to 1,000 of them, some with several rows."
        )
    return term._replace(is_category=True)
