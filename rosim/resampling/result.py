"""What `bootstrap` returns."""

import html
import textwrap
import warnings
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim.columns import listed
from rosim.digits import in_step
from rosim.inputs import RosimWarning, as_level, check_choice
from rosim.literal import literal_html, literal_label
from rosim.resampling import intervals, notes
from rosim.resampling.measure import Measure, Weighted, labelled
from rosim.resampling.routes import plain_blas
from rosim.resampling.sampler import FunctionSampler, Sampler
from rosim.summaries import Interval, too_few_draws

if TYPE_CHECKING:
    from matplotlib.axes import Axes

METHODS = ("guarded", "expanded", "percentile", "basic", "normal", "bca")


class Result:
    """A statistic's bootstrap distribution. It displays as a small table with its notes.

    For a statistic with several named values, `estimate`, `se` and `bias` are Series, and
    `draws` and `interval()` are DataFrames.
    """

    n_undefined: int
    """How many resamples were left out because the statistic was undefined in them."""

    def __init__(
        self, label: str, measure: Measure, sampler: Sampler, draws: np.ndarray, n_undefined: int
    ) -> None:
        self._label, self._measure, self._sampler = label, measure, sampler
        self._draws, self.n_undefined = draws, n_undefined
        self._n_sims, self._trouble = draws.shape[1] + n_undefined, measure.trouble
        if self._needs_guard() and not isinstance(measure, Weighted):
            # Do this now. Later a user's function may mean something else, as a lambda that
            # reads a loop's variable does.
            self._accelerations = self._jackknife()

    @property
    def estimate(self) -> Any:
        """The statistic of the data themselves."""
        return labelled(self._measure.estimate, self._measure.names)

    @property
    def draws(self) -> Any:
        """The statistic of each resample in which it was defined."""
        names = self._measure.names
        draws = self._draws.copy()
        return draws[0] if names is None else pd.DataFrame(draws.T, columns=names, copy=False)

    @property
    def se(self) -> Any:
        """The standard error: the sd of the draws."""
        return labelled(self._se, self._measure.names)

    @property
    def bias(self) -> Any:
        """The mean of the draws minus the estimate."""
        return labelled(self._bias, self._measure.names)

    @property
    def notes(self) -> list[str]:
        """Reasons not to trust this result, each with what to do. Empty for healthy input."""
        return list(self._notes())

    def interval(self, level: float = 0.95, method: str = "guarded") -> Any:
        """A confidence interval, as `(low, high)`.

        `method` is one of:

        - "percentile": the central share `level` of the draws.
        - "expanded": the percentile interval, widened to allow for a small sample.
        - "guarded": the expanded interval, with either end moved further out if the statistic is
          biased or skewed that way. With more than 500 units, or a scheme of your own, it is
          the expanded interval.
        - "basic": the percentile interval, reflected about the estimate.
        - "normal": so many standard errors on each side of the estimate minus the bias.
        - "bca": the percentile interval, shifted to correct for bias and skew.
        """
        level = as_level(level)
        check_choice(method := str(method).lower(), "method", METHODS)
        if problem := too_few_draws(self._draws.shape[1], level):
            warnings.warn(problem, RosimWarning, stacklevel=2)
        limits = self._limits(level, method)
        if self._measure.names is None:
            return Interval(*limits[0].tolist())
        return pd.DataFrame(limits, index=self._measure.names, columns=["low", "high"])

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

        i = self._position(name)
        limits = np.atleast_2d(self.interval(level, method))[i]
        labels: dict[str, Any] = {
            "title": f"Bootstrap distribution from {self._draws.shape[1]:,} resamples",
            "xlabel": literal_label(self._row_names()[i]),
            "ylabel": "Density" if options.get("density") else "Number of resamples",
        }
        ax = plot.histogram(self._draws[i], ax=ax, **labels | options)
        plot.mark(self._measure.estimate[i], "estimate", linestyle="-", ax=ax)
        return plot.span(limits, f"{100 * level:g}% interval", ax=ax)

    @cached_property
    def _sorted(self) -> np.ndarray:
        return np.sort(self._draws)

    @cached_property
    def _se(self) -> np.ndarray:
        gaps = self._draws - self._draws[:, :1]  # exactly 0 if all are equal
        size = np.abs(gaps).max(axis=1, initial=1e-300)  # so that no square overflows or vanishes
        return size * (gaps / size[:, None]).std(axis=1, ddof=1)

    @cached_property
    def _bias(self) -> np.ndarray:
        return (self._draws - self._measure.estimate[:, None]).mean(axis=1)

    @cached_property
    def _accelerations(self) -> np.ndarray:
        if isinstance(self._sampler, FunctionSampler):
            raise ValueError(
                "The BCa interval leaves out one unit at a time, and with a scheme of your own "
                "rosim cannot know what a unit is. Every other method works."
            )
        measure = self._measure
        if not isinstance(measure, Weighted) and not measure.is_steady():
            raise ValueError(
                "The BCa interval calls your function again, and it no longer gives the same "
                "estimate. If it reads a variable that has changed, ask for the interval straight "
                "after bootstrap. If it draws random numbers, use another method."
            )
        return self._jackknife()

    def _jackknife(self) -> np.ndarray:
        with plain_blas():
            return intervals.accelerations(self._measure, self._sampler)

    def _limits(self, level: float, method: str) -> list[np.ndarray]:
        """The two limits for each of the statistic's values."""
        if method in ("guarded", "expanded"):
            z = intervals.expanded_points(level, self._measure, self._sampler)
        else:
            z = intervals.normal_points(level)
        return [self._limits_of(i, z, method) for i in range(len(self._draws))]

    def _limits_of(self, i: int, z: np.ndarray, method: str) -> np.ndarray:
        draws, estimate = self._sorted[i], self._measure.estimate[i]
        match method:
            case "basic":
                return intervals.basic(draws, z, estimate)
            case "normal":
                return estimate - self._bias[i] + z * self._se[i]
            case "bca":
                return intervals.bca(draws, z, estimate, self._accelerations[i])
            case "guarded" if self._needs_guard():
                return intervals.guarded(draws, z, estimate, self._accelerations[i])
        return intervals.percentile(draws, z)

    def _needs_guard(self) -> bool:
        knows_units = not isinstance(self._sampler, FunctionSampler)
        return knows_units and self._sampler.n_units <= intervals.MOST_GUARDED

    def _notes(self) -> Iterator[str]:
        if self.n_undefined:
            yield notes.on_undefined(
                self.n_undefined, self._n_sims, self._trouble, self._sampler.unit
            )
        yield from self._notes_on_draws()
        yield from notes.on_units(self._sampler)
        yield from self._measure.notes(self._sampler.units(), self._sampler.unit)
        if problem := too_few_draws(self._draws.shape[1], 0.95):
            yield problem

    def _notes_on_draws(self) -> Iterator[str]:
        """Each note once, headed by the names of the values that it is about."""
        about: dict[str, list[str]] = {}
        for i, name in enumerate(self._row_names()):
            estimate, share = self._measure.estimate[i], self._measure.may_be_share
            for note in notes.on_draws(self._sorted[i], estimate, self._se[i], share):
                about.setdefault(note, []).append(str(name))
        for note, names in about.items():
            yield note if self._measure.names is None else f"{', '.join(names)}: {note}"

    def _row_names(self) -> list[Any]:
        return [self._label] if self._measure.names is None else list(self._measure.names)

    def _position(self, name: Hashable | None) -> int:
        names = self._row_names()
        if name is None:
            return int(names[0] == "Intercept" and len(names) > 1)
        if name not in names:
            raise ValueError(f"This result has no value {name!r}. It has {listed(names)}.")
        return names.index(name)

    def _table(self) -> pd.DataFrame:
        values = zip(self._measure.estimate, self._se, self._limits(0.95, "guarded"), strict=True)
        rows = [in_step([estimate, se, *limits], se, digits=2) for estimate, se, limits in values]
        return pd.DataFrame(rows, self._row_names(), ["estimate", "se", "low", "high"])

    def _caption(self) -> str:
        method = "expanded percentile interval" + ", guarded for skew" * self._needs_guard()
        return f"{self._n_sims:,} resamples of {self._sampler.describe()}; 95% {method}"

    def __repr__(self) -> str:
        lines = [textwrap.fill(f"Note: {note}", 96, subsequent_indent="  ") for note in self.notes]
        return "\n".join([self._table().to_string(), self._caption(), *lines])

    def _repr_html_(self) -> str:
        lines = [f"<p><b>Note:</b> {html.escape(note)}</p>" for note in self.notes]
        caption = f"<p><small>{html.escape(self._caption())}</small></p>"
        return literal_html("".join([self._table().to_html(border=0), caption, *lines]))
