"""Tests by simulation: exact p-values against SciPy's, and the rate of false alarms."""

import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

import rosim
from rosim import hypothesis_test, nulls, schemes, stats

SIDES = ["two-sided", "greater", "less"]
GAP = stats.difference(stats.mean("y"), "g", (1, 0))
BY_G = nulls.Shuffle("g")
RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "y": RNG.gamma(2, size=48),
        "x": RNG.normal(size=48),
        "g": np.arange(48) // 4 % 2,
        "room": np.arange(48) // 4,
        "school": np.arange(48) // 16,
        "kind": list("abc") * 16,
        "yes": RNG.random(48) < 0.5,
    }
)
tenths = st.lists(st.integers(-4, 4).map(lambda i: i / 10), min_size=2, max_size=5)


def two_groups(a, b):
    return pd.DataFrame({"y": [*a, *b], "g": [1] * len(a) + [0] * len(b)})


def scipys(samples, statistic, kind, alternative):
    """On whole numbers, in which SciPy cannot lose a tie to rounding."""
    whole = [np.rint(10 * np.array(sample)) for sample in samples]
    options = {"permutation_type": kind, "alternative": alternative, "n_resamples": np.inf}
    return scipy.stats.permutation_test(whole, statistic, **options).pvalue


@given(tenths, tenths, st.sampled_from(SIDES), st.sampled_from(["g", "y"]))
def test_two_groups_match_scipy(a, b, side, column):
    a, b = (a, b) if column == "g" else (a[:3], b[:3])  # Values have more arrangements than labels.
    for ours, theirs in [(stats.mean, np.sum), (stats.median, np.median)]:

        def gap(a, b, axis, f=theirs):
            return f(a, axis) - f(b, axis)

        statistic, null = stats.difference(ours("y"), "g", (1, 0)), nulls.Shuffle(column)
        test = hypothesis_test(two_groups(a, b), statistic, null=null, alternative=side)
        assert test.is_exact
        assert test.p_value == pytest.approx(scipys([a, b], gap, "independent", side))


@given(tenths, st.sampled_from(SIDES), st.sampled_from([np.mean, lambda x: x.sum()]))
def test_signs_match_scipy(x, side, statistic):
    exact = scipys([x], np.sum, "samples", side)
    test = hypothesis_test(x, statistic, null=nulls.FlipSigns(), alternative=side)
    assert test.p_value == pytest.approx(exact)
    null = nulls.FlipSigns(centre=7)
    moved = hypothesis_test(np.add(x, 7), statistic, null=null, alternative=side)
    assert moved.p_value == pytest.approx(exact)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("statistic", [stats.correlation("x", "y"), stats.ols("y ~ x")])
def test_a_correlation_and_a_slope_match_scipy(statistic, column, side):
    x, y = [0, 1, 1, 2, 5, 7], [2, 0, 3, 3, 1, 8]
    null = nulls.Shuffle(column)
    test = hypothesis_test({"x": x, "y": y}, statistic, null=null, alternative=side)
    exact = scipys([x], lambda x, axis: np.vecdot(x, y), "pairings", side)
    assert np.ravel(test.p_value) == pytest.approx([exact])


def test_three_groups_match_scipy():
    groups = [1, 4, 4], [2, 6, 7], [5, 9]
    data = pd.DataFrame({"y": np.concatenate(groups), "g": list("aaabbbcc")})
    test = hypothesis_test(data, stats.f_ratio("y", "g"), null=BY_G)

    def f(*groups, axis):
        return scipy.stats.f_oneway(*groups, axis=axis).statistic

    assert (len(test.draws), test.alternative) == (560, "greater")
    assert test.observed == pytest.approx(f(*groups, axis=0))
    assert test.p_value == pytest.approx(scipys(groups, f, "independent", "greater"))


def test_a_table_matches_scipy():
    data = pd.DataFrame({"g": [1] * 7 + [0] * 7, "y": [1] * 6 + [0] + [1] * 2 + [0] * 5})
    table = pd.crosstab(data["g"], data["y"])
    test = hypothesis_test(data, stats.chi_square("g", "y"), null=BY_G)
    assert test.observed == pytest.approx(scipy.stats.chi2_contingency(table, False).statistic)
    assert test.p_value == pytest.approx(scipy.stats.fisher_exact(table).pvalue)


