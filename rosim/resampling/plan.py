"""Check, before any draw is made, that the data, the statistic and the scheme go together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import (
    Data,
    Rng,
    as_data,
    check_size,
    columns_in,
    listed,
    state_of,
    watched,
    without_labels,
)
from rosim.batches import Batch, Design
from rosim.dense import Dense
from rosim.nulls import Null, Shuffle
from rosim.resampling.relabel import gives_estimate, settle_labels
from rosim.schemes.base import OwnScheme, Scheme
from rosim.stats.base import Statistic
from rosim.stats.function import Function, gaps_in, quietly


@dataclass(eq=False)
class Plan:
    """The data, with a statistic and a scheme that have both been worked out on them."""

    data: Data
    statistic: Statistic
    scheme: Scheme
    design: Design
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        statistic, design = self.statistic, self.design
        self.builds_data_sets = not _is_described(statistic, self.scheme, design)
        self.width = statistic.width or len(self.data)
        """About how many numbers one draw holds at a time."""
        if self.builds_data_sets:
            self.width = max(2 * len(self.data), self.data.size // 8)
        elif statistic.from_totals and design.units and design.adds_up_units:
            self.width = design.units.n * len(statistic.estimate)
        self.uses_processes = self.builds_data_sets and self.n_jobs not in (None, 1)

    def statistic_of(self, batch: Batch) -> Any:
        """The statistic of each of a batch's data sets: by its formula, or else one at a time."""
        if self.builds_data_sets:
            with quietly():
                return [self.statistic.value(each) for each in batch.data_sets(self.data)]
        return self.statistic.of(batch)

    def note_on_gaps(self) -> str:
        """What to say if a function of the user's is given missing or infinite values."""
        gaps = gaps_in(self.data) if self.statistic.is_function else ""
        return gaps and (
            f"{gaps} Where your function reads such values, it decides what they mean; pandas "
            "mostly skips missing ones."
        )


def as_sample(data: Any) -> Data:
    """The user's data, checked, and safe from later changes to theirs."""
    if isinstance(data, Dense):
        raise TypeError(
            f"These dense points rest on {len(data.raw):,} real observations. Resampling them as "
            "if all were real would give an interval that is far too narrow. Use dense.raw."
        )
    # A list of rows is longer than it is wide. A few long ones are samples, side by side.
    is_nested = isinstance(data, tuple | list) and data and np.ndim(data[0]) > 0
    if is_nested and (isinstance(data, tuple) or len(data) <= max(2, len(data[0]))):
        raise TypeError(
            f"The data are a {type(data).__name__} of arrays. Pass one array, or one DataFrame "
            "with a row for each observation; stats.difference and stats.ratio compare two groups "
            "of its rows. If each array really is one observation, pass np.array(data)."
        )
    sample = as_data(data)
    if len(sample) < 2 or sample.size == 0:
        have = "only one observation" if sample.size else "no observations"
        raise ValueError(f"The data have {have}. At least two rows are needed.")
    if isinstance(sample, np.ndarray):
        return sample.copy()
    # From pandas 3 on, a table that shares another's memory copies it when either is changed.
    return sample.copy(deep=pd.__version__.startswith("2."))


def as_scheme(scheme: Any, name: str) -> Scheme:
    """A scheme or a null of ours, as `name` says, or else the user's function as one."""
    if isinstance(scheme, Scheme) and isinstance(scheme, Null) == (name == "null"):
        return scheme
    if isinstance(scheme, type) or not callable(scheme):
        raise TypeError(
            f"{name} must be a {name} with its brackets, or a function (data, rng) -> data. You "
            f"gave {scheme!r}. A scheme, such as schemes.Clusters('school'), goes to "
            "rosim.bootstrap, and a null, such as nulls.Shuffle('group'), to rosim.hypothesis_test."
        )
    return OwnScheme(scheme)


