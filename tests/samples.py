"""Small data sets that several test files share."""

import numpy as np
import pandas as pd

import rosim

RNG = np.random.default_rng(0)
SCHOOLS = rosim.datasets.load("schools").head(900)[["school", "score"]]
FLOW = pd.Series(900 + 200 * (np.arange(100) < 28) + RNG.normal(0, 100, 100), range(1871, 1971))
DAILY = FLOW.set_axis(pd.date_range("2001-01-01", periods=100))
LETTERS = pd.Series(["a"] * 48 + ["c"] * 2)
FIRMS = pd.DataFrame({"firm": np.arange(400) // 10, "x": RNG.normal(size=400)})
FIRMS["y"] = FIRMS.firm + FIRMS.x * RNG.normal(1, 1, 40)[FIRMS.firm] + RNG.normal(size=400)
