"""Find rows of totals and means by their arithmetic, so that no language is needed.

Any row may equal a sum or a mean by luck. So each likely layout gets a rough chance that ordinary
rows would fit it as well. A layout is some rows, and the start and stop of what each may sum up.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

Array = np.ndarray
FOOT = 6  # rows at each end that may be summaries
COLUMNS, GROUPS, ROWS = 12, 20, 50_000  # how far subtotals are looked for
SAMPLE = 300  # rows that show what is ordinary
SURE, SUSPECT, LAST, LAST_NAMED = 1e-5, 2e-5, 2e-3, 0.05
"""Chances under which rows are left out or queried. The last row is the likeliest summary."""


def summary_rows(table: pd.DataFrame) -> tuple[list, bool]:
    """Rows that seem to summarise others, and whether it is safe just to leave them out."""
    table = table.iloc[:, :COLUMNS]
    if table.select_dtypes("number").empty:
        return [], False
    n, luck = len(table), Luck(table)
    last = LAST_NAMED if luck.is_named(n - 1) else LAST
    for size in range(1, min(FOOT, n - 2) + 1):
        for rows, start in [(np.arange(n - size, n), 0), (np.arange(size), size)]:
            chance, fit = luck.of((rows, start, start + n - size), share=0)
            if chance < (last if rows[0] == n - 1 else SUSPECT):
                return table.index[rows].tolist(), chance < SURE and len(fit) == size
    fits = [luck.of(layout, share=0.6) for layout in _subtotals(table.head(ROWS), luck.x[:ROWS, 0])]
    chance, fit = min(fits, key=lambda each: each[0], default=(1, np.arange(0)))
    if chance < SUSPECT:
        return table.index[fit].tolist(), False
    for cut in range(max(3, n - FOOT), n):
        is_odd = all(luck.oddness(row) < 0.3 for row in range(cut, n))
        if is_odd or (cut + 1 < n <= SAMPLE and luck.is_named(cut)):
            share = _share_of_statistics(table, luck.x[:, 0], cut)
            if is_odd or share == 1:
                return table.index[cut:].tolist() if share > 0.5 else [], False
    return [], False


def _subtotals(table: pd.DataFrame, x: Array) -> Iterator[tuple]:
    """The edges of runs of equal or filled cells; then the largest, longest or emptiest rows."""
    for _, column in table.items():
        codes = pd.factorize(column)[0]
        for runs in (codes, codes < 0):
            edges = np.flatnonzero(np.diff(runs, prepend=~runs[0], append=~runs[-1]))
            long = np.flatnonzero(np.diff(edges) > 1)[:GROUPS]
            start, stop = edges[long], edges[long + 1]
            for inside in (0, 1, 2) if len(long) else ():
                yield stop - inside, start, stop - inside
                yield start + inside - 1, start + inside, stop
    for key in (np.abs(x), -_last_digit(x), table.isna().sum(axis=1).to_numpy()):
        ranked = pd.Series(key).nlargest(GROUPS).index
        for rows in (np.sort(ranked[:count]) for count in range(1, len(ranked))):
            yield rows, np.r_[0, rows[:-1] + 1], rows
            yield rows, rows + 1, np.r_[rows[1:], len(table)]


def _share_of_statistics(table: pd.DataFrame, x: Array, cut: int) -> float:
    """How much of `x[cut:]` is a median, an sd, an extreme, a count or a group's sum or mean."""
    body, foot = pd.Series(x[:cut]), x[cut:]
    known = [*body.agg(["mean", "median", "std", "min", "max", "count"])]
    for _, column in table.head(cut).select_dtypes(exclude="number").items():
        if column.nunique() <= FOOT:
            known += [*body.groupby(column.to_numpy()).agg(["sum", "mean"]).to_numpy().flat]
    is_near = np.abs(np.c_[known] - foot) < _rounding(foot)
    is_rare = np.sum(x[:, None] == foot, axis=0) <= 2
    return np.mean(is_near.any(axis=0) & is_rare)


