"""Whether rows equal a statistic of other rows, and how easily that happens by luck."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

ENDS, HUGE = 1000, 100
"""In a long table, only so many rows at each end, and so many huge ones, can be suspects."""


class Numbers:
    """The numbers `x` of the rows that can be suspects, with running totals of all the rows.

    Its methods take some of those rows and, for each, the run of rows from a start to a stop.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        numeric, n = table.select_dtypes("number"), len(table)
        first = np.asarray(numeric.iloc[:, 0])
        huge = np.flatnonzero(first > 100 * pd.Series(first[:ENDS]).abs().mean())[:HUGE]
        places = np.unique(np.r_[:ENDS, n - ENDS : n, huge, huge + 1].clip(0, n - 1))
        self.rows, self._is_late = table.iloc[places], places > n / 2
        self.gaps = self.rows.isna().to_numpy()
        x = numeric.iloc[places].to_numpy(float, na_value=np.nan)
        self.x = np.where(abs(x) < 1e100, x, np.nan)  # so that squares fit in a float
        self.step = _last_digit(self.x)
        self.sums, self.counts = np.zeros((2, len(places) + 1, numeric.shape[1]))
        for at, (_, column) in enumerate(numeric.items()):
            self.sums[1:, at], self.counts[1:, at] = _running_totals(column, places)
        self._centred = self.x - pd.DataFrame(self.x).median().to_numpy()
        powers = np.stack([~np.isnan(self.x), self._centred, self._centred**2])
        self._powers = np.pad(np.nancumsum(powers, axis=1), [(0, 0), (1, 0), (0, 0)])
        is_step = self.step[..., None] == np.unique(self.step)
        self._same_step = (is_step * is_step.mean(axis=0)).sum(axis=2)
        """The share of a cell's column that has just as many decimals."""
        # With these keys, the cells of one column that have one value lie together, row by row.
        kind = np.unique(self.x + 1j * np.arange(x.shape[1]), return_inverse=True)[1]
        self._kind = kind.reshape(x.shape) * (len(x) + 1)
        self._keys = np.sort(self._kind + np.arange(len(x))[:, None], axis=None)

    def misses(self, rows: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """Each cell's distance, in last digits, from its run's sum or mean. Infinite if too far."""
        value, step = self.x[rows], self.step[rows]
        total, count = self.sums[stop] - self.sums[start], self.counts[stop] - self.counts[start]
        from_sum, from_mean = abs(value - total) / step, abs(value - total / count.clip(1)) / step
        # A spreadsheet adds up digits that it does not save, most visibly in shares of 100%.
        slack = np.minimum(count**0.5, np.where(value == 100, np.inf, abs(value) / step / 1000))
        miss = np.where(from_mean < 0.51, from_mean, from_sum)
        return np.where((miss < slack.clip(0.51)) & (count > 1), miss, np.inf)

    def ways_among(self, known: np.ndarray) -> np.ndarray:
        """How many values are known, for each row that has one of them first. Else infinite."""
        is_known = abs(known - self.x[:, :1]) < 0.51 * self.step[:, :1]
        return np.where(is_known.any(axis=1), known.shape[-1], np.inf)

    def ways_among_groups(self, table: pd.DataFrame, by: Hashable) -> np.ndarray:
        """The same for the sums and means of a row's own group above or below it, or of another."""
        labels, x = self.rows[by], table.select_dtypes("number").iloc[:, 0]
        groups = x.groupby(table[by], observed=True).agg(["sum", "count"]).astype(float)
        groups = groups[groups.index.isin(labels)]
        own = pd.DataFrame({"sum": self.x[:, 0], "count": np.isfinite(self.x[:, 0])}, dtype=float)
        by_label = own.fillna(0).groupby(labels.to_numpy())
        whole = groups.reindex(labels).to_numpy()
        unseen = (whole - by_label.transform("sum").to_numpy()) * self._is_late[:, None]
        down_to = by_label.cumsum().to_numpy() + unseen
        sides = _sums_and_means(np.stack([down_to - own.to_numpy(), whole - down_to], axis=1))
        others = _sums_and_means(groups[groups["count"] > 1].to_numpy())
        ways = np.minimum(self.ways_among(sides), self.ways_among(others))
        is_constant = by_label["sum"].transform("nunique") == 1  # Then every row is the mean.
        return np.where(is_constant & labels.duplicated(keep=False).to_numpy(), np.inf, ways)

    def luck(self, rows: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        """For each cell, the chance that one more row like those in its run has just this value."""
        n, total, squares = self._powers[:, stop] - self._powers[:, start]
        step, mean = self.step[rows], total / n.clip(1)
        spread = np.maximum((squares - total * mean) / (n - 1).clip(1), step**2 / 9) ** 0.5
        z = (self._centred[rows] - mean) / spread
        freedom = (n - 1).clip(1, 3)  # Student's t, for its long tails
        by_curve = step / spread * 0.37 / (1 + z**2 / freedom) ** ((freedom + 1) / 2)
        by_curve *= self._same_step[rows]
        in_run = self._n_equal(rows, start[:, None], stop[:, None]) / n.clip(1)
        in_all = (self._n_equal(rows, 0, len(self.x)) - 1) / len(self.x)
        if rows.tolist() == [0, len(self.x) - 1]:  # One total may stand at both ends.
            in_all -= (self.x[0] == self.x[-1]) / len(self.x)
        return np.where(n > 1, np.max([by_curve, in_run, in_all], axis=0), 1)

    def _n_equal(self, rows: np.ndarray, start: Any, stop: Any) -> np.ndarray:
        kind = self._kind[rows]
        return self._keys.searchsorted(kind + stop) - self._keys.searchsorted(kind + start)


def _sums_and_means(totals: np.ndarray) -> np.ndarray:
    """From pairs of a sum and a count. One row is no group."""
    sums, counts = np.moveaxis(totals, -1, 0)
    sums = np.where(counts > 1, sums, np.nan)
    return np.concatenate([sums, sums / counts.clip(1)], axis=-1)


def _running_totals(column: pd.Series, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the count of the values before each later place, and then of them all."""
    values = np.asarray(column)
    stops = np.append(places[1:], len(values))
    absent = np.flatnonzero(~np.isfinite(values))
    if len(absent):
        values = np.where(np.isfinite(values), values, 0)
    sums = np.add.reduceat(values, places, dtype=float).cumsum()
    return sums, stops - np.searchsorted(absent, stops)


def _last_digit(x: np.ndarray) -> np.ndarray:
    """The place of each number's last digit: 0.01 for 4.25, and 1 for any whole number."""
    step = np.full(x.shape, 1e-9)
    for decimals in range(8, -1, -1):
        step[abs(x - x.round(decimals)) <= 1e-14 * abs(x)] = 10.0**-decimals
    return step
