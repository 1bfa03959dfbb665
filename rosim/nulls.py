"""How data are made when nothing is going on. Choose the one that imitates the study's design.

Any function `(data, rng) -> data` is a null too, which covers a model such as a fair coin.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import combinations, product
from typing import Any

import numpy as np

from rosim._base import Array, Data, Rng, as_codes, as_groups, as_numbers, as_real, get_term
from rosim.batches import Batch, Changed, Design, Groups, Shuffled, Weighted, random_signs
from rosim.schemes.base import Scheme

__all__ = ["FlipSigns", "Shuffle", "Without"]


class Null(Scheme):
    """A way of making data in which nothing is going on."""


@dataclass(frozen=True)
class Shuffle(Null):
    """Deal one column's values out again at random, so that it is unrelated to the others.

    `within` names the pairs or blocks whose rows only swap among themselves. `clusters` names
    groups that were assigned whole, such as classes: their rows share a value, and move together.
    Each is a column's name or a list of names.

    A function of your own gets every row. If it compares two of several groups, drop the other
    groups' rows first, or their values are dealt into those two.

    In a regression with other predictors, a shuffle also cuts the column's links with those. That
    is right only if it had none, so you must say `assigned_at_random=True`.
    """

    column: Hashable | None = None
    _: KW_ONLY
    within: Any = None
    clusters: Any = None
    assigned_at_random: bool = False

    def on(self, data: Data) -> Design:
        column, n = get_term(data, self.column, as_codes), len(data)
        units = Groups(np.arange(n) if self.clusters is None else as_groups(data, self.clusters)[0])
        block_of_row, held = as_groups(data, [] if self.within is None else self.within)
        kinds = _per_unit(column.values, units, self.column)
        blocks = Groups(_per_unit(block_of_row, units, self.within))
        alike = Groups(as_codes(blocks.codes * n + kinds))
        if alike.n == blocks.n and kinds.any():
            raise ValueError(
                f"Within each {self.within!r}, every row has the same {self.column!r}, so a "
                "shuffle would change nothing. within= names pairs or blocks that hold several "
                f"treatments. If groups were assigned whole, write clusters={self.within!r}."
            )

        def as_batch(donors: Array) -> Batch:
            if self.clusters is not None:
                donors = units.first_rows[donors][:, units.codes]
            return Shuffled(column.name, donors)

        def draw(rng: Rng, k: int) -> Batch:
            if blocks.n == 1 and alike.n == 2:  # To choose one value's units is quicker.
                return as_batch(alike.first_rows[1] * _choose(rng, k, units.n, alike.sizes[1]))
            if blocks.n == 1:
                return as_batch(rng.permuted(np.tile(blocks.order, (k, 1)), axis=1))
            donors = np.empty((k, units.n), dtype=np.intp)
            donors[:, blocks.order] = np.argsort(blocks.codes + rng.random((k, units.n)))
            return as_batch(donors)

        def each() -> Iterator[Array]:
            # Fill each block with its commonest value, and deal the other values over that.
            hands = sorted(alike.members(), key=len)
            fillers = {blocks.codes[hand[0]]: hand[0] for hand in hands}
            donors = np.array([fillers[block] for block in blocks.codes])
            others = [(hand, donors[hand[0]]) for hand in hands if donors[hand[0]] != hand[0]]
            return _deals(donors, others)

        name = "the values" if self.column is None else repr(self.column)
        caption = f"shuffles of {name} among {units.n:,} {'clusters' if units.n < n else 'rows'}"
        supposing = f"{name} were unrelated to the rest of the data"
        if self.column is None:
            supposing = "the values came in no particular order"
        if self.within is not None:
            caption += f", within {blocks.n:,} groups"
            supposing += " within each group"
        return Design(
            draw,
            caption,
            n,
            fixed=set(held),
            changed=column,
            supposing=supposing,
            log_count=_log_factorials(blocks.sizes) - _log_factorials(alike.sizes),
            each=each,
            as_batch=as_batch,
        )


@dataclass(frozen=True)
class FlipSigns(Null):
    """Put each value on either side of `centre` at random, at the same distance.

    Right for differences within pairs, or for any values that are symmetric about their centre.
    """

    column: Hashable | None = None
    _: KW_ONLY
    centre: float = 0

    def on(self, data: Data) -> Design:
        column = get_term(data, self.column, as_numbers)
        centre = as_real(self.centre, "centre")
        if centre % 0.5 and np.isin(column.values, (0, 1)).all():
            model = f"rng.random(len(data)) < {centre:g}"
            if data.ndim == 2:
                model = f"{{{column.name!r}: {model}}}"
            raise ValueError(
                f"Answers of yes and no are not symmetric about {centre:g}. To test a share, give "
                f"a model as the null: null=lambda data, rng: {model}."
            )
        gaps, n = column.values - centre, len(data)

        def as_batch(signs: Array) -> Batch:
            return Changed(column, gaps, signs * gaps)

        return Design(
            lambda rng, k: as_batch(random_signs(rng, k, n)),
            f"flips of {n:,} signs" + (f" about {centre:g}" if centre else ""),
            n,
            changed=column,
            supposing=f"each value were as likely to lie above {centre:g} as that far below",
            log_count=math.log(2) * np.count_nonzero(gaps),
            each=lambda: product(*((1, -1) if gap else (1,) for gap in gaps)),
            as_batch=as_batch,
        )


@dataclass(frozen=True)
class Without(Null):
    """For `stats.ols`: this term's coefficient is 0, and the others are as they are.

    `term` is a term of the formula, such as "hours", "C(region)" or "dose:drug", or the name of
    one coefficient. This is the wild bootstrap with the null imposed: fit the model without the
    term, give each residual a random sign, refit, and compare robust t ratios. For the several
    coefficients of a category, it compares robust F ratios. Beside an interaction, a term's
    coefficient is its effect where the other column is 0, or at that column's first level.

    For a response of yes or no, with an intercept and no clusters, new answers are drawn with the
    chances that are fitted without the term, and the ratios use those chances' variance.

    `clusters` names groups whose rows are alike, such as schools. Each group's residuals then
    share one sign. A list of columns names their combinations. With fewer than 12 clusters, the
    p-value is only a rough guide.
    """

    term: str
    _: KW_ONLY
    clusters: Any = None

    def on(self, data: Data) -> Design:
        unit, codes = "row", np.arange(len(data))
        if self.clusters is not None:
            unit, codes = "cluster", as_groups(data, self.clusters)[0]
        units = Groups(codes)
        return Design(
            lambda rng, k: Weighted(random_signs(rng, k, units.n)),
            f"flips of the residuals of {units.n:,} {unit}s, fitted without {self.term}",
            len(data),
            units=units,
            supposing=f"the coefficient of {self.term} were 0, with the other terms as they are",
        )


def _per_unit(codes: Array, units: Groups, name: Any) -> Array:
    if not units.agree_on(codes):
        raise ValueError(
            f"{name!r} varies within a cluster, so whole clusters cannot carry it. Shuffle the "
            "column that was assigned. If it was assigned row by row, write within= in place "
            "of clusters=. If a label such as class 1 recurs in several schools, name both "
            "columns: clusters=['school', 'class']."
        )
    return codes[units.first_rows]


def _choose(rng: Any, k: int, n: int, m: int) -> Array:
    """k masks that each choose m of n units: those with the lowest random keys."""
    keys = rng.bit_generator.random_raw((k, n // 2 + 1)).view(np.uint32)[:, :n]
    masks = keys <= np.partition(keys, m - 1)[:, m - 1, None]
    has_tie = np.count_nonzero(masks) > k * m
    return _choose(rng, k, n, m) if has_tie else masks


def _deals(donors: Array, hands: list) -> Iterator[Array]:
    """Each way to deal every hand, of units that are alike, to the places that hold its filler."""
    if not hands:
        yield donors
        return
    (hand, filler), *others = hands
    for places in combinations(np.flatnonzero(donors == filler), len(hand)):
        dealt = donors.copy()
        dealt[list(places)] = hand
        yield from _deals(dealt, others)


def _log_factorials(numbers: Array) -> float:
    return sum(map(math.lgamma, (numbers[numbers > 1] + 1).tolist()))
