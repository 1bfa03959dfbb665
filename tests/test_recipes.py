"""Schemes and statistics that are written by the recipes in docs/contributing.md."""

import numpy as np
import pytest
from samples import FIRMS

from rosim import bootstrap, hypothesis_test, nulls, schemes, stats
from rosim.rows import group_by
from rosim.schemes.base import RowScheme, Units
from rosim.stats.base import Statistic

X = np.random.default_rng(0).exponential(size=100)


class Firms(RowScheme):
    def units(self, data):
        return Units(len(data), name="firm", groups=group_by(data, "firm"))

    def rows(self, units, rng, k):
        each = units.groups.split(np.arange(units.n_rows))
        chosen = rng.integers(units.n, size=(k, units.n))
        return [np.concatenate([each[i] for i in some]) for some in chosen]


class Quarter(RowScheme):
    def rows(self, units, rng, k):
        return rng.integers(units.n, size=(k, max(units.n // 4, 10)))


class quartiles(Statistic):
    def __init__(self, column=None):
        super().__init__("quartiles", column)

    def formula(self, x):
        return np.quantile(x, [0.25, 0.75])


def mean_of_firms(d):
    return d.groupby("firm").y.mean().mean()


def test_a_unit_that_is_drawn_twice_counts_as_two():
    own, ours = (
        bootstrap(FIRMS, mean_of_firms, 50, scheme=scheme, rng=1).draws
        for scheme in (Firms(), schemes.Clusters("firm"))
    )
    np.testing.assert_array_equal(own, ours)


def test_units_whose_rows_are_scattered_are_refused():
    class Scattered(Firms):
        def rows(self, units, rng, k):
            return [rng.permutation(rows) for rows in super().rows(units, rng, k)]

    with pytest.raises(ValueError, match="rows of a drawn firm together"):
        bootstrap(FIRMS, mean_of_firms, 50, scheme=Scattered(), rng=1)


def test_resamples_of_another_size_are_studentized_by_their_own_rows():
    samples = np.random.default_rng(2).choice(X, (40_000, 25))
    t = (samples.mean(axis=1) - X.mean()) / (samples.std(axis=1, ddof=1) / 5)
    expected = X.mean() - X.std(ddof=1) / 10 * np.quantile(t, [0.9, 0.1])
    result = bootstrap(X, stats.mean(), 2000, scheme=Quarter(), rng=1)
    # A limit's Monte Carlo error is about 0.007.
    assert result.interval(0.8, "studentized") == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("statistic", [np.mean, np.median, np.ptp])
def test_a_row_that_does_not_exist_is_an_error(statistic):
    class OneTooMany(RowScheme):
        def rows(self, units, rng, k):
            return rng.integers(units.n + 1, size=(k, units.n))

    with pytest.raises(IndexError):
        bootstrap(X, statistic, 200, scheme=OneTooMany(), rng=1)


@pytest.mark.parametrize("names", [None, ["lower", "upper"]])
def test_a_formula_may_give_several_values(names):
    statistic = quartiles("y")
    statistic.names = names
    result = bootstrap(FIRMS, statistic, 200, rng=1)
    assert result.estimate.tolist() == FIRMS.y.quantile([0.25, 0.75]).tolist()
    assert result.to_frame().index.tolist() == (names or [0, 1])
    compared = stats.difference(statistic, "firm", (0, 1))
    assert len(hypothesis_test(FIRMS, compared, 50, null=nulls.Shuffle("firm"), rng=1).p_value) == 2


def test_a_formula_cannot_change_the_data():
    class least(quartiles):
        def formula(self, x):
            x.sort()
            return x[0]

    x = X.copy()
    with pytest.raises(ValueError, match="read-only"):
        least()(x)
    assert (x == X).all()


@pytest.mark.parametrize("parent", [stats.mean, stats.median, stats.sd, stats.difference])
def test_a_new_formula_cannot_inherit_the_guards_of_an_old_one(parent):
    with pytest.raises(TypeError, match="derive from Statistic"):
        type("new", (parent,), {"formula": lambda self, x: x.max(), "__module__": __name__})
