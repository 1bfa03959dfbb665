"""Quicker ways to the same draws. Without this folder every answer would only take longer.

It is the one place that knows both the statistics and the schemes or nulls. `choose` picks a
shortcut, or none.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rosim.nulls import Arrangements
from rosim.resampling.jackknife import Jackknife, leave_out
from rosim.resampling.shortcuts import order, rearranged, totals
from rosim.resampling.shortcuts.threads import Threaded, sliced
from rosim.resampling.shortcuts.weighted import Sums, weighted
from rosim.schemes import Residuals
from rosim.schemes.base import OwnScheme, RowScheme
from rosim.stats.base import Statistic


class Shortcut(NamedTuple):
    """What can be had without building data sets. Where a part is None, the plain way is taken."""

    draw: Threaded | None = None
    jackknife: Callable[[], Jackknife] | None = None
    t_values: Threaded | None = None
    of_arrangements: Callable[[Any], Any] | None = None


def choose(statistic: Statistic, scheme: Any, units: Any) -> Shortcut:
    """For a test, `scheme` is the null and `units` are its arrangements."""
    if statistic.is_function or isinstance(scheme, OwnScheme):
        return Shortcut()
    if isinstance(units, Arrangements):
        of_picks = rearranged.of_arrangements(statistic, units)
        if of_picks is None:
            return Shortcut()
        draw = rearranged.two_groups(statistic, units)
        draw = draw or sliced(lambda rng, k: of_picks(units.draw(rng, k)), len(units.data))
        return Shortcut(draw, of_arrangements=of_picks)

    quick = weighted(statistic, scheme, units)
    jackknife = partial(leave_out, quick.without_each, units, quick.most_units) if quick else None
    if type(scheme) is Residuals:
        of_errors = rearranged.of_changes(statistic, units.response, units.fitted)
        if of_errors is None:
            return Shortcut(None, jackknife)
        draw = sliced(lambda rng, k: of_errors(scheme.errors(units, rng, k)), units.n)
        return Shortcut(draw, jackknife)
    if quick is None or not isinstance(scheme, RowScheme):
        return Shortcut(None, jackknife)
    if isinstance(quick, Sums) and (by_totals := totals.shortcut(quick, scheme, units)):
        draw, of_kinds, t_values = by_totals
        return Shortcut(draw, of_kinds or jackknife, t_values)
    draw = order.draws(statistic, scheme, units) or sliced(
        lambda rng, k: quick.of_counts(totals.counts(scheme, units, rng, k)), quick.width
    )
    return Shortcut(draw, jackknife)
