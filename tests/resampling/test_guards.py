"""Each guard against an independent formula, in samples so small that an n - 1 matters."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf
from scipy.stats import norm, t
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import rosim
from rosim import schemes, stats

pytestmark = pytest.mark.filterwarnings("ignore::rosim.RosimWarning")

GAP = stats.difference(stats.mean("y"), "g", (1, 0))
RNG = np.random.default_rng(3)
DATA = pd.DataFrame({"x": RNG.normal(size=24), "z": RNG.random(24)})
DATA["cluster"] = RNG.permutation(np.repeat(range(8), [1, 2, 2, 3, 3, 3, 4, 6]))
DATA["g"] = DATA.cluster % 2
DATA["y"] = DATA.x + RNG.normal(size=24) * (1 + DATA.g) + RNG.normal(size=8)[DATA.cluster]


def assert_guarded(result, guard, level, draws="percentile"):
    """The default is the wider of the guard and the draws' interval, and the guard shows in it."""
    plain, guard = np.atleast_2d(result.interval(level, draws)), np.atleast_2d(guard)
    is_wider = (guard - plain) * [-1, 1] > 0
    assert is_wider.any()
    found = np.atleast_2d(result.interval(level))
    np.testing.assert_allclose(found, np.where(is_wider, guard, plain), rtol=1e-7, atol=1e-12)


def two_groups(a, b):
    return pd.DataFrame({"y": np.r_[a, b], "g": np.repeat([1, 0], [len(a), len(b)])})


@pytest.mark.parametrize(("yes", "n"), [(0, 30), (1, 7), (12, 12), (4, 100)])
def test_a_share_has_wilsons_interval(yes, n):
    result = rosim.bootstrap(np.arange(n) < yes, np.mean, rng=1)
    assert_guarded(result, proportion_confint(yes, n, 0.1, "wilson"), 0.9)


@pytest.mark.parametrize(("first", "second"), [(0, 10), (1, 10), (0, 0), (15, 3)])
def test_a_difference_of_shares_has_newcombes_interval(first, second):
    data = two_groups(np.arange(15) < first, np.arange(40) < second)
    newcombe = confint_proportions_2indep(first, 15, second, 40, method="newcomb")
    assert_guarded(rosim.bootstrap(data, GAP, 2000, rng=1), newcombe, 0.95)


@pytest.mark.parametrize(("first", "second"), [(0, 10), (1, 10), (15, 12)])
def test_a_ratio_of_shares_ends_where_newcombes_interval_for_p_minus_rq_ends_at_0(first, second):
    data = two_groups(np.arange(15) < first, np.arange(40) < second)
    result = rosim.bootstrap(data, stats.ratio(stats.mean("y"), "g", (1, 0)), 2000, rng=1)
    p, q, r = first / 15, second / 40, np.arange(0, 10, 0.0001)
    ours, theirs = (proportion_confint(*n, method="wilson") for n in [(first, 15), (second, 40)])
    low = p - r * q - np.hypot(p - ours[0], r * (theirs[1] - q))
    high = p - r * q + np.hypot(ours[1] - p, r * (q - theirs[0]))
    ends = [*r[(low < 1e-9) & (high > 0)], *result.interval(method="percentile")]
    assert result.interval() == pytest.approx((min(ends), max(ends)), abs=0.0002)


@pytest.mark.parametrize(
    ("scheme", "z"),
    [
        (schemes.Stratified("g"), norm.ppf(0.975)),
        (schemes.Clusters("cluster"), t.ppf(0.975, 7)),
        (schemes.Blocks(4), t.ppf(0.975, 5)),
        (lambda data, rng: data, norm.ppf(0.975)),
    ],
)
def test_a_share_with_no_yes_never_gets_0_to_0(scheme, z):
    result = rosim.bootstrap(DATA.assign(y=False), stats.mean("y"), 200, scheme=scheme, rng=1)
    assert result.interval() == pytest.approx((0, z**2 / (24 + z**2)))
    assert "Wilson's formula" in result.notes[0]


def test_a_share_in_clusters_has_wilsons_interval_for_its_effective_number_of_rows():
    yes = DATA.cluster.isin([1, 2])
    result = rosim.bootstrap(yes, np.mean, scheme=schemes.Clusters(DATA.cluster), rng=1)
    p = yes.mean()
    n = p * (1 - p) / (result.se**2 * 8 / 7)
    wilson = proportion_confint(n * p, n, 2 * norm.sf(t.ppf(0.9, 7)), "wilson")
    assert_guarded(result, wilson, 0.8, "expanded")


def test_a_share_keeps_what_stratifying_gains():
    g = np.arange(400) % 2
    data = pd.DataFrame({"g": g, "yes": (np.arange(400) < 40) ^ (g == 1)})
    result = rosim.bootstrap(data, stats.mean("yes"), scheme=schemes.Stratified("g"), rng=1)
    assert result.interval() == pytest.approx(norm.interval(0.95, 0.5, 0.3 / 20), abs=0.003)


@pytest.mark.parametrize("n", [6, 9, 24])
@pytest.mark.parametrize("level", [0.8, 0.95])
def test_an_sd_has_bonetts_interval(n, level):
    x, z = np.exp(DATA.x[:n]), norm.ppf((1 + level) / 2)
    trimmed = scipy.stats.trim_mean(x, 1 / (2 * np.sqrt(n - 4)))
    kurtosis = n * ((x - trimmed) ** 4).sum() / ((x - x.mean()) ** 2).sum() ** 2
    c = n / (n - z)
    se = c * np.sqrt((kurtosis - (n - 3) / n) / (n - 1))
    variances = np.exp(np.log(c * x.var(ddof=1)) + np.array([-z, z]) * se)
    assert_guarded(rosim.bootstrap(x, stats.sd(), 2000, rng=1), np.sqrt(variances), level)


