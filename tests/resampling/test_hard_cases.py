"""Awkward data: the right answer, or a note or warning that says what happened."""

import math
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import binom, permutation_test

import rosim
from rosim import nulls, schemes, stats
from rosim.batches import Weighted

METHODS = ["guarded", "expanded", "percentile", "basic", "normal", "bca"]
RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {"x": RNG.normal(size=120), "y": RNG.normal(size=120), "g": np.arange(120) % 30}
)


def has_note(result, words):
    return any(words in note for note in result.notes)


@pytest.mark.parametrize("value", [7, 0.1, 1e9 + 0.1, -3.3])
@pytest.mark.parametrize("statistic", [np.mean, np.median, stats.quantile(0.3), np.std])
@pytest.mark.parametrize(
    "scheme",
    [schemes.Rows(), schemes.Clusters([0, 0, 0, 1, 1, 2, 3]), schemes.Blocks(2, "stationary")],
)
def test_constant_data(value, statistic, scheme):
    result = rosim.bootstrap([value] * 7, statistic, 200, scheme=scheme, rng=1)
    expected = 0 if statistic is np.std else value
    assert (result.estimate, result.se, result.bias) == (expected, 0, 0)
    assert {result.interval(method=method) for method in METHODS} == {(expected, expected)}
    assert has_note(result, "not certainty")
    assert not has_note(result, "Wilson")


def test_a_perfect_fit_has_no_spread():
    result = rosim.bootstrap(DATA.assign(y=0.1 + 3 * DATA["x"]), stats.ols("y ~ x"), 200, rng=1)
    assert (result.se < 1e-14).all()
    assert has_note(result, "x: Every resample gave 3")


def test_a_unanimous_group_is_noted_although_the_difference_varies():
    data = pd.DataFrame({"x": [4] * 30 + [4, 5] * 15, "g": ["a"] * 30 + ["b"] * 30})
    result = rosim.bootstrap(data, stats.difference(stats.mean("x"), "g", ("a", "b")), rng=1)
    assert has_note(result, "g == 'a' has the same value in all its 30 rows")


def test_heavy_ties():
    result = rosim.bootstrap([4, 6, 6, 6, 9], np.median, rng=1)
    assert all(np.diff(result.interval(method=method)) > 0 for method in METHODS)
    # As many draws lie above 6 as below. Counted as half, the ties leave no bias to correct.
    assert result.interval(method="bca") == (4, 9)
    assert has_note(result, "Most draws")


def test_groups_of_five_and_two_with_bca():
    data = pd.DataFrame({"x": [1, 2, 4, 7, 12, 3, 9], "g": [0] * 5 + [1] * 2})
    statistic = stats.difference(stats.mean("x"), by="g", groups=(0, 1))
    result = rosim.bootstrap(data, statistic, scheme=schemes.Stratified("g"), rng=1)
    low, high = result.interval(method="bca")
    assert low < result.estimate < high
    assert has_note(result, "g == 1 has only 2 rows")


RARE = pd.DataFrame({"x": np.arange(1.0, 21), "g": [1] * 2 + [0] * 18})
NO_RARE_ROW = 0.9**20


@pytest.mark.parametrize(
    ("statistic", "words"),
    [
        (stats.ratio(stats.mean("x"), "g", (0, 1)), r"absent.*Stratified\('g'\)"),
        (stats.ratio(stats.median("x"), "g", (0, 1)), r"absent.*Stratified\('g'\)"),
        (stats.ratio(lambda d: d["x"].max(), "g", (0, 1)), r"absent.*Stratified\('g'\)"),
        (stats.ols("x ~ g"), "constant.*Residuals"),
        (stats.ols("x ~ C(g)"), "category is absent"),
        (stats.correlation("x", "g"), "constant"),
        (lambda d: d["x"].to_numpy()[d["g"] == 1].mean(), "NaN.*Stratified"),
        (lambda d: math.log(d["g"].sum()), "ValueError"),
    ],
)
def test_undefined_draws_are_left_out_and_counted(statistic, words):
    with pytest.warns(rosim.RosimWarning, match=words) as caught:
        result = rosim.bootstrap(RARE, statistic, 400, rng=1)
    assert len(caught) == 1
    assert f"in {result.n_undefined} of 400" in str(caught[0].message)
    assert str(caught[0].message) in result.notes
    assert result.n_undefined == pytest.approx(
        400 * NO_RARE_ROW, abs=4 * np.sqrt(400 * NO_RARE_ROW)
    )
    assert len(result.draws) == 400 - result.n_undefined
    assert np.abs(np.asarray(result.draws)).max() < 100


