"""Agreement with SciPy, arch and statsmodels, and with the course's reference values."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm
import statsmodels.formula.api as smf
from arch import bootstrap as arch

import rosim
from rosim import schemes, stats
from rosim.datasets import expand_trials, load

SKEWED = np.random.default_rng(1).gamma(2, size=40)
WORKERS = load("acs12").query("employment == 'employed'")
VOTERS = load("chile").query("vote in ['Y', 'N']").assign(yes=lambda d: d["vote"] == "Y")


def same_se(n_sims, *others):
    """Four Monte Carlo errors of an sd from so many near-normal draws, as a share."""
    return 4 * np.sqrt(sum(0.5 / n for n in (n_sims, *others)))


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize("function", [np.mean, np.std])
def test_intervals_match_scipy(function, method):
    ours = rosim.bootstrap(SKEWED, function, 50_000, rng=1)
    theirs = scipy.stats.bootstrap((SKEWED,), function, n_resamples=50_000, method=method, rng=2)
    # A 2.5% point from 50,000 draws has an error of 0.012 se, and BCa's bias term adds as much.
    assert ours.interval(method=method) == pytest.approx(
        theirs.confidence_interval, abs=0.1 * ours.se
    )
    assert ours.se == pytest.approx(theirs.standard_error, rel=same_se(50_000, 50_000))


def test_bca_within_groups_matches_scipys_two_samples():
    a, b = SKEWED[:12] ** 2, SKEWED[12:]
    data = pd.DataFrame({"x": np.r_[a, b], "g": [0] * 12 + [1] * 28})
    statistic = stats.difference(stats.mean("x"), by="g", groups=(0, 1))
    ours = rosim.bootstrap(data, statistic, 100_000, scheme=schemes.Stratified("g"), rng=1)
    theirs = scipy.stats.bootstrap(
        (a, b), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=100_000, rng=2
    )
    assert ours.interval(method="bca") == pytest.approx(
        theirs.confidence_interval, abs=0.1 * ours.se
    )


def test_the_expanded_interval_of_a_normal_mean_is_students():
    x = scipy.stats.norm.ppf((np.arange(15) + 0.5) / 15)
    exact = scipy.stats.t.interval(0.95, 14, scale=scipy.stats.sem(x))
    assert rosim.bootstrap(x, np.mean, 200_000, rng=1).interval(method="expanded") == pytest.approx(
        exact, rel=0.02
    )


def jackknife_se(x, function):
    n = len(x)
    return np.sqrt(
        (n - 1) * function(np.tile(x, (n, 1))[~np.eye(n, dtype=bool)].reshape(n, -1), 1).var()
    )


@pytest.mark.slow
@pytest.mark.parametrize("function", [np.mean, np.std])
def test_the_studentized_interval_matches_arch_with_the_same_se(function):
    ours = rosim.bootstrap(SKEWED, function, 20_000, rng=1)
    theirs = arch.IIDBootstrap(SKEWED, seed=2).conf_int(
        function, 4000, "studentized", size=0.5, std_err_func=lambda _, x: jackknife_se(x, function)
    )
    # arch scales its t values by the sd of the draws, and we by the data's own jackknife se.
    scale = jackknife_se(SKEWED, function) / ours.se
    expected = ours.estimate + scale * (theirs.ravel() - ours.estimate)
    assert ours.interval(0.5, "studentized") == pytest.approx(expected, abs=0.2 * ours.se)


@pytest.mark.slow
@pytest.mark.parametrize("statistic", [np.median, lambda x: np.sort(x)[4:-4].mean()])
def test_the_studentized_interval_matches_archs_inner_bootstrap(statistic):
    ours = rosim.bootstrap(SKEWED, statistic, 1000, rng=1)
    theirs = arch.IIDBootstrap(SKEWED, seed=2).conf_int(
        statistic, 400, "studentized", size=0.6, studentize_reps=30
    )
    assert ours.interval(0.6, "studentized") == pytest.approx(theirs.ravel(), abs=0.35 * ours.se)


def test_the_default_survives_heaps_in_a_small_sample():
    heaped = np.repeat([10, 15, 20, 25, 30], [20, 24, 30, 10, 16])
    result = rosim.bootstrap(heaped, np.median, rng=1)
    assert result.interval() == result.interval(method="expanded") == (15, 20)


def test_bca_finds_the_acceleration_of_more_rows_than_are_left_out_one_by_one():
    x = np.random.default_rng(1).lognormal(sigma=2, size=3000)
    result = rosim.bootstrap(x, lambda x: x.mean(), 2000, rng=1)
    bias = scipy.stats.norm.ppf((result.draws < result.estimate).mean())
    z = bias + scipy.stats.norm.ppf(0.9)
    reached = scipy.stats.norm.ppf((result.draws < result.interval(0.8, "bca").high).mean())
    exact = scipy.stats.skew(x) / (6 * np.sqrt(len(x)))
    assert exact > 0.04
    assert 1 / z - 1 / (reached - bias) == pytest.approx(exact, abs=0.012)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "peer"),
    [
        ("circular", arch.CircularBlockBootstrap),
        ("moving", arch.MovingBlockBootstrap),
        ("stationary", arch.StationaryBootstrap),
    ],
)
def test_blocks_match_arch(kind, peer):
    walk = np.random.default_rng(1).normal(size=103).cumsum()
    ours = rosim.bootstrap(walk, np.mean, scheme=schemes.Blocks(10, kind), rng=1)
    theirs = peer(10, walk, seed=2).apply(np.mean, 4000).ravel()
    assert scipy.stats.ks_2samp(ours.draws, theirs).pvalue > 1e-4


@pytest.mark.parametrize(
    "formula",
    [
        "income ~ hrs_work",
        "income ~ 0 + hrs_work + age",
        "np.log(income + 1) ~ gender * age + C(edu) + I(age ** 2)",
    ],
)
def test_ols_matches_statsmodels(formula):
    theirs = smf.ols(formula, WORKERS).fit()
    wild = schemes.Residuals(formula, wild=True)
    ours = rosim.bootstrap(WORKERS, stats.ols(formula), scheme=wild, rng=1)
    np.testing.assert_allclose(np.sort(ours.estimate), np.sort(theirs.params), rtol=1e-8)
    np.testing.assert_allclose(np.sort(ours.se), np.sort(theirs.HC0_se), rtol=same_se(10_000))


def test_logistic_matches_statsmodels():
    voters = VOTERS.dropna().astype({"yes": int})
    theirs = smf.logit("yes ~ age + statusquo + sex", voters).fit(disp=0, cov_type="HC0")
    ours = rosim.bootstrap(voters, stats.logistic("yes ~ age + statusquo + sex"), 2000, rng=1)
    pd.testing.assert_series_equal(ours.estimate, theirs.params, check_like=True, rtol=1e-7)
    pd.testing.assert_series_equal(ours.se, theirs.bse, check_like=True, rtol=same_se(2000) + 0.03)


def test_regressions_on_enough_rows_to_be_split_match_statsmodels():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(40_000, 5)), columns=list("abcde"))
    data["y"] = 1 * (data["a"] + rng.logistic(size=len(data)) > 0)
    formula = "y ~ a + b + c + d + e"
    for ours, theirs in [(stats.ols, smf.ols), (stats.logistic, smf.logit)]:
        fit = theirs(formula, data).fit(cov_type="HC0")
        result = rosim.bootstrap(data, ours(formula), 30, rng=1)
        np.testing.assert_allclose(result.estimate, fit.params, rtol=1e-6)
        distances = (result.draws - fit.params) / fit.bse
        assert scipy.stats.kstest(np.ravel(distances), "norm").pvalue > 1e-4


def test_counts_and_their_expansion_give_statsmodels_fit():
    towns = VOTERS.groupby(["region", "population"], as_index=False)["yes"].agg(yes="sum", n="size")
    towns["no"] = towns["n"] - towns["yes"]
    glm = smf.glm("yes + no ~ np.log(population)", towns, family=sm.families.Binomial()).fit()
    for ours in [
        stats.logistic("yes + no ~ log(population)")(towns),
        stats.logistic("yes ~ log(population)", trials="n")(towns),
        stats.logistic("yes ~ log(population)")(expand_trials(towns, successes="yes", trials="n")),
    ]:
        np.testing.assert_allclose(ours, glm.params, rtol=1e-7)


def test_reference_acs12_ratio():
    statistic = stats.ratio(stats.median("income"), by="gender", groups=("female", "male"))
    result = rosim.bootstrap(WORKERS, statistic, 100_000, rng=1)
    assert result.estimate == 20_200 / 40_000
    assert result.se == pytest.approx(0.047, abs=0.001)
    assert result.interval(method="percentile") == pytest.approx((0.455, 0.635), abs=0.005)
    assert result.notes == []


def test_reference_1990_earnings(earnings):
    statistic = stats.ratio(stats.median("earn"), by="male", groups=(0, 1))
    result = rosim.bootstrap(earnings, statistic, 100_000, rng=1)
    assert (len(earnings), result.estimate, np.median(result.draws)) == (1816, 0.6, 0.6)
    assert result.se == pytest.approx(0.0269, abs=0.0004)
    assert result.draws.mean() == pytest.approx(0.587, abs=0.001)
    assert (result.draws == 0.6).mean() == pytest.approx(0.706, abs=0.006)
    assert (result.draws > 0.6).mean() == pytest.approx(0.021, abs=0.002)
    assert rosim.mad_sd(result.draws) == 0
    assert result.interval() == result.interval(method="percentile") == (0.52, 0.6)
    assert result.interval(method="basic") == pytest.approx((0.6, 0.68))
    assert result.interval(method="normal") == pytest.approx((0.56, 0.665), abs=0.002)
    low, high = result.interval(method="bca")
    assert 0.5 < low < 0.6 <= high < 0.7
    assert "Most draws (7" in result.notes[0]


def test_reference_1990_earnings_by_a_function(earnings):
    def ratio(rows):
        earn, male = rows.T
        return np.median(earn[male == 0]) / np.median(earn[male == 1])

    rows = earnings[["earn", "male"]].to_numpy(dtype=float)
    assert rosim.bootstrap(rows, ratio, 4000, rng=1).interval(0.9) == (0.52, 0.6)


@pytest.mark.parametrize(
    ("data", "statistic", "scheme", "se"),
    [
        (WORKERS, stats.ols("income ~ hrs_work"), schemes.Residuals("income ~ hrs_work"), 143.6),
        (
            WORKERS,
            stats.ols("income ~ hrs_work"),
            schemes.Residuals("income ~ hrs_work", True),
            178.5,
        ),
        (load("daily_births"), stats.mean("births"), schemes.Blocks(1), 13.2),
        (load("daily_births"), stats.mean("births"), schemes.Blocks(7), 23.9),
        (load("daily_births"), stats.mean("births"), schemes.Blocks(28), 46.8),
        (load("daily_births"), stats.mean("births"), schemes.Blocks(365), 145),
        (load("schools"), stats.mean("score"), schemes.Rows(), 0.081),
        (load("schools"), stats.mean("score"), schemes.Clusters("school"), 0.24),
        (VOTERS, stats.mean("yes"), schemes.Rows(), 0.012),
    ],
)
def test_reference_standard_errors(data, statistic, scheme, se):
    result = rosim.bootstrap(data, statistic, scheme=scheme, rng=1)
    assert np.ravel(result.se)[-1] == pytest.approx(se, rel=same_se(10_000) + 0.005)
    # The births drift over the years, which is why their se grows with the blocks.
    expected = ["Neighbouring"] if isinstance(scheme, schemes.Blocks) else []
    assert [note.split()[0] for note in result.notes] == expected


def test_reference_estimates():
    assert stats.ols("income ~ hrs_work")(WORKERS)["hrs_work"] == pytest.approx(1472.5, abs=0.05)
    assert stats.mean("score")(load("schools")) == pytest.approx(12.748, abs=0.0005)
    assert stats.mean("yes")(VOTERS) == 868 / 1757


def test_reference_chile_by_community():
    scheme = schemes.Clusters(["region", "population"])
    result = rosim.bootstrap(VOTERS, stats.mean("yes"), scheme=scheme, rng=1)
    # 0.033 is the cluster formula's value, which one huge community makes only approximate.
    assert result.se == pytest.approx(0.033, rel=0.08)
    assert "29 weigh like 7" in result.notes[0]
    assert result.interval() == pytest.approx((0.43, 0.58), abs=0.02)
    percent = rosim.bootstrap(
        VOTERS.assign(yes=100 * VOTERS.yes), stats.mean("yes"), scheme=scheme, rng=1
    )
    assert percent.interval().low > 33.3  # the lowest community's
