import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from rosim import RosimWarning, bootstrap, coverage, simulate


def one_normal(rng):
    return rng.normal()


def within_one(x, rng):
    return x - 1, x + 1


@given(st.integers(0, 2**64), st.integers(1, 30))
def test_simulate_is_the_plain_loop(seed, n_sims):
    rng = np.random.default_rng(seed)
    assert simulate(one_normal, n_sims, rng=seed).tolist() == [rng.normal() for _ in range(n_sims)]


def test_a_generator_moves_on_between_calls():
    rng = np.random.default_rng(1)
    halves = [*simulate(one_normal, 5, rng=rng), *simulate(one_normal, 5, rng=rng)]
    assert halves == simulate(one_normal, 10, rng=1).tolist()


def test_arrays_give_a_row_for_each_simulation():
    draws = simulate(lambda rng: rng.random(3), 4, rng=1)
    assert np.array_equal(draws, np.random.default_rng(1).random((4, 3)))


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_names_give_columns(kind):
    draws = simulate(lambda rng: kind({"b": rng.random(), "a": rng.random()}), 4, rng=1)
    expected = pd.DataFrame(np.random.default_rng(1).random((4, 2)), columns=["b", "a"])
    pd.testing.assert_frame_equal(draws, expected)


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_deck_shuffled_in_place_is_recorded_each_time(kind):
    deck = kind(range(20))

    def shuffled(rng):
        rng.shuffle(deck)
        return deck

    assert len(np.unique(simulate(shuffled, 10, rng=1), axis=0)) == 10


@pytest.mark.parametrize("wrap", [float, lambda x: [x, 1], lambda x: {"x": x}])
def test_reseeding_inside_the_loop_is_named(wrap):
    with pytest.warns(RosimWarning, match="same result every time.*Re-seeding") as caught:
        simulate(lambda rng: wrap(np.random.default_rng(1).random()), 50)
    assert caught[0].filename == __file__


def test_a_rare_event_is_not_mistaken_for_reseeding():
    assert not simulate(lambda rng: rng.random() < 1e-9, 50, rng=1).any()


def test_a_generator_of_ones_own_is_not_mistaken_for_reseeding():
    own = np.random.default_rng(1)
    assert len(set(simulate(lambda rng: own.random(), 50))) == 50


def test_a_generator_that_is_used_only_once_is_not_mistaken_for_reseeding():
    deck = []

    def deal(rng):
        if not deck:
            deck.extend(rng.permutation(52))
        return deck.pop()

    assert len(set(simulate(deal, 50, rng=1))) == 50


def test_a_whole_float_is_a_number_of_simulations():
    assert len(simulate(one_normal, 1e4, rng=1)) == 10_000


@pytest.mark.parametrize(
    ("draw", "error", "message"),
    [
        (195, TypeError, "without calling it"),
        (lambda: 1, TypeError, r"must take rng.*def .*\(rng\)"),
        (lambda rng: None, ValueError, "return statement"),
        (lambda rng: 1 if rng.random() < 0.9 else None, ValueError, "every branch"),
        (lambda rng: rng.random(rng.integers(1, 5)), ValueError, "differ in length"),
        (lambda rng: {rng.integers(3): 1}, ValueError, "same names"),
        (lambda rng: pd.DataFrame({"a": [1]}), TypeError, "returned a DataFrame"),
    ],
)
def test_a_faulty_function_is_explained(draw, error, message):
    with pytest.raises(error, match=message):
        simulate(draw, 100, rng=1)


@pytest.mark.parametrize(("n_sims", "size", "calls"), [(10**11, 1, 0), (10**6, 1000, 1)])
def test_a_huge_result_is_refused_before_the_work(n_sims, size, calls):
    seen = []

    def draw(rng):
        seen.append(1)
        return rng.random(size)

    with pytest.raises(ValueError, match=f"{n_sims * size:,} numbers.*limit"):
        simulate(draw, n_sims)
    assert len(seen) == calls


def test_coverage_finds_known_rates():
    found = coverage(one_normal, lambda x, rng: (x - 2, x + 1), truth=0, n_sims=10_000, rng=1)
    exact = norm.cdf(2) - norm.cdf(-1)
    assert found.se == pytest.approx(np.sqrt(exact * (1 - exact) / 10_000), rel=0.05)
    assert found.rate == pytest.approx(exact, abs=4 * found.se)
    assert found.too_low == pytest.approx(norm.cdf(-1), abs=4 * found.se)
    assert found.too_high == pytest.approx(norm.sf(2), abs=4 * found.se)


