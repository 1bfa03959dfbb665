"""Which of a statistic's values a null really tests. A p-value is given for no other."""

from typing import Any

import numpy as np

from rosim._base import columns_in, listed
from rosim.nulls import FlipSigns, Shuffle
from rosim.resampling.plan import Plan
from rosim.stats.regression import Regression


def tested_values(plan: Plan) -> Any:
    """An index of the values that get a p-value, or an error if the null tests none of them."""
    statistic, null = plan.statistic, plan.scheme
    if statistic.is_function or not isinstance(null, Shuffle | FlipSigns):
        return slice(None)
    columns = columns_in(statistic.terms)
    if isinstance(null, FlipSigns) and len(columns) > 1:
        raise ValueError(
            "FlipSigns tests the centre of one column, and this statistic uses "
            f"{listed(columns)}. To compare groups use nulls.Shuffle, and for a "
            "term of a regression nulls.Without."
        )
    if isinstance(null, Shuffle) and len(columns) == 1:
        raise ValueError(
            "A statistic of one column is the same in any order, so a shuffle cannot test it. "
            "Compare groups with stats.difference, or test a centre with "
            "nulls.FlipSigns(centre=...)."
        )
    if isinstance(null, Shuffle) and isinstance(statistic, Regression):
        return _shuffled_term(statistic, null, plan.design.fixed)
    if statistic.names is not None and len(statistic.names) > 1:
        raise ValueError(
            "This null changes all of these coefficients at once, so it tests none of them alone. "
            "To compare two groups' slopes, fit one regression with an interaction, such as "
            "stats.ols('y ~ x * group'), and test it with nulls.Without('x:group')."
        )
    return slice(None)


def _shuffled_term(regression: Regression, null: Shuffle, held: set) -> np.ndarray:
    """True for the one coefficient that a shuffle tests. `held` has the columns of `within`."""
    predictors = regression.predictors
    is_moved = np.array([null.column in term.columns for term in predictors])
    if not is_moved.any():  # A shuffled response loses its link with all but what is held.
        is_moved = np.array([not term.columns <= held for term in predictors])
    term = predictors[-1 - is_moved[::-1].argmax()]
    cure = f"stats.ols with nulls.Without({term.source!r}), or the interval from rosim.bootstrap"
    response = columns_in(regression.terms[: -len(predictors)]) - held
    if null.column in response and len(response) > 1:
        raise ValueError(
            f"The response is made from {listed(response)}, and a shuffle of "
            f"{null.column!r} alone would pull them apart, so the p-value could be far too small. "
            f"Shuffle a predictor that is no part of it, or use {cure}."
        )
    if is_moved.sum() != 1:
        raise ValueError(
            f"A shuffle of {null.column!r} changes {listed(regression.names[is_moved])} at once, "
            "so it tests none of them alone. To test whether several groups differ at all, use "
            "stats.f_ratio, and to compare two of them, stats.difference. To test one term with "
            f"the others as they are, use {cure}."
        )
    used = columns_in(predictors) | {regression.absorb} - {None}
    others = used - held - (term.columns if len(term.columns) == 1 else {null.column})
    if others and not (null.assigned_at_random and null.column in term.columns):
        raise ValueError(
            f"Shuffling {null.column!r} would also cut its links with {listed(others)}, so "
            f"the p-value could be too small. To test {term.name} with the others as they are, "
            f"use {cure}. If it was assigned at random, it had no such links: shuffle that "
            "column, and add assigned_at_random=True."
        )
    return is_moved
