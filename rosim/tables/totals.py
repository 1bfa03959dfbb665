"""Find rows of totals and means by their arithmetic, so that no language is needed.

Any row may equal a sum or a mean by luck. So each likely layout, such as "the last row of every
group sums that group", gets the chance that ordinary rows would fit it as well as these do.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

FOOT, GROUPS, COLUMNS, SAMPLE = 6, 20, 12, 300
"""How many rows at each end, groups, columns and rows for comparison are looked at."""
SUSPECT, SURE = 2e-3, 1e-5
"""The chances under which the last row is queried, and any row is taken for a summary."""


def summary_rows(table: pd.DataFrame) -> tuple[list, bool]:
    """Rows that seem to summarise others, and whether it is safe just to leave them out."""
    n, luck = len(table), Luck(table := table.iloc[:, :COLUMNS])
    for size in range(1, min(FOOT, n - 3) + 1):
        for rows, start in [(np.arange(n - size, n), 0), (np.arange(size), size)]:
            chance, fit = luck.of(rows, start, start + n - size, share=0)
            if chance < (SUSPECT if size == 1 and start == 0 else SURE):
                return table.index[rows].tolist(), chance < SURE and len(fit) == size
    for layout in _subtotals(table, np.nan_to_num(np.abs(luck.x[:, 0]))):
        chance, fit = luck.of(*layout, share=0.6)
        if chance < SURE:
            return table.index[fit].tolist(), False
    return _odd_foot(table, luck), False


def _subtotals(table: pd.DataFrame, size: np.ndarray) -> Iterator[tuple]:
    """Layouts, as the rows that may be summaries and where each one's group starts and stops."""
    for _, column in table.head(50_000).items():
        codes = pd.factorize(column)[0]
        for runs in (codes, codes < 0):
            edges = np.flatnonzero(np.diff(runs, prepend=~runs[0], append=~runs[-1]))
            long = np.flatnonzero(np.diff(edges) > 1)[:GROUPS]
            start, stop = edges[long], edges[long + 1]
            for inside in (0, 1, 2) if len(long) else ():
                yield stop - inside, start, stop - inside
                yield start + inside - 1, start + inside, stop
    largest = pd.Series(size).nlargest(GROUPS).index
    for rows in (np.sort(largest[:count]) for count in range(1, len(largest))):
        yield rows, np.r_[0, rows[:-1] + 1], rows
        yield rows, rows + 1, np.r_[rows[1:], len(table)]


def _odd_foot(table: pd.DataFrame, luck: "Luck") -> list:
    """Odd rows at the foot that hold a median, an sd, an extreme, a count or a group's mean."""
    cut = len(table)
    while cut > max(3, len(table) - FOOT) and luck.oddness(cut - 1) < 0.3:
        cut -= 1
    if cut == len(table):
        return []
    x, foot = pd.Series(luck.x[:cut, 0]), luck.x[cut:, 0]
    known = [*x.agg(["median", "std", "min", "max", "count"])]
    for _, column in table.head(cut).select_dtypes(exclude="number").items():
        if column.nunique() <= FOOT:
            known += [*x.groupby(column.to_numpy()).agg(["sum", "mean"]).to_numpy().flat]
    is_near = np.abs(np.c_[known] - foot) < _rounding(foot)
    fits = is_near.any(0) & (np.sum(luck.x[:, :1] == foot, 0) <= 2)
    return table.index[cut:].tolist() if fits.mean() > 0.5 else []


def _last_digit(x: np.ndarray) -> np.ndarray:
    """The place of each number's last digit: 0.01 for 4.25, and 1 for any whole number."""
    scaled = x[..., None] * 10.0 ** np.arange(9)
    return 0.1 ** (np.abs(scaled - scaled.round()) > 1e-4).cumprod(-1).sum(-1)


def _rounding(x: np.ndarray) -> np.ndarray:
    return np.minimum(0.51 * _last_digit(x), 0.02 * np.abs(x))


