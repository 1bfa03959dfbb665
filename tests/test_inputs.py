import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rosim._base import inputs

NOT_NUMBERS = ["10", None, True, [1], np.nan, np.inf]


@given(st.integers(1, 2**53), st.sampled_from([int, float, np.int64, np.float64]))
def test_a_whole_number_is_a_count_however_it_is_typed(n, kind):
    count = inputs.as_count(kind(n), "n_sims")
    assert (count, type(count)) == (n, int)


@pytest.mark.parametrize("value", [0, -1, 2.5, *NOT_NUMBERS])
def test_other_things_are_not_counts(value):
    with pytest.raises(ValueError, match="n_sims must be a whole number, at least 1") as caught:
        inputs.as_count(value, "n_sims")
    assert repr(value) in str(caught.value)


@given(st.floats(0, 1))
def test_shares_pass_unchanged(share):
    assert inputs.as_share(share, "p") == share


@pytest.mark.parametrize("value", [0, 1, -0.5, 100, *NOT_NUMBERS])
def test_a_level_lies_strictly_between_0_and_1(value):
    with pytest.raises(ValueError, match="level must be a number between 0 and 1"):
        inputs.as_level(value)


def test_a_percentage_is_translated():
    with pytest.raises(ValueError, match=r"For 97\.5%, write level=0\.975"):
        inputs.as_level(97.5)


def test_real_numbers_include_the_minimum_and_huge_integers():
    assert inputs.as_real(0, "sd", minimum=0) == 0
    assert inputs.as_real(10**30, "truth") == 1e30


@pytest.mark.parametrize("value", [-1, *NOT_NUMBERS])
def test_other_things_are_not_real_numbers(value):
    with pytest.raises(ValueError, match="sd must be a number, at least 0"):
        inputs.as_real(value, "sd", minimum=0)


def test_a_seed_a_generator_or_none_gives_a_generator():
    rng = np.random.default_rng(5)
    assert inputs.as_rng(rng) is rng
    assert inputs.as_rng(5).random() == rng.random()
    assert inputs.as_rng(None).random() != inputs.as_rng(None).random()


@pytest.mark.parametrize("rng", [-1, 1.5, "seed", np.random, np.random.default_rng])
def test_other_things_are_not_seeds(rng):
    with pytest.raises(ValueError, match=r"rng must be a seed.*default_rng\(1\)"):
        inputs.as_rng(rng)


@pytest.mark.parametrize("value", ["c", None, ["a"]])
def test_a_wrong_choice_lists_the_right_ones(value):
    with pytest.raises(ValueError, match="kind must be one of 'a', 'b'"):
        inputs.check_choice(value, "kind", {"a": 1, "b": 2})


@pytest.mark.parametrize(("value", "given"), [(np.float64(2.5), "the value 2.5"), ([1], "a list")])
def test_a_result_is_not_a_function(value, given):
    with pytest.raises(TypeError, match=f"you gave {given}.*without calling it: use"):
        inputs.check_function(value, "statistic", "use(np.mean)")


def test_the_size_limit_is_exact():
    inputs.check_size(inputs.MAX_NUMBERS)
    with pytest.raises(ValueError, match=r"200,000,001 numbers \(1\.6 GB\)"):
        inputs.check_size(inputs.MAX_NUMBERS + 1)
