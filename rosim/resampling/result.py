"""What `bootstrap` returns."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import RosimWarning, as_level, check_choice, check_function, in_step
from rosim.resampling import intervals, notes
from rosim.resampling.facts import Facts
from rosim.resampling.guards import guard_for
from rosim.resampling.intervals import OUTWARDS, Evidence
from rosim.resampling.jackknife import jackknife, pulls
from rosim.resampling.plan import Plan
from rosim.resampling.report import Outcome, Report
from rosim.resampling.studentized import t_values
from rosim.resampling.transform import Transform
from rosim.summaries import Interval, too_few_draws

COLUMNS = ["estimate", "se", "low", "high"]


@dataclass(frozen=True, eq=False, repr=False)
class Result(Outcome):
    """A statistic's bootstrap distribution. It displays as a small table with its notes.

    For a statistic with several named values, `estimate`, `se` and `bias` are Series, and
    `draws` and `interval()` are DataFrames.
    """

    _plan: Plan
    _n_sims: int
    _undefined: str
    """What to say of the draws that were undefined, if any were."""
    _known_left_out: Any
    _seed: Any
    """For the new resamples of the studentized interval."""
    _source: "Result | None" = None
    """The result that this one was made from by `apply`."""

    @property
    def estimate(self) -> Any:
        """The statistic of the data themselves."""
        return self._statistic.labelled(self._statistic.estimate)

    @property
    def n_undefined(self) -> int:
        """How many resamples were left out because the statistic was undefined in them."""
        return self._n_sims - self._draws.shape[1]

    @property
    def se(self) -> Any:
        """The standard error: the sd of the draws."""
        return self._statistic.labelled([found.se for found in self._sorted])

    @property
    def bias(self) -> Any:
        """The mean of the draws minus the estimate."""
        return self._statistic.labelled([found.bias for found in self._sorted])

    @property
    def notes(self) -> list[str]:
        """Reasons not to trust this result, each with what to do. Empty for healthy input."""
        return self._notes(0.95)

    def _notes(self, level: float) -> list[str]:
        facts = self._facts
        is_smooth = self._plan.statistic.is_smooth
        looks_at_pulls = is_smooth and not facts.is_share and not facts.design.has_model
        about: dict = {}
        for i, name in enumerate(self._statistic.row_names):
            for note in notes.on_value(self._sorted[i], self._pulls(i) if looks_at_pulls else 0):
                about.setdefault(note, []).append(str(name))
        on_values = [
            note if self._statistic.names is None else f"{', '.join(names)}: {note}"
            for note, names in about.items()
        ]
        too_few = too_few_draws(self._draws.shape[1], level)
        on_gaps = self._plan.note_on_gaps()
        found_notes = [self._undefined, *on_values, on_gaps, *notes.on_design(facts), too_few]
        return [note.strip() for note in found_notes if note]

    def interval(self, level: float = 0.95, method: str = "guarded") -> Any:
        """A confidence interval, as `(low, high)`.

        `method` is one of:

        - "percentile": the central share `level` of the draws.
        - "expanded": the percentile interval, widened to allow for a small sample.
        - "guarded": the expanded interval. But a share, an sd, least squares, a difference of
          means and a mean in strata each have a textbook interval, and each end moves out to that
          interval's if it reaches further.
        - "basic": the percentile interval, reflected about the estimate.
        - "normal": so many standard errors on each side of the estimate minus the bias.
        - "bca": the percentile interval, shifted to correct for bias and skew.
        - "studentized": Student's interval, with a table of t that is made by resampling.
        """
        if problem := too_few_draws(self._draws.shape[1], as_level(level)):
            warnings.warn(problem, RosimWarning, stacklevel=2)
        limits, _ = self._limits(level, method)
        if np.isnan(limits).all():
            warnings.warn(f"The draws never vary. {notes.NO_LIMITS}", RosimWarning, stacklevel=2)
        if self._statistic.names is None:
            return Interval(*limits[0].tolist())
        return pd.DataFrame(limits, index=self._statistic.names, columns=["low", "high"])

    def to_frame(self, level: float = 0.95, method: str = "guarded") -> pd.DataFrame:
        """The estimate, se, low and high, unrounded, with a row for each value.

        >>> import numpy as np
        >>> import rosim
        >>> rosim.bootstrap(range(1, 102), np.median, rng=1).to_frame().round()
                estimate   se   low  high
        median      51.0  5.0  41.0  61.0
        """
        limits = np.atleast_2d(self.interval(level, method))
        numbers = np.column_stack([self._statistic.estimate, np.ravel(self.se), limits])
        return pd.DataFrame(numbers, self._statistic.row_names, COLUMNS)

    def summary(self, level: float = 0.95, method: str = "guarded") -> Report:
        """The table, caption and notes that the result displays, for any level and method."""
        limits, name = self._limits(as_level(level), method)
        rows = []
        for found, (low, high) in zip(self._sorted, limits, strict=True):
            spread = found.se
            if not 0 < spread < np.inf:
                spread = np.fmin(high - low, abs(found.estimate) or np.inf) / 4
            rows.append(in_step([found.estimate, found.se, low, high], spread, digits=2))
        table = pd.DataFrame(rows, list(self._statistic.row_names), COLUMNS).replace("nan", "none")
        resamples = f"{self._n_sims:,} resamples of {self._facts.design.caption}"
        return Report(table, f"{resamples}; {100 * level:g}% {name}", self._notes(max(level, 0.95)))

    def apply(self, function: Callable) -> "Result":
        """The result for a function of the values, such as `np.exp` or a prediction.

        The function gets what `estimate` is, a number or a Series, for each draw. Where it only
        changes the scale of one value, the limits are that function of this result's limits.

        >>> import rosim
        >>> cars = rosim.datasets.load("cars")
        >>> line = rosim.bootstrap(cars, rosim.stats.ols("distance ~ speed"), 1000, rng=1)
        >>> round(line.apply(lambda b: b["Intercept"] + 15 * b["speed"]).estimate, 1)
        41.4
        """
        check_function(function, "function", "result.apply(np.exp)")
        change = Transform(function, self._statistic, self._draws)
        undefined = self._undefined
        if n_lost := self._draws.shape[1] - change.draws.shape[1]:
            undefined += (
                f" Your function has no value for {n_lost:,} draws with infinite parts, which are "
                "left out. They were among the most extreme, so the interval may be too narrow."
            )
        return replace(
            self, _statistic=change, _draws=change.draws, _undefined=undefined, _source=self
        )

    def plot(
        self,
        name: Hashable | None = None,
        *,
        level: float = 0.95,
        method: str = "guarded",
        **options: Any,
    ) -> Any:
        """A histogram of the draws, with the estimate and the interval.

        `name` picks one of several values; by default the first that is not the intercept. Other
        keywords, such as `ax=`, go to `rosim.plot.histogram`.
        """
        from rosim import plot

        i = self._position(name)
        limits = np.atleast_2d(self.interval(level, method))[i]
        title = f"Bootstrap distribution from {self._draws.shape[1]:,} resamples"
        ax = self._histogram(i, title, "resamples", options)
        plot.mark(self._statistic.estimate[i], "estimate", linestyle="-", ax=ax)
        if np.isnan(limits).any():
            return ax
        label = f"{100 * level:g}% interval{', which has no end' if np.isinf(limits).any() else ''}"
        return plot.span(np.where(np.isinf(limits), ax.get_xlim(), limits), label, ax=ax)

    @np.errstate(all="ignore")
    def _limits(self, level: float, method: str) -> tuple[np.ndarray, str]:
        """A row of two limits for each value, and what a caption calls them."""
        method = str(method).lower()
        check_choice(method, "method", intervals.METHODS)
        if method == "guarded" and (guard := self._guard):
            of_draws, name = self._limits(level, guard.backs_up)
            textbook = guard.limits(level)
            widest = np.where(OUTWARDS * textbook > OUTWARDS * of_draws, textbook, of_draws)
            return widest, f"{name}, guarded by {guard.name}"
        name = intervals.METHODS[method]
        rescaled = {}
        if self._source:
            old_limits, old_name = self._source._limits(level, method)
            rescaled = self._statistic.limits(old_limits)
            name = old_name if rescaled else name
        limits = []
        for i, found in enumerate(self._sorted):
            if i in rescaled:
                limits.append(rescaled[i])
            elif method == "bca":
                limits.append(intervals.bca(found, level, self._pulls(i)))
            elif method == "studentized":
                se, t = self._t_values
                limits.append(intervals.studentized(found, level, se[i], t[i]))
            else:
                limits.append(getattr(intervals, method)(found, level))
        return np.array(limits), name

    def _pulls(self, i: int) -> np.ndarray:
        return pulls(self._left_out[i], self._plan.design)

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self._plan, self._statistic)

    @cached_property
    def _guard(self) -> Any:
        return None if self._source else guard_for(self._plan, self._facts, self._sorted[0].se)

    @cached_property
    def _sorted(self) -> list[Evidence]:
        each = zip(np.sort(self._draws), self._statistic.estimate, strict=True)
        return [Evidence(draws, estimate, self._facts) for draws, estimate in each]

    @cached_property
    def _left_out(self) -> np.ndarray:
        if self._source:
            return self._statistic.of_columns(self._source._left_out)
        known = self._known_left_out
        return jackknife(self._plan) if known is None else known

    @cached_property
    def _t_values(self) -> tuple:
        if self._source:
            raise ValueError(
                "The studentized interval needs each resample's own se, which apply does not "
                "have. Bootstrap a function that returns the value that you want."
            )
        return t_values(self._plan, self._n_sims, self._seed, np.ravel(self.se))
