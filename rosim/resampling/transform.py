"""A user's function of a result's values, for `Result.apply`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rosim.resampling.batches import collect
from rosim.resampling.report import Labels
from rosim.stats.function import Function, as_values, quietly


class Transform(Function):
    """Like a statistic, but its data are the values of one draw."""

    def __init__(
        self, function: Callable[[Any], Any], labels: Labels, estimate: Any, draws: np.ndarray
    ) -> None:
        super().__init__(function)
        name = "function" if self.label == "statistic" else self.label
        self.label = f"{name} of {labels.label}" if labels.names is None else name
        self._old_labels, self._old_draws = labels, draws
        self._find_estimate(estimate)
        self.draws = self.of_columns(draws)
        self._check_defined()
        self.rescales = _rescalings(draws, self.draws)
        """For each new value that only changes the scale of an old one, that old one's place."""

    def of_columns(self, values: np.ndarray) -> np.ndarray:
        with quietly():
            if isinstance(self.function, np.ufunc):
                return self.function(values)
            each = [self.of(self._old_labels.put_on(column)) for column in values.T]
        return collect([each], len(self.estimate), len(each)).values

    def limits(self, old: np.ndarray) -> dict[int, np.ndarray]:
        """From the old values' limits, those of the new values that rescale them."""
        new = self.of_columns(old)
        # A limit can lie beyond the draws, where the function may turn back or be undefined.
        still = _rescalings(np.hstack([self._old_draws, old]), np.hstack([self.draws, new]))
        return {i: np.sort(new[i]) for i in still}

    def _find_estimate(self, old: np.ndarray) -> None:
        with quietly():
            tries = [as_values(self.function(self._old_labels.put_on(old))) for _ in range(5)]
        self.estimate, self.names = tries[0]
        if not all(np.array_equal(values, self.estimate, equal_nan=True) for values, _ in tries):
            raise ValueError(
                "Your function draws random numbers, so it has no estimate and no confidence "
                "interval. For the range of a new observation, add the noise to the draws, and "
                "summarise them: rosim.interval(result.apply(line).draws + noise)."
            )

    def _check_defined(self) -> None:
        undefined = ~np.isfinite(self.draws + self.estimate[:, None]).all(axis=0)
        if undefined.any():
            raise ValueError(
                f"Your function is undefined for the estimate or for some draws "
                f"({undefined.sum():,} of {len(undefined):,}), as the log of a negative number is. "
                "To leave those out would cut off one tail. Use a function that is defined for "
                "them all."
            )


def _rescalings(old: np.ndarray, new: np.ndarray) -> dict[int, int]:
    """Pair each row of `new` with a row of `old` with which it only rises or only falls, if any."""
    found: dict[int, int] = {}
    for j, values in enumerate(old):
        steps = np.diff(new[:, np.argsort(values)])
        for i in np.flatnonzero((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)):
            found.setdefault(int(i), j)
    return found
