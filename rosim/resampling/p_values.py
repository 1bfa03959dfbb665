"""What `hypothesis_test` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim.digits import short
from rosim.literal import literal_label
from rosim.resampling.intervals import shares_below
from rosim.resampling.report import Report, position
from rosim.stats.base import labelled

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Test:
    """A statistic beside the draws that chance alone gives. It displays with what it means.

    For a statistic with several named values, `observed` and `p_value` are Series, and `draws`
    is a DataFrame.
    """

    __test__ = False  # pytest would take it for a class of tests.

    _label: str
    _names: pd.Index | None
    _observed: np.ndarray
    _draws: np.ndarray
    alternative: str
    """Which draws count as extreme: "two-sided", "greater" or "less"."""
    is_exact: bool
    """Whether the draws are every possible arrangement, and not a random sample of them."""
    _caption: str
    _supposing: str
    _remarks: list[str]

    @property
    def observed(self) -> Any:
        """The statistic of the data themselves."""
        return labelled(self._observed, self._names)

    @property
    def draws(self) -> Any:
        """The statistic of each data set that the null made."""
        return labelled(self._draws, self._names)

    @property
    def p_value(self) -> Any:
        """The share of draws that are as extreme as the observed value, or tie with it.

        Unless the test is exact, the data count as one more draw, so it is never 0. A two-sided
        p-value is twice the smaller tail's, and at most 1.
        """
        each = zip(np.sort(self._draws), self._observed, strict=True)
        return labelled(np.array([self._p(*pair) for pair in each]), self._names)

    @property
    def notes(self) -> list[str]:
        """What to know before relying on the p-value. Empty for a healthy test."""
        draws = np.sort(self._draws)
        if self.is_exact:
            least = min(self._p(each, end) for each in draws for end in each[[0, -1]])
            cure = "Only more data, or more units to shuffle, can give a smaller one."
        else:
            least, cure = self._p(draws[0], None), "Raise n_sims."
        if not any(np.diff(shares_below(each, each[0])) < 1 for each in draws):
            limit = (
                "Every draw gave the same value, so this test can find nothing. Does the statistic "
                "depend on what the null changes, and do the data vary?"
            )
        elif least >= (0.05 if self.is_exact else 0.01):
            limit = f"This design can give no p-value below {short(least, 2)}. {cure}"
        else:
            return list(self._remarks)
        return [*self._remarks, limit]

    def plot(
        self, name: Hashable | None = None, *, ax: "Axes | None" = None, **options: Any
    ) -> "Axes":
        """A histogram of the draws, with the observed value and the draws that count shaded.

        `name` picks one of several values. Other keywords go to `rosim.plot.histogram`.
        """
        from rosim import plot

        i = position(self._row_names(), name)
        draws, observed = np.sort(self._draws[i]), self._observed[i]
        n, side = self._tail(draws, observed)
        p = f"p {'=' if n else '≤'} {short(self._p(draws, observed), 2)}"
        labels: dict[str, Any] = {
            "title": f"What chance alone gives: {p}",
            "xlabel": literal_label(self._row_names()[i]),
            "ylabel": "Density" if options.get("density") else "Number of draws",
        }
        ax = plot.histogram(draws, ax=ax, **labels | options)
        heights, edges, _ = ax.patches[-1].get_data()  # type: ignore[attr-defined]
        extreme = draws[:n] if side == "low" else draws[len(draws) - n :]
        share = np.histogram(extreme, edges)[0] / np.maximum(np.histogram(draws, edges)[0], 1)
        label = f"{n:,} as {side}" + ", counted twice" * (n > 0 and self.alternative == "two-sided")
        ax.stairs(heights * share, edges, fill=True, fc=plot.RED, hatch="//", label=label)
        plot.mark(observed, "observed", linestyle="-", ax=ax)
        ax.margins(y=0.4)
        ax.legend(
            loc="upper right" if side == "low" else "upper left", frameon=True, edgecolor="none"
        )
        return ax

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()

    def _tail(self, draws: np.ndarray, value: float) -> tuple[int, str]:
        """How many of the sorted draws are as extreme as a value, and on which side."""
        below, not_above = np.rint(len(draws) * shares_below(draws, value)).astype(int).tolist()
        tails = {"less": (not_above, "low"), "greater": (len(draws) - below, "high")}
        return tails.get(self.alternative) or min(tails.values())

    def _p(self, draws: np.ndarray, value: float | None) -> float:
        n, one_more = 0 if value is None else self._tail(draws, value)[0], not self.is_exact
        share = max(1, n + one_more) / (len(draws) + one_more)
        return min(1.0, share * (2 if self.alternative == "two-sided" else 1))

    def _row_names(self) -> list[Any]:
        return [self._label] if self._names is None else list(self._names)

    def _report(self) -> Report:
        p_values, names = np.ravel(self.p_value), self._row_names()
        shown = [np.format_float_positional(p, 2, fractional=False, trim="-") for p in p_values]
        table = pd.DataFrame({"observed": map(short, self._observed), "p-value": shown}, names)
        n = self._draws.shape[1]
        sides = {"greater": "upper tail", "less": "lower tail"}.get(self.alternative, "two-sided")
        caption = (
            f"{'All ' * self.is_exact}{n:,} {self._caption}; {sides}" + ", exact" * self.is_exact
        )
        i = position(names, None)
        what = "a result" if len(names) == 1 else f"a value of {names[i]}"
        far = {"greater": "high", "less": "low"}.get(self.alternative, "far out, on either side,")
        percent = np.format_float_positional(100 * p_values[i], 2, fractional=False, trim="-")
        is_beyond_all = self._tail(np.sort(self._draws[i]), self._observed[i])[0] == 0
        about = "at most about " if is_beyond_all else "" if self.is_exact else "about "
        meaning = (
            f"If {self._supposing}, {what} at least this {far} would come up {about}{percent}% "
            "of the time."
        )
        return Report(table, caption, self.notes, meaning)
