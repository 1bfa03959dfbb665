"""Nulls that give values, or residuals, random signs."""

import math
from collections.abc import Hashable
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any

import numpy as np

from rosim._base.columns import Data, as_groups, as_numbers, get_term
from rosim._base.inputs import as_real
from rosim.batches import Batch, Changed, Groups, Weighted, random_signs
from rosim.nulls.base import Arrangements, Null


@dataclass(frozen=True)
class FlipSigns(Null):
    """Put each value on either side of `centre` at random, at the same distance.

    Right for differences within pairs, or for any values that are symmetric about their centre.
    """

    column: Hashable | None = None
    _: KW_ONLY
    centre: float = 0

    def on(self, data: Data) -> Arrangements:
        column = get_term(data, self.column, as_numbers)
        centre = as_real(self.centre, "centre")
        gaps, n = column.values - centre, len(data)

        def as_batch(signs: np.ndarray) -> Batch:
            return Changed(column, gaps, signs * gaps)

        return Arrangements(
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
    coefficients of a category, it compares robust F ratios.

    `clusters` names groups whose rows are alike, such as schools. Each group's residuals then
    share one sign. With fewer than 12 clusters, the p-value is only a rough guide.
    """

    term: str
    _: KW_ONLY
    clusters: Any = None

    def on(self, data: Data) -> Arrangements:
        unit, codes = "row", np.arange(len(data))
        if self.clusters is not None:
            unit, codes = "cluster", as_groups(data, self.clusters)[0]
        units = Groups(codes)
        return Arrangements(
            lambda rng, k: Weighted(random_signs(rng, k, units.n)),
            f"flips of the residuals of {units.n:,} {unit}s, fitted without {self.term}",
            len(data),
            units=units,
            supposing=f"{self.term} added nothing to the other terms",
        )
