"""Intervals, choices, functions, whole numbers and named numbers."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import rosim
from rosim import schemes, stats
from rosim.course.checking import Choice, Draws, Estimate, Exact, Function, Interval, Mistake

pytestmark = pytest.mark.filterwarnings("ignore::rosim.RosimWarning")
METHODS = ["guarded", "percentile", "expanded", "basic", "normal", "bca", "studentized"]


def skewed(size, seed=1):
    return np.random.default_rng(seed).lognormal(0, 0.6, size)


@pytest.mark.parametrize("size", [12, 40])
def test_every_method_that_the_course_teaches_passes(size):
    x = skewed(size)
    question, result = Interval(x, np.mean), rosim.bootstrap(x, np.mean, rng=2)
    for method in METHODS:
        assert rosim.check(question, result.interval(method=method)), method
    assert rosim.check(question, result.estimate + np.array([-2, 2]) * result.se)


@pytest.mark.parametrize("method", ["percentile", "basic", "BCa"])
def test_scipys_interval_passes_at_the_level_asked_and_at_no_other(method):
    x = skewed(40)
    question = Interval(x, np.mean)
    for level in (0.9, 0.95, 0.99):
        found = scipy.stats.bootstrap([x], np.mean, confidence_level=level, method=method, rng=1)
        verdict = rosim.check(question, found.confidence_interval)
        assert bool(verdict) == (level == 0.95)
        assert verdict or f"fits a {level:.0%} interval" in verdict.message


def test_a_90_percent_percentile_interval_fails_at_2000_draws():
    for seed in range(10):
        x = skewed(12, seed)
        means = np.random.default_rng(seed).choice(x, (2000, 12)).mean(axis=1)
        question = Interval(x, np.mean, n=2000)
        assert rosim.check(question, np.quantile(means, [0.025, 0.975]))
        assert not rosim.check(question, np.quantile(means, [0.05, 0.95]))


def test_single_rows_in_place_of_clusters_are_named():
    rng, school = np.random.default_rng(1), np.repeat(np.arange(30), 8)
    table = pd.DataFrame({"s": school, "y": rng.normal(size=30)[school] + rng.normal(size=240)})
    question = Interval(table, stats.mean("y"), scheme=schemes.Clusters("s"))
    right = rosim.bootstrap(table, stats.mean("y"), scheme=schemes.Clusters("s"), rng=1)
    assert rosim.check(question, right.interval())
    wrong = rosim.bootstrap(table, stats.mean("y"), rng=1)
    assert "single rows" in rosim.check(question, wrong.interval()).message


def test_a_coefficient_is_picked_by_name_and_the_methods_can_be_limited():
    cars, line = rosim.datasets.load("cars"), stats.ols("distance ~ speed")
    table = rosim.bootstrap(cars, line, rng=1).interval(method="percentile")
    question = Interval(cars, line, name="speed", methods=["percentile"])
    assert rosim.check(question, table.loc["speed"])
    assert not rosim.check(question, table.loc["Intercept"])
    with pytest.raises(ValueError, match=r"name=.*speed"):
        rosim.check(replace(question, name=None), (1, 2))
    x = skewed(12)
    basic = rosim.bootstrap(x, np.mean, rng=1).interval(method="basic")
    assert not rosim.check(Interval(x, np.mean, methods=["bca"]), basic)
    with pytest.raises(ValueError, match="percentlie"):
        rosim.check(Interval(x, np.mean, methods=["percentlie"]), basic)


@pytest.mark.slow
def test_a_studentized_median_passes_though_it_rests_on_fewer_resamples():
    x = skewed(101)
    question = Interval(x, np.median, n=100_000, n_reference=100_000, methods=["studentized"])
    for seed in range(2):
        result = rosim.bootstrap(x, np.median, rng=seed)
        assert rosim.check(question, result.interval(method="studentized"))


@pytest.mark.parametrize(
    "statistic", [stats.ols("y ~ 1"), stats.difference(stats.mean("y"), by="g", groups=(0, 1))]
)
def test_a_smooth_statistics_studentized_interval_is_held_to_all_its_resamples(statistic):
    table = pd.DataFrame({"y": skewed(40), "g": [0, 1] * 20})
    question = Interval(table, statistic, methods=["studentized"])
    result = rosim.bootstrap(table, statistic, rng=1)
    assert rosim.check(question, result.interval(0.95, "studentized"))
    assert not rosim.check(question, result.interval(0.92, "studentized"))


def test_a_wrong_interval_needs_no_full_studentized_one():
    question = Interval(skewed(40), np.mean)
    assert not rosim.check(question, (0, 9))
    assert "_t_values" not in vars(question._reference(question.n_reference))


@pytest.mark.slow
def test_a_method_that_does_not_exist_for_the_scheme_is_passed_over():
    x = skewed(20)
    question = Interval(x, np.mean, scheme=lambda x, rng: rng.choice(x, 20), n=500)
    assert not rosim.check(replace(question, methods=["bca", "percentile"]), (0, 9))


@pytest.mark.parametrize("answer", ["ac", "CA", " a, c ", "(a) and (c)", ["c", "A"], {"a", "c"}])
def test_a_choice_may_be_typed_in_any_way(answer):
    assert rosim.check(Choice("a, c"), answer)
    assert rosim.check(Choice("a"), answer).message == "That is not the right choice."
    assert not rosim.check(Choice("abc"), answer)


@pytest.mark.parametrize("answer", [True, np.True_, "true", "True."])
def test_true_and_false(answer):
    assert rosim.check(Choice(True), answer)
    assert rosim.check(Choice(False), answer).status == "wrong"
    assert rosim.check(Choice("a"), answer).status == "unreadable"


@pytest.mark.parametrize("answer", [2, "the median", "", [], np.mean, {"a": 1}])
def test_what_is_no_choice_is_not_checked(answer):
    for choice in (Choice("b"), Choice(False)):
        assert rosim.check(choice, answer).status == "unreadable"


def test_a_tempting_choice_is_explained():
    choice = Choice("b", mistakes=[Mistake("That is the sd.", value="a")])
    assert rosim.check(choice, "A").message == "That is the sd."


SE = Function(
    lambda x: np.std(x, ddof=1) / np.sqrt(len(x)),
    [([1, 2, 4],), (np.arange(400.0),)],
    mistakes=[Mistake("Divide by n - 1.", reference=lambda x: np.std(x) / np.sqrt(len(x)))],
)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (scipy.stats.sem, "Correct"),
        (lambda x: scipy.stats.sem(x, ddof=0), "Divide by n - 1."),
        (lambda x: scipy.stats.sem(x, ddof=len(x) < 9), "wrong for the arguments (array("),
        (lambda x: [1, 2], "wrong for the arguments ([1, 2, 4])"),
        (lambda x: x.mean(), "([1, 2, 4]) it fails with AttributeError"),
        (lambda x: None, "return statement"),
        (lambda x: np.ones(1001), "you gave 1,001"),
        (0.88, "wants a function"),
    ],
)
def test_a_function_is_called_on_each_input(function, words):
    assert words in repr(rosim.check(SE, function))


def test_a_function_cannot_change_the_inputs():
    assert not rosim.check(SE, lambda x: np.put(np.asarray(x), 0, 99) or 1)
    assert rosim.check(replace(SE), scipy.stats.sem)
    assert SE.inputs[1][0][0] == 0


def test_inputs_that_are_not_tuples_are_refused():
    with pytest.raises(ValueError, match="list of tuples"):
        Function(abs, [1, 2])


@pytest.mark.parametrize("year", [2020, np.int64(2020), lambda: 2020])
def test_an_integer_is_exact_unless_an_error_is_allowed(year):
    assert rosim.check(Exact(year), 2020.0)
    assert not rosim.check(Exact(year), 2012)
    assert rosim.check(Exact(year, within=10), 2012)


def test_each_of_several_numbers_has_the_tolerance_of_its_type():
    assert rosim.check(Exact((2020, 1 / 3)), (2020, 0.333))
    assert not rosim.check(Exact((2020, 1 / 3)), (2019, 1 / 3))
    assert rosim.check(Exact(2020.0), 2012)
    assert rosim.check(Exact(10**12), 1e12)


@pytest.mark.parametrize("table", [pd.DataFrame({"a": [1.5, 2.5]}), np.array([[1.5, 2.5]])])
def test_a_reference_may_be_a_table_of_one_column_or_row(table):
    assert rosim.check(Exact(table), [1.5, 2.5])
    assert not rosim.check(Exact(table), [2.5, 1.5])
    assert rosim.check(Function(lambda: table, [()]), lambda: table)


@given(st.permutations(range(3)))
def test_a_series_is_matched_by_name(order):
    fit = pd.Series({"Intercept": 37.2, "wt": -3.88, "hp": -0.0318})
    moved = fit.iloc[order]
    assert rosim.check(Exact(fit), moved)
    assert rosim.check(Exact(fit), moved.to_frame())
    assert rosim.check(Function(lambda: fit, [()]), lambda: moved)
    for answer in (list(moved), moved.set_axis(fit.index), moved.set_axis(list("abc"))):
        assert bool(rosim.check(Exact(fit), answer)) == (order == [0, 1, 2])


@pytest.mark.parametrize(
    ("exercise", "junk"),
    [
        (SE, {"calls": []}),
        (SE, {"numbers": [1]}),
        (Choice("a"), {"numbers": [1]}),
        (Exact(1), {"numbers": [1, 2]}),
    ],
)
def test_a_summary_survives_a_file_and_junk_is_told_from_it(exercise, junk):
    saved = json.loads(json.dumps(exercise.read(exercise.answer(None))))
    assert exercise.could_have_read(saved)
    assert exercise.judge(saved)
    assert not exercise.could_have_read(junk)


def test_extra_draws_are_held_to_the_tolerance_for_the_number_asked():
    """A shift of 0.1 sd is 2.5 standard errors at 1,000 draws, and 8 at a million."""
    exercise = Draws(lambda rng, n: rng.normal(size=n), n=1000)
    draws = np.random.default_rng(1).normal(0.1, 1, 1_000_000)
    assert rosim.check(exercise, draws)
    assert not rosim.check(replace(exercise, n=100_000), draws)
    assert not rosim.check(Estimate(exercise.simulate, n=100_000), draws.mean())
