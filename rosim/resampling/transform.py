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
            self.estimate, self.names = as_values(function(labelled(estimate, names)))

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

    def is_rescaling(self, old: np.ndarray, new: np.ndarray) -> bool:
        """Whether each new value only rises, or only falls, as the old one in its place rises."""
        if old.shape != new.shape:
            return False
        steps = np.diff(np.take_along_axis(new, np.argsort(old), axis=1))
        return bool(((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)).all())
