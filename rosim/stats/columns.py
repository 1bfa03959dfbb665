"""Statistics of one or two columns of numbers.

Each formula works along the last axis, so that it can be given many resamples at once.
"""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from rosim._base.columns import Data, as_centred, get_column, subject
from rosim._base.inputs import as_share
from rosim.rows import is_constant
from rosim.stats.base import Statistic, Traits
from rosim.summaries import quantiles


class mean(Statistic):
    """The mean. Of True and False, or of 1 and 0, it is the share of yes.

    >>> from rosim import stats
    >>> stats.mean()([1, 2, 6])
    3.0
    """

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__("mean", column)

    def formula(self, x: np.ndarray) -> Any:
        return x.sum(axis=-1) / x.shape[-1]

    def _work_out(self, data: Data) -> None:
        super()._work_out(data)
        (x,) = self.arrays
        if is_constant(x):  # In floats, 0.1 + 0.1 + 0.1 over 3 is not 0.1.
            self.estimate = x[:1].copy()


class sd(Statistic):
    """The standard deviation, with divisor n - 1.

    >>> from rosim import stats
    >>> stats.sd()([1, 3, 5])
    2.0
    """

    traits = Traits(bounds=(0, np.inf))
    ddof = 1

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__("sd", column)

    def formula(self, x: np.ndarray) -> Any:
        n = x.shape[-1]
        if n <= self.ddof:
            raise ValueError("An sd needs at least two values, and there is one.")
        return np.sqrt((deviations(x) ** 2).sum(axis=-1) / (n - self.ddof))

    def read(self, data: Data) -> list[np.ndarray]:
        return [as_centred(get_column(data, self.columns[0]))]


class numpy_std(sd):
    """What `np.std` gives: the divisor is n."""

    ddof = 0

    def __init__(self) -> None:
        super().__init__()
        self.label = "std"


class correlation(Statistic):
    """Pearson's correlation between two columns.

    >>> from rosim import stats
    >>> round(stats.correlation("x", "y")({"x": [1, 2, 3], "y": [1, 3, 2]}), 2)
    0.5
    """

    traits = Traits(
        bounds=(-1, 1), undefined_when="A column was constant there, and so had no correlation."
    )

    def __init__(self, x: Hashable, y: Hashable) -> None:
        super().__init__("correlation", x, y)

    def formula(self, x: np.ndarray, y: np.ndarray) -> Any:
        x, y = deviations(x), deviations(y)
        r = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x)) / np.sqrt(np.vecdot(y, y))
        return np.clip(r, -1, 1)

    def read(self, data: Data) -> list[np.ndarray]:
        arrays = [as_centred(get_column(data, name)) for name in self.columns]
        for name, centred in zip(self.columns, arrays, strict=True):
            if not centred.any():
                raise ValueError(
                    f"{subject(get_column(data, name))} the same value in every row, and a "
                    "constant has no correlation with anything."
                )
        return arrays


class quantile(Statistic):
    """The value with the share `q` of the data below it, as `np.quantile` defines it.

    >>> from rosim import stats
    >>> stats.quantile(0.25)([0, 10, 20])
    5.0
    """

    traits = Traits(is_smooth=False)

    def __init__(self, q: float, column: Hashable | None = None) -> None:
        self.q = as_share(q, "q")
        super().__init__("median" if q == 0.5 else f"{q:g} quantile", column)

    def formula(self, x: np.ndarray) -> Any:
        return quantiles(np.sort(x), self.q)

    def _work_out(self, data: Data) -> None:
        self.arrays = self.read(data)
        self.ordered = np.sort(self.arrays[0])  # Kept, since sorting is most of a bootstrap's work.
        self.estimate = quantiles(self.ordered, [self.q])

    @cached_property
    def order(self) -> np.ndarray:
        return np.argsort(self.arrays[0])


class median(quantile):
    """The middle value, or the mean of the two middle values.

    >>> from rosim import stats
    >>> stats.median()([1, 2, 4, 100])
    3.0
    """

    def __init__(self, column: Hashable | None = None) -> None:
        super().__init__(0.5, column)

    def formula(self, x: np.ndarray) -> Any:
        return quantiles(np.sort(x), 0.5)


def deviations(x: np.ndarray) -> np.ndarray:
    return x - x.mean(axis=-1, keepdims=True)
