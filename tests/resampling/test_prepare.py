"""An index, cluster labels, dates and gaps: the right answer, or an error whose cure gives it."""

from collections import Counter
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf

import rosim
from rosim import bootstrap, schemes, stats

RNG = np.random.default_rng(0)
SCHOOLS = rosim.datasets.load("schools").head(900)[["school", "score"]]
FLOW = pd.Series(900 + 200 * (np.arange(100) < 28) + RNG.normal(0, 100, 100), range(1871, 1971))
DAILY = FLOW.set_axis(pd.date_range("2001-01-01", periods=100))


def same_draws(data, statistic, plain_data, plain_statistic, **options):
    a = bootstrap(data, statistic, 40, rng=1, **options)
    b = bootstrap(plain_data, plain_statistic, 40, rng=1, **options)
    assert a.estimate == statistic(data)
    np.testing.assert_allclose(a.draws, b.draws)


@pytest.mark.parametrize(
    ("data", "by_index", "by_column"),
    [
        (
            SCHOOLS.set_index("school")["score"],
            lambda s: s.groupby(level=0).mean().std(),
            lambda d: d.groupby("at").y.mean().std(),
        ),
        (FLOW, lambda s: s.loc[:1898].mean(), lambda d: d.y[d["at"] <= 1898].mean()),
        (FLOW, lambda s: s.loc[:1898].max(), lambda d: d.y[d["at"] <= 1898].max()),
        (FLOW, lambda s: np.polyfit(s.index, s, 1)[0], lambda d: np.polyfit(d["at"], d.y, 1)[0]),
        (
            FLOW.reset_index(drop=True),
            lambda s: np.polyfit(s.index, s, 1)[0],
            lambda d: np.polyfit(d["at"], d.y, 1)[0],
        ),
        (
            DAILY,
            lambda s: s[s.index.month == 2].mean(),
            lambda d: d.y[d["at"].dt.month == 2].mean(),
        ),
    ],
)
def test_labels_travel_with_their_rows(data, by_index, by_column):
    same_draws(data, by_index, pd.DataFrame({"at": data.index, "y": data.to_numpy()}), by_column)


@pytest.mark.parametrize(
    "statistic",
    [
        lambda d: d.loc[d.x.idxmax(), "y"],
        lambda d: d.drop(d.x.idxmax()).y.mean(),
        lambda d: d.assign(z=d.y[d.x > 0]).z.mean(),
        lambda d: (d.y - d.x[d.x > 0]).sum(),
    ],
)
@pytest.mark.parametrize("index", [range(100), FLOW.index, DAILY.index, RNG.permutation(300)[:100]])
def test_a_function_that_ignores_the_index_meets_no_repeated_labels(statistic, index):
    data = pd.DataFrame({"x": DAILY.diff().fillna(1).to_numpy(), "y": FLOW.to_numpy()})
    same_draws(data.set_axis(index), statistic, data, lambda d: statistic(d.reset_index(drop=True)))


def test_blocks_ask_for_the_index_as_a_column():
    with pytest.raises(ValueError, match=r"data.reset_index\(\)"):
        bootstrap(DAILY, lambda s: s[s.index.month == 2].mean(), scheme=schemes.Blocks(5))


@pytest.mark.parametrize("samples", [[FLOW, FLOW + 1], [list(FLOW)] * 3, [FLOW.to_numpy()] * 2])
def test_samples_side_by_side_are_not_taken_for_rows(samples):
    with pytest.raises(TypeError, match="list of arrays"):
        bootstrap(samples, lambda d: d[0].mean() - d[1].mean())


def test_a_list_of_rows_is_a_table():
    assert bootstrap([[i, 2 * i] for i in range(9)], stats.mean(1), 10, rng=1).estimate == 8


def test_a_polars_table_gets_what_pandas_gets():
    table = pytest.importorskip("polars").DataFrame({"x": FLOW.tolist(), "y": range(100)})
    with pytest.raises(ValueError, match="would mix the columns"):
        bootstrap(table, np.mean)
    assert bootstrap(table, stats.mean("y"), 10, rng=1).estimate == 49.5


@pytest.mark.parametrize(
    "data",
    [
        DAILY,
        DAILY.to_period(),
        FLOW.rename_axis("year"),
        DAILY.rename("y").reset_index(),
        DAILY.rename("y").reset_index().astype({"index": str}),
    ],
)
def test_blocks_refuse_dates_out_of_order_and_name_the_sort(data):
    def draws(data):
        mean = stats.mean("y" if data.ndim == 2 else None)
        return bootstrap(data, mean, 50, scheme=schemes.Blocks(10), rng=1).draws

    shuffled = data.sample(frac=1, random_state=1)
    with pytest.raises(ValueError, match="time order") as caught:
        draws(shuffled)
    cure = str(caught.value).split("with ")[1].split(". ")[0]
    assert (draws(eval(cure, {"data": shuffled})) == draws(data)).all()