@pytest.mark.parametrize(
    ("inner", "divisors", "chance"),
    [
        (stats.mean("x"), [0, 0, 0, 0.3, 0.7], 0.6**5),
        (stats.median("x"), [0, 0, 0.3, 0.3, 0.7], binom.sf(2, 5, 0.4)),
        (stats.sd("x"), [0.1, 0.1, 0.3, 0.7, 0.7], 2 * 0.4**5 + 0.2**5),
    ],
)
def test_a_divisor_of_zero_gives_infinity_and_never_a_huge_number(inner, divisors, chance):
    data = pd.DataFrame({"x": [*range(1, 21), *divisors], "g": [0] * 20 + [1] * 5})
    scheme = schemes.Stratified("g")
    draws = rosim.bootstrap(data, stats.ratio(inner, "g", (0, 1)), scheme=scheme, rng=1).draws
    assert np.isinf(draws).mean() == pytest.approx(chance, abs=4 * np.sqrt(chance / 10_000))
    assert draws[np.isfinite(draws)].max() < 1000


def test_pythons_division_by_zero_is_refused_with_a_cure_that_works():
    with pytest.raises(ValueError, match=r"np\.divide"):
        rosim.bootstrap(RARE, lambda d: 1 / int(d["g"].sum()), 400, rng=1)
    result = rosim.bootstrap(RARE, lambda d: np.divide(1, int(d["g"].sum())), 400, rng=1)
    assert result.interval().high == np.inf
    assert "not shown" in result.plot().get_xlabel()


def test_separation_is_found_exactly_and_with_its_sign():
    x, yes = np.arange(8.0), np.array([0, 0, 1, 0, 1, 0, 1, 1])
    counts = np.random.default_rng(1).multinomial(8, [1 / 8] * 8, size=3000)
    counts = counts[(counts @ yes > 0) & (counts @ yes < 8)]

    def direction(drawn):
        a, b = x[(drawn > 0) & (yes == 1)], x[(drawn > 0) & (yes == 0)]
        return int(a.min() > b.max()) - int(b.min() > a.max())

    with np.errstate(all="ignore"):
        fit = stats.logistic("yes ~ x").on(pd.DataFrame({"x": x, "yes": yes}))
        slopes = fit.of(Weighted(counts))[:, 1]
    assert (np.sign(slopes) * np.isinf(slopes)).tolist() == list(map(direction, counts))


def test_separation_by_a_category_leaves_the_other_coefficients_finite():
    data = DATA.assign(yes=1 * (DATA["x"] + DATA["y"] > 0), rare=1 * (DATA["g"] < 2))
    counts = 1.0 * ((data["rare"] == 0) | (data["yes"] == 1)).to_numpy()
    with np.errstate(all="ignore"):
        found = stats.logistic("yes ~ x + rare").on(data).of(Weighted(counts[None]))[0]
    rest = smf.logit("yes ~ x", data[data["rare"] == 0]).fit(disp=0)
    np.testing.assert_allclose(found, [*rest.params, np.inf], rtol=1e-6)


@pytest.mark.parametrize("by", ["name", lambda data: data["name"]])
@pytest.mark.parametrize("within", [False, True])
def test_a_cluster_drawn_twice_is_two_clusters(by, within):
    data = DATA.assign(name="s" + DATA["g"].astype(str))
    scheme = schemes.Clusters(by(data) if callable(by) else by, within)
    result = rosim.bootstrap(
        data, lambda d: d.groupby("name").size().max(), 20, scheme=scheme, rng=1
    )
    assert (result.draws == 4).all()


@pytest.mark.parametrize("scheme", [schemes.Clusters, schemes.Stratified])
@pytest.mark.parametrize("statistic", [stats.mean("y"), lambda d: d["y"].head(50).mean()])
def test_the_index_and_the_kind_of_label_do_not_matter(scheme, statistic):
    text = "school " + (29 - DATA["g"]).astype(str)
    tidy = rosim.bootstrap(DATA, statistic, 30, scheme=scheme("g"), rng=1)
    for labels in [text, pd.Categorical(text, categories=[*sorted(set(text)), "unused"])]:
        untidy = DATA.assign(g=labels).set_axis(RNG.integers(9, size=120))
        result = rosim.bootstrap(untidy, statistic, 30, scheme=scheme("g"), rng=1)
        assert (result.draws == tidy.draws).all()


