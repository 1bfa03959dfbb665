"""What `bootstrap` returns."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim._base.digits import in_step
from rosim._base.inputs import RosimWarning, as_level, check_choice, check_function
from rosim.resampling import intervals, notes
from rosim.resampling.facts import Facts, facts_about
from rosim.resampling.guards import Guard, guard_for
from rosim.resampling.intervals import Evidence
from rosim.resampling.jackknife import pulls
from rosim.resampling.plan import Plan
from rosim.resampling.report import Report, histogram, position
from rosim.resampling.transform import Transform
from rosim.stats.base import Statistic
from rosim.summaries import Interval, too_few_draws

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INTERVAL_NAMES = {"guarded": "expanded percentile", "expanded": "expanded percentile", "bca": "BCa"}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A statistic's bootstrap distribution. It displays as a small table with its notes.

    For a statistic with several named values, `estimate`, `se` and `bias` are Series, and
    `draws` and `interval()` are DataFrames.
    """

    _statistic: Statistic
    _draws: np.ndarray
    _plan: Plan
    _n_sims: int
    _undefined: str
    """What to say of the draws that were undefined, if any were."""
    _make_left_out: Callable[[], np.ndarray] | None
    _make_t_values: Callable[[], tuple[np.ndarray, np.ndarray]] | None
    _source: "Result | None" = None
    """The result that this one was made from by `apply`."""

    @property
    def estimate(self) -> Any:
        """The statistic of the data themselves."""
        return self._statistic.labelled(self._statistic.estimate)

    @property
    def draws(self) -> Any:
        """The statistic of each resample in which it was defined. Some may be infinite."""
        return self._statistic.labelled(self._draws)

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
        facts = self._facts
        is_share = facts.groups[0].n_yes is not None
        looks_at_pulls = facts.is_smooth and not is_share and not facts.design.has_model
        about: dict[str, list[str]] = {}
        for i, name in enumerate(self._statistic.row_names):
            found = replace(self._sorted[i], pulls=self._pulls(i) if looks_at_pulls else None)
            for note in notes.on_value(found):
                about.setdefault(note, []).append(str(name))
        on_values = [
            note if self._statistic.names is None else f"{', '.join(names)}: {note}"
            for note, names in about.items()
        ]
        too_few = too_few_draws(self._draws.shape[1], 0.95)
        found_notes = [self._undefined, *on_values, *notes.on_design(facts), too_few]
        return [note for note in found_notes if note]

    def interval(self, level: float = 0.95, method: str = "guarded") -> Any:
        """A confidence interval, as `(low, high)`.

        `method` is one of:

        - "percentile": the central share `level` of the draws.
        - "expanded": the percentile interval, widened to allow for a small sample.
        - "guarded": the expanded interval. But a share, an sd, least squares, a difference of
          means and a mean in strata each have a textbook interval, and get the wider of that and
          the percentile interval at each end.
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
        return self._frame(np.atleast_2d(self.interval(level, method)))

    def summary(self, level: float = 0.95, method: str = "guarded") -> Report:
        """The table, caption and notes that the result displays, for any level and method."""
        limits, name = self._limits(as_level(level), method)
        frame, rows = self._frame(limits), []
        for estimate, se, low, high in frame.to_numpy():
            spread = se if 0 < se < np.inf else np.fmin(high - low, abs(estimate) or np.inf) / 4
            rows.append(in_step([estimate, se, low, high], spread, digits=2))
        table = pd.DataFrame(rows, list(frame.index), frame.columns).replace("nan", "none")
        resamples = f"{self._n_sims:,} resamples of {self._facts.design.caption}"
        too_few = too_few_draws(self._draws.shape[1], level) if level > 0.95 else None
        found_notes = [*self.notes, too_few] if too_few else self.notes
        return Report(table, f"{resamples}; {100 * level:g}% {name}", found_notes)

    def apply(self, function: Callable[[Any], Any]) -> "Result":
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
        left_out = self._make_left_out and partial(_changed, change, self._make_left_out)
        return replace(
            self,
            _statistic=change,
            _draws=change.draws,
            _make_left_out=left_out,
            _make_t_values=None,
            _source=self,
        )

    def plot(
        self,
        name: Hashable | None = None,
        *,
        level: float = 0.95,
        method: str = "guarded",
        ax: "Axes | None" = None,
        **options: Any,
    ) -> "Axes":
        """A histogram of the draws, with the estimate and the interval.

        `name` picks one of several values; by default the first that is not the intercept. Other
        keywords go to `rosim.plot.histogram`.
        """
        from rosim import plot

        i = position(name, self._statistic.row_names)
        limits = np.atleast_2d(self.interval(level, method))[i]
        title = f"Bootstrap distribution from {self._draws.shape[1]:,} resamples"
        options["ax"] = ax
        ax = histogram(self._draws[i], title, self._statistic.row_names[i], "resamples", options)
        plot.mark(self._statistic.estimate[i], "estimate", linestyle="-", ax=ax)
        if np.isnan(limits).any():
            return ax
        limits = np.where(np.isinf(limits), ax.get_xlim(), limits)
        return plot.span(limits, f"{100 * level:g}% interval", ax=ax)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def _limits(self, level: float, method: str) -> tuple[np.ndarray, str]:
        """A row of two limits for each value, and what a caption calls them."""
        method = str(method).lower()
        check_choice(method, "method", intervals.METHODS)
        guard = self._guard if method == "guarded" else None
        name = INTERVAL_NAMES.get(method, method) + " interval"
        if guard:
            name = name if self._facts.design.units else "percentile interval"
            name += f", guarded by {guard.name}"
        limits = {}
        if self._source and isinstance(self._statistic, Transform):
            old_limits, old_name = self._source._limits(level, method)
            limits = self._statistic.limits(old_limits)
            name = old_name if limits else name
        with np.errstate(all="ignore"):
            textbook = guard.limits(level) if guard else [None] * len(self._draws)
        for i in set(range(len(self._draws))) - set(limits):
            found = replace(self._sorted[i], guard=textbook[i])
            if method == "bca":
                found = replace(found, pulls=self._pulls(i))
            elif method == "studentized":
                found = replace(found, t_values=[each[i] for each in self._t_values])
            limits[i] = intervals.METHODS[method](found, level)
        return np.array([limits[i] for i in sorted(limits)]), name

    def _pulls(self, i: int) -> np.ndarray:
        strata = self._facts.design.strata
        return pulls(self._left_out[i], strata.codes if strata else None)

    @cached_property
    def _facts(self) -> Facts:
        facts = facts_about(self._plan)
        return replace(facts, is_function=True, sign="") if self._source else facts

    @cached_property
    def _guard(self) -> Guard | None:
        with np.errstate(all="ignore"):
            return None if self._source else guard_for(self._plan, self._facts, self._sorted[0].se)

    @cached_property
    def _sorted(self) -> list[Evidence]:
        each = zip(np.sort(self._draws), self._statistic.estimate, strict=True)
        return [Evidence(draws, estimate, self._facts) for draws, estimate in each]

    @cached_property
    def _left_out(self) -> np.ndarray:
        if self._make_left_out is None:
            raise ValueError(
                "This interval leaves out one unit at a time, and with a scheme of your own "
                "rosim cannot know what a unit is. Use the default interval."
            )
        return self._make_left_out()

    @cached_property
    def _t_values(self) -> tuple[np.ndarray, np.ndarray]:
        if self._make_t_values is None:
            raise ValueError(
                "The studentized interval needs each resample's own se, which apply does not "
                "have. Bootstrap a function that returns the value that you want."
            )
        return self._make_t_values()

    def _frame(self, limits: np.ndarray) -> pd.DataFrame:
        numbers = np.column_stack([self._statistic.estimate, np.ravel(self.se), limits])
        return pd.DataFrame(numbers, self._statistic.row_names, ["estimate", "se", "low", "high"])


def _changed(change: Transform, make_left_out: Callable[[], np.ndarray]) -> np.ndarray:
    return change.of_columns(make_left_out())