@pytest.mark.parametrize("labels", [np.asarray, list, lambda column: column.rename(None)])
def test_labels_that_equal_a_column_are_that_column(labels):
    def draws(by):
        statistic = lambda d: d.groupby("school").score.mean().mean()  # noqa: E731
        return bootstrap(SCHOOLS, statistic, 20, scheme=schemes.Clusters(by), rng=1).draws

    assert (draws(labels(SCHOOLS["school"])) == draws("school")).all()


LETTERS = pd.Series(["a"] * 48 + ["c"] * 2)


@pytest.mark.parametrize(
    "statistic",
    [
        lambda s: s.value_counts(normalize=True),
        lambda s: s.value_counts() / 50,
        lambda s: (s.groupby(s).size() / 50).reindex(["a", "c"], fill_value=0),
        lambda s: {"c": s.value_counts(normalize=True).get("c", 0)},
        Counter,
    ],
)
def test_an_absent_label_is_counted_as_zero(statistic):
    draws = bootstrap(LETTERS, statistic, 300, rng=1).draws["c"]
    assert (draws == 0).mean() == pytest.approx(0.96**50, abs=4 * np.sqrt(0.13 * 0.87 / 300))


@pytest.mark.parametrize(
    "statistic", [lambda s: s.groupby(s).size(), lambda s: s.value_counts()["c"]]
)
def test_an_absent_label_that_may_mean_zero_is_not_dropped(statistic):
    with pytest.raises(ValueError, match=r"missed a label.*fill_value=0"):
        bootstrap(LETTERS, statistic, 100, rng=1)


@pytest.mark.parametrize("statistic", [np.nanmean, lambda s: s.fillna(s.median()).mean()])
def test_a_function_may_deal_with_gaps_itself(statistic):
    gappy = FLOW.mask(FLOW.index % 10 == 0).rename("flow")
    result = bootstrap(gappy, statistic, 200, rng=1)
    assert result.estimate == statistic(gappy)
    assert "'flow' has 10 missing values" in result.notes[0]
    with pytest.raises(ValueError, match="10 missing values"):
        bootstrap(gappy, stats.mean())


@pytest.mark.parametrize(
    ("statistic", "words"),
    [
        (lambda d: smf.ols("score ~ 1", d).fit(), "fit.params"),
        (lambda d: pd.Timedelta(days=d.score.mean()), r"pd.Timedelta\(days=1\)"),
        (lambda d: np.timedelta64(3, "D"), "a duration"),
        (lambda d: d.score.unique().tolist(), "numbers for the data, but"),
        (lambda d: {"a": [1, 2], "b": 3}, "must return a number"),
        (lambda d: "high", "Yours returned 'high'"),
    ],
)
def test_what_is_not_numbers_is_named(statistic, words):
    with pytest.raises((TypeError, ValueError), match=words):
        bootstrap(SCHOOLS, statistic, 10)


def test_a_librarys_result_gives_its_numbers():
    result = bootstrap(FLOW, lambda s: scipy.stats.ttest_1samp(s, 900), 10, rng=1)
    assert result.estimate["statistic"] == scipy.stats.ttest_1samp(FLOW, 900).statistic


