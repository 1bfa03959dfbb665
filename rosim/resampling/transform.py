"""A user's function of a result's values, for `Result.apply`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rosim.resampling.batches import collect
from rosim.stats.base import labelled
from rosim.stats.function import Function, as_values, quietly


class Transform(Function):
    """Like a statistic, but its data are the values of one draw."""

    def __init__(
        self, function: Callable[[Any], Any], estimate: Any, names: pd.Index | None, label: str
    ) -> None:
        super().__init__(function)
        name = "function" if self.label == "statistic" else self.label
        self.label, self.old_names = f"{name} of {label}" if names is None else name, names
        with quietly():
            first, *again = (as_values(function(labelled(estimate, names))) for _ in range(5))
        self.estimate, self.names = first
        if not all(np.array_equal(values, self.estimate, equal_nan=True) for values, _ in again):
            raise ValueError(
                "Your function draws random numbers, so it has no estimate and no confidence "
                "interval. For the range of a new observation, add the noise to the draws, and "
                "summarise them: rosim.interval(result.apply(line).draws + noise)."
            )

    def of(self, values: np.ndarray) -> np.ndarray:
        """The function of each column of values."""
        with quietly():
            if isinstance(self.function, np.ufunc):
                return self.function(values)
            each = [Function.of(self, labelled(one, self.old_names)) for one in values.T]
        return collect([each], len(self.estimate), len(each)).values

    def of_draws(self, draws: np.ndarray) -> np.ndarray:
        new = self.of(draws)
        if n := int((~np.isfinite(new + self.estimate[:, None])).any(axis=0).sum()):
            raise ValueError(
                f"Your function is undefined for the estimate or for some draws ({n:,} of "
                f"{new.shape[1]:,}), as the log of a negative number is. To leave those out would "
                "cut off one tail. Use a function that is defined for them all."
            )
        return new


def sources(old: np.ndarray, new: np.ndarray) -> list[int | None]:
    """For each row of new values, a row of old ones with which it only rises or only falls."""
    found: list[int | None] = [None] * len(new)
    for j in reversed(range(len(old))):
        steps = np.diff(new[:, np.argsort(old[j])])
        for i in np.flatnonzero((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)):
            found[i] = j
    return found
