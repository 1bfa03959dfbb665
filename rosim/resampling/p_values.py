"""What `hypothesis_test` returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, short
from rosim.resampling.intervals import rounding
from rosim.resampling.report import Outcome, Report

NAME_THE_TAIL = (
    "Your statistic is never negative, so there is no p-value until you say which values speak "
    "against the null. For a distance, such as abs(difference), only large ones do: pass "
    "alternative='greater'. If small ones do too, pass alternative='two-sided'."
)


@dataclass(frozen=True, eq=False, repr=False)
class Test(Outcome):
    """A statistic beside the draws that chance alone gives. It displays with what it means.

    For a statistic with several named values, `observed` and `p_value` are Series, and `draws`
    is a DataFrame.
    """

    __test__ = False  # pytest would take it for a class of tests.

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
    def p_value(self) -> Any:
        """The share of draws that are as extreme as the observed value, or tie with it.

        Unless the test is exact, the data count as one more draw, so it is never 0. A two-sided
        p-value is twice the smaller tail's, and at most 1. But for a t ratio it counts the draws
        that are as far from 0.
        """
        return self._statistic.labelled([self._p_from(len(tail)) for tail, _ in self._tails()])

    @property
    def notes(self) -> list[str]:
        """What to know before relying on the p-value. Empty for a healthy test."""
        return [note for note in (self._on_draws(), *self._remarks) if note]

    def _on_draws(self) -> str:
        if self.alternative is None:
            return NAME_THE_TAIL
        draws = np.sort(self._draws)
        fewest = min(len(self._tail(each, end)[0]) for each in draws for end in each[[0, -1]])
        if fewest == draws.shape[1]:
            return (
                "Every draw gave the same value, so this test can find nothing. Does the statistic "
                "depend on what the null changes, and do the data vary?"
            )
        enough, cure = 0.05, "Only more data, or more units to shuffle, can give a smaller one."
        if not self.is_exact:  # The data may then lie beyond every draw.
            fewest, enough, cure = 0, 0.01, "Raise n_sims."
        least = self._p_from(fewest)
        return (
            f"This design can give no p-value below {least:.2g}. {cure}" if least >= enough else ""
        )

    def plot(self, name: Hashable | None = None, **options: Any) -> Any:
        """A histogram of the draws, with the observed value and the draws that count shaded.

        `name` picks one of several values. Other keywords, such as `ax=`, go to
        `rosim.plot.histogram`.
        """
        from rosim import plot

        i = self._position(name)
        extreme, side = self._tails()[i]
        n = len(extreme)
        title = f"What chance alone gives: p {'=' if n else '≤'} {short(self._p_from(n), 2)}"
        ax = self._histogram(i, title, "draws", options)
        heights, edges, _ = ax.patches[-1].get_data()
        in_bins = np.histogram(self._draws[i], edges)[0]
        share = np.histogram(extreme, edges)[0] / in_bins.clip(1)
        label = f"{n:,} as {side}"
        if n > 0 and self._counts_twice:
            label += ", counted twice"
        ax.stairs(heights * share, edges, fill=True, fc=plot.RED, hatch="//", label=label)
        plot.mark(self._statistic.estimate[i], "observed", linestyle="-", ax=ax)
        ax.margins(y=0.4)
        ax.legend(
            loc="upper right" if side == "low" else "upper left", frameon=True, edgecolor="none"
        )
        return ax

    @property
    def _counts_twice(self) -> bool:
        return self.alternative == "two-sided" and not self._statistic.is_t

    def _tail(self, draws: Array, value: float) -> tuple:
        """Those of the sorted draws that are as extreme as a value, and on which side they lie."""
        if self.alternative is None:
            raise ValueError(NAME_THE_TAIL)
        tie = rounding(draws, value)
        if self.alternative == "two-sided" and not self._counts_twice:
            return draws[abs(draws) >= abs(value) - tie], "far from 0"
        low, high = draws[draws <= value + tie], draws[draws >= value - tie]
        is_low = len(low) < len(high) if self._counts_twice else self.alternative == "less"
        return (low, "low") if is_low else (high, "high")

    def _tails(self) -> list:
        return list(map(self._tail, np.sort(self._draws), self._statistic.estimate))

    def _p_from(self, n_extreme: int) -> float:
        one_more = 0 if self.is_exact else 1
        share = max(1, n_extreme + one_more) / (self._draws.shape[1] + one_more)
        return min(1.0, 2 * share if self._counts_twice else share)

    def summary(self) -> Report:
        """The table, caption and notes that the test displays."""
        observed = map(short, self._statistic.estimate)
        table = pd.DataFrame({"observed": observed}, list(self._statistic.row_names))
        caption = f"{'All ' * self.is_exact}{self._draws.shape[1]:,} {self._caption}"
        if self.alternative is None:
            return Report(table, caption, self.notes)
        table["p-value"] = [_two_digits(p) for p in np.ravel(self.p_value)]
        sides = {"greater": "upper tail", "less": "lower tail"}.get(self.alternative, "two-sided")
        caption += f"; {sides}{', exact' * self.is_exact}"
        return Report(table, caption, self.notes, self._meaning())

    def _meaning(self) -> str:
        i, names = self._position(None), self._statistic.row_names
        extreme, side = self._tails()[i]
        n = len(extreme)
        what = "a result" if len(names) == 1 else f"a value of {names[i]}"
        far = "far out, on either side," if self.alternative == "two-sided" else side
        often = f"{_two_digits(100 * self._p_from(n))}% of the time"
        if n == 0:
            often = f"at most about {often}"
        elif not self.is_exact:
            often = f"about {often}"
        return f"If {self._supposing}, {what} at least this {far} would come up {often}."


def _two_digits(number: float) -> str:
    """With no exponent: 0.00002."""
    return np.format_float_positional(number, 2, fractional=False, trim="-")
