"""Plain words on when a bootstrap result should not be trusted: facts in, advice out."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from rosim._base import plural
from rosim.resampling.facts import Facts, Group
from rosim.resampling.intervals import Evidence, shares_below

FEW_UNITS = 20
NO_LIMITS = (
    "So the default interval has no limits. If your function gives a share or a percentage, use "
    "stats.mean of yes and no, which has Wilson's interval. Otherwise get more data."
)


def on_value(found: Evidence, pulls: Any) -> Iterator[str]:
    """Notes on the draws of one value, and on the jackknife's pulls, which may be 0."""
    draws = found.draws
    middle = draws[len(draws) // 2]
    below, not_above = shares_below(draws, middle)
    tied = not_above - below
    if not found.is_finite:
        yield (
            f"The statistic is infinite in {np.isinf(draws).sum():,} of the {len(draws):,} draws, "
            "as happens when a divisor is 0, or a predictor separates yes from no. So the se is "
            "infinite: report the interval. A limit of inf means that these data set no limit on "
            "that side."
        )
    elif tied == 1:
        yield (
            f"Every resample gave {middle:.6g}, so there is no spread. That is not certainty: "
            f"a resample can only repeat what is in the data. {_for_no_spread(found)}"
        )
    elif tied > 0.5:
        cause = (
            "No draw goes beyond it. For a maximum or a minimum, the truth may well lie beyond: "
            "simulate from a model instead, and use the basic interval."
            if below == 0 or not_above == 1
            else "The data have many ties, so the limits move in jumps. Look at the plot, and "
            "prefer the default interval to the basic, normal and BCa ones."
        )
        yield f"Most draws ({tied:.0%}) are the same value, {middle:.6g}. {cause}"
    elif found.facts.sign == "/" and found.se > 0.5 * np.ptp(np.quantile(draws, [0.05, 0.95])):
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
    elif np.any(pulls):
        yield from _on_pulls(pulls, found.facts)


def _for_no_spread(found: Evidence) -> str:
    if not found.facts.is_share:
        return NO_LIMITS if found.facts.is_function else "Get more data, or use a model."
    return (
        "The default interval allows for that by Wilson's formula, which takes the value for a "
        "share, and the rows for independent."
    )


def _on_pulls(pulls: np.ndarray, facts: Facts) -> Iterator[str]:
    design, variances = facts.design, np.sort(pulls**2)
    n = min(group.n_units for group in facts.groups)
    k = min(max(n // 100, 1), 5)
    if variances[-k:].sum() > max(0.7, 1 - n / 200):  # Of few, one stands out.
        yield (
            f"Most of the variance comes from just {plural(k, design.unit)} of {design.n_units:,}. "
            "That happens with a rare category, or with a tail so long that the sample may have "
            "missed its largest values, and then any interval can fall short. Check the extreme "
            "values. If they are real, a median or the logs are surer, though they answer another "
            "question."
        )
    if design.unit == "block" and design.n_units > 2:
        n = len(pulls)
        likeness = pulls[1:] @ pulls[:-1] + 1 / n  # About 0 if unrelated.
        if likeness > max(0.2, 1.645 / math.sqrt(n)):
            yield (
                "Neighbouring blocks are alike, so the series remembers further back than a block "
                "reaches, and the interval is too narrow. Use blocks about four times as long. If "
                "the series has a trend, no length will do."
            )


def on_design(facts: Facts) -> Iterator[str]:
    """Notes on the units and the groups, whatever was drawn."""
    design, freedom = facts.design, facts.freedom
    n = design.n_units
    if n < FEW_UNITS:
        cure = "Get more"
        if design.unit == "block":
            cure = "Use shorter blocks, unless neighbouring ones are alike, or a longer series"
        yield (
            f"There are only {n} {design.unit}s to resample. With so few, intervals tend to be "
            f"too narrow, above all for skewed data or a measure of spread. {cure}, or read "
            "this one as a rough guide."
        )
    elif freedom < 0.8 * n:
        yield (
            f"The scheme fits {design.n_fitted:,} groups or coefficients to {n:,} rows, so the se "
            f"is about {1 - math.sqrt(freedom / n):.0%} too small. The default interval allows "
            "for that, so report it and not the se."
        )
    if design.strata and (alone := (design.strata.sizes == 1).sum()) > n / 10:
        yield (
            f"{alone / n:.0%} of the rows are alone in their group, and so are the same in every "
            "resample. No interval can allow for that: merge the small groups."
        )
    if design.units:
        shares = design.units.sizes / design.n_rows
        effective = 1 / (shares**2).sum()  # Kish's effective number
        if effective < min(15, n / 2):
            yield (
                f"The {design.unit}s are very unequal: the largest has {shares.max():.0%} of the "
                f"rows, and the {n:,} weigh like {effective:.0f} of equal size. The interval may "
                "be too narrow. See how the estimate changes without the largest."
            )
    for group in facts.groups:
        yield from _on_group(group, facts)


def _on_group(group: Group, facts: Facts) -> Iterator[str]:
    if group.name and group.is_constant and (group.n_yes is None or len(facts.groups) > 2):
        yield (
            f"The group {group.name} has the same value in all its {plural(group.n_rows, 'row')}, "
            "so the interval treats it as known exactly. It is not: the interval is too narrow."
        )
    elif group.n_units < min(10, facts.design.n_units):  # If it is in all, another note says so.
        yield (
            f"The group {group.name} has only {plural(group.n_units, facts.design.unit)}, however "
            "large the other is. The interval is likely to be too narrow; only more data from that "
            "group will mend it."
        )
    elif group.q is not None and group.q not in (0, 0.5, 1):
        all_on_one_side = max(group.q, 1 - group.q) ** group.n_rows
        if all_on_one_side > 0.05:
            yield (
                f"In {all_on_one_side:.0%} of samples of {group.n_rows:,} rows, the true "
                f"{group.q:g} quantile lies beyond every value, where no resample can reach. Get "
                "more data, or simulate from a model."
            )