@pytest.mark.parametrize(
    ("statistic", "offset"),
    [
        (stats.sd("x"), 10**9),
        (stats.sd("x"), 2**62),
        (stats.correlation("x", "y"), 10**9),
        (stats.correlation("x", "y"), 2**62),
        (stats.ols("y ~ x"), 10**9),
        (stats.ols("y ~ x"), 10**15),
    ],
)
@pytest.mark.parametrize("dtype", ["int64", "Int64"])
def test_huge_values_with_a_small_spread(statistic, offset, dtype):
    small = (DATA[["x", "y"]] * 1.5).round().astype(dtype)
    a, b = (rosim.bootstrap(data, statistic, 200, rng=1) for data in (small, small + offset))
    assert np.ravel(b.estimate)[-1] == pytest.approx(np.ravel(a.estimate)[-1], rel=1e-10)
    assert np.ravel(b.se)[-1] == pytest.approx(np.ravel(a.se)[-1], rel=1e-10)


@pytest.mark.parametrize("dtype", [bool, "boolean", "Int8", "uint8", "Float32", object])
def test_every_numeric_type_gives_the_answer_for_floats(dtype):
    floats = (DATA[["x", "y"]] > 0).astype(float)
    for statistic in [stats.sd("x"), stats.correlation("x", "y"), stats.ols("y ~ x")]:
        a, b = (rosim.bootstrap(d, statistic, 50, rng=1) for d in (floats, floats.astype(dtype)))
        np.testing.assert_allclose(a.draws, b.draws)


def test_small_integers_do_not_overflow_in_a_formula():
    data = DATA.assign(x=(DATA["x"] * 20).round())
    statistic = stats.ols("y ~ I(x ** 2)")
    pd.testing.assert_series_equal(statistic(data.astype({"x": "int8"})), statistic(data))


