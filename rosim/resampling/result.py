"""What `bootstrap` returns."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim.digits import in_step
from rosim.inputs import RosimWarning, as_level, check_choice, check_function
from rosim.literal import literal_label
from rosim.resampling import intervals, notes
from rosim.resampling.facts import Facts
from rosim.resampling.jackknife import Jackknife, Pulls
from rosim.resampling.report import Report, position
from rosim.resampling.transform import Transform, sources
from rosim.stats.base import labelled
from rosim.summaries import Interval, too_few_draws

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A statistic's bootstrap distribution. It displays as a small table with its notes.

    For a statistic with several named values, `estimate`, `se` and `bias` are Series, and
    `draws` and `interval()` are DataFrames.
    """

    _label: str
    _names: pd.Index | None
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
        return labelled(self._estimate, self._names)

    @property
    def draws(self) -> Any:
        """The statistic of each resample in which it was defined."""
        return labelled(self._draws, self._names)

    @property
    def n_undefined(self) -> int:
        """How many resamples were left out because the statistic was undefined in them."""
        return self._facts.n_sims - self._draws.shape[1]

    @property
    def se(self) -> Any:
        """The standard error: the sd of the draws."""
        return labelled(np.array([found.se for found in self._evidence]), self._names)

    @property
    def bias(self) -> Any:
        """The mean of the draws minus the estimate."""
        return labelled(np.array([found.bias for found in self._evidence]), self._names)

    @property
    def notes(self) -> list[str]:
        """Reasons not to trust this result, each with what to do. Empty for healthy input."""
        about: dict[str, list[str]] = {}
        for name, found in zip(self._row_names(), self._evidence, strict=True):
            for note in notes.on_value(found):
                about.setdefault(note, []).append(str(name))
        on_values = [
            note if self._names is None else f"{', '.join(names)}: {note}"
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
        if self._names is None:
            return Interval(*limits[0].tolist())
        return pd.DataFrame(limits, index=self._names, columns=["low", "high"])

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
        change = Transform(function, self._estimate, self._names, self._label)
        draws = change.of_draws(self._draws)
        jackknife = self._make_jackknife and replace(
            self._jackknife, values=change.of(self._jackknife.values)
        )
        groups = [replace(group, n_yes=None) for group in self._facts.groups]
        is_smooth = None if self._facts.is_smooth else self._facts.is_smooth
        unknown: dict[str, Any] = {"sign": "", "bounds": (-np.inf, np.inf), "is_smooth": is_smooth}
        facts = replace(self._facts, groups=groups, **unknown)
        parts = change.label, change.names, change.estimate, draws, facts, jackknife
        return Result(*parts, None, (self, change))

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

        i = position(self._row_names(), name)
        limits = np.atleast_2d(self.interval(level, method))[i]
        labels: dict[str, Any] = {
            "title": f"Bootstrap distribution from {self._draws.shape[1]:,} resamples",
            "xlabel": literal_label(self._row_names()[i]),
            "ylabel": "Density" if options.get("density") else "Number of resamples",
        }
        ax = plot.histogram(self._draws[i], ax=ax, **labels | options)
        plot.mark(self._estimate[i], "estimate", linestyle="-", ax=ax)
        return plot.span(limits, f"{100 * level:g}% interval", ax=ax)

    def __repr__(self) -> str:
        return repr(self._default_report())

    def _repr_html_(self) -> str:
        return self._default_report()._repr_html_()

    def _limits(self, level: float, method: str) -> np.ndarray:
        check_choice(method := str(method).lower(), "method", intervals.METHODS)
        limits, rescaled = intervals.METHODS[method], self._rescaled(level, method)
        each = enumerate(self._evidence)
        return np.array([rescaled[i] if i in rescaled else limits(one, level) for i, one in each])

    def _rescaled(self, level: float, method: str) -> dict[int, np.ndarray]:
        """After `apply`, the limits of the values that only change the scale of an old one."""
        if self._source is None or not any(j is not None for j in self._old_places):
            return {}
        source, change = self._source
        old = source._limits(level, method)
        new = change.of(old)
        # A limit can lie beyond the draws, where the function may turn back or be undefined.
        still = sources(np.hstack([source._draws, old]), np.hstack([self._draws, new]))
        return {i: np.sort(new[i]) for i, j in enumerate(still) if j is not None}

    @cached_property
    def _old_places(self) -> list[int | None]:
        return sources(self._source[0]._draws, self._draws) if self._source else []

    @cached_property
    def _evidence(self) -> list[intervals.Evidence]:
        return [
            intervals.Evidence(
                np.sort(draws),
                self._estimate[i],
                self._facts,
                partial(self._pulls, i),
                partial(self._t_values_of, i),
            )
            for i, draws in enumerate(self._draws)
        ]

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

    def _pulls(self, i: int) -> Pulls:
        return self._jackknife.pulls(i)

    def _t_values_of(self, i: int) -> tuple[float, np.ndarray]:
        return self._t_values[0][i], self._t_values[1][i]

    def _row_names(self) -> list[Any]:
        return [self._label] if self._names is None else list(self._names)

    def _frame(self, limits: np.ndarray) -> pd.DataFrame:
        numbers = np.column_stack([self._estimate, np.ravel(self.se), limits])
        index = self._row_names() if self._names is None else self._names
        return pd.DataFrame(numbers, index, ["estimate", "se", "low", "high"])

    def _default_report(self) -> Report:
        return self._report(self._frame(self._limits(0.95, "guarded")), 0.95, "guarded")

    def _report(self, frame: pd.DataFrame, level: float, method: str) -> Report:
        rows = [in_step(row, row[1] or (row[3] - row[2]) / 4, digits=2) for row in frame.to_numpy()]
        values = self._evidence.copy()
        for i, j in enumerate(self._old_places):
            values[i] = values[i] if j is None else self._source[0]._evidence[j]  # type: ignore[index]
        interval = f"{100 * level:g}% {intervals.name_of(method.lower(), values)}"
        caption = f"{self._facts.n_sims:,} resamples of {self._facts.caption}; {interval}"
        return Report(pd.DataFrame(rows, self._row_names(), frame.columns), caption, self.notes)
