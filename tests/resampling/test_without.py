"""`nulls.Without` against literal refits by statsmodels, and its rate of false alarms."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm
import statsmodels.formula.api as smf

from rosim import hypothesis_test, nulls, stats

RNG = np.random.default_rng(5)
DATA = pd.DataFrame({"x": RNG.normal(size=21), "kind": list("abc") * 7})
DATA["cluster"] = RNG.permutation(np.repeat(range(6), [2, 2, 3, 4, 4, 6]))
DATA["z"] = DATA.x + RNG.normal(size=21)
DATA["y"] = 3 + DATA.x + DATA.z + RNG.normal(size=21) * (1 + abs(DATA.x))


def every_refit(data, formula, columns, units):
    """The robust t or F ratio under every choice of signs. The first is the data's own."""
    model = smf.ols(formula, data)
    is_tested = np.isin(model.exog_names, columns)
    restricted = sm.OLS(model.endog, model.exog[:, ~is_tested]).fit()
    is_rows = len(set(units)) == len(data)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": units}}
    ratios = []
    for signs in itertools.product([1, -1], repeat=len(set(units))):
        y = restricted.fittedvalues + restricted.resid * np.take(signs, units)
        fit = sm.OLS(y, model.exog).fit(**{"cov_type": "HC1"} if is_rows else robust)
        if len(columns) == 1:
            ratios.append(fit.tvalues[is_tested][0])
        else:
            ratios.append(fit.f_test(np.eye(len(is_tested))[is_tested]).fvalue)
    return np.array(ratios)


@pytest.mark.parametrize("clusters", [None, "cluster"])
@pytest.mark.parametrize(
    ("formula", "term", "columns"),
    [
        ("y ~ x + z", "x", ["x"]),
        ("y ~ 0 + x + z", "z", ["z"]),
        ("y ~ x", "Intercept", ["Intercept"]),
        ("y ~ x * z", "z:x", ["x:z"]),
        ("y ~ kind + x", "kind[T.c]", ["kind[T.c]"]),
        ("y ~ kind + x", "kind", ["kind[T.b]", "kind[T.c]"]),
        ("y ~ C(kind) + x", "kind", ["C(kind)[T.b]", "C(kind)[T.c]"]),
    ],
)
def test_the_draws_are_literal_refits_with_every_choice_of_signs(formula, term, columns, clusters):
    data = DATA if clusters else DATA[:7]
    units = data[clusters].to_numpy() if clusters else np.arange(7)
    exact = every_refit(data, formula, columns, units)
    null = nulls.Without(term, clusters=clusters)
    test = hypothesis_test(data, stats.ols(formula), 4000, null=null, rng=1)
    assert test.observed == pytest.approx(exact[0])
    is_same = np.isclose(test.draws[:, None], exact, rtol=1e-6)
    assert is_same.any(axis=1).all()
    assert is_same.any(axis=0).all()
    size = abs if len(columns) == 1 else np.asarray
    p = np.mean(size(exact) >= size(exact[0]) * (1 - 1e-9))
    assert test.p_value == pytest.approx(p, abs=4 * np.sqrt(p * (2 - p) / 4000))
    assert "rough guide" in test.notes[0]


def test_absorbed_groups_give_the_p_value_of_their_dummies():
    null = nulls.Without("x", clusters="cluster")
    absorbed, dummies = (
        hypothesis_test(DATA, statistic, 500, null=null, rng=1)
        for statistic in (
            stats.ols("y ~ x + z", absorb="cluster"),
            stats.ols("y ~ x + z + C(cluster)"),
        )
    )
    assert absorbed.p_value == dummies.p_value


def test_neither_the_units_nor_the_other_coefficients_matter():
    changed = DATA.assign(x=DATA.x / 1000 + 7, y=1e6 + 50 * DATA.y - 300 * DATA.z)
    first, second = (
        hypothesis_test(data, stats.ols("y ~ x + z"), 500, null=nulls.Without("x"), rng=1)
        for data in (DATA, changed)
    )
    np.testing.assert_allclose(first.draws, second.draws, rtol=1e-6)
    assert first.observed == pytest.approx(second.observed)


def test_in_a_large_sample_the_ratios_are_normal():
    x, z, noise = np.random.default_rng(1).normal(size=(3, 1000))
    data = pd.DataFrame({"x": x + z, "z": z, "y": z + noise * abs(x)})
    test = hypothesis_test(data, stats.ols("y ~ x + z"), 2000, null=nulls.Without("x"), rng=1)
    assert scipy.stats.kstest(test.draws, "norm").pvalue > 1e-4
    assert test.notes == []