@given(st.integers(-4, 4))
def test_each_interval_covers_or_misses_on_one_side(truth):
    found = coverage(lambda rng: rng.integers(-2, 3), within_one, truth, 50, rng=1)
    assert found.rate + found.too_low + found.too_high == pytest.approx(1)
    assert found.rate == (abs(found.intervals["low"] + 1 - truth) <= 1).mean()


def test_methods_meet_the_same_data_whatever_they_draw():
    def hungry(x, rng):
        rng.random(7)
        return within_one(x, rng)

    first, second = (coverage(one_normal, method, 0, 20, rng=1) for method in (within_one, hungry))
    pd.testing.assert_frame_equal(first.intervals, second.intervals)


def test_coverage_names_reseeding():
    with pytest.warns(RosimWarning, match="Re-seeding"):
        coverage(lambda rng: np.random.default_rng(1).normal(), within_one, 0, 20)


def test_coverage_reports_itself_in_words_and_in_a_picture():
    data = iter([0, 0, 5, -5, -5])
    found = coverage(lambda rng: next(data), within_one, 0, 5)
    assert repr(found) == (
        "40.0% of 5 intervals cover the truth (± 21.9%); 40.0% are too low, 20.0% too high"
    )
    assert found.plot(3).get_title(loc="left") == "2 of 3 intervals cover the truth"


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (1.0, "two numbers"),
        (None, "two numbers"),
        (np.ones((2, 2)), "pick one row"),
        ((2, 1), r"not \(low, high\)"),
        ((np.nan, 1), r"not \(low, high\)"),
    ],
)
def test_a_faulty_interval_is_explained(limits, message):
    with pytest.raises(ValueError, match=message):
        coverage(one_normal, lambda x, rng: limits, 0, 5)


def test_an_interval_with_no_limits_does_not_cover_and_an_endless_one_does():
    limits = iter([(np.nan, np.nan), (-1, np.inf), (1, np.inf), (-1, 1)])
    found = coverage(one_normal, lambda x, rng: next(limits), 0, 4, rng=1)
    assert (found.rate, found.too_high) == (0.5, 0.25)
    assert found.plot().get_title(loc="left") == "2 of 4 intervals cover the truth"


def test_an_interval_method_must_take_rng():
    with pytest.raises(TypeError, match=r"def .*\(data, rng\)"):
        coverage(one_normal, lambda x: (x, x), 0, 5)


def test_a_shuffled_or_sampled_series_keeps_its_order():
    values = pd.Series([10, 20, 30])
    for options in [{"frac": 1}, {"n": 2}, {"n": 3, "replace": True}]:
        draws = simulate(lambda rng, o=options: values.sample(**o, random_state=rng), 50, rng=1)
        rng = np.random.default_rng(1)
        assert draws.tolist() == [
            values.sample(**options, random_state=rng).tolist() for _ in draws
        ]


def test_counts_go_by_their_labels_in_any_order():
    def counts(rng):
        return pd.Series(rng.choice(["a", "b"], 50, p=[0.55, 0.45])).value_counts()

    assert simulate(counts, 400, rng=1)["a"].mean() == pytest.approx(27.5, abs=4 * 3.52 / 20)


@pytest.mark.parametrize("wrap", [tuple, list, lambda halves: {"halves": halves}])
def test_parts_of_an_array_that_is_shuffled_in_place_are_kept_as_they_were(wrap):
    deck = np.arange(8)

    def deal(rng):
        rng.shuffle(deck)
        return wrap((deck[:4], deck[4:]))

    assert len({str(draw) for draw in np.asarray(simulate(deal, 10, rng=1))}) == 10


def test_reseeded_data_are_named_although_the_intervals_differ():
    def interval(data, rng):
        return bootstrap(data, np.mean, 200, rng=rng).interval()

    with pytest.warns(RosimWarning, match="Re-seeding"):
        coverage(lambda rng: np.random.default_rng(1).normal(size=30), interval, 0, 5, rng=1)


def test_what_is_computed_from_a_shuffled_series_keeps_its_order():
    steps = pd.Series([1, 2, 4])
    walks = simulate(lambda rng: steps.sample(frac=1, random_state=rng).cumsum(), 20, rng=1)
    assert (walks[:, -1] == 7).all()


def test_a_number_beside_text_stays_a_number():
    assert simulate(lambda rng: (rng.integers(1, 3), "heads"), 2, rng=1)[:, 0].sum() in (2, 3, 4)
