"""What to do about draws in which the statistic does not exist."""

import warnings
from collections.abc import Callable

import numpy as np

from rosim._base.inputs import RosimWarning
from rosim.resampling.batches import Draws
from rosim.resampling.jackknife import Jackknife
from rosim.resampling.plan import Plan
from rosim.stats.base import Statistic


def drop_undefined(draws: Draws, statistic: Statistic, unit: str = "") -> tuple[np.ndarray, str]:
    """The draws that are defined, and a warning's words if some are not."""
    defined = np.isfinite(draws.values).all(axis=0)
    n_sims, n_defined = len(defined), int(np.count_nonzero(defined))
    if n_defined == n_sims:
        return draws.values, ""
    cure = statistic.traits.cure if unit == "row" else ""
    lacking = [failure.reason for failure in draws.failures if failure.lacks_label]
    if len(lacking) > n_sims / 100:  # To leave them out would cut off one tail of the draws.
        raise ValueError(
            f"Your function missed a label in {len(lacking):,} of {n_sims:,} draws. {lacking[0]} "
            "If an absent label means 0, say so: counts.get(label, 0), or counts.reindex(labels, "
            f"fill_value=0). {cure or 'If a group was absent, merge the rare groups.'}"
        )
    reason = next((failure.reason for failure in draws.failures if failure.reason), "")
    count = (
        f"The statistic was undefined in {n_sims - n_defined:,} of {n_sims:,} "
        f"{'resamples' if unit else 'draws'}, which are left out."
    )
    problem = " ".join(filter(None, [count, statistic.traits.undefined_when, reason, cure]))
    if n_defined < 2:
        raise ValueError(problem)
    warnings.warn(problem, RosimWarning, stacklevel=3)
    return draws.values[:, defined], problem


def check_lone_unit(draws: Draws, plan: Plan, jackknife: Callable[[], Jackknife] | None) -> None:
    """Refuse a statistic that cannot do without one unit, whose own spread no resample shows."""
    if jackknife is None or plan.statistic.traits.can_separate:
        return  # A logistic fit can fail without a unit because the others separate.
    if any(failure.lacks_label for failure in draws.failures):
        return  # That has an error of its own.
    units = plan.units
    # A given unit is absent from at least a quarter of all resamples, unless it is a stratum.
    is_stratum = units.strata is not None and units.strata.sizes.min() == 1
    is_often_undefined = 5 * np.count_nonzero(np.isnan(draws.values[0])) > draws.values.shape[1]
    if not is_stratum and not is_often_undefined:
        return
    is_needed = np.isnan(jackknife().values).any(axis=0)
    if is_needed.any() and not is_needed.all():
        raise ValueError(
            f"The statistic cannot be computed without one particular {units.name}, as when a "
            f"group or a category has only that {units.name}, or a divisor is 0 without it. "
            "Nothing can be known of such a group's spread, so no interval would be right. Leave "
            "the group out, merge it with another, or get more data from it. In place of such a "
            "ratio, use stats.difference."
        )
