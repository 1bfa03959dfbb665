"""An exercise that asks for a bootstrap interval, by whichever method the learner prefers."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from rosim import Result, bootstrap, schemes
from rosim.course.checking.kinds import SEED, Mistake, Numbers, Summary

METHODS = ("guarded", "percentile", "expanded", "basic", "normal", "se", "bca", "studentized")
"""Those of `Result.interval`, and "se": so many standard errors on each side of the estimate."""

Z = 4
"""Standard errors allowed at each end. With only two numbers to test, it is less than for draws."""

N_ROUGH = 2500
"""Enough resamples to show that most wrong answers are no studentized interval, which is slow."""


@dataclass(frozen=True)
class Interval(Numbers):
    """The answer is the two ends of a bootstrap interval from at least `n` resamples.

    `data`, `statistic` and `scheme` are as for `rosim.bootstrap`. `name` picks one of several
    values, such as a coefficient. An interval by any one of the `methods` passes.
    """

    data: Any
    statistic: Any
    _: KW_ONLY
    scheme: Any = schemes.Rows()  # noqa: RUF009 (it cannot change)
    name: Any = None
    level: float = 0.95
    n: int = 10_000
    n_reference: int = 20_000
    """The number of resamples that stand for the truth."""
    methods: Sequence[str] = METHODS
    size = 2

    @property
    def likely(self) -> list[Mistake]:
        """The teacher's mistakes, the other usual levels, and single rows in place of a scheme."""
        mistakes = [
            Mistake(f"That fits a {level:.0%} interval, not a {self.level:.0%} one.", level=level)
            for level in (0.9, 0.95, 0.99)
            if level != self.level
        ]
        if isinstance(self.scheme, schemes.Clusters | schemes.Blocks):
            message = "That fits resamples of single rows, but these rows are not independent."
            mistakes.append(Mistake(message, scheme=schemes.Rows()))
        return [*self.mistakes, *mistakes]

    @cached_property
    def _reference(self) -> Callable[[int], Result]:
        """The truth, from so many resamples."""
        return cache(lambda n: self._resample(n, SEED))

    def made_with(self, mistake: Mistake) -> Any:
        other = super().made_with(mistake)
        if set(mistake.changes) <= {"level", "name"}:
            vars(other)["_reference"] = self._reference
        return other

    def answer(self, rng: np.random.Generator) -> Any:
        result = self._resample(self.n, rng)
        each = (self._ends(result, self.level, method) for method in rng.permutation(self.methods))
        return next(ends for ends in each if np.isfinite(ends).all())

    def passes(self, summary: Summary) -> bool:
        """A slow method is tried only if no earlier one fits."""
        for method in self.methods:
            sizes = [N_ROUGH, self.n_reference] if method == "studentized" else [self.n_reference]
            if all(self._fits(summary["numbers"], method, n) for n in sizes):
                return True
        return False

    def _fits(self, ends: list[float], method: str, n_truth: int) -> bool:
        """Whether both ends lie between the method's ends at a lower and at a higher level.

        Chance moves the share of draws beyond an end. The root of a small share of n draws has a
        standard error of 1 / (2 √n), whatever their ties and skew.
        """
        truth, n_answer = self._reference(n_truth), self.n
        if np.isnan(self._ends(truth, self.level, method)).all():
            return False
        if method == "studentized" and (n_used := truth._t_values[1].shape[1]) < n_truth:
            # An inner bootstrap stops short of all the resamples, and so did the learner's.
            n_truth, n_answer = n_used, min(n_used, n_answer)
        error = np.sqrt(1 / n_answer + 1 / n_truth) / 2
        roots = np.sqrt((1 - self.level) / 2) + Z * error * np.array([-1, 1])
        levels = 1 - 2 * roots.clip(0.001, 0.7) ** 2
        least, most = np.sort([self._ends(truth, level, method) for level in levels], axis=0)
        slack = 2e-7 * np.abs(ends) + 1e-12
        return all((least - slack <= ends) & (ends <= most + slack))

    def _resample(self, n: int, rng: Any) -> Result:
        return bootstrap(self.data, self.statistic, n, scheme=self.scheme, rng=rng)

    def _ends(self, result: Result, level: float, method: str) -> np.ndarray:
        """NaN if the method does not exist for these data."""
        names = list(getattr(result.estimate, "index", []))
        if len(names) > 1 and self.name not in names:
            raise ValueError(f"Give Interval one of these as name=: {names}.")
        row = names.index(self.name) if len(names) > 1 else 0
        try:
            with warnings.catch_warnings(action="ignore"):  # Far levels would ask for more draws.
                each = result.interval(level, "normal" if method == "se" else method)
        except ValueError:
            if method not in ("bca", "studentized"):
                raise
            return np.full(2, np.nan)
        ends = np.atleast_2d(each)[row]
        return ends + np.ravel(result.bias)[row] if method == "se" else ends