class Luck:
    """How easily rows of this table could equal the sum or the mean of other rows."""

    def __init__(self, table: pd.DataFrame) -> None:
        x = table.select_dtypes("number").to_numpy(float, na_value=np.nan)
        self.table, self.x = table, np.where(present := np.isfinite(x), x, np.nan)
        self.sums = np.pad(np.where(present, x, 0), [(1, 0), (0, 0)]).cumsum(0)
        self.counts = np.pad(present, [(1, 0), (0, 0)]).cumsum(0)
        self.sampled = np.unique(np.linspace(0, len(table) - 1, SAMPLE).astype(int))
        self.digit = np.quantile(_last_digit(self.x[self.sampled]), 1 / 3, 0, method="higher")
        self.kinds = [Counter(map(_kind, c)) for c in table.iloc[self.sampled].to_numpy().T]

    def oddness(self, row: int) -> float:
        """The share of rows that stand out as much, by an empty cell or a label of their own."""
        cells = zip(self.table.iloc[row], self.kinds, strict=True)
        as_rare = [sum(n for n in seen.values() if n <= seen[_kind(cell)]) for cell, seen in cells]
        return max(0.03, min(as_rare) / len(self.sampled))

    def of(self, *layout: np.ndarray | int, share: float) -> tuple[float, np.ndarray]:
        """The chance of so good a fit of rows to their spans, and the rows that fit.

        A column counts only if more than `share` of the rows fit in it.
        """
        rows, start, stop = np.broadcast_arrays(*layout)
        usable = (rows >= 0) & (rows < len(self.x)) & (stop - start > 1)
        rows, start, stop = rows[usable], start[usable], stop[usable]
        value, total = self.x[rows], self.sums[stop] - self.sums[start]
        count = self.counts[stop] - self.counts[start]
        mean, rounding = total / count.clip(1), _rounding(value)
        # A spreadsheet adds up digits that it does not save.
        slack = np.minimum(1e-3 * np.abs(value), self.digit * count / 2)
        is_sum = np.abs(value - total) < np.maximum(rounding, slack)
        miss = np.where(is_sum, np.abs(value - total), 0)
        fits = (is_sum | (np.abs(value - mean) < rounding)) & (count > 1)
        i, j = np.nonzero(fits & (fits.sum(0) > share * len(usable)))
        if 0 not in j and 2 * len(j) <= np.isfinite(value).sum():
            return 1, rows  # Neither the first column nor most of the others fit.
        tried, value, mean = np.isfinite(value).sum(), value[i, j], mean[i, j]
        others = self.x[self.sampled][:, j]
        span = self.x[np.linspace(start[i], stop[i] - 1, 30).round().astype(int), j]
        spread = 3 * np.nan_to_num(np.abs(span - mean)).mean(0) + np.abs(value - mean)
        step = np.maximum(np.minimum(self.digit[j], _last_digit(value)), 2 * miss[i, j])
        as_far = (np.abs(others - mean) >= np.abs(value - mean) / 2).mean(0).clip(1 / SAMPLE)
        # A total stands alone, far out. Squaring `as_far` is a rule of thumb for how rare that is.
        ties = ((others == value).sum(0) - 1) / len(others)
        chances = np.maximum(ties, as_far**2 * step / np.maximum(spread, step))
        # A value that comes again is no new evidence, nor one rounded as coarsely as its group.
        chances[pd.Series(value).duplicated() | (10 * rounding[i, j] > spread)] = 1
        # The best k cells could have been any k of those that were tried.
        ways = (tried - np.arange(len(i))) / np.arange(1, len(i) + 1)
        chance, fit = np.cumprod(np.sort(chances) * ways).min(), np.unique(rows[i])
        return chance * (max(map(self.oddness, fit)) if chance < 0.1 else 1), fit


def _kind(cell: object) -> str:
    return "nan" if pd.isna(cell) else re.sub(r"[-\d.,]", "", cell if isinstance(cell, str) else "")
