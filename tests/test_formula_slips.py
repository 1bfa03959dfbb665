"""Formulas that are written from habit get an error, and what it shows can be used."""

import re

import numpy as np
import pandas as pd
import pytest

from rosim import stats

DATA = pd.DataFrame(np.random.default_rng(0).lognormal(size=(60, 3)), columns=list("xyz"))
DATA = DATA.assign(g=np.arange(60) % 3, k=list("ab") * 30, x2=DATA.x**3)

# The slip, the advice that it gets, and a formula that follows the advice.
SLIPS = [
    ("y ~ log(x) + log(x)**2", "write I(x**2)", "y ~ log(x) + I(log(x)**2)"),
    ("y ~ (x-5)**2", "I((x - 5)**2)", "y ~ I((x - 5)**2)"),
    ("y ~ (x + 1)^2", "write I(x**2)", "y ~ I((x + 1)**2)"),
    ("y ~ (log(x))**2", "write I(x**2)", "y ~ I(log(x)**2)"),
    ("y ~ x + I(x^2)", "write I(x**2)", "y ~ x + I(x**2)"),
    ("y ~ I((x - 5)^2)", "write I(x**2)", "y ~ I((x - 5)**2)"),
    ("y ~ x + x*x", "write I(x**2)", "y ~ x + I(x * x)"),
    ("y ~ x/100", "I(x / 100)", "y ~ I(x / 100)"),
    ("y ~ 2*x", "inside I()", "y ~ I(2*x)"),
    ("y ~ x*2", "inside I()", "y ~ I(x*2)"),
    ("y - z ~ x", "I(y - z)", "I(y - z) ~ x"),
    ("y / z ~ x", "inside I()", "I(y / z) ~ x"),
    ("log(y) - log(z) ~ x", "inside I()", "I(log(y) - log(z)) ~ x"),
    ("y ~ factor(g)", "C(x)", "y ~ C(g)"),
    ("y ~ as.factor(g)", "C(x)", "y ~ C(g)"),
    ("y ~ i.g", "C(g)", "y ~ C(g)"),
    ("y ~ relevel(k, 'b')", "contr.treatment(base='a')", "y ~ C(k, contr.treatment(base='b'))"),
    ("ln(y) ~ x", "log(x)", "log(y) ~ x"),
    ("y ~ ifelse(x > 1, 1, 0)", "I(x > 0)", "y ~ I(x > 1)"),
    ("y ~ x + offset(z)", "I(y - z)", "I(y - z) ~ x"),
    ("y ~ g %in% c(1, 2)", "isin", "y ~ I(g.isin([1, 2]))"),
    ("d$y ~ d$x", "columns alone", "y ~ x"),
    ("y ~ c.x##c.z", "x * z", "y ~ x * z"),
    ("y ~ x | g", "absorb='group'", "y ~ x + C(g)"),
    ("y ~ x + (1 | g)", "absorb='group'", "y ~ x + C(g)"),
    ("y = x + z", "'y ~ x + z'", "y ~ x + z"),
]


@pytest.mark.parametrize(("slip", "advice", "mended"), SLIPS)
def test_a_slip_shows_what_to_write(slip, advice, mended):
    with pytest.raises(ValueError, match=re.escape(advice)):
        stats.ols(slip)(DATA)
    assert np.isfinite(stats.ols(mended)(DATA)).all()


@pytest.mark.parametrize(
    ("formula", "n"),
    [
        ("y ~ (x + z + x2)**2", 7),
        ("y ~ (x + z)^2", 4),
        ("y ~ x - 1", 1),
        ("y ~ 0 + k + x:k", 4),
        ("y ~ k/x", 4),
        ("y ~ x*x2", 4),
        ("y ~ sqrt(x) + poly(z, 2) + {x2 / 100}", 5),
        ("y ~ I((x > 1) | (z > 1)) + I(z * (k != '$#.'))", 3),
        ("y ~ np.log(x) * np.log(z)", 4),
        ("y ~ I(x > .5)", 2),
    ],
)
def test_sound_formulas_pass(formula, n):
    assert len(stats.ols(formula)(DATA)) == n
