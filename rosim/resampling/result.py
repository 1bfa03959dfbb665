"""What `bootstrap` returns."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim._base.digits import in_step
from rosim._base.inputs import RosimWarning, as_level, check_choice, check_function
from rosim.resampling import intervals, notes
from rosim.resampling.facts import Facts
from rosim.resampling.intervals import Evidence
from rosim.resampling.jackknife import Jackknife, Pulls
from rosim.resampling.report import Labels, Report, histogram
from rosim.resampling.transform import Transform
from rosim.stats.base import Traits
from rosim.summaries import Interval, too_few_draws

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A statistic's bootstrap distribution. It displays as a small table with its notes.

    For a statistic with several named values, `estimate`, `se` and `bias` are Series, and
    `draws` and `interval()` are DataFrames.
    """

    _labels: Labels
    _estimate: np.ndarray
    _draws: np.ndarray
    _facts: Facts
    _make_jackknife: Callable[[], Jackknife] | None
    _make_t_values: Callable[[], tuple[np.ndarray, np.ndarray]] | None
    _source: "tuple[Result, Transform] | None" = None
    """The result that this one was made from by `apply`, and the function."""

    @property
    def estimate(self) -> Any:
        """The statistic of the data themselves."""
        return self._labels.put_on(self._estimate)

    @property
    def draws(self) -> Any:
        """The statistic of each resample in which it was defined."""
        return self._labels.put_on(self._draws)

    @property
    def n_undefined(self) -> int:
        """How many resamples were left out because the statistic was undefined in them."""
        return self._facts.n_sims - self._draws.shape[1]

    @property
    def se(self) -> Any:
        """The standard error: the sd of the draws."""
        return self._labels.put_on([found.se for found in self._sorted])

    @property
    def bias(self) -> Any:
        """The mean of the draws minus the estimate."""
        return self._labels.put_on([found.bias for found in self._sorted])

    @property
    def notes(self) -> list[str]:
        """Reasons not to trust this result, each with what to do. Empty for healthy input."""
        about: dict[str, list[str]] = {}
        for i, name in enumerate(self._labels.rows):
            for note in notes.on_value(self._evidence(i, "guarded")):
                about.setdefault(note, []).append(str(name))
        on_values = [
            note if self._labels.names is None else f"{', '.join(names)}: {note}"
            for note, names in about.items()
        ]
        too_few = too_few_draws(self._draws.shape[1], 0.95)
        found_notes = [self._facts.undefined, *on_values, *notes.on_design(self._facts), too_few]
        return [note for note in found_notes if note]

    def interval(self, level: float = 0.95, method: str = "guarded") -> Any:
        """A confidence interval, as `(low, high)`.

        `method` is one of:

        - "percentile": the central share `level` of the draws.
        - "expanded": the percentile interval, widened to allow for a small sample.
        - "guarded": the percentile interval, with either end moved out to where a formula for
          small samples reaches: the jackknife t interval, Wilson's for a share, or the expanded
          interval for a quantile.
        - "basic": the percentile interval, reflected about the estimate.
        - "normal": so many standard errors on each side of the estimate minus the bias.
        - "bca": the percentile interval, shifted to correct for bias and skew.
        - "studentized": Student's interval, with a table of t that is made by resampling.
        """
        if problem := too_few_draws(self._draws.shape[1], as_level(level)):
            warnings.warn(problem, RosimWarning, stacklevel=2)
        limits = self._limits(level, method)
        if self._labels.names is None:
            return Interval(*limits[0].tolist())
        return pd.DataFrame(limits, index=self._labels.names, columns=["low", "high"])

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
        return self._report(self.to_frame(level, method), level, method)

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
        change = Transform(function, self._labels, self._estimate, self._draws)
        jackknife = None
        if self._make_jackknife:
            jackknife = replace(self._jackknife, values=change.of_columns(self._jackknife.values))
        # The new values need not be shares, smooth or within the old bounds.
        groups = [replace(group, n_yes=None) for group in self._facts.groups]
        traits = Traits(is_smooth=False if self._facts.traits.is_smooth is False else None)
        facts = replace(self._facts, groups=groups, traits=traits)
        labels = Labels(change.label, change.names)
        return Result(labels, change.estimate, change.draws, facts, jackknife, None, (self, change))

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

        i = self._labels.position(name)
        limits = np.atleast_2d(self.interval(level, method))[i]
        title = f"Bootstrap distribution from {self._draws.shape[1]:,} resamples"
        options["ax"] = ax
        ax = histogram(self._draws[i], title, self._labels.rows[i], "resamples", options)
        plot.mark(self._estimate[i], "estimate", linestyle="-", ax=ax)
        return plot.span(limits, f"{100 * level:g}% interval", ax=ax)

    def __repr__(self) -> str:
        return repr(self._default_report())

    def _repr_html_(self) -> str:
        return self._default_report()._repr_html_()

    def _limits(self, level: float, method: str) -> np.ndarray:
        method = str(method).lower()
        check_choice(method, "method", intervals.METHODS)
        limits = {}
        if self._source and self._source[1].rescales:
            source, change = self._source
            limits = change.limits(source._limits(level, method))
        for i in set(range(len(self._draws))) - set(limits):
            limits[i] = intervals.METHODS[method](self._evidence(i, method), level)
        return np.array([limits[i] for i in sorted(limits)])

    def _evidence(self, i: int, method: str) -> Evidence:
        """The numbers that a method needs for the i-th value."""
        found = self._sorted[i]
        if method == "studentized":
            se, t = self._t_values
            return replace(found, t_values=(se[i], t[i]))
        if method == "bca" or (method == "guarded" and found.wants_jackknife):
            return replace(found, pulls=self._pulls[i])
        return found

    @cached_property
    def _sorted(self) -> list[Evidence]:
        each = zip(np.sort(self._draws), self._estimate, strict=True)
        return [Evidence(draws, estimate, self._facts) for draws, estimate in each]

    @cached_property
    def _pulls(self) -> list[Pulls]:
        return [self._jackknife.pulls(i) for i in range(len(self._draws))]

    @cached_property
    def _jackknife(self) -> Jackknife:
        if self._make_jackknife is None:
            raise ValueError(
                "This interval leaves out one unit at a time, and with a scheme of your own "
                "rosim cannot know what a unit is. Use the default interval."
            )
        return self._make_jackknife()

    @cached_property
    def _t_values(self) -> tuple[np.ndarray, np.ndarray]:
        if self._make_t_values is None:
            raise ValueError(
                "The studentized interval needs each resample's own se, which apply does not "
                "have. Bootstrap a function that returns the value that you want."
            )
        return self._make_t_values()

    def _frame(self, limits: np.ndarray) -> pd.DataFrame:
        numbers = np.column_stack([self._estimate, np.ravel(self.se), limits])
        return pd.DataFrame(numbers, self._labels.rows, ["estimate", "se", "low", "high"])

    def _default_report(self) -> Report:
        return self._report(self._frame(self._limits(0.95, "guarded")), 0.95, "guarded")

    def _report(self, frame: pd.DataFrame, level: float, method: str) -> Report:
        rows = []
        for estimate, se, low, high in frame.to_numpy():
            rows.append(in_step([estimate, se, low, high], se or (high - low) / 4, digits=2))
        method = method.lower()
        used = [self._evidence_behind(i, method) for i in range(len(rows))]
        interval = f"{100 * level:g}% {intervals.name_of(method, used)}"
        caption = f"{self._facts.n_sims:,} resamples of {self._facts.caption}; {interval}"
        return Report(pd.DataFrame(rows, list(frame.index), frame.columns), caption, self.notes)

    def _evidence_behind(self, i: int, method: str) -> Evidence:
        """After `apply`, a value's limits may be those of an old value, rescaled."""
        if self._source and i in self._source[1].rescales:
            source, change = self._source
            return source._evidence_behind(change.rescales[i], method)
        return self._evidence(i, method)
