"""Quicker ways to the same distribution. Without this folder every answer would only take longer.

- A quantile of resampled rows is an `order` statistic, whose distribution is known.
- Rows of few `kinds`, as yes/no data are, need only a count of each kind.
- Totals of resampled rows can be drawn from tables of `pairs`.
- To shuffle a column of two values is to choose the rows that get the first: `two_kinds`.
"""

from collections.abc import Callable
from typing import Any

from rosim._base.inputs import Rng
from rosim.nulls import Shuffle
from rosim.resampling.plan import Plan
from rosim.resampling.shortcuts import kinds, order, pairs, two_kinds
from rosim.schemes import Rows, Stratified


def shortcut(plan: Plan) -> tuple[Callable[[Rng, int], Any], int] | None:
    """A function that makes k draws, and how many numbers it holds for each. None if none suits."""
    if plan.builds_data_sets:
        return None
    if type(plan.scheme) is Rows:
        return order.draws(plan) or kinds.draws(plan) or pairs.draws(plan)
    if type(plan.scheme) is Stratified:
        return order.draws(plan) or pairs.draws(plan)
    if type(plan.scheme) is Shuffle:
        return two_kinds.draws(plan)
    return None