class Luck:
    """How easily rows of this table could equal the sum or the mean of other rows."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table = table
        self.x = table.select_dtypes("number").to_numpy(float, na_value=np.nan)
        present = np.isfinite(self.x)
        self.sums = np.pad(np.where(present, self.x, 0), [(1, 0), (0, 0)]).cumsum(axis=0)
        self.counts = np.pad(present, [(1, 0), (0, 0)]).cumsum(axis=0)
        sampled = np.unique(np.linspace(0, len(table) - 1, SAMPLE).astype(int))
        self.sample = self.x[sampled]
        self.digit = np.quantile(_last_digit(self.sample), 1 / 3, axis=0, method="higher")
        self.kinds = [Counter(map(_kind, cells)) for cells in table.iloc[sampled].to_numpy().T]

    def is_named(self, row: int) -> bool:
        """Whether it has a label or an empty cell that no other row has."""
        cells = zip(self.table.iloc[row], self.kinds, strict=True)
        return any(seen[_kind(cell)] <= 1 for cell, seen in cells)

    def oddness(self, row: int) -> float:
        """The share of rows that stand out as much, by an empty cell or a label of their own."""
        cells = zip(self.table.iloc[row], self.kinds, strict=True)
        as_rare = [sum(n for n in seen.values() if n <= seen[_kind(cell)]) for cell, seen in cells]
        return max(0.03, min(as_rare) / len(self.sample))

    def of(self, layout: tuple, share: float) -> tuple[float, Array]:
        """The chance of so good a fit, and the rows that fit in columns where over `share` do."""
        rows, start, stop = np.broadcast_arrays(*layout)
        usable = (rows >= 0) & (rows < len(self.x)) & (stop - start > 1)
        rows, start, stop = rows[usable], start[usable], stop[usable]
        value, total = self.x[rows], self.sums[stop] - self.sums[start]
        count = self.counts[stop] - self.counts[start]
        mean, rounding = total / count.clip(1), _rounding(value)
        # A spreadsheet adds up digits that it does not save.
        slack = np.minimum(1e-3 * np.abs(value), self.digit * count / 2)
        is_sum = np.abs(value - total) < np.maximum(rounding, slack)
        fits = (is_sum | (np.abs(value - mean) < rounding)) & (count > 1)
        i, j = np.nonzero(fits & (fits.sum(axis=0) > share * len(usable)))
        tried = np.isfinite(value).sum()
        if 0 not in j and 2 * len(j) <= tried:
            return 1, rows  # Neither the first column nor most of the others fit.
        group = self.x[np.linspace(start[i], stop[i] - 1, 30).round().astype(int), j]
        chances = self._chances(value[i, j], mean[i, j], group, j)
        # The best k cells could have been any k of those that were tried.
        ways = (tried - np.arange(len(i))) / np.arange(1, len(i) + 1)
        chance, fit = np.cumprod(np.sort(chances) * ways).min(), np.unique(rows[i])
        return chance * max(map(self.oddness, fit)), fit

    def _chances(self, value: Array, mean: Array, group: Array, j: Array) -> Array:
        """For each cell that fits, in column j: about one over the number of values it may take."""
        others, distance = self.sample[:, j], np.abs(value - mean)
        spread = 3 * np.nan_to_num(np.abs(group - mean)).mean(axis=0) + distance
        step = np.minimum(self.digit[j], _last_digit(value))
        # A total stands alone, far out. Squaring `as_far` is a rule of thumb for how rare that is.
        as_far = (np.abs(others - mean) >= distance / 2).mean(axis=0).clip(1 / SAMPLE)
        ties = ((others == value).sum(axis=0) - 1) / len(others)
        chance = np.maximum(ties, as_far**2 * step / np.maximum(spread, step))
        # A value that comes again is no new evidence, nor one rounded as coarsely as its group.
        return np.where(pd.Series(value).duplicated() | (10 * _rounding(value) > spread), 1, chance)


def _last_digit(x: Array) -> Array:
    """The place of each number's last digit: 0.01 for 4.25, and 1 for any whole number."""
    scaled = np.nan_to_num(x, posinf=0, neginf=0)[..., None] * 10.0 ** np.arange(9)
    return 0.1 ** (np.abs(scaled - scaled.round()) > 1e-4).cumprod(axis=-1).sum(axis=-1)


def _rounding(x: Array) -> Array:
    return np.minimum(0.51 * _last_digit(x), 0.02 * np.abs(x))


def _kind(cell: object) -> str:
    """A label without its digits, so that "Flat 1" is like "Flat 2", and all numbers are alike."""
    return "nan" if pd.isna(cell) else re.sub(r"[-\d.,]", "", cell if isinstance(cell, str) else "")