FIRMS = pd.DataFrame({"firm": np.arange(400) // 10, "x": RNG.normal(size=400)})
FIRMS["y"] = FIRMS.firm + FIRMS.x * RNG.normal(1, 1, 40)[FIRMS.firm] + RNG.normal(size=400)


def test_fixed_effects_by_cluster_name_a_cure_that_gives_the_robust_se():
    scheme, formula = schemes.Clusters("firm"), "y ~ x + C(firm)"
    with pytest.raises(ValueError, match="absorb='firm'"):
        bootstrap(FIRMS, stats.ols(formula), scheme=scheme)
    result = bootstrap(FIRMS, stats.ols("y ~ x", absorb="firm"), scheme=scheme, rng=1)
    robust = {"groups": FIRMS.firm, "use_correction": False}
    theirs = smf.ols(formula, FIRMS).fit(cov_type="cluster", cov_kwds=robust)
    assert result.estimate["x"] == pytest.approx(theirs.params["x"])
    assert result.se["x"] == pytest.approx(theirs.bse["x"], rel=0.05)


@pytest.mark.parametrize("scheme", [schemes.Rows(), schemes.Clusters("firm", within=True)])
def test_absorbed_groups_that_are_not_drawn_whole_are_fitted_afresh(scheme):
    few = FIRMS.head(60)
    dummies = lambda d: stats.ols("y ~ x + C(firm)")(d)[["x"]]  # noqa: E731
    absorbing = stats.ols("y ~ x", absorb="firm")
    a, b = (bootstrap(few, each, 5, scheme=scheme, rng=1) for each in (absorbing, dummies))
    np.testing.assert_allclose(a.draws, b.draws)


@pytest.mark.parametrize(
    "scheme", [schemes.Rows(), schemes.Stratified("g"), schemes.Residuals("y ~ g", wild=True)]
)
@pytest.mark.parametrize(
    "statistic", [stats.ols("y ~ g"), stats.difference(stats.mean("y"), "g", (True, False))]
)
def test_a_group_of_one_row_is_refused(statistic, scheme):
    with pytest.raises(ValueError, match=r"othing can be known of"):
        bootstrap(FIRMS.assign(g=FIRMS.index == 7), statistic, 200, scheme=scheme, rng=1)


@pytest.mark.parametrize("arrow", [False, True])
def test_decimals_get_a_slope(arrow):
    data = FIRMS.round(2)
    x = data.x.map(lambda number: Decimal(f"{number:.2f}"))
    if arrow:
        x = x.astype(pd.ArrowDtype(pytest.importorskip("pyarrow").decimal128(6, 2)))
    pd.testing.assert_series_equal(stats.ols("y ~ x")(data.assign(x=x)), stats.ols("y ~ x")(data))


def test_n_jobs_changes_no_draw():
    def run(n_jobs):
        return bootstrap(FLOW, lambda s: s.skew(), 200, n_jobs=n_jobs, rng=1)

    one, two = run(None), run(2)
    assert (one.draws == two.draws).all()
    assert one.interval() == two.interval()


def test_jobs_refuse_a_scheme_that_has_its_own_generator():
    with pytest.raises(ValueError, match="repeat one another"):
        bootstrap(FLOW, np.mean, scheme=lambda x, rng: RNG.choice(x, 100), n_jobs=2)


def test_a_scheme_of_your_own_sees_the_index_and_its_repeats_upset_nothing():
    def early_years(flow, rng):
        return flow.loc[:1898].sample(frac=1, replace=True, random_state=rng)

    result = bootstrap(FLOW, lambda s: s.loc[s.idxmin()], 50, scheme=early_years, rng=1)
    assert set(result.draws) <= set(FLOW.loc[:1898])


@pytest.mark.parametrize("column", ["firm", "name", "team"])
@pytest.mark.parametrize("by", ["name", ["firm", "sector"], FIRMS.firm.astype(str).to_numpy()])
def test_no_label_within_clusters_merges_their_copies(by, column):
    labels = {"name": FIRMS.firm.map("f{}".format), "team": FIRMS.index // 5}
    data = FIRMS.assign(sector=FIRMS.firm % 2, staff=FIRMS.firm + 3, **labels)

    def statistic(d):
        return {"largest": d.groupby(column).size().max(), "least staff": d.staff.min()}

    draws = bootstrap(data, statistic, 10, scheme=schemes.Clusters(by), rng=1).draws
    assert (draws["largest"] == (5 if column == "team" else 10)).all()
    assert draws["least staff"].between(3, 9).all()


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%b %Y", "%d %B %Y", "%d.%m.%y"])
def test_blocks_see_dates_in_text_out_of_order(form):
    dates = pd.date_range("2001-01-15", periods=100, freq="31D").strftime(form)
    data, options = pd.DataFrame({"when": dates, "y": FLOW.tolist()}), {"scheme": schemes.Blocks(5)}
    assert bootstrap(data, stats.mean("y"), 10, **options).se > 0
    with pytest.raises(ValueError, match="time order"):
        bootstrap(data.sort_values("when"), stats.mean("y"), **options)


def test_blocks_see_years_out_of_order():
    data = FLOW.rename("y").rename_axis("Year").reset_index().sort_values("y")
    with pytest.raises(ValueError, match=r"sort_values\('Year'\)"):
        bootstrap(data, stats.mean("y"), scheme=schemes.Blocks(5))


def test_residuals_must_come_from_a_model_with_the_statistics_predictors():
    with pytest.raises(ValueError, match="uses 'firm', which 'y ~ x' leaves out"):
        bootstrap(FIRMS, stats.ols("y ~ x + firm"), scheme=schemes.Residuals("y ~ x"))


def test_even_groups_do_not_hide_that_the_index_is_read():
    same_draws(
        FIRMS.set_index("firm").y,
        lambda s: s.groupby(level=0).mean().mean(),
        FIRMS,
        lambda d: d.groupby("firm").y.mean().mean(),
    )


def test_jobs_refuse_a_statistic_that_draws_random_numbers():
    with pytest.raises(ValueError, match="Use n_jobs=1"):
        bootstrap(FLOW, lambda x: x.mean() + RNG.normal(), n_jobs=2)


@pytest.mark.parametrize("function", [np.var, np.nanmean, np.max])
def test_no_numpy_function_pools_a_tables_columns(function):
    with pytest.raises(ValueError, match="would mix the columns"):
        bootstrap(FIRMS, function)


def test_a_label_that_only_leaves_the_top_few_is_not_zero():
    with pytest.raises(ValueError, match="missed a label"):
        bootstrap(pd.Series(list("aaaabbbccc" * 5)), lambda s: s.value_counts().head(2), 100, rng=1)