def prepare(data: Data, statistic: Any, scheme: Scheme, n_sims: int, n_jobs: int | None) -> Plan:
    """Work the scheme and the statistic out on the data, and refuse a pair that makes no sense."""
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise ValueError(f"n_jobs must be a number of cores, or -1 for all. You gave {n_jobs!r}.")
    design = scheme.on(data)
    worked = (statistic if isinstance(statistic, Statistic) else Function(statistic)).on(data)
    check_size(n_sims * len(worked.estimate))
    if worked.is_function:
        data = settle_labels(data, worked, design)
    else:
        data = without_labels(data)
        _check_columns(worked, scheme, design)
    plan = Plan(data, worked, scheme, design, n_jobs)
    if plan.builds_data_sets:
        _check_building(plan)
    return plan


def _is_described(statistic: Statistic, scheme: Scheme, design: Design) -> bool:
    """Whether the scheme's batches can give the formula its weights and its terms' values."""
    if statistic.needs_data_sets or isinstance(scheme, OwnScheme):
        return False
    if design.renumbered and not design.adds_up_units:
        # Copies of a cluster then differ, so if it is absorbed each needs a level of its own.
        return getattr(statistic.innermost, "absorb", None) not in design.renumbered
    changed = design.changed
    if changed is None:
        return True
    touched = [term for term in statistic.terms if term.columns & changed.columns]
    if isinstance(scheme, Shuffle):
        return all(term.columns == changed.columns for term in touched)
    return all(term.name == changed.name for term in touched)


def _check_columns(statistic: Statistic, scheme: Scheme, design: Design) -> None:
    columns = columns_in(statistic.terms)
    if design.label is not None and design.label in columns:
        raise ValueError(
            f"The statistic uses {design.label!r}, which labels the clusters. Each resample has "
            "others, so a particular label means nothing there. To give each cluster a level of "
            "its own in a regression, take it out of the formula and write "
            f"stats.ols(formula, absorb={design.label!r}). If the label is also a measurement, "
            "such as a year, copy it to a new column for the statistic to use as a number."
        )
    if design.strata and columns <= design.fixed:
        raise ValueError(
            f"The statistic uses only {listed(columns)}, and stratifying by that holds it fixed: "
            "every resample would give the same answer. Use schemes.Rows()."
        )
    if design.changed is None:
        return
    if not columns & design.changed.columns:
        raise ValueError(
            f"{type(scheme).__name__} changes only {design.changed.name!r}, which the statistic "
            f"does not use, so every draw would be the same. It uses {listed(columns)}."
        )
    categories = columns_in(term for term in statistic.terms if term.is_category)
    if not isinstance(scheme, Shuffle) and categories & design.changed.columns:
        raise ValueError(
            f"{type(scheme).__name__} makes values such as -0.37 in {design.changed.name!r}, and "
            "this statistic needs yes or no there, or other categories. For an interval use "
            "schemes.Rows(), and for a test nulls.Shuffle."
        )
    columns |= {getattr(statistic.innermost, "absorb", None)} - {None}
    if design.modelled and columns - design.modelled:
        raise ValueError(
            f"The statistic uses {listed(columns - design.modelled)}, which the scheme's formula "
            "leaves out, so the resamples would lose any link with the response. Add that to it."
        )


def _check_building(plan: Plan) -> None:
    """Refuse data sets that cannot be built, and functions whose random numbers would repeat."""
    changed = plan.design.changed
    if changed and changed.columns != {changed.name}:
        raise ValueError(
            f"The residuals belong to {changed.name}, which is not a column, so only stats.ols "
            "with that same response can use them. Add it to the data as a column, and name that "
            "column in the formula."
        )
    if plan.uses_processes and not gives_estimate(plan.statistic, plan.data):
        raise ValueError(
            "Your statistic draws random numbers, and each job would draw the same ones. "
            "Use n_jobs=1."
        )
    if isinstance(plan.scheme, OwnScheme):
        _check_own_scheme(plan)


def _check_own_scheme(plan: Plan) -> None:
    def one_data_set(rng: Rng) -> Data:
        return next(plan.design.draw(rng, 1).data_sets(plan.data))

    rng = np.random.default_rng(0)
    before = state_of(rng)
    list(watched(one_data_set, rng, 2, stacklevel=6))
    if plan.uses_processes and state_of(rng) == before:
        raise ValueError(
            "Your function never uses the rng that it is given, so the jobs would repeat one "
            "another. Draw from its second argument."
        )
