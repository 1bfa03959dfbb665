"""Plain words on when a bootstrap result should not be trusted: facts in, advice out."""

import math
from collections.abc import Iterator

import numpy as np

from rosim.columns import plural
from rosim.resampling.facts import Facts, Group
from rosim.resampling.intervals import Evidence, shares_below
from rosim.summaries import quantiles

FEW_UNITS = 20


def on_value(found: Evidence) -> Iterator[str]:
    """Notes on the draws of one of the statistic's values."""
    draws = found.draws
    middle = draws[len(draws) // 2]
    below, not_above = shares_below(draws, middle)
    if (tied := not_above - below) == 1:
        share = (
            " For a share of yes answers use the Wilson interval, "
            "scipy.stats.binomtest(yes, n).proportion_ci(method='wilson')."
        )
        is_share = found.facts.groups[0].n_yes is not None
        yield (
            f"Every resample gave {middle:.6g}, so there is no spread. That is not certainty: "
            "a resample can only repeat what is in the data. Get more data, or use a model."
        ) + share * is_share
    elif tied > 0.5:
        cause = (
            "No draw goes beyond it, as happens with a maximum, a minimum or a rare event. The "
            "truth may well lie beyond: simulate from a model instead."
            if below == 0 or not_above == 1
            else "The data have many ties, so the limits move in jumps. Look at the plot, and "
            "prefer the default interval to the basic, normal and BCa ones."
        )
        yield f"Most draws ({tied:.0%}) are the same value, {middle:.6g}. {cause}"
    elif found.facts.sign == "/" and found.se > 0.5 * np.ptp(quantiles(draws, [0.05, 0.95])):
        yield (
            "A few draws lie far from the rest, because the divisor comes near 0 in some "
            "resamples. Then the ratio can be of any size, and its se means little. Use "
            "stats.difference."
        )
    elif len(draws) >= 100 and abs(found.bias) > found.se:
        yield (
            "The draws are centred more than a standard error away from the estimate, so the "
            "statistic is strongly biased, or the scheme does not imitate these data. Look at the "
            "plot before you use any interval."
        )


def on_design(facts: Facts) -> Iterator[str]:
    """Notes on the data, the units and the groups, whatever was drawn."""
    yield from on_gaps(facts.gaps)
    yield from _on_units(facts)
    for group in facts.groups:
        yield from _on_group(group, facts)


def on_gaps(gaps: list[str]) -> Iterator[str]:
    if gaps:
        more = f" So have {plural(len(gaps) - 3, 'other column')}." if gaps[3:] else ""
        yield (
            f"{' '.join(gaps[:3])}{more} Where your function reads such values, it decides what "
            "they mean; pandas mostly skips missing ones."
        )


def _on_units(facts: Facts) -> Iterator[str]:
    n, freedom = facts.n_units, facts.n_units - facts.n_fitted
    if n < FEW_UNITS:
        cure = "Use shorter blocks or a longer series" if facts.unit == "block" else "Get more"
        yield (
            f"There are only {n} {facts.unit}s to resample. With so few, intervals tend to be "
            f"too narrow, above all for skewed data. {cure}, or read this one as a rough guide."
        )
    elif freedom < 0.8 * n:
        yield (
            f"The scheme fits {facts.n_fitted:,} groups or coefficients to {n:,} rows, so the se "
            f"is about {1 - math.sqrt(freedom / n):.0%} too small. Use the default interval, which "
            "allows for that."
        )
    if facts.stratum_sizes is not None and (alone := (facts.stratum_sizes == 1).sum()) > n / 10:
        yield (
            f"{alone / n:.0%} of the rows are alone in their group, and so are the same in every "
            "resample. No interval can allow for that: merge the small groups."
        )
    if facts.unit_sizes is not None:
        shares = facts.unit_sizes / facts.unit_sizes.sum()
        effective = 1 / (shares**2).sum()  # Kish's effective number
        if effective < min(15, n / 2):
            yield (
                f"The {facts.unit}s are very unequal: the largest has {shares.max():.0%} of the "
                f"rows, and the {n:,} weigh like {effective:.0f} of equal size. The interval may "
                "be too narrow. See how the estimate changes without the largest."
            )


def _on_group(group: Group, facts: Facts) -> Iterator[str]:
    if group.name and group.is_constant:
        yield (
            f"The group {group.name} has the same value in all its {plural(group.n_rows, 'row')}, "
            "so the interval treats it as known exactly. It is not: the interval is too narrow."
        )
    elif group.n_units < min(10, facts.n_units):  # If it is in all, another note says so.
        yield (
            f"The group {group.name} has only {plural(group.n_units, facts.unit)}, however large "
            "the other is. The interval is likely to be too narrow; only more data from that "
            "group will mend it."
        )
    elif group.q not in (None, 0, 0.5, 1) and (beyond := _all_on_one_side(group)) > 0.05:
        yield (
            f"In {beyond:.0%} of samples of {group.n_rows:,} rows, the true {group.q:g} quantile "
            "lies beyond every value, where no resample can reach. Get more data, or simulate "
            "from a model."
        )


def _all_on_one_side(group: Group) -> float:
    return (0.5 + abs((group.q or 0) - 0.5)) ** group.n_rows