def test_darwins_maize_as_differences_and_as_a_long_table():
    maize = rosim.datasets.load("maize")
    crossed, selfed = maize.select_dtypes(float).to_numpy().T[:2]
    test = hypothesis_test(crossed - selfed, np.mean, 2**15, null=nulls.FlipSigns())
    assert (round(test.observed, 3), test.p_value) == (2.617, 1726 / 32768)
    long = two_groups(crossed, selfed).assign(pair=[*range(15)] * 2)
    paired = hypothesis_test(long, GAP, 2**15, null=nulls.Shuffle("g", within="pair"))
    assert paired.p_value == test.p_value


def test_clusters_are_shuffled_whole():
    means = DATA.groupby("room")["y"].mean().to_numpy()
    totals = [sum(each) for each in itertools.combinations(means, 6)]
    null = nulls.Shuffle("g", clusters="room")
    test = hypothesis_test(DATA, GAP, null=null, alternative="less")
    assert test.p_value == np.mean(totals <= means[1::2].sum() + 1e-12)


def test_a_model_as_the_null():
    def births(girls, rng):
        return rng.random(400) < 0.488

    test = hypothesis_test(
        np.arange(400) < 220, np.sum, 20_000, null=births, alternative="greater", rng=1
    )
    exact = scipy.stats.binom.sf(219, 400, 0.488)
    assert test.p_value == pytest.approx(exact, abs=4 * np.sqrt(exact / 20_000))
    assert test.p_value == ((test.draws >= 220).sum() + 1) / 20_001


@pytest.mark.parametrize(
    "null",
    [BY_G, nulls.Shuffle("y"), nulls.Shuffle("g", within="kind"), nulls.FlipSigns("y", centre=1)],
    ids=str,
)
def test_random_arrangements_follow_the_list_of_all(null):
    data = DATA.iloc[:12].assign(y=2.0 ** (np.arange(12) % 7))
    data = data[2:9] if null == nulls.Shuffle("y") else data.assign(g=np.arange(12) % 2)
    statistic = stats.mean("y") if isinstance(null, nulls.FlipSigns) else GAP
    every = hypothesis_test(data, statistic, null=null)
    n_sims = len(every.draws) - 1
    seeds = range(3000 // n_sims + 1)
    drawn = [hypothesis_test(data, statistic, n_sims, null=null, rng=seed) for seed in seeds]
    assert every.is_exact
    assert not drawn[0].is_exact
    seen = np.concatenate([test.draws for test in drawn]).round(8)
    assert set(seen) <= set(every.draws.round(8))
    assert scipy.stats.ks_2samp(seen, every.draws.round(8), method="asymp").statistic < 0.04


@pytest.mark.parametrize(
    ("statistic", "null"),
    [
        (GAP, BY_G),
        (GAP, nulls.Shuffle("g", within="kind")),
        (stats.ratio(stats.quantile(0.7, "y"), "g", (0, 1)), BY_G),
        (stats.difference(stats.correlation("x", "y"), "g", (0, 1)), BY_G),
        (stats.correlation("g", "y"), BY_G),
        (stats.f_ratio("y", "g"), BY_G),
        (stats.t_ratio("y", "g", (0, 1)), BY_G),
        (stats.chi_square("kind", "g"), BY_G),
        (stats.sd("y"), nulls.FlipSigns("y", centre=1)),
    ],
    ids=str,
)
def test_a_built_in_statistic_has_the_draws_that_it_has_inside_a_function(statistic, null):
    data = DATA.iloc[1:8] if null != nulls.FlipSigns("y", centre=1) else DATA.iloc[:5]
    ours = hypothesis_test(data, statistic, null=null)
    own = hypothesis_test(data, lambda d: statistic(d), null=null)
    np.testing.assert_allclose(np.sort(ours.draws), np.sort(own.draws), atol=1e-10)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("a", "b"), [([1, 9], [2, 3, 3, 4, 6]), ([0, 7, 30], [1, 2, 2, 3, 4, 4])])
