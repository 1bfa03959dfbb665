"""What a user's function may be given, and may return."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf
from samples import FIRMS, FLOW, LETTERS, SCHOOLS

from rosim import bootstrap, stats


@pytest.mark.slow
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


@pytest.mark.parametrize("function", [np.var, np.nanmean, np.max])
def test_no_numpy_function_pools_a_tables_columns(function):
    with pytest.raises(ValueError, match="would mix the columns"):
        bootstrap(FIRMS, function)


def test_a_label_that_only_leaves_the_top_few_is_not_zero():
    with pytest.raises(ValueError, match="missed a label"):
        bootstrap(pd.Series(list("aaaabbbccc" * 5)), lambda s: s.value_counts().head(2), 100, rng=1)


def test_an_absent_groups_mean_is_not_zero_because_its_column_is_called_count():
    insects = pd.DataFrame({"count": np.arange(10, 50), "spray": ["a"] * 38 + ["b"] * 2})
    with pytest.raises(ValueError, match="missed a label"):
        bootstrap(insects, lambda d: d.groupby("spray")["count"].mean(), 100, rng=1)
    for share in (False, True):
        table = bootstrap(insects, lambda d, s=share: d.spray.value_counts(s), 100, rng=1)
        assert table.draws["b"].min() == 0
