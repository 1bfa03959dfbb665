"""Schemes and statistics that are written by the recipes in docs/contributing.md."""

import numpy as np
import pytest
from samples import FIRMS

from rosim import bootstrap, hypothesis_test, nulls, schemes, stats
from rosim.batches import Design, Groups, Picked
from rosim.schemes.base import Scheme
from rosim.stats.base import Statistic


class Couples(Scheme):
    def on(self, data):
        couples = Groups(np.arange(len(data)) // 2)

        def draw(rng, k):
            chosen = rng.integers(couples.n, size=(k, couples.n))
            return Picked(np.hstack([2 * chosen, 2 * chosen + 1]))

        return Design(draw, f"{couples.n} couples", len(data), "couple", couples)


class root_mean_square(Statistic):
    def __init__(self, column=None):
        super().__init__("root mean square", column)

    def formula(self, w, x):
        n, total = w.count_and_total(x * x)
        return np.sqrt(total / n)


def by_hand(data):
    return np.sqrt((data["y"] ** 2).mean())


@pytest.mark.parametrize("statistic", [stats.mean("y"), stats.median("y"), stats.ols("y ~ x")])
def test_a_new_scheme_works_with_every_statistic(statistic):
    own, ours = (
        bootstrap(FIRMS, statistic, 400, scheme=scheme, rng=1)
        for scheme in (Couples(), schemes.Clusters(FIRMS.index // 2))
    )
    np.testing.assert_allclose(own.se, ours.se, rtol=4 / np.sqrt(400))
    assert "200 couples" in repr(own)


@pytest.mark.parametrize(
    "scheme", [schemes.Clusters("firm"), schemes.Blocks(7), schemes.Residuals("y ~ x")]
)
def test_a_new_statistic_works_with_every_scheme(scheme):
    batch = scheme.on(FIRMS).draw(np.random.default_rng(1), 3)
    found = root_mean_square("y").on(FIRMS).of(batch)[:, 0]
    np.testing.assert_allclose(found, list(map(by_hand, batch.data_sets(FIRMS))))


def test_a_new_statistic_can_be_compared_and_tested():
    few, null = FIRMS[FIRMS["firm"] < 2].iloc[5:15], nulls.Shuffle("firm")
    own, function = (
        hypothesis_test(few, stats.difference(each, "firm", (0, 1)), null=null).p_value
        for each in (root_mean_square("y"), by_hand)
    )
    assert own == function
