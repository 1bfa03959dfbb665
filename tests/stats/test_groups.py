"""Comparisons of two groups."""

import numpy as np
import pandas as pd
import pytest

from rosim import bootstrap, schemes, stats


@pytest.mark.parametrize("gap", [1e7, 1e9])
@pytest.mark.parametrize("inner", [stats.sd("y"), stats.correlation("x", "y")], ids=str)
def test_groups_that_lie_far_apart_keep_their_spreads(inner, gap):
    near = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["x", "y"])
    near["g"] = near.index % 2
    far = near.assign(y=near["y"] + gap * near["g"])
    statistic, scheme = stats.difference(inner, "g", (0, 1)), schemes.Stratified("g")
    a, b = (bootstrap(data, statistic, 300, scheme=scheme, rng=1) for data in (near, far))
    assert b.estimate == pytest.approx(a.estimate, abs=1e-6)
    assert b.se == pytest.approx(a.se, rel=0.25)
    assert b.notes == a.notes
