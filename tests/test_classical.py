"""The manual's page of classical names, against SciPy and statsmodels."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
import scipy.stats as classic
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests

import rosim
from rosim import nulls, stats

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/classical.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (.+) \| `(.+)` \| `(.+)` \|$", PAGE, re.MULTILINE)

x, z, luck, d = np.random.default_rng(20).normal(size=(4, 200))
is_a = np.arange(200) < 100
y = 0.2 * is_a + 0.1 * x + luck
DATA = pd.DataFrame({"g": np.where(is_a, "a", "b"), "x": x, "y": y, "z": z, "d": d + 0.1})
DATA = DATA.assign(rank=DATA["y"].rank(), outcome=pd.qcut(y, 4, labels=list("pqrs")).astype(str))
A, B = y[is_a], y[~is_a]
TABLE = pd.crosstab(DATA["g"], DATA["outcome"])


def robust_p(formula, name):
    return smf.ols(formula, DATA).fit(cov_type="HC1", use_t=True).pvalues[name]


BY_FORMULA = {
    "Welch's t-test": classic.ttest_ind(A, B, equal_var=False).pvalue,
    "Student's t-test": classic.ttest_ind(A, B).pvalue,
    "Paired or one-sample t-test": classic.ttest_1samp(DATA["d"], 0).pvalue,
    "One-way ANOVA": classic.f_oneway(A, B).pvalue,
    "Chi-square test, Fisher's exact test": classic.chi2_contingency(TABLE).pvalue,
    "Mann–Whitney test": classic.mannwhitneyu(A, B).pvalue,
    "Kruskal–Wallis test": classic.kruskal(A, B).pvalue,
    "Pearson's correlation test": classic.pearsonr(x, y).pvalue,
    "A coefficient's t-test": robust_p("y ~ x + z", "x"),
    "Analysis of covariance (ANCOVA)": robust_p("y ~ g + x", "g[T.b]"),
}


@pytest.fixture(scope="module")
def recipes():
    names = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, names)
    return names


def test_the_table_is_the_chapters():
    cells = nbformat.read(ROOT / "notebooks/20_the_formulas.ipynb", as_version=4).cells
    (table,) = (cell.source for cell in cells if cell.source.startswith("| Name |"))
    assert f"\n\n{table}\n\n" in PAGE
    assert [name for name, _, _ in ROWS] == list(BY_FORMULA)


@pytest.mark.parametrize(("name", "statistic", "null"), ROWS, ids=[row[0] for row in ROWS])
def test_each_call_agrees_with_its_formula_on_normal_data(name, statistic, null):
    statistic, null = eval(statistic, dict(vars(stats))), eval(null, dict(vars(nulls)))
    p = BY_FORMULA[name]
    test = rosim.hypothesis_test(DATA, statistic, null=null, rng=1)
    monte_carlo_error = np.sqrt(p * (2 - p) / 10_000)
    assert test.p_value == pytest.approx(p, abs=4 * monte_carlo_error + 0.05 * p)


@pytest.mark.slow
def test_cohens_d_and_the_auc(recipes):
    trial = recipes["trial"]
    control, paid = (group["loss"] for _, group in trial.groupby("group"))
    d = classic.ttest_ind(paid, control).statistic * np.sqrt(1 / 17 + 1 / 19)
    assert recipes["cohens_d"](trial) == pytest.approx(d)
    assert recipes["auc"](trial) == pytest.approx(classic.mannwhitneyu(paid, control)[0] / 17 / 19)


@pytest.mark.parametrize("name", ["cohens_d", "auc"])
def test_a_third_group_is_left_out(recipes, name):
    trial = recipes["trial"]
    three_groups = pd.concat([trial, trial.assign(group="Other", loss=100)])
    assert recipes[name](three_groups) == pytest.approx(recipes[name](trial))


@pytest.mark.slow
@pytest.mark.parametrize("p", [[0.04, 0.004, 0.03], [0.6, 0.01, 0.01, 0.9], [0.2]])
def test_holms_correction(recipes, p):
    corrected = recipes["holm"](p).sort_index()
    assert corrected.to_numpy() == pytest.approx(multipletests(p, method="holm")[1])


def test_the_indirect_effect_is_the_total_less_the_direct(recipes):
    workers = recipes["workers"][["income", "age", "man", "hrs_work"]]
    total = smf.ols("income ~ man", workers).fit().params
    direct = smf.ols("income ~ man + hrs_work", workers).fit().params
    assert recipes["indirect"](workers) == pytest.approx((total - direct)["man"])


def test_the_difference_in_differences(recipes):
    towns, ours, term = recipes["towns"], recipes["change"], "treated:after"
    model = smf.ols("y ~ treated * after", towns)
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": towns["town"]})
    test = rosim.hypothesis_test(towns, recipes["fit"], 100, null=recipes["no_change"], rng=1)
    assert ours.estimate[term] == pytest.approx(theirs.params[term])
    assert ours.se[term] == pytest.approx(theirs.bse[term], rel=0.05)
    assert test.observed == pytest.approx(theirs.tvalues[term])