@pytest.mark.parametrize("scheme", [schemes.Rows(), schemes.Stratified("g")])
@pytest.mark.parametrize(("m", "n"), [(3, 8), (4, 20), (5, 5)])
def test_a_difference_of_means_has_welchs_interval(scheme, m, n):
    a, b = 3 * DATA.x[:m], DATA.y[-n:]
    result = rosim.bootstrap(two_groups(a, b), GAP, 2000, scheme=scheme, rng=1)
    welch = scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval(0.995)
    assert_guarded(result, welch, 0.995, "expanded")


def test_a_third_group_stays_out_of_welchs_interval():
    a, b = DATA.x[:4], DATA.y[:6]
    data = pd.concat([pd.DataFrame({"y": [90, -70, 5], "g": 2}), two_groups(a, b)])
    result = rosim.bootstrap(data, GAP, 2000, scheme=schemes.Stratified("g"), rng=1)
    welch = scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval(0.995)
    assert_guarded(result, welch, 0.995, "expanded")


def test_a_mean_in_two_strata_has_welchs_interval_for_the_weighted_sum():
    a, b = 5 * DATA.x[:3], DATA.y[:9]
    scheme = schemes.Stratified("g")
    result = rosim.bootstrap(two_groups(a, b), stats.mean("y"), 2000, scheme=scheme, rng=1)
    welch = scipy.stats.ttest_ind(a * 3 / 12, -b * 9 / 12, equal_var=False)
    assert_guarded(result, welch.confidence_interval(0.9), 0.9, "expanded")


def bell_mccaffrey(fit, units, level):
    """Each coefficient's limits and se, with every matrix of Imbens and Kolesár's (2016)."""
    x, units = fit.model.exog, np.asarray(units)
    bread = np.linalg.inv(x.T @ x)
    residual_maker = np.eye(len(x)) - x @ bread @ x.T
    scores, g = [], []
    for unit in np.unique(units):
        rows = units == unit
        values, vectors = np.linalg.eigh(residual_maker[np.ix_(rows, rows)])
        vectors, values = vectors[:, values > 1e-9], values[values > 1e-9]
        weights = (vectors / np.sqrt(values)) @ vectors.T @ x[rows] @ bread
        scores.append(fit.resid[rows] @ weights)
        g.append(residual_maker[:, rows] @ weights)
    se = np.linalg.norm(scores, axis=0)
    eigenvalues = np.array([np.linalg.eigvalsh(each.T @ each) for each in np.transpose(g)])
    freedom = eigenvalues.sum(axis=1) ** 2 / (eigenvalues**2).sum(axis=1)
    return np.transpose(t.interval(level, freedom, fit.params, se)), se


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + z + g", "y ~ 0 + x + z"])
@pytest.mark.parametrize("is_wild", [False, True])
def test_least_squares_has_bell_and_mccaffreys_interval(formula, is_wild):
    data = DATA[:14]
    scheme = schemes.Residuals(formula, wild=True) if is_wild else schemes.Rows()
    fit = smf.ols(formula, data).fit()
    limits, se = bell_mccaffrey(fit, range(14), 0.8)
    np.testing.assert_allclose(se, fit.HC2_se)
    result = rosim.bootstrap(data, stats.ols(formula), 2000, scheme=scheme, rng=1)
    assert_guarded(result, limits, 0.8)


@pytest.mark.parametrize(
    ("statistic", "formula", "shown"),
    [
        (stats.ols("y ~ x + g"), "y ~ x + g", slice(None)),
        (GAP, "y ~ g", -1),
        (stats.ols("y ~ x + z", absorb="cluster"), "y ~ C(cluster) + x + z", slice(-2, None)),
    ],
    ids=["ols", "difference", "absorbed"],
)
def test_clusters_have_bell_and_mccaffreys_interval(statistic, formula, shown):
    with np.errstate(all="ignore"):
        limits, _ = bell_mccaffrey(smf.ols(formula, DATA).fit(), DATA.cluster, 0.99)
    result = rosim.bootstrap(DATA, statistic, 200, scheme=schemes.Clusters("cluster"), rng=1)
    assert_guarded(result, limits[shown], 0.99, "expanded")


def test_a_level_of_three_rows_has_about_two_degrees_of_freedom():
    a, b = np.array([-1.0, 0, 4]), np.resize([-0.001, 0.001], 200)
    scheme = schemes.Residuals("y ~ g", wild=True)
    result = rosim.bootstrap(two_groups(a, b), stats.ols("y ~ g"), 200, scheme=scheme, rng=1)
    students = t.interval(0.95, 2, a.mean(), scipy.stats.sem(a))
    assert result.interval().loc["g"].tolist() == pytest.approx(students, rel=0.04)


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (1, 2), (0, 100)])
def test_least_squares_on_a_group_with_no_yes_has_the_plus_four_se(no, yes):
    data = two_groups(np.full(20, no), np.where(np.arange(200) < 10, yes, no))
    result = rosim.bootstrap(data, stats.ols("y ~ g"), 2000, rng=1)
    fit = smf.ols("y ~ g", data).fit()
    limits, hc2 = bell_mccaffrey(fit, range(220), 0.95)
    p, q = 2 / 24, 12 / 204
    se = (yes - no) * np.sqrt(p * (1 - p) / 20 + q * (1 - q) / 200)
    expected = fit.params["g"] + (limits[1] - fit.params["g"]) * se / hc2[1]
    assert result.interval().loc["g"].tolist() == pytest.approx(expected)
    assert expected[0] < 0 < expected[1]
