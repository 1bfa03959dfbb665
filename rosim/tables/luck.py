"""Whether a row equals a statistic of other rows, and how easily that happens by luck."""

import numpy as np
import pandas as pd

Rows = int | np.ndarray
ENDS, HUGE = 1000, 20
"""In a long table, only so many rows at each end, and so many huge ones, can be suspects."""


class Numbers:
    """The numbers `x` of the rows that can be suspects, with running totals of all the rows."""

    def __init__(self, table: pd.DataFrame) -> None:
        numeric, n = table.select_dtypes("number"), len(table)
        first = np.asarray(numeric.iloc[:, 0])
        huge = np.flatnonzero(first > 100 * pd.Series(first[:ENDS]).abs().mean())[:HUGE]
        places = np.unique(np.r_[:ENDS, n - ENDS : n, huge, huge + 1].clip(0, n - 1))
        self.rows = table.iloc[places]
        self.gaps = self.rows.isna().to_numpy()
        x = numeric.iloc[places].to_numpy(float, na_value=np.nan)
        self.x = np.where(np.isfinite(x), x, np.nan)
        self.step = _last_digit(self.x)
        self.sums, self.counts = np.zeros((2, len(places) + 1, numeric.shape[1]))
        for at, (_, column) in enumerate(numeric.items()):
            self.sums[1:, at], self.counts[1:, at] = _running_totals(column, places)

    def fits(self, row: Rows, start: int, stop: Rows) -> np.ndarray:
        """In which columns the row is the sum or the mean of the rows from `start` to `stop`."""
        value, rounding = self.x[row], 0.51 * self.step[row]
        total, count = self.sums[stop] - self.sums[start], self.counts[stop] - self.counts[start]
        # A spreadsheet adds up digits that it does not save.
        slack = np.minimum(count * rounding, abs(value) / 1000)
        is_sum = abs(value - total) < np.maximum(rounding, slack)
        is_mean = abs(value - total / count.clip(1)) < rounding
        return (is_sum | is_mean) & (count > 1)

    def luck(self, row: int, column: int, start: int, stop: int) -> float:
        """The chance that one more row like those from `start` to `stop` has just this value."""
        value, step = self.x[row, column], self.step[row, column]
        run = self.x[start:stop, column]
        run = run[~np.isnan(run)]
        if len(run) < 2:
            return 1
        spread = max(run.std(ddof=1), step / 3)
        z = (value - run.mean()) / spread
        by_curve = step / spread * 0.37 / (1 + z**2 / 3) ** 2  # Student's t, for its long tails
        repeats = np.sum(self.x[:, column] == value) - 1
        return min(1, max(by_curve, np.mean(run == value), repeats / len(self.x)))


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
