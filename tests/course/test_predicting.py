"""Chapter 18's numbers for a car at 15 miles an hour, against the normal formulas."""

from importlib.resources import files

import nbformat
import numpy as np
import pytest
from scipy.stats import t

import rosim

CARS = rosim.datasets.load("cars")
SPEED, DISTANCE = CARS["speed"].to_numpy(), CARS["distance"].to_numpy()


def by_formula(new_car):
    line = np.polyfit(SPEED, DISTANCE, 1)
    variance = ((DISTANCE - np.polyval(line, SPEED)) ** 2).sum() / 48
    leverage = (1 + (15 - SPEED.mean()) ** 2 / SPEED.var()) / 50
    return t.interval(0.95, 48, np.polyval(line, 15), np.sqrt(variance * (new_car + leverage)))


@pytest.mark.parametrize(("new_car", "from_r"), [(False, "37.0 to 45.8"), (True, "10.2 to 72.6")])
def test_the_chapter_quotes_the_formulas_rightly(new_car, from_r):
    assert "{:.1f} to {:.1f}".format(*by_formula(new_car)) == from_r
    chapter = nbformat.read(files("rosim.notebooks") / "18_predicting.ipynb", as_version=4)
    assert any(from_r in cell.source for cell in chapter.cells)


def test_the_bootstrap_agrees_for_the_line_and_lies_higher_for_a_new_car():
    rng = np.random.default_rng(18)
    lines = rosim.bootstrap(CARS, rosim.stats.ols("distance ~ speed"), rng=rng)
    average = lines.apply(lambda line: line["Intercept"] + 15 * line["speed"])
    assert average.estimate == pytest.approx(41.4, abs=0.05)
    assert average.interval(method="percentile") == pytest.approx(by_formula(False), abs=0.6)

    residuals = DISTANCE - np.polyval(np.polyfit(SPEED, DISTANCE, 1), SPEED)
    ends = np.quantile(np.add.outer(average.draws, residuals), [0.025, 0.975])
    assert ends == pytest.approx([17, 84], abs=1)
    assert (ends > by_formula(True)).all()