def test_the_t_ratio_is_welchs_and_its_test_matches_scipy(a, b, side):
    def welch(a, b, axis):
        gap = a.mean(axis) - b.mean(axis)
        with np.errstate(divide="ignore"):
            return gap / np.hypot(scipy.stats.sem(a, axis), scipy.stats.sem(b, axis))

    statistic = stats.t_ratio("y", "g", (1, 0))
    test = hypothesis_test(two_groups(a, b), statistic, null=BY_G, alternative=side)
    assert test.observed == pytest.approx(scipy.stats.ttest_ind(a, b, equal_var=False).statistic)
    expected = scipys([a, b], welch, "independent", side)
    if side == "two-sided":
        expected = scipys(
            [a, b], lambda a, b, axis: abs(welch(a, b, axis)), "independent", "greater"
        )
    assert test.p_value == pytest.approx(expected)


def rooms_differ(rng):
    return DATA.assign(y=rng.normal(size=12)[DATA["room"]] + rng.normal(size=48))


def skewed(rng):
    return DATA.assign(y=rng.lognormal(size=48), yes=rng.random(48) < 0.4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "statistic", "null"),
    [
        (skewed, GAP, BY_G),
        (skewed, stats.f_ratio("y", "kind"), nulls.Shuffle("kind")),
        (skewed, stats.chi_square("yes", "kind"), nulls.Shuffle("kind")),
        (skewed, stats.correlation("x", "y"), nulls.Shuffle("x")),
        (rooms_differ, GAP, nulls.Shuffle("g", clusters="room")),
        (rooms_differ, stats.f_ratio("y", "kind"), nulls.Shuffle("kind", within="room")),
        (lambda rng: rng.standard_t(3, 20), np.mean, nulls.FlipSigns()),
    ],
)
def test_a_true_null_is_rejected_at_most_as_often_as_the_level(world, statistic, null):
    def p_value(rng):
        return hypothesis_test(world(rng), statistic, 79, null=null, rng=rng).p_value

    p = rosim.simulate(p_value, 400, rng=1)
    for level in (0.05, 0.5):
        assert 0.3 * level < (p <= level).mean() < level + 3 * np.sqrt(level * (1 - level) / 400)


def test_a_third_group_stays_out_of_a_comparison_of_two():
    data = pd.DataFrame({"y": [5, 6, 7, 1, 2, 3, 900, -900], "g": [1, 1, 1, 0, 0, 0, 2, 2]})
    assert hypothesis_test(data, GAP, null=BY_G).p_value == 2 / 20


def test_a_treatment_that_was_assigned_at_random_is_shuffled_beside_a_covariate():
    data = DATA.iloc[:8]
    null = nulls.Shuffle("g", assigned_at_random=True)
    test = hypothesis_test(data, stats.ols("y ~ x + g"), null=null)
    refits = [
        np.linalg.lstsq(np.c_[np.ones(8), data.x, np.isin(range(8), treated)], data.y)[0][-1]
        for treated in itertools.combinations(range(8), 4)
    ]
    assert list(test.p_value.index) == ["g"]
    np.testing.assert_allclose(np.sort(test.draws["g"]), np.sort(refits))


@pytest.mark.slow
def test_the_t_ratio_cuts_the_false_alarms_of_a_small_variable_group():
    def p_values(rng):
        data = two_groups(rng.normal(0, 3, 10), rng.normal(size=40))
        statistics = GAP, stats.t_ratio("y", "g", (1, 0))
        return [hypothesis_test(data, each, 199, null=BY_G, rng=rng).p_value for each in statistics]

    rng = np.random.default_rng(1)
    plain, welch = np.mean([np.less_equal(p_values(rng), 0.05) for _ in range(1000)], axis=0)
    assert plain > 0.17
    assert welch < 0.075


def test_a_third_group_stays_out_of_a_comparison_within_a_comparison():
    data = pd.DataFrame(
        {"y": RNG.normal(size=10), "g": [0, 1] * 4 + [2, 2], "late": [0] * 4 + [1] * 6}
    )
    twice = stats.difference(GAP, "late", (1, 0))
    null = nulls.Shuffle("g", within="late")
    assert len(hypothesis_test(data, twice, null=null).draws) == 6 * 6


def test_the_display_says_what_p_means_and_never_shows_zero():
    test = hypothesis_test(two_groups(range(100, 130), range(30)), GAP, 99_999, null=BY_G, rng=1)
    assert test.p_value == 2 / 100_000
    assert "0.00002" in repr(test)
    assert "If &#x27;g&#x27; were unrelated" in test._repr_html_()
    assert "at most about 0.002% of the time" in " ".join(repr(test).split())
    assert test.notes == []


