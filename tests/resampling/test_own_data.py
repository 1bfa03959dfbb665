"""What other people's tables, formulas and functions bring."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from rosim import RosimWarning, bootstrap, schemes, stats

RNG = np.random.default_rng(0)
N = 120
DATA = pd.DataFrame(
    {
        "x": RNG.normal(size=N),
        "y": RNG.normal(size=N),
        "pay": RNG.lognormal(size=N),
        "g": ["a", "b"] * (N // 2),
        "k": np.arange(N) % 3,
        "year": 1990 + np.arange(N) // 4,
    }
)
GAPPY = DATA.assign(x=DATA.x.mask(DATA.index == 5), code="01234")
WILD = DATA.assign(x=DATA.x.mask(DATA.index == 3, 9_999_999_999))
BY_YEAR = schemes.Clusters("year")


def least_squares(y, *predictors):
    return np.linalg.lstsq(np.column_stack([np.ones(N), *predictors]), y)[0]


def test_a_column_can_be_a_category_in_one_term_and_a_number_in_another():
    fit = stats.ols("y ~ C(k) + k:x")(DATA)
    assert list(fit.index) == ["Intercept", "C(k)[T.1]", "C(k)[T.2]", "k:x"]
    assert np.allclose(fit, least_squares(DATA.y, DATA.k == 1, DATA.k == 2, DATA.k * DATA.x))


@pytest.mark.parametrize(
    "term", ["np.log(Pay.a)", "log(`Pay.a`)", "np.log(Q('Pay.a'))", "np.log(pay.abs())"]
)
def test_transforms_find_their_columns(term):
    data = DATA.assign(**{"Pay.a": DATA.pay, "y.z": DATA.y, "abs": np.nan})
    fit = stats.ols(f"y.z ~ {term}")(data)
    assert np.allclose(fit, least_squares(DATA.y, np.log(DATA.pay)))


def test_a_lambda_in_a_loop_keeps_its_interval():
    late = [bootstrap(DATA, lambda d: d[name].mean(), 500, rng=1) for name in ["pay", "x"]]  # noqa: B023
    assert late[0].interval() == bootstrap(DATA, lambda d: d.pay.mean(), 500, rng=1).interval()


def test_the_studentized_interval_refuses_a_function_that_has_changed():
    powers = [1]
    result = bootstrap(np.arange(600.0), lambda x: np.mean(x ** powers[0]), 200, rng=1)
    powers[0] = 2
    with pytest.raises(ValueError, match="no longer gives the same estimate"):
        result.interval(method="studentized")


@pytest.mark.parametrize(
    ("statistic", "words"),
    [
        (lambda d: np.median(d.x), "'x' has 1 missing value"),
        (lambda d: int(d.x.to_numpy().sum()), "'x' has 1 missing value"),
        (lambda d: np.quantile(d.y, 50), "^Quantiles must be"),
        (np.mean, "would mix the columns"),
        (stats.difference(np.median, "g", ("a", "b")), "would mix the columns"),
        (stats.logistic("g ~ y"), r"write I\(g == 'b'\)"),
    ],
)
def test_an_error_blames_the_right_column(statistic, words):
    with pytest.raises(ValueError, match=words):
        bootstrap(GAPPY, statistic, 10)


def test_a_wrong_label_is_not_called_a_column():
    with pytest.raises(KeyError, match="A"):
        bootstrap(DATA, lambda d: d.groupby("g").y.mean()["A"], 10)


def test_a_dot_is_not_a_predictor():
    with pytest.raises(ValueError, match="Name the predictors"):
        stats.ols("y ~ .")


def test_a_random_function_is_not_blamed_for_columns_that_it_ignores():
    noise = np.random.default_rng(1)
    result = bootstrap(GAPPY, lambda d: d.y.mean() + noise.normal(), 20, scheme=BY_YEAR, rng=1)
    assert len(result.draws) == 20


@pytest.mark.parametrize(
    "statistic",
    [
        lambda d: np.polyfit(d.year, d.y, 1)[0],
        lambda d: d.groupby("year").y.mean(),
        stats.difference(lambda d: d.y.mean(), "year", (1990, 1991)),
    ],
)
def test_a_function_of_the_cluster_labels_is_refused(statistic):
    with pytest.raises(ValueError, match=r"labels the clusters.*copy it to a new column"):
        bootstrap(DATA, statistic, 10, scheme=BY_YEAR)


def test_a_function_may_group_by_the_cluster_labels():
    result = bootstrap(DATA, lambda d: d.groupby("year").y.mean().std(), 10, scheme=BY_YEAR, rng=1)
    assert result.n_undefined == 0


def test_labels_are_not_mistaken_for_numbered_columns():
    table, labels = pd.DataFrame(DATA[["x", "y"]].to_numpy()), np.arange(N) % 2
    for by in (labels, list(labels)):
        result = bootstrap(table, stats.mean(0), 200, scheme=schemes.Stratified(by), rng=1)
        assert "within 2 groups" in repr(result)


def test_groups_can_come_from_unique():
    means = DATA.groupby("g").y.mean()
    difference = stats.difference(stats.mean("y"), "g", DATA.g.unique())(DATA)
    assert difference == pytest.approx(means["a"] - means["b"])


@pytest.mark.parametrize("kind", ["circular", "moving", "stationary"])
def test_a_wild_value_does_not_spoil_blocks_without_it(kind):
    draws = bootstrap(WILD, stats.sd("x"), 300, scheme=schemes.Blocks(5, kind), rng=1).draws
    assert np.median(draws[draws < 1000]) == pytest.approx(DATA.x.std(), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("compared", [False, True])
def test_a_wild_predictor_leaves_every_fit_defined(compared):
    line = stats.ols("y ~ x")
    statistic = stats.difference(line, "g", ("a", "b")) if compared else line
    result = bootstrap(WILD, statistic, 40, rng=1)
    plain = bootstrap(WILD, lambda d: statistic(d), 40, rng=1)
    assert result.n_undefined == 0
    assert np.allclose(result.draws, plain.draws)


def test_a_ratio_of_ratios_is_zero_where_its_divisor_is_infinite():
    data = DATA.assign(late=DATA.index >= 60, v=1.0)
    data.loc[data.late & (data.g == "b") & (data.index > 63), "v"] = 0
    inner = stats.ratio(stats.mean("v"), "g", ("a", "b"))
    result = bootstrap(data, stats.ratio(inner, "late", (False, True)), 2000, rng=1)
    assert (result.draws == 0).mean() == pytest.approx((1 - 2 / N) ** N, abs=0.03)
    assert any(note.startswith("The group late == False and g == 'a'") for note in result.notes)


def test_a_group_of_few_clusters_is_noted_and_not_sent_to_another_scheme():
    statistic = stats.difference(stats.mean("y"), "treated", (True, False))
    with pytest.warns(RosimWarning, match="too small.$"):
        result = bootstrap(DATA.assign(treated=DATA.year < 1993), statistic, scheme=BY_YEAR, rng=1)
    assert "treated == True has only 3 clusters" in result.notes[-1]


def test_a_quantile_beyond_the_data_is_noted():
    (note,) = bootstrap(DATA, stats.quantile(0.99, "pay"), rng=1).notes
    assert note.startswith("In 30% of samples")  # 0.99 ** 120
    assert bootstrap(DATA, stats.quantile(0.9, "pay"), rng=1).notes == []


def test_coefficients_share_a_note():
    notes = bootstrap(DATA.assign(y=7), stats.ols("y ~ x + g + pay"), 200, rng=1).notes
    assert [note.split(":")[0] for note in notes] == ["Intercept", "x, g[T.b], pay"]


def test_the_jackknife_of_many_coefficients_needs_little_memory():
    data = pd.DataFrame({"y": RNG.normal(size=300), "k": np.arange(300) % 60})
    scheme = schemes.Residuals("y ~ C(k)")
    result = bootstrap(data, stats.ols("y ~ C(k)"), 200, scheme=scheme, rng=1)
    bootstrap(DATA.x, np.mean, 200, rng=1).interval()  # Imports would count as memory.
    tracemalloc.start()
    result.interval()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8_000_000


@pytest.mark.parametrize("formula", ["y ~ x + x**2", "y ~ log(pay) + `x` ^ 2"])
def test_a_power_is_not_silently_dropped(formula):
    with pytest.raises(ValueError, match=r"write I\(x\*\*2\)"):
        stats.ols(formula)


def test_real_powers_and_interactions_pass():
    assert len(stats.ols("y ~ (x + k)**2 + I(x**2) + {pay**2}")(DATA)) == 6


def test_an_empty_column_is_named():
    with pytest.raises(ValueError, match="'x' has 120 missing values"):
        bootstrap(DATA.assign(x=np.nan), lambda d: d.x.mean(), 10)


@pytest.mark.parametrize("scheme", [schemes.Clusters, schemes.Stratified])
def test_labels_in_another_order_are_refused(scheme):
    y = DATA.y.sort_values()
    with pytest.raises(ValueError, match="different orders"):
        bootstrap(y, np.mean, 10, scheme=scheme(DATA.year))
    assert bootstrap(y, np.mean, 10, scheme=scheme(DATA.year.loc[y.index]), rng=1).se > 0


def test_groups_are_named_by_a_column():
    with pytest.raises(TypeError, match="name of one column"):
        stats.difference(np.mean, DATA.g, ("a", "b"))


def test_strata_of_one_row_are_noted():
    scheme = schemes.Stratified(np.minimum(np.arange(N), 18))
    (note,) = bootstrap(DATA.y, np.mean, scheme=scheme, rng=1).notes
    assert note.startswith("15% of the rows are alone")


@pytest.mark.parametrize("statistic", [stats.mean("y"), stats.ols("y ~ x"), lambda d: d.y.mean()])
def test_a_divisor_near_zero_is_noted(statistic):
    result = bootstrap(DATA, stats.ratio(statistic, "g", ("a", "b")), 200, rng=1)
    assert "the ratio can be of any size" in result.notes[-1]
