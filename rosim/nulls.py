"""How data are made when nothing is going on. Choose the one that imitates the study's design.

Any function `(data, rng) -> data` is a null too, which covers a model such as a fair coin.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from rosim._base.columns import Data
from rosim._base.inputs import Rng, as_real
from rosim.arrangements import Arrangements, Flips, Shuffles
from rosim.schemes.base import Scheme

__all__ = ["FlipSigns", "Shuffle"]


@dataclass(frozen=True)
class Null(Scheme):
    """A scheme that rearranges one column. In place of units it has `Arrangements`."""

    column: Hashable | None = None

    def resamples(self, data: Data, units: Arrangements, rng: Rng, k: int) -> Iterator[Data]:
        return units.data_sets(units.draw(rng, k))

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:
        if columns - {None} and self.column is not None and self.column not in columns:
            raise ValueError(
                f"The null changes only {self.column!r}, which the statistic does not use, so "
                f"every draw would be the same. Name one of {sorted(columns, key=str)} in the null."
            )


@dataclass(frozen=True, kw_only=True)
class Shuffle(Null):
    """Deal one column's values out again at random, so that it is unrelated to the others.

    `within` names the pairs or blocks whose rows only swap among themselves. `clusters` names
    groups that were assigned whole, such as classes: their rows share a value, and move together.
    Each is a column's name or a list of names.
    """

    within: Any = None
    clusters: Any = None

    def units(self, data: Data) -> Shuffles:
        return Shuffles(data, self.column, self.within, self.clusters)

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:
        if len(columns) == 1:
            raise ValueError(
                "A statistic of one column is the same in any order, so a shuffle cannot test it. "
                "Compare groups with stats.difference, or test a centre with "
                "nulls.FlipSigns(centre=...)."
            )
        super().check(units, columns, categories)


@dataclass(frozen=True, kw_only=True)
class FlipSigns(Null):
    """Put each value on either side of `centre` at random, at the same distance.

    Right for differences within pairs, or for any values that are symmetric about their centre.
    """

    centre: float = 0

    def units(self, data: Data) -> Flips:
        return Flips(data, self.column, as_real(self.centre, "centre"))

    def check(self, units: Any, columns: set[Hashable], categories: set[Hashable]) -> None:
        super().check(units, columns, categories)
        if self.column in categories:
            raise ValueError(
                f"{self.column!r} holds labels or counts, which have no sign to flip. Use "
                f"nulls.Shuffle({self.column!r}), with within= for pairs."
            )