ANSWERS = pd.DataFrame(
    {"g": np.repeat(list("abc"), [4, 3, 3]), "y": [1, 0, 0, 0, 0, 0, 0, 1, 1, 0]}
)


def pearson(y):
    if np.ptp(y) == 0:
        return 0
    table = scipy.stats.contingency.crosstab(ANSWERS.g, y).count
    return scipy.stats.chi2_contingency(table, correction=False).statistic


def test_yes_or_no_by_group_is_pearsons_chi_square_with_answers_drawn_at_the_pooled_share():
    every = np.array([*itertools.product([0, 1], repeat=10)])
    chances = np.where(every, 0.3, 0.7).prod(axis=1)
    observed = pearson(ANSWERS.y)
    p = chances @ [pearson(y) >= observed - 1e-9 for y in every]
    test = hypothesis_test(ANSWERS, stats.ols("y ~ g"), 20_000, null=nulls.Without("g"), rng=1)
    assert test.observed == pytest.approx(observed / 2)
    assert test.p_value == pytest.approx(p, abs=4 * np.sqrt(p * (1 - p) / 20_000))
    assert "draws of yes or no" in repr(test)


@pytest.mark.parametrize("codes", [(0, 1), (1, 2), (0, 100)])
def test_a_slope_in_yes_or_no_is_cochran_and_armitages_trend(codes):
    data = DATA.assign(y=np.where(DATA.y > 3, codes[1], codes[0]))
    test = hypothesis_test(data, stats.ols("y ~ x"), 99, null=nulls.Without("x"), rng=1)
    assert test.observed == pytest.approx(np.sqrt(21) * scipy.stats.pearsonr(data.x, data.y)[0])


def test_yes_or_no_beside_a_covariate_takes_its_variance_from_the_fit_without_the_term():
    data = DATA.assign(y=1 * (DATA.y > 3))
    chances = smf.ols("y ~ z", data).fit().fittedvalues
    x = smf.ols("x ~ z", data).fit().resid
    variances = chances.clip(0, 1) * (1 - chances.clip(0, 1))
    assert (variances == 0).any()
    test = hypothesis_test(data, stats.ols("y ~ x + z"), 4000, null=nulls.Without("x"), rng=1)
    assert test.observed == pytest.approx(x @ data.y / np.sqrt(x**2 @ variances))


@pytest.mark.parametrize(
    ("statistic", "null", "words"),
    [
        (stats.ols("y ~ x + z"), nulls.Without("w"), "no term 'w'"),
        (stats.mean("y"), nulls.Without("x"), "stats.ols"),
        (stats.ols("y ~ x"), nulls.Without("x", clusters=DATA.index % 2), "too few"),
        (stats.ols("y ~ x", absorb="kind"), nulls.Without("x"), "clusters='kind'"),
    ],
)
def test_refusals(statistic, null, words):
    with pytest.raises((ValueError, TypeError), match=words):
        hypothesis_test(DATA, statistic, null=null)


def correlated(rng):
    z, other, noise = rng.normal(size=(3, 40))
    x = 0.9 * z + np.sqrt(0.19) * other
    return pd.DataFrame({"x": x, "z": z, "y": z + noise})


def unequal_spreads(rng):
    data = correlated(rng)
    return data.assign(y=data.z + abs(data.x) * rng.normal(size=40))


def rare_yes(rng):
    x, z = rng.lognormal(size=400), rng.normal(size=400)
    return pd.DataFrame({"x": x, "z": z, "y": rng.random(400) < 0.05})


def twelve_clusters(rng):
    cluster = np.arange(120) // 10
    x, z = cluster % 2, cluster % 2 + rng.normal(size=120)
    y = z + rng.normal(size=12)[cluster] + rng.normal(size=120)
    return pd.DataFrame({"x": x, "z": z, "y": y, "cluster": cluster})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "clusters"),
    [(correlated, None), (unequal_spreads, None), (rare_yes, None), (twelve_clusters, "cluster")],
)
def test_a_true_null_is_rejected_about_as_often_as_the_level(world, clusters):
    rng, null = np.random.default_rng(1), nulls.Without("x", clusters=clusters)
    p_values = [
        hypothesis_test(world(rng), stats.ols("y ~ x + z"), 199, null=null, rng=rng).p_value
        for _ in range(1500)
    ]
    assert 0.03 < np.less_equal(p_values, 0.05).mean() < 0.08
