"""The numbers that chapters 19 and 20 quote, against SciPy and statsmodels."""

from importlib.resources import files

import nbformat
import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf

import rosim
from rosim import nulls, stats
from rosim.datasets import load

WORKERS = load("acs12").query("employment == 'employed'")
IN_THOUSANDS = WORKERS.assign(income=WORKERS["income"] / 1000)
COUNTS = load("admissions")
APPLICANTS = COUNTS.loc[COUNTS.index.repeat(COUNTS["count"])]
APPLICANTS = APPLICANTS.assign(admitted=100 * (APPLICANTS["outcome"] == "Admitted"))


def page(name):
    """A chapter's text and its saved outputs."""
    texts = []
    for cell in nbformat.read(files("rosim.notebooks") / f"{name}.ipynb", as_version=4).cells:
        texts.append(cell.source)
        for output in cell.get("outputs", []):
            texts.append(output.get("text") or output["data"]["text/plain"])
    return "\n".join(texts)


def test_berkeleys_rates():
    rates = APPLICANTS.groupby("gender")["admitted"].mean()
    assert len(APPLICANTS) == 4526
    assert rates.round(1).to_dict() == {"Female": 30.4, "Male": 44.5}


@pytest.mark.parametrize(
    ("data", "formula", "digits", "quoted"),
    [
        (APPLICANTS, "admitted ~ gender", 1, "+14.2"),
        (APPLICANTS, "admitted ~ gender + department", 1, "-1.8"),
        (IN_THOUSANDS, "income ~ gender", 1, "+26.6"),
        (IN_THOUSANDS, "income ~ gender + hrs_work", 1, "+17.6"),
    ],
)
def test_the_gaps_before_and_after_adjusting(data, formula, digits, quoted):
    theirs = smf.ols(formula, data).fit(cov_type="HC1")
    name = theirs.params.index[1]
    result = rosim.bootstrap(data, stats.ols(formula), 2000, rng=19)
    assert f"{theirs.params[name]:+,.{digits}f}" == quoted
    assert result.estimate[name] == pytest.approx(theirs.params[name])
    assert result.se[name] == pytest.approx(theirs.bse[name], rel=0.07)  # 4 Monte Carlo errors
    assert quoted.removeprefix("+") in page("19_adjusting")


def test_the_guinea_pigs_slopes_differ():
    teeth, fit = load("teeth"), stats.ols("length ~ dose * supplement")
    test = rosim.hypothesis_test(teeth, fit, 40_000, null=nulls.Without("dose:supplement"), rng=19)
    assert fit(teeth)["dose:supplement[T.VC]"] == pytest.approx(3.90, abs=0.005)
    assert test.p_value == pytest.approx(0.025, abs=0.005)


@pytest.mark.parametrize(
    "printed",
    [
        "t(33.3) = 3.80\np = 0.00059",
        "Formula: p = 0.0497. All the flips: p = 0.0527",
        "F(2, 27) = 4.85, p = 0.0159",
        "chi-square:     p = 0.0081",
        "Fisher's exact: p = 0.0141",
    ],
)
def test_the_chapter_prints_the_reference_values(printed):
    assert printed in page("20_the_formulas")


def test_every_shuffle_of_the_malaria_trial_gives_fishers_p_value():
    malaria, misses = load("malaria"), stats.chi_square("group", "outcome")
    test = rosim.hypothesis_test(malaria, misses, 40_000, null=nulls.Shuffle("group"))
    table = pd.crosstab(malaria["group"], malaria["outcome"])
    assert test.p_value == pytest.approx(scipy.stats.fisher_exact(table).pvalue)


def test_the_regression_printout_is_that_of_statsmodels():
    model = smf.ols("income ~ hrs_work", WORKERS)
    for name, row in model.fit().summary2().tables[1].iterrows():
        line = "| {} | {:.0f} | {:.0f} | {:.2f} | {:.3f} | {:.0f} | {:.0f} |".format(name, *row)
        assert line in page("20_the_formulas")
    assert np.round(model.fit(cov_type="HC3").bse["hrs_work"]) == 180
