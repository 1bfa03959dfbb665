"""Statistics of one or two columns of numbers."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from rosim._base import Array, as_centred, as_share
from rosim.stats.base import Statistic, Weights
from rosim.summaries import interpolate


class mean(Statistic):
    """The mean. Of True and False, or of 1 and 0, it is the share of yes.

    >>> from rosim import stats
    >>> stats.mean()([1, 2, 6])
    3.0
    """

    from_totals = True  # The formula only adds up, which allows some shortcuts.
    guard = "mean"  # It chooses the textbook interval that backs up the draws.

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__("mean", column)

    def settle(self, x: Array) -> None:
        # In floats, 0.1 + 0.1 + 0.1 over 3 is not 0.1. Measuring from the value nearest 0 keeps
        # the mean of equal values exact, and that of zeros too.
        self.origin = min(max(0, x.min()), x.max())

    def formula(self, w: Weights, x: Array) -> Array:
        """The total over the count. The weights `w` say how often each row is in each resample."""
        n, total = w.count_and_total(x - self.origin if self.origin else x)
        return self.origin + total / n


class sd(Statistic):
    """The standard deviation, with divisor n - 1.

    >>> from rosim import stats
    >>> stats.sd()([1, 3, 5])
    2.0
    """

    convert = staticmethod(as_centred)
    from_totals = True
    guard = "sd"
    undefined_when = "An sd needs at least two values."
    ddof = 1

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__("sd", column)

    def formula(self, w: Weights, x: Array) -> Array:
        n, total, of_squares = w.count_and_total(x, x * x)
        return np.sqrt(squared_deviations(n, total, of_squares) / (n - self.ddof))


class correlation(Statistic):
    """Pearson's correlation between two columns.

    >>> from rosim import stats
    >>> round(stats.correlation("x", "y")({"x": [1, 2, 3], "y": [1, 3, 2]}), 2)
    0.5
    """

    convert = staticmethod(as_centred)
    from_totals = True
    undefined_when = "A column that is constant has no correlation with anything."

    def __init__(self, x: Hashable, y: Hashable) -> None:
        super().__init__("correlation", x, y)

    def formula(self, w: Weights, x: Array, y: Array) -> Array:
        n, of_x, of_y, of_xx, of_yy, of_xy = w.count_and_total(x, y, x * x, y * y, x * y)
        spread_of_x = np.sqrt(squared_deviations(n, of_x, of_xx))
        spread_of_y = np.sqrt(squared_deviations(n, of_y, of_yy))
        r = (of_xy - of_x * of_y / n) / spread_of_x / spread_of_y
        return np.where(np.isinf(r), np.nan, r.clip(-1, 1))


class quantile(Statistic):
    """The value with the share `q` of the data below it, as `np.quantile` defines it.

    >>> from rosim import stats
    >>> stats.quantile(0.25)([0, 10, 20])
    5.0
    """

    is_smooth = False

    def __init__(self, q: float, column: Hashable | None = None) -> None:
        self.q = as_share(q, "q")
        super().__init__("median" if q == 0.5 else f"{q:g} quantile", column)

    def settle(self, x: Array) -> None:
        self.order = np.argsort(x)
        self.ordered = x[self.order]

    def formula(self, w: Weights, x: Array) -> Array:
        if x.ndim == 1:
            ordered = self.ordered[None]
            counts = w.counts.take(self.order, axis=1)
        else:  # Each data set has values of its own.
            order = np.argsort(x)
            ordered = np.take_along_axis(x, order, axis=1)
            counts = np.take_along_axis(w.counts, order, axis=1)
        rows_so_far = counts.cumsum(axis=1, dtype=np.int32)  # Floats take twice as long.

        def ranked(*ranks: Array) -> Any:
            for rank in ranks:
                place = (rows_so_far > rank[:, None]).argmax(axis=1, keepdims=True)
                yield np.take_along_axis(ordered, place, axis=1)[:, 0]

        n = rows_so_far[:, -1]
        return np.where(n > 0, interpolate(ranked, n, self.q), np.nan)


class median(quantile):
    """The middle value, or the mean of the two middle values.

    >>> from rosim import stats
    >>> stats.median()([1, 2, 4, 100])
    3.0
    """

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__(0.5, column)


def squared_deviations(n: Array, total: Array, of_squares: Array) -> Array:
    """The sum of squared deviations from the mean: exactly 0 when only rounding is left."""
    squares = of_squares - total * total / n
    return np.where(squares <= 1e-13 * of_squares, 0, squares)