@pytest.mark.parametrize(
    ("data", "n_sims", "words"),
    [
        (two_groups([4, 5, 6], [1, 2, 3]), 10_000, "no p-value below 0.1. Only more data"),
        (DATA, 19, "no p-value below 0.1. Raise n_sims"),
        (DATA.assign(y=3), 200, "Every draw gave the same value"),
    ],
)
def test_a_design_that_can_give_no_small_p_value_is_noted(data, n_sims, words):
    (note,) = hypothesis_test(data, GAP, n_sims, null=BY_G, rng=1).notes
    assert words in note


def test_the_plot_shades_the_draws_that_count():
    test = hypothesis_test(DATA, GAP, 999, null=BY_G, alternative="greater", rng=1)
    ax = test.plot()
    heights, edges, _ = ax.patches[1].get_data()
    assert heights.sum() == pytest.approx(1000 * test.p_value - 1)
    assert edges[1:][heights > 0].min() > test.observed == ax.lines[0].get_xdata()[0]


@pytest.mark.parametrize(
    ("statistic", "null", "words"),
    [
        (GAP, nulls.Shuffle("x"), "changes only 'x'"),
        (stats.mean("y"), nulls.Shuffle("y"), "same in any order"),
        (GAP, nulls.FlipSigns("g"), "needs yes or no"),
        (GAP, nulls.Shuffle("g", within="room"), "clusters='room'"),
        (GAP, nulls.Shuffle("g", clusters="kind"), "varies within a cluster"),
        (GAP, nulls.Shuffle("G"), "Did you mean 'g'"),
        (GAP, schemes.Rows(), "null must be"),
        (GAP, nulls.Shuffle, "with its brackets"),
        (stats.f_ratio("x", "y"), nulls.Shuffle("y"), "48 different values"),
    ],
)
def test_refusals(statistic, null, words):
    with pytest.raises((ValueError, TypeError), match=words):
        hypothesis_test(DATA, statistic, null=null)


@pytest.mark.parametrize(
    "statistic",
    [
        stats.logistic("yes ~ x", trials="asked"),
        stats.logistic("yes + no ~ x"),
        stats.ols("I(yes / asked) ~ x"),
    ],
    ids=str,
)
def test_one_part_of_a_response_is_not_shuffled_and_the_cure_works(statistic):
    asked = 20 + 10 * np.arange(12)
    yes = 3 * asked // 10 + np.tile([1, -1, -1, 1], 3)  # The share has no trend.
    towns = pd.DataFrame({"x": np.arange(12), "yes": yes, "no": asked - yes, "asked": asked})
    with pytest.raises(ValueError, match="pull them apart"):
        hypothesis_test(towns, statistic, null=nulls.Shuffle("yes"))
    assert hypothesis_test(towns, statistic, 200, null=nulls.Shuffle("x"), rng=1).p_value["x"] > 0.2


def test_a_null_is_no_scheme():
    with pytest.raises(TypeError, match="hypothesis_test"):
        rosim.bootstrap(DATA, GAP, scheme=BY_G)


def test_a_distance_must_be_told_its_tail():
    def distance(d):
        return abs(GAP(d))

    data = two_groups([1, 4, 6, 9], [2, 3, 7, 8.1])
    with pytest.raises(ValueError, match="alternative='greater'"):
        _ = hypothesis_test(data, distance, null=BY_G).p_value
    cured = hypothesis_test(data, distance, null=BY_G, alternative="greater")
    assert cured.p_value == hypothesis_test(data, GAP, null=BY_G).p_value


def test_a_table_of_counts_is_not_taken_for_four_cases():
    data = pd.DataFrame({"g": [0, 0, 1, 1], "y": ["no", "yes"] * 2, "n": [30, 10, 12, 28]})
    with pytest.raises(ValueError, match="table of counts") as caught:
        stats.chi_square("g", "y")(data)
    cases = eval(str(caught.value).split("first: ")[1].split(". ")[0], {"data": data})
    exact = scipy.stats.chi2_contingency([[30, 10], [12, 28]], correction=False).statistic
    assert stats.chi_square("g", "y")(cases) == pytest.approx(exact)


def test_an_exact_flip_of_signs_is_shown_as_exact():
    test = hypothesis_test([1, 2, 4, 8], np.mean, null=nulls.FlipSigns())
    assert test.is_exact is True
    assert "All 16 flips of 4 signs; two-sided, exact" in repr(test)
