"""The checking mechanism, on exercises made for the purpose."""

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from scipy.stats import binom

import rosim
from benchmarks.rates import catches, false_failures
from rosim.course.checking import Draws, Estimate, Exact, Mistake, Verdict
from rosim.course.checking.compare import is_outline, outline


def girls(rng, n):
    return rng.binomial(400, 0.488, n)


SHARED = Mistake("One draw for all.", simulate=lambda rng, n: 400 * rng.binomial(1, 0.488, n))
GIRLS = Draws(girls, n=2000, mistakes=[SHARED])
SD = Estimate(girls, n=2000, statistic=np.std, mistakes=[Mistake("Variance.", statistic=np.var)])
SHARE = Estimate(lambda rng, n: girls(rng, n) > 200, n=2000)
ENDS = Estimate(girls, n=2000, statistic=rosim.interval)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.sort,
        pd.Series,
        pd.DataFrame,
        lambda z: z[:, None],
        lambda z: pd.Series(z, dtype="Int64"),
        lambda z: (z / 400).astype("float32") * 400,
        lambda z: np.exp(np.log(z)),
    ],
)
def test_correct_draws_pass_in_any_form(form, rng):
    assert rosim.check(GIRLS, form((rng.random((2000, 400)) < 0.488).sum(axis=1)))


def test_a_million_draws_pass(rng):
    assert rosim.check(GIRLS, girls(rng, 1_000_000))


def test_booleans_are_draws(rng):
    coin = Draws(lambda rng, n: rng.binomial(1, 0.3, n), n=10_000)
    assert rosim.check(coin, rng.random(10_000) < 0.3)
    assert not rosim.check(coin, rng.random(10_000) < 0.34)


def test_a_bootstrap_result_is_its_draws(rng):
    x = np.arange(12.0) ** 2
    means = Draws(lambda rng, n: rng.choice(x, (n, 12)).mean(axis=1), n=2000)
    assert rosim.check(means, rosim.bootstrap(x, np.mean, 2000, rng=rng))


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda rng: rng.normal(195.2, 14, 2000).round(), "too spread out"),
        (lambda rng: rng.normal(195.2, 7, 2000).round(), "not spread out enough"),
        (lambda rng: girls(rng, 2000) + 3, "too large"),
        (lambda rng: girls(rng, 2000) - 3, "too small"),
        (lambda rng: rng.normal(215, 5, 2000).round(), "too large"),
        (lambda rng: 195.2 + 10 * rng.choice([-1, 1], 2000), "wrong distribution"),
        (lambda rng: np.full(2000, 195), "All your draws are equal"),
        (lambda rng: 400 * (rng.random(2000) < 0.488), "One draw for all."),
    ],
)
def test_wrong_draws_fail_and_are_described(wrong, words, rng):
    verdict = rosim.check(GIRLS, wrong(rng))
    assert verdict.status == "wrong"
    assert words in verdict.message


@pytest.mark.parametrize("n", [1, 10, 1999])
def test_too_few_draws_do_not_pass(n, rng):
    verdict = rosim.check(GIRLS, girls(rng, n))
    assert verdict.status == "too few"
    assert "2,000" in verdict.message


def test_estimates_accept_the_exact_answer_and_name_mistakes():
    assert rosim.check(SD, binom.std(400, 0.488))
    assert rosim.check(SHARE, binom.sf(200, 400, 0.488))
    assert rosim.check(ENDS, binom.interval(0.95, 400, 0.488))
    assert rosim.check(SD, binom.var(400, 0.488)).message == "Variance."
    assert "percentage" in rosim.check(SHARE, 29.8).message
    assert "use 2,000 draws" in rosim.check(SHARE, 0.37).message
    assert rosim.check(SHARE, 0.7).status == "wrong"
    assert not rosim.check(ENDS, binom.interval(0.8, 400, 0.488))
    assert rosim.check(ENDS, 176).status == "unreadable"


def test_a_mistake_is_named_only_if_no_rival_fits():
    doubled, squared = Mistake("Doubled.", value=4), Mistake("Squared.", value=4.01)
    assert rosim.check(Exact(2, mistakes=[doubled]), 4).message == "Doubled."
    both = Exact(2, mistakes=[doubled, squared])
    assert rosim.check(both, 4).message == "Your answer, 4, is too large."
    assert rosim.check(both, 4.025).message == "Squared."


def test_mistakes_with_one_message_are_no_rivals():
    exercise = Exact(2, mistakes=[Mistake("Too much.", value=value) for value in (4, 4.01)])
    assert rosim.check(exercise, 4).message == "Too much."


def test_a_percentage_and_too_few_draws_are_rivals_too():
    inverse = Exact(0.1, mistakes=[Mistake("Upside down.", value=10)])
    assert rosim.check(inverse, 10).message == "Your answer, 10, is too large."
    assert rosim.check(Exact(7), 700).message == "Your answer, 700, is too large."
    ties = Mistake("Ties.", simulate=lambda rng, n: girls(rng, n) > 198)
    share = Estimate(SHARE.simulate, n=2000, mistakes=[ties])
    assert rosim.check(share, 0.37).message == "Your answer, 0.37, is too large."


