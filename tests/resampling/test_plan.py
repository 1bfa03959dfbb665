"""An index, samples side by side, and jobs: the right answer, or an error with its cure."""

import joblib
import numpy as np
import pandas as pd
import pytest
from samples import DAILY, FIRMS, FLOW, RNG, SCHOOLS

from rosim import bootstrap, schemes, stats


def same_draws(data, statistic, plain_data, plain_statistic, **options):
    a = bootstrap(data, statistic, 16, rng=1, **options)
    b = bootstrap(plain_data, plain_statistic, 16, rng=1, **options)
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
    with pytest.raises(AttributeError, match="given pandas data"):
        bootstrap(table, lambda d: d.get_column("y").mean())


@pytest.mark.parametrize(
    "scheme", [schemes.Rows(), schemes.Stratified("g"), schemes.Residuals("y ~ g", wild=True)]
)
@pytest.mark.parametrize(
    "statistic", [stats.ols("y ~ g"), stats.difference(stats.mean("y"), "g", (True, False))]
)
def test_a_group_of_one_row_is_refused(statistic, scheme):
    with pytest.raises(ValueError, match=r"othing can be known of"):
        bootstrap(FIRMS.assign(g=FIRMS.index == 7), statistic, 200, scheme=scheme, rng=1)


@pytest.mark.parametrize(
    "statistic", [stats.ols("y ~ g"), stats.difference(stats.mean("y"), "g", (1, 0))]
)
def test_one_cluster_against_one_other_is_refused(statistic):
    data = FIRMS.assign(firm=FIRMS.index % 2, g=FIRMS.index % 2)
    with pytest.raises(ValueError, match="without one particular cluster"):
        bootstrap(data, statistic, 200, scheme=schemes.Clusters("firm"), rng=1)


def test_a_group_of_one_row_is_refused_whichever_value_needs_it():
    def means(d):
        return {"all": d.y.mean(), "group": d.y[d.g].mean()}

    with pytest.raises(ValueError, match=r"othing can be known of"):
        bootstrap(FIRMS.assign(g=FIRMS.index == 7), means, 50, rng=1)


@pytest.mark.slow
def test_n_jobs_changes_no_draw():
    def run(n_jobs):
        return bootstrap(FLOW, lambda s: s.skew(), 200, n_jobs=n_jobs, rng=1)

    one, two = run(None), run(2)
    assert (one.draws == two.draws).all()
    assert one.interval() == two.interval()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_jobs_work_with_a_backend_that_cannot_yield():
    with joblib.parallel_config(backend="multiprocessing"):
        draws = bootstrap(FLOW.to_numpy(), np.ptp, 50, n_jobs=2, rng=1).draws
    assert (draws == bootstrap(FLOW.to_numpy(), np.ptp, 50, rng=1).draws).all()


def test_jobs_refuse_a_scheme_that_has_its_own_generator():
    with pytest.raises(ValueError, match="repeat one another"):
        bootstrap(FLOW, np.mean, scheme=lambda x, rng: RNG.choice(x, 100), n_jobs=2)


def test_a_scheme_of_your_own_sees_the_index_and_its_repeats_upset_nothing():
    def early_years(flow, rng):
        return flow.loc[:1898].sample(frac=1, replace=True, random_state=rng)

    result = bootstrap(FLOW, lambda s: s.loc[s.idxmin()], 50, scheme=early_years, rng=1)
    assert set(result.draws) <= set(FLOW.loc[:1898])


def test_residuals_must_come_from_a_model_with_the_statistics_predictors():
    with pytest.raises(ValueError, match="uses 'firm', which the scheme's formula leaves out"):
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
