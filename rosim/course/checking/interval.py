"""An exercise that asks for a bootstrap interval, by whichever method the learner prefers."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from rosim import Result, bootstrap, schemes, stats
from rosim.course.checking.kinds import SEED, Mistake, Numbers, Summary

METHODS = ("guarded", "percentile", "expanded", "basic", "normal", "se", "bca", "studentized")
"""Those of `Result.interval`, and "se": so many standard errors on each side of the estimate."""

Z = 4
"""Standard errors allowed at each end. With only two numbers to test, it is less than for draws."""

SMOOTH = stats.mean, stats.sd, stats.correlation, stats.ols
MOST_NESTED = 2000
"""The resamples behind a studentized interval, unless the statistic is one of those."""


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
    n_reference: int = 0
    """The number of resamples that stand for the truth. By default, four times `n`."""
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
    def reference(self) -> Result:
        return self._resample(self.n_reference or 4 * self.n, SEED)

    def made_with(self, mistake: Mistake) -> Any:
        other = super().made_with(mistake)
        if set(mistake.changes) == {"level"}:
            vars(other)["reference"] = self.reference
        return other

    def answer(self, rng: np.random.Generator) -> Any:
        result = self._resample(self.n, rng)
        each = (self._ends(result, self.level, method) for method in rng.permutation(self.methods))
        return next(ends for ends in each if np.isfinite(ends).all())

    def distance(self, summary: Summary) -> float:
        """0 or infinity. A slow method is tried only if no earlier one fits."""
        return 0 if any(self._fits(summary["numbers"], m) for m in self.methods) else np.inf

    def _fits(self, ends: list[float], method: str) -> bool:
        """Whether both ends lie between the method's ends at a lower and at a higher level.

        Chance moves the share of draws beyond an end. The root of a small share of n draws has a
        standard error of 1 / (2 √n), whatever their ties and skew.
        """
        sizes = np.array([self.n, len(self.reference.draws)])
        if method == "studentized" and self._is_nested:
            sizes = sizes.clip(max=MOST_NESTED)
        error = np.sqrt(sum(1 / sizes)) / 2
        roots = np.sqrt((1 - self.level) / 2) + Z * error * np.array([-1, 1])
        levels = 1 - 2 * roots.clip(0.001, 0.7) ** 2
        least, most = np.sort([self._ends(self.reference, x, method) for x in levels], axis=0)
        slack = 2e-7 * np.abs(ends) + 1e-12
        return all((least - slack <= ends) & (ends <= most + slack))

    @property
    def _is_nested(self) -> bool:
        each = getattr(self.statistic, "inner", self.statistic)  # in a comparison of two groups
        has_formula = each is np.mean or isinstance(each, SMOOTH)
        return not (has_formula and isinstance(self.scheme, schemes.Rows | schemes.Clusters))

    def _resample(self, n: int, rng: Any) -> Result:
        return bootstrap(self.data, self.statistic, n, scheme=self.scheme, rng=rng)

    def _ends(self, result: Result, level: float, method: str) -> np.ndarray:
        """NaN if the method does not exist for these data."""
        try:
            with warnings.catch_warnings(action="ignore"):
                table = result.to_frame(level, "normal" if method == "se" else method)
        except ValueError:
            if method not in ("bca", "studentized"):
                raise
            return np.full(2, np.nan)
        if len(table) > 1 and self.name not in table.index:
            raise ValueError(f"Give Interval one of these as name=: {list(table.index)}.")
        estimate, _, low, high = table.loc[self.name] if len(table) > 1 else table.iloc[0]
        shift = estimate - (low + high) / 2 if method == "se" else 0
        return np.array([low, high]) + shift