@pytest.mark.parametrize(
    ("shift", "factor", "words"), [(2, 1, "too large"), (0, 1.3, "too spread")]
)
def test_a_description_is_never_of_another_fault(shift, factor, words, rng):
    exercise = Draws(lambda rng, n: rng.normal(0, 10, n), n=2000)
    for _ in range(200):
        verdict = exercise.judge(exercise.read(rng.normal(shift, 10 * factor, 2000)))
        assert verdict or words in verdict.message or "wrong distribution" in verdict.message


def test_a_recorded_answer_is_not_correct_but_raises_nothing():
    verdict = Verdict("recorded", "It will be marked later.")
    assert not verdict
    assert verdict.require() is None


def test_a_coverage_result_is_its_rate_if_it_has_enough_intervals():
    exercise = Estimate(lambda rng, n: np.abs(rng.normal(size=n)) < 2, n=1000)

    def found(n):
        return rosim.coverage(lambda rng: rng.normal(), lambda x, _: (x - 2, x + 2), 0, n, rng=1)

    assert rosim.check(exercise, found(1000))
    assert rosim.check(exercise, found(500)).status == "too few"


def test_exact_answers_allow_rounding_only():
    assert rosim.check(Exact(lambda: 1 / 3), 0.333)
    assert not rosim.check(Exact(1 / 3), 0.33)
    assert rosim.check(Exact((0, 2), within=0.1), [0.05, 1.95])
    assert not rosim.check(Exact((0, 2), within=0.1), [0, 2.2])


@pytest.mark.parametrize("answer", [..., None, (..., ...)])
def test_no_answer_gets_a_prompt(answer):
    assert rosim.check(GIRLS, answer).status == "unanswered"


@pytest.mark.parametrize("exercise", [GIRLS, SD])
@pytest.mark.parametrize(
    "junk",
    [
        "195",
        [],
        {"a": 1},
        {1, 2},
        girls,
        object(),
        iter([1]),
        [[1], [1, 2]],
        np.ones((3, 3)),
        [1, np.nan],
        [1, None],
        [1, pd.NA],
        ["a", "b"],
        np.inf,
        1j,
        10**400,
    ],
    ids=lambda junk: type(junk).__name__,
)
def test_junk_gets_a_message(exercise, junk):
    verdict = rosim.check(exercise, junk)
    assert verdict.status == "unreadable"
    assert verdict.message.startswith("This exercise wants")


@pytest.mark.parametrize("name", ["1.99", "99.1", "", "set1", [1, 2]])
def test_an_unknown_exercise_is_an_error(name):
    with pytest.raises(ValueError, match="no check for exercise"):
        rosim.check(name, 1)


def test_require_raises_unless_correct():
    assert rosim.check(Exact(1), 1).require() is None
    for answer in (2, ...):
        with pytest.raises(AssertionError, match=r"Not yet|Your turn"):
            rosim.check(Exact(1), answer).require()


def test_html_escapes_the_message():
    assert "a &lt; b" in Verdict("wrong", "a < b")._repr_html_()


def test_a_verdict_shows_once_wherever_the_check_stands(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path), user_ns={"rosim": rosim, "SD": SD})
    try:
        for cell in ["rosim.check(SD, 10)", "v = rosim.check(SD, 10)", "v"]:
            with capture_output() as shown:
                shell.run_cell(cell, store_history=True).raise_error()
            assert [set(out.data) for out in shown.outputs] == [{"text/plain", "text/html"}]
    finally:
        InteractiveShell.clear_instance()


@pytest.mark.slow
@pytest.mark.parametrize(
    "exercise",
    [GIRLS, SD, SHARE, Draws(lambda rng, n: rng.standard_cauchy(n), n=1000)],
    ids=["ties", "sd", "share", "heavy tails"],
)
def test_correct_answers_rarely_fail(exercise, rng):
    assert false_failures(exercise, 1000, 1000, rng) <= 0.001


def test_the_measurement_sees_a_bad_check(rng):
    slight = Mistake("Slight.", simulate=lambda rng, n: rng.binomial(400, 0.4881, n))
    assert catches(GIRLS, slight, 20, 20, rng)[0] < 0.5
    drifting = Draws(lambda rng, n: rng.normal(rng.normal(), size=n), n=1000)
    assert false_failures(drifting, 20, 20, rng) > 0.5


@pytest.mark.parametrize("n", [1, 2, 7, 1001, 54_321])
def test_every_outline_is_recognised(n, rng):
    assert is_outline(outline(rng.normal(size=n)))
    assert is_outline(outline(rng.poisson(1, n).astype(float)))


def test_a_whole_result_gets_a_pointer_to_its_parts():
    x = np.arange(30.0)
    result = rosim.bootstrap(x, np.mean, rng=1)
    test = rosim.hypothesis_test(x - 14, np.mean, null=rosim.nulls.FlipSigns(), rng=1)
    assert ".interval()" in rosim.check(Exact(result.interval()), result).message
    assert ".p_value" in rosim.check(Exact(test.p_value), test).message
    assert rosim.check(Exact(result.se), result.se)
