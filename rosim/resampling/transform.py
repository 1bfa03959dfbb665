"""A user's function of a result's values, for `Result.apply`."""

from collections.abc import Callable

import numpy as np

from rosim._base import Array
from rosim.resampling.loop import collect
from rosim.stats.base import Statistic
from rosim.stats.function import Function, quietly


class Transform(Function):
    """Like a statistic, but its data are the values of one draw."""

    def __init__(self, function: Callable, old: Statistic, draws: Array) -> None:
        super().__init__(function)
        name = "function" if self.label == "statistic" else self.label
        self.label = f"{name} of {old.label}" if old.names is None else name
        self._old = old
        with quietly():
            self.take_estimate(function(old.labelled(old.estimate)))
        new = self.of_columns(draws)
        is_lost = np.isnan(new).any(axis=0)
        again = self.of_columns(np.tile(old.estimate, (4, 1)).T)
        if not np.isfinite(self.estimate).all() or np.isfinite(draws[:, is_lost]).all(axis=0).any():
            raise ValueError(
                "Your function is infinite for the estimate, or undefined for it or for some "
                "draws, as the log of a negative number is. To leave those out would cut off one "
                "tail. Use another function, or report the result as it is."
            )
        if np.ptp(again, axis=1).any():
            raise ValueError(
                "Your function draws random numbers, so it has no estimate and no confidence "
                "interval. For the range of a new observation, add the noise to the draws, and "
                "summarise them: rosim.interval(result.apply(line).draws + noise)."
            )
        # What is lost came from infinite draws, as in inf - inf, whose side cannot be known.
        self._old_draws, self.draws = draws[:, ~is_lost], new[:, ~is_lost]

    def of_columns(self, values: Array) -> Array:
        """The new values (rows) for each column of old ones."""
        with quietly():
            if isinstance(self.function, np.ufunc):
                return self.function(values)
            each = [self.value(self._old.labelled(column)) for column in values.T]
        return collect([each], len(self.estimate), len(each)).values

    def limits(self, old: Array) -> dict:
        """The limits of each new value that only rises, or only falls, with one of the old.

        A function of a single value may also turn, as abs does at 0. Its limits are then its least
        and its greatest within the old limits.
        """
        new = self.of_columns(old)
        # A limit can lie beyond the draws, where the function may turn back or be undefined.
        both_new = np.hstack([self.draws, new])
        found: dict = {}
        if len(old) == 1:
            low, high = old[0]
            is_inside = (low <= self._old_draws[0]) & (self._old_draws[0] <= high)
            order = np.argsort(np.append(self._old_draws[0, is_inside], old))
            inside = np.hstack([self.draws[:, is_inside], new])
            found = dict(enumerate(map(_range_of, inside[:, order])))
        for values in np.hstack([self._old_draws, old]):
            ordered = both_new[:, np.argsort(values)]
            rises = (ordered[:, 1:] >= ordered[:, :-1]).all(axis=1)
            falls = (ordered[:, 1:] <= ordered[:, :-1]).all(axis=1)
            for i in np.flatnonzero(rises != falls):
                found[i] = np.sort(new[i])
        return found


def _range_of(values: Array) -> tuple:
    """The ends of a function's values. It has none if it leaps across 0 from one to the other.

    That is what 1 / x does at 0, where its ends would only tell how near the nearest draw came.
    """
    least, greatest = np.fmin.reduce(values), np.fmax.reduce(values)  # These skip NaN.
    if least < 0 < greatest and greatest - least in abs(np.diff(values)):
        return -np.inf, np.inf
    return least, greatest
