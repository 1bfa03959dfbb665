"""Each note appears when it should, and the cure that it names gives a right answer."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import rosim
from rosim import schemes, stats

RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {"x": RNG.normal(size=200), "y": RNG.gamma(3, size=200), "g": np.arange(200) % 40}
)
DATA["yes"] = RNG.random(200) < 0.4
DIFFERENCE = stats.difference(stats.mean("y"), "g", (1, 0))


def has_note(result, words):
    return any(words in note for note in result.notes)


def run(make_data, statistic, scheme=schemes.Rows(), repeats=100, n_sims=200):  # noqa: B008
    rng = np.random.default_rng(1)
    return [
        rosim.bootstrap(make_data(rng), statistic, n_sims, scheme=scheme, rng=rng)
        for _ in range(repeats)
    ]


def noted(results, words):
    return np.mean([has_note(result, words) for result in results])


def covers(results, truth, rate=0.93):
    """Whether the default interval of the last value covers so often, within three errors."""
    low, high = np.transpose([np.atleast_2d(result.interval())[-1] for result in results])
    error = np.sqrt(rate * (1 - rate) / len(results))
    return ((low <= truth) & (truth <= high)).mean() > rate - 3 * error


def two_groups(small, large):
    return pd.DataFrame(
        {"y": np.r_[small, large], "g": np.repeat([1, 0], [len(small), len(large)])}
    )


@pytest.mark.parametrize(
    ("statistic", "scheme", "n_sims", "words"),
    [
        (stats.mean("x"), schemes.Rows(), 50, "Too few draws"),
        (stats.quantile(1, "x"), schemes.Rows(), 1000, "a maximum"),
        (stats.mean("x"), schemes.Clusters(DATA["g"] % 6), 1000, "only 6 clusters"),
        (stats.mean("x"), schemes.Blocks(50), 1000, "only 4 blocks"),
        (stats.mean("x"), schemes.Stratified(np.arange(200) // 2), 1000, "29% too small"),
        (lambda d: d["x"].nunique(), schemes.Rows(), 200, "strongly biased"),
        (lambda d: np.exp(2 * d["y"]).mean(), schemes.Rows(), 200, "just 2 rows of 200"),
    ],
)
def test_each_note_appears_alone(statistic, scheme, n_sims, words):
    (note,) = rosim.bootstrap(DATA, statistic, n_sims, scheme=scheme, rng=1).notes
    assert words in note


@pytest.mark.parametrize(
    "scheme", [schemes.Rows(), schemes.Stratified("yes"), schemes.Clusters("g"), schemes.Blocks(5)]
)
@pytest.mark.parametrize(
    "statistic",
    [
        stats.mean("y"),
        stats.sd("x"),
        stats.median("y"),
        stats.correlation("x", "y"),
        stats.ols("y ~ x"),
        stats.logistic("yes ~ x"),
        stats.ratio(stats.median("y"), by="yes", groups=(True, False)),
    ],
)
def test_healthy_input_has_no_notes(statistic, scheme):
    assert rosim.bootstrap(DATA, statistic, 1000, scheme=scheme, rng=1).notes == []


@pytest.mark.slow
def test_a_long_tail_is_noted_and_the_median_and_the_logs_are_surer():
    def incomes(rng):
        return rng.lognormal(0, 2, 500)

    assert noted(run(incomes, np.mean), "Most of the variance") > 0.6
    medians, logs = run(incomes, np.median), run(lambda rng: np.log(incomes(rng)), np.mean)
    assert covers(medians, 1)
    assert covers(logs, 0)
    assert noted(medians + logs, "") == 0


def test_a_small_group_of_ordinary_values_is_no_long_tail():
    results = run(
        lambda rng: two_groups(rng.normal(size=15), rng.normal(size=600)), DIFFERENCE, repeats=20
    )
    assert noted(results, "") == 0


def test_a_function_with_no_spread_has_no_limits_and_the_cure_gives_wilsons():
    result = rosim.bootstrap(np.zeros(30), lambda x: 100 * x.mean(), 200, rng=1)
    assert has_note(result, "stats.mean")
    with pytest.warns(rosim.RosimWarning, match="no limits"):
        assert np.isnan(result.interval()).all()
    cured = rosim.bootstrap(np.zeros(30), stats.mean(), 200, rng=1)
    assert cured.interval() == pytest.approx((0, 0.1135), abs=1e-4)


def test_tallied_values_count_each_row():
    x = np.repeat([1.0, 2, 3, 1000], [4000, 4000, 4000, 3])
    assert has_note(rosim.bootstrap(x, np.mean, rng=1), "just 5 rows of 12,003")
    assert rosim.bootstrap(np.tile(x, 10), np.mean, rng=1).notes == []


@pytest.mark.slow
def test_short_blocks_are_noted_and_four_times_longer_ones_cover():
    def series(rng):
        return lfilter([1], [1, -0.8], rng.normal(size=1100))[100:]

    short, long = (run(series, np.mean, schemes.Blocks(n), 200) for n in (7, 28))
    assert noted(short, "four times as long") > 0.9
    assert not covers(short, 0)
    assert covers(long, 0)
    assert noted(long, "") < 0.25
    assert noted(run(lambda rng: rng.normal(size=365), np.mean, schemes.Blocks(7)), "") < 0.12


def test_like_neighbours_are_seen_when_blocks_are_left_out_in_groups():
    series = lfilter([1], [1, -0.8], np.random.default_rng(1).normal(size=4000))
    result = rosim.bootstrap(series, lambda x: x.mean(), 200, scheme=schemes.Blocks(3), rng=1)
    assert has_note(result, "Neighbouring blocks")


@pytest.mark.slow
def test_the_cures_for_a_rare_group_cover():
    def make_data(rng):
        return two_groups(rng.normal(0, 3, 3), rng.normal(size=97))

    data = make_data(np.random.default_rng(1))
    for statistic, cure, scheme in [
        (stats.ols("y ~ g"), "wild=True", schemes.Residuals("y ~ g", wild=True)),
        (DIFFERENCE, "Stratified", schemes.Stratified("g")),
    ]:
        with pytest.warns(rosim.RosimWarning, match=cure):
            rosim.bootstrap(data, statistic, 200, rng=1)
        assert covers(run(make_data, statistic, scheme, 150), 0)


@pytest.mark.slow
@pytest.mark.parametrize("statistic", [stats.mean(), lambda x: x.sum() / len(x)])
def test_the_default_allows_for_tiny_strata(statistic):
    pairs = np.arange(40) // 2
    results = run(lambda rng: rng.normal(pairs), statistic, schemes.Stratified(pairs), n_sims=2000)
    assert noted(results, "default interval allows for that") == 1
    assert covers(results, 9.5, rate=0.95)


@pytest.mark.slow
def test_merging_groups_of_one_row_covers():
    groups = np.minimum(np.arange(60), 40)
    lonely, merged = (
        run(lambda rng: rng.normal(size=60), np.mean, schemes.Stratified(by))
        for by in (groups, groups // 20)
    )
    assert noted(lonely, "merge the small groups") == 1
    assert covers(merged, 0)


@pytest.mark.slow
def test_a_difference_covers_where_a_divisor_comes_near_0():
    def make_data(rng):
        return two_groups(rng.normal(2, 1, 30), rng.normal(0.1, 1, 30))

    ratios = run(make_data, stats.ratio(stats.mean("y"), "g", (1, 0)), repeats=20)
    assert noted(ratios, "Use stats.difference") > 0.6
    assert covers(run(make_data, DIFFERENCE), 1.9)


@pytest.mark.slow
def test_a_model_covers_a_quantile_beyond_the_data():
    def make_data(rng):
        return rng.exponential(size=30)

    def model(data, rng):
        return rng.exponential(data.mean(), len(data))

    plain, truth = run(make_data, stats.quantile(0.99), repeats=40), np.log(100)
    assert noted(plain, "simulate from a model") == 1
    assert not covers(plain, truth)
    assert covers(run(make_data, stats.quantile(0.99), model, 40), truth)


@pytest.mark.slow
def test_shorter_blocks_cover_where_there_were_too_few():
    few, many = (run(lambda rng: rng.normal(size=200), np.mean, schemes.Blocks(n)) for n in (50, 5))
    assert noted(few, "Use shorter blocks") == 1
    assert covers(many, 0)


@pytest.mark.slow
def test_a_model_with_the_basic_interval_covers_a_maximum():
    def model(data, rng):
        return rng.uniform(0, data.max(), len(data))

    def make_data(rng):
        return rng.uniform(size=30)

    assert noted(run(make_data, stats.quantile(1), repeats=10), "use the basic interval") > 0.8
    results = run(make_data, np.max, model, 60)
    assert np.mean([result.interval(method="basic").high > 1 for result in results]) > 0.85
    assert not covers(results, 1)
