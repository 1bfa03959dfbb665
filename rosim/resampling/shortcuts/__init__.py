"""Quicker ways to the same draws. Without this folder every answer would only take longer.

It is the one place that knows both the statistics and the schemes or nulls. `choose` picks a
shortcut, or none. There are four ideas:

- Many statistics follow from a few `sums`, whose `totals` can be drawn without listing the rows.
- The others follow from `counts` of how often each row was drawn, as the `fits` of a regression do.
- A quantile of resampled rows is an `order` statistic, whose distribution is known.
- A formula can take many versions of a `rearranged` column at once.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rosim.nulls import Null
from rosim.resampling.jackknife import Jackknife, leave_out
from rosim.resampling.plan import Plan
from rosim.resampling.shortcuts import counts, order, rearranged, totals
from rosim.resampling.shortcuts.fits import splits_absorbed_groups
from rosim.resampling.shortcuts.sums import sums_for
from rosim.resampling.shortcuts.threads import Threaded
from rosim.schemes import Residuals
from rosim.schemes.base import OwnScheme, RowScheme


class Shortcut(NamedTuple):
    """What can be had without building data sets. Where a part is None, the plain way is taken."""

    draws: Threaded | None = None
    jackknife: Callable[[], Jackknife] | None = None
    t_values: Threaded | None = None
    of_arrangements: Callable[[Any], Any] | None = None


def choose(plan: Plan) -> Shortcut:
    statistic, scheme, units = plan.statistic, plan.scheme, plan.units
    if statistic.is_function or isinstance(scheme, OwnScheme):
        return Shortcut()
    if isinstance(scheme, Null):
        draws, of_arrangements = rearranged.for_null(statistic, units)
        return Shortcut(draws, of_arrangements=of_arrangements)

    in_parts, in_copies = splits_absorbed_groups(statistic, plan)
    counted = None if in_copies else counts.counted(statistic)
    sums = sums_for(statistic) if counted and not in_parts else None
    jackknife = None
    if sums:
        jackknife = partial(leave_out, sums.without_each, units, sums.most_units)
    elif counted:
        jackknife = partial(leave_out, counted.without_each, units)

    if type(scheme) is Residuals:
        return Shortcut(rearranged.for_residuals(statistic, scheme, units), jackknife)
    if not counted or not isinstance(scheme, RowScheme):
        return Shortcut(None, jackknife)
    if sums and (by_totals := totals.shortcut(sums, scheme, units)):
        draws, of_kinds, t_values = by_totals
        return Shortcut(draws, of_kinds or jackknife, t_values)
    draws = order.draws(statistic, scheme, units) or counts.draws(counted, scheme, units)
    return Shortcut(draws, jackknife)
