"""Fixed effects, and numbers of other types."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import FIRMS

from rosim import bootstrap, schemes, stats


def test_fixed_effects_by_cluster_name_a_cure_that_gives_the_robust_se():
    scheme, formula = schemes.Clusters("firm"), "y ~ x + C(firm)"
    with pytest.raises(ValueError, match="absorb='firm'"):
        bootstrap(FIRMS, stats.ols(formula), scheme=scheme)
    result = bootstrap(FIRMS, stats.ols("y ~ x", absorb="firm"), scheme=scheme, rng=1)
    robust = {"groups": FIRMS.firm, "use_correction": False}
    theirs = smf.ols(formula, FIRMS).fit(cov_type="cluster", cov_kwds=robust)
    assert result.estimate["x"] == pytest.approx(theirs.params["x"])
    assert result.se["x"] == pytest.approx(theirs.bse["x"], rel=0.05)


@pytest.mark.parametrize("few", [FIRMS.head(60), FIRMS.tail(60)], ids=["from 0", "filtered"])
def test_each_copy_of_an_absorbed_group_gets_a_level_of_its_own(few):
    scheme = schemes.Clusters("firm", within=True)
    dummies = lambda d: stats.ols("y ~ x + C(firm)")(d)[["x"]]  # noqa: E731
    absorbing = stats.ols("y ~ x", absorb="firm")
    a, b = (bootstrap(few, each, 5, scheme=scheme, rng=1) for each in (absorbing, dummies))
    np.testing.assert_allclose(a.draws, b.draws)


@pytest.mark.parametrize("arrow", [False, True])
def test_decimals_get_a_slope(arrow):
    data = FIRMS.round(2)
    x = data.x.map(lambda number: Decimal(f"{number:.2f}"))
    if arrow:
        x = x.astype(pd.ArrowDtype(pytest.importorskip("pyarrow").decimal128(6, 2)))
    pd.testing.assert_series_equal(stats.ols("y ~ x")(data.assign(x=x)), stats.ols("y ~ x")(data))


def test_labels_that_look_like_numbers_can_be_compared_as_the_errors_advise():
    coded = FIRMS.assign(high=(FIRMS.y > 20).astype(int), odd=FIRMS.firm % 2)
    as_read = coded.astype({"high": str, "odd": str})
    with pytest.raises(ValueError, match=r"write I\(high == '1'\)"):
        stats.logistic("C(high) ~ x")(as_read)
    found = stats.logistic("I(high == '1') ~ x + I(odd != '0')")(as_read)
    np.testing.assert_allclose(found, stats.logistic("high ~ x + odd")(coded))


@pytest.mark.parametrize("wild", [False, True])
def test_residuals_must_come_from_a_model_with_the_absorbed_groups(wild):
    absorbing = stats.ols("y ~ x", absorb="firm")
    with pytest.raises(ValueError, match="uses 'firm', which the scheme's formula leaves out"):
        bootstrap(FIRMS, absorbing, scheme=schemes.Residuals("y ~ x", wild))
    formula = "y ~ x + C(firm)"
    result = bootstrap(FIRMS, absorbing, 1000, scheme=schemes.Residuals(formula, wild), rng=1)
    theirs = smf.ols(formula, FIRMS).fit(cov_type="HC0" if wild else "nonrobust")
    assert result.se["x"] == pytest.approx(theirs.bse["x"], rel=0.15)


def test_a_keyword_or_a_label_in_a_formula_is_not_a_column():
    data = FIRMS.assign(arm=np.where(FIRMS.firm % 2, "drug", "placebo"))
    fit = stats.ols("y ~ C(arm, contr.treatment(base='placebo')) + I(x * (arm == 'drug'))")
    pd.testing.assert_series_equal(fit(data.assign(base=np.nan, drug=np.nan)), fit(data))


def test_the_cure_for_a_column_of_text_works_when_its_name_has_a_space():
    data = pd.DataFrame({"said yes": ["No", "Yes", "Yes", "No"], "the arm": ["1", "1", "2", "2"]})
    with pytest.raises(ValueError, match=r"write I\(`said yes` == 'Yes'\)"):
        stats.ols("`said yes` ~ C(`the arm`)")(data)
    with pytest.raises(ValueError, match=r"write C\(`the arm`\)"):
        stats.ols("I(`said yes` == 'Yes') ~ `the arm`")(data)
    fit = stats.ols("I(`said yes` == 'Yes') ~ C(`the arm`)")(data)
    assert fit.to_numpy() == pytest.approx([0.5, 0])
