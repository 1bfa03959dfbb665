"""What `hypothesis_test` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rosim._base.digits import short
from rosim.resampling.intervals import shares_below
from rosim.resampling.report import Report, histogram, position
from rosim.stats.base import Statistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAME_THE_TAIL = (
    "Your statistic is never negative, so there is no p-value until you say which values speak "
    "against the null. For a distance, such as abs(difference), only large ones do: pass "
    "alternative='greater'. If small ones do too, pass alternative='two-sided'."
)


@dataclass(frozen=True, eq=False, repr=False)
class Test:
    """A statistic beside the draws that chance alone gives. It displays with what it means.

    For a statistic with several named values, `observed` and `p_value` are Series, and `draws`
    is a DataFrame.
    """

    __test__ = False  # pytest would take it for a class of tests.

    _statistic: Statistic
    _draws: np.ndarray
    alternative: str | None
    """Which draws count as extreme: "two-sided", "greater" or "less". None if you must name it."""
    is_exact: bool
    """Whether the draws are every possible arrangement, and not a random sample of them."""
    _caption: str
    _supposing: str
    _remarks: list[str]

    @property
    def observed(self) -> Any:
        """The statistic of the data themselves."""
        return self._statistic.labelled(self._statistic.estimate)

    @property
    def draws(self) -> Any:
        """The statistic of each data set that the null made."""
        return self._statistic.labelled(self._draws)

    @property
    def p_value(self) -> Any:
        """The share of draws that are as extreme as the observed value, or tie with it.

        Unless the test is exact, the data count as one more draw, so it is never 0. A two-sided
        p-value is twice the smaller tail's, and at most 1.
        """
        each = zip(np.sort(self._draws), self._statistic.estimate, strict=True)
        return self._statistic.labelled([self._p(draws, observed) for draws, observed in each])

    @property
    def notes(self) -> list[str]:
        """What to know before relying on the p-value. Empty for a healthy test."""
        draws = np.sort(self._draws)
        if self.alternative is None:
            return [NAME_THE_TAIL, *self._remarks]
        if all(np.diff(shares_below(each, each[0])) == 1 for each in draws):
            return [
                *self._remarks,
                "Every draw gave the same value, so this test can find nothing. Does the statistic "
                "depend on what the null changes, and do the data vary?",
            ]
        if self.is_exact:
            least, enough = min(self._p(each, end) for each in draws for end in each[[0, -1]]), 0.05
            cure = "Only more data, or more units to shuffle, can give a smaller one."
        else:
            least, enough, cure = self._p_from(0), 0.01, "Raise n_sims."
        if least < enough:
            return list(self._remarks)
        return [*self._remarks, f"This design can give no p-value below {short(least, 2)}. {cure}"]

    def plot(
        self, name: Hashable | None = None, *, ax: "Axes | None" = None, **options: Any
    ) -> "Axes":
        """A histogram of the draws, with the observed value and the draws that count shaded.

        `name` picks one of several values. Other keywords go to `rosim.plot.histogram`.
        """
        from rosim import plot

        i = position(name, self._statistic.row_names)
        draws, observed = np.sort(self._draws[i]), self._statistic.estimate[i]
        n, side = self._tail(draws, observed)
        title = f"What chance alone gives: p {'=' if n else '≤'} {short(self._p_from(n), 2)}"
        ax = histogram(draws, title, self._statistic.row_names[i], "draws", options | {"ax": ax})
        heights, edges, _ = ax.patches[-1].get_data()  # type: ignore[attr-defined]
        extreme = draws[:n] if side == "low" else draws[len(draws) - n :]
        share = np.histogram(extreme, edges)[0] / np.maximum(np.histogram(draws, edges)[0], 1)
        label = f"{n:,} as {side}"
        if n > 0 and self.alternative == "two-sided":
            label += ", counted twice"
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
        if self.alternative is None:
            raise ValueError(NAME_THE_TAIL)
        below, not_above = np.rint(len(draws) * shares_below(draws, value)).astype(int).tolist()
        tails = {"less": (not_above, "low"), "greater": (len(draws) - below, "high")}
        return tails.get(self.alternative) or min(tails.values())

    def _p(self, draws: np.ndarray, value: float) -> float:
        return self._p_from(self._tail(draws, value)[0])

    def _p_from(self, n_extreme: int) -> float:
        one_more = 0 if self.is_exact else 1
        share = max(1, n_extreme + one_more) / (self._draws.shape[1] + one_more)
        return min(1.0, 2 * share if self.alternative == "two-sided" else share)

    def _report(self) -> Report:
        table = pd.DataFrame(
            {"observed": map(short, self._statistic.estimate)}, list(self._statistic.row_names)
        )
        caption = f"{'All ' * self.is_exact}{self._draws.shape[1]:,} {self._caption}"
        if self.alternative is None:
            return Report(table, caption, self.notes)
        table["p-value"] = [_two_digits(p) for p in np.ravel(self.p_value)]
        sides = {"greater": "upper tail", "less": "lower tail"}.get(self.alternative, "two-sided")
        caption += f"; {sides}{', exact' * self.is_exact}"
        return Report(table, caption, self.notes, self._meaning())

    def _meaning(self) -> str:
        names = self._statistic.row_names
        i = position(None, names)
        n, _ = self._tail(np.sort(self._draws[i]), self._statistic.estimate[i])
        what = "a result" if len(names) == 1 else f"a value of {names[i]}"
        far = {"greater": "high", "less": "low"}.get(
            str(self.alternative), "far out, on either side,"
        )
        often = f"{_two_digits(100 * self._p_from(n))}% of the time"
        if n == 0:
            often = f"at most about {often}"
        elif not self.is_exact:
            often = f"about {often}"
        return f"If {self._supposing}, {what} at least this {far} would come up {often}."


def _two_digits(number: float) -> str:
    """With no exponent: 0.00002."""
    return np.format_float_positional(number, 2, fractional=False, trim="-")