@pytest.mark.slow
@pytest.mark.parametrize("statistic", [np.mean, np.median, lambda x: x[0]])
def test_a_million_rows_need_little_more_memory_than_the_data(statistic):
    x = np.random.default_rng(1).normal(size=1_000_000)
    tracemalloc.start()
    rosim.bootstrap(x, statistic, 12, rng=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 7 * x.nbytes


@pytest.mark.parametrize("wrap", [np.array, pd.Series, pd.DataFrame])
@pytest.mark.parametrize("scheme", [schemes.Rows(), lambda data, rng: data + rng.normal()])
def test_a_statistic_that_edits_its_argument_harms_nothing(wrap, scheme):
    def polite(values):
        return np.asarray(values).sum()

    def rude(values):
        total = polite(values)
        values[:] = 0
        return total

    data = wrap(DATA["x"].to_list())
    a, b = (rosim.bootstrap(data, f, 30, scheme=scheme, rng=1) for f in (rude, polite))
    assert (a.draws == b.draws).all()
    assert np.ravel(data).tolist() == DATA["x"].to_list()


def test_a_result_does_not_change_when_the_data_or_its_draws_are_edited():
    x = np.exp(DATA["x"].to_numpy())
    a, b = (rosim.bootstrap(each, np.mean, rng=1) for each in (x, x.copy()))
    x[:] = 0
    a.draws[:] = 0
    assert a.interval(method="bca") == b.interval(method="bca")


@pytest.mark.parametrize("statistic", [stats.mean("y"), stats.ols("y ~ g")])
def test_gaps_matter_only_in_columns_that_are_used(statistic):
    gappy = DATA.assign(x=DATA["x"].where(DATA["g"] > 0))
    a, b = (rosim.bootstrap(data, statistic, 30, rng=1) for data in (DATA, gappy))
    np.testing.assert_array_equal(a.draws, b.draws)
    with pytest.raises(ValueError, match=r"'y' has 4 missing values.*dropna"):
        rosim.bootstrap(gappy.assign(y=gappy["x"]), statistic)
    with pytest.raises(ValueError, match="'y' has 4 infinite values"):
        rosim.bootstrap(gappy.assign(y=gappy["x"].fillna(np.inf)), statistic)


def test_a_scheme_that_reseeds_is_named():
    def scheme(data, rng):
        return np.random.default_rng(1).choice(data, len(data))

    with pytest.warns(rosim.RosimWarning, match="Re-seeding"):
        rosim.bootstrap(DATA["x"], np.mean, 50, scheme=scheme)


@pytest.mark.slow
def test_a_parametric_scheme_gives_the_exact_se():
    def scheme(data, rng):
        return data.assign(y=rng.normal(scale=2, size=len(data)))

    result = rosim.bootstrap(DATA, stats.ols("y ~ x"), 800, scheme=scheme, rng=1)
    assert result.se["x"] == pytest.approx(
        2 / np.sqrt(120 * np.var(DATA["x"])), rel=4 / np.sqrt(1600)
    )


def test_a_result_can_be_sent_to_another_process():
    result = rosim.bootstrap(
        DATA, stats.ols("y ~ I(x ** 2)"), 300, scheme=schemes.Clusters("g"), rng=1
    )
    again = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(again.interval(method="bca"), result.interval(method="bca"))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_extreme_scales_give_the_right_se_or_a_refusal(scale):
    a, b = (rosim.bootstrap(x, np.mean, 200, rng=1) for x in (DATA["x"], scale * DATA["x"]))
    assert b.se / scale == pytest.approx(a.se)
    with pytest.raises(ValueError, match="Change the units"):
        rosim.bootstrap(scale * DATA["x"], stats.sd())


RARE_YES = pd.DataFrame({"t": [1] * 20 + [0] * 200, "y": [0] * 20 + [1] * 10 + [0] * 190})


@pytest.mark.parametrize(
    ("data", "formula", "null"),
    [
        (RARE_YES, "y ~ t", nulls.Without("t", clusters=RARE_YES.index // 2)),
        (RARE_YES.assign(y=RARE_YES["y"] * RARE_YES.index), "y ~ C(t)", nulls.Without("t")),
        (DATA.assign(k=np.minimum(DATA.index, 1 + DATA["g"] % 2)), "y ~ C(k)", nulls.Without("k")),
        (DATA.assign(t=DATA["g"] == 3), "y ~ x + t", nulls.Without("t", clusters="g")),
    ],
)
def test_without_refuses_a_level_that_shows_no_spread(data, formula, null):
    with pytest.raises(ValueError, match="nothing can be known of its spread"):
        rosim.hypothesis_test(data, stats.ols(formula), null=null)


def test_no_yes_in_20_is_no_evidence_against_a_share_of_5_percent():
    test = rosim.hypothesis_test(RARE_YES, stats.ols("y ~ t"), null=nulls.Without("t"), rng=1)
    assert test.p_value > 0.2


@pytest.mark.parametrize(
    ("data", "column"), [(np.zeros(20), None), (pd.DataFrame({"said yes": [0] * 20}), "said yes")]
)
def test_a_share_is_not_tested_by_flipping_signs_and_the_cure_works(data, column):
    share = stats.mean(column)
    with pytest.raises(ValueError, match="not symmetric") as caught:
        rosim.hypothesis_test(data, share, null=nulls.FlipSigns(column, centre=0.02))
    null = eval(str(caught.value).split("null=")[1].rstrip("."))
    test = rosim.hypothesis_test(data, share, 1000, null=null, alternative="less", rng=1)
    assert test.p_value == pytest.approx(0.98**20, abs=0.06)


def test_a_prediction_from_draws_that_separate_says_how_many_it_lost():
    data = pd.DataFrame(
        {"x": np.arange(20.0), "yes": (np.arange(20) > 9) ^ np.isin(range(20), [7, 12])}
    )
    fit = rosim.bootstrap(data, stats.logistic("yes ~ x"), 500, rng=1)
    chance = fit.apply(lambda b: 1 / (1 + np.exp(-b["Intercept"] - 9 * b["x"])))
    assert chance.n_undefined == np.isinf(fit.draws["x"]).sum() > 0
    assert f"no value for {chance.n_undefined} draws" in chance.notes[0]
    assert 0 <= chance.interval().low < chance.estimate < chance.interval().high <= 1


def test_a_share_in_per_cent_keeps_wilsons_limits_and_is_not_told_that_it_has_none():
    percent = rosim.bootstrap(np.zeros(30), np.mean, rng=1).apply(lambda p: 100 * p)
    assert percent.interval().high == pytest.approx(100 * 1.96**2 / (30 + 1.96**2), rel=1e-4)
    assert not has_note(percent, "no limits")


def test_a_model_that_loses_the_column_is_told_so():
    with pytest.raises(ValueError, match="no named columns"):
        rosim.hypothesis_test(DATA, stats.mean("x"), 10, null=lambda data, rng: rng.random(120))


@pytest.mark.parametrize("column", ["variable", "value"])
@pytest.mark.parametrize("is_labelled", [False, True])
def test_a_function_may_pair_the_rows_of_a_melted_table_by_their_order(column, is_labelled):
    wide = pd.DataFrame({"a": 5 * DATA["x"], "b": 5 * DATA["x"] + DATA["y"] + 0.5}).head(7)
    long = wide.reset_index().melt("index")
    long.index += is_labelled

    def median_gain(d):
        a, b = (d["value"][d["variable"] == name].to_numpy() for name in "ab")
        return np.median(b - a)

    ours = rosim.hypothesis_test(long, median_gain, null=nulls.Shuffle(column, within="index"))
    scipys = permutation_test([wide["b"] - wide["a"]], np.median, permutation_type="samples")
    assert ours.p_value == pytest.approx(scipys.pvalue)
