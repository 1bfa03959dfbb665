"""A result's shapes, display and plot, and functions of it."""

import numpy as np
import pandas as pd
import pytest

import rosim
from rosim import schemes, stats

RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {"x": RNG.normal(size=200), "y": RNG.gamma(3, size=200), "g": np.arange(200) % 40}
)
DATA["yes"] = RNG.random(200) < 0.4


@pytest.mark.parametrize(
    ("statistic", "names"),
    [
        (stats.ols("y ~ x"), ["Intercept", "x"]),
        (lambda d: {"a": d["x"].mean(), "b": d["y"].mean()}, ["a", "b"]),
        (lambda d: np.quantile(d["y"], [0.25, 0.75]), [0, 1]),
    ],
)
def test_several_values_are_labelled(statistic, names):
    result = rosim.bootstrap(DATA, statistic, 200, rng=1)
    assert list(result.estimate.index) == list(result.draws.columns) == names
    assert result.interval().axes[0].tolist() == names
    assert result.interval().axes[1].tolist() == ["low", "high"]
    pd.testing.assert_series_equal(result.se, result.draws.std())
    pd.testing.assert_series_equal(result.bias, result.draws.mean() - result.estimate)


def test_the_display_names_the_method_and_keeps_text_as_text():
    name = "<b>$x$</b>"
    result = rosim.bootstrap(pd.DataFrame({name: [1, 2, 6]}), stats.mean(name), rng=1)
    for shown in (repr(result), result._repr_html_()):
        assert "10,000 resamples of 3 rows; 95% expanded percentile interval" in shown
        assert "only 3 rows" in shown
    assert name in repr(result)
    assert name not in result._repr_html_()


def test_the_plot_shows_the_draws_the_estimate_and_the_interval():
    result = rosim.bootstrap(DATA, stats.ols("y ~ x"), 500, rng=1)
    ax = result.plot(level=0.8)
    bars, band = ax.patches
    assert (ax.get_xlabel(), bars.get_data().values.sum()) == ("x", 500)
    assert ax.lines[0].get_xdata()[0] == result.estimate["x"]
    assert band.get_bbox().intervalx == pytest.approx(result.interval(0.8).loc["x"].to_numpy())
    with pytest.raises(ValueError, match="no value 'z'"):
        result.plot("z")


def test_too_few_draws_for_the_level():
    result = rosim.bootstrap(DATA["x"], np.mean, 1000, rng=1)
    with pytest.warns(rosim.RosimWarning, match="at least 10,000"):
        result.interval(0.999)


@pytest.mark.parametrize(
    ("statistic", "scheme", "method", "name"),
    [
        (stats.mean("y"), schemes.Rows(), "guarded", "80% expanded percentile interval"),
        (stats.sd("y"), schemes.Rows(), "guarded", "Bonett's interval"),
        (stats.ols("y ~ x"), schemes.Rows(), "guarded", "Bell and McCaffrey's t interval"),
        (stats.mean("y"), schemes.Stratified("yes"), "guarded", "Welch's t interval"),
        (stats.mean("yes"), schemes.Rows(), "guarded", "guarded by Wilson's"),
        (
            stats.mean("yes"),
            schemes.Clusters("g"),
            "guarded",
            "expanded percentile interval, guarded by Wilson's",
        ),
        (stats.median("y"), schemes.Rows(), "guarded", "80% expanded percentile interval"),
        (stats.ols("y ~ x"), schemes.Residuals("y ~ x"), "guarded", "expanded percentile interval"),
        (stats.mean("y"), schemes.Rows(), "BCa", "80% BCa interval"),
        (stats.mean("y"), schemes.Rows(), "studentized", "80% studentized interval"),
    ],
)
def test_a_summary_names_the_interval_that_it_shows(statistic, scheme, method, name):
    result = rosim.bootstrap(DATA, statistic, 200, scheme=scheme, rng=1)
    *_, last_row, caption = repr(result.summary(0.8, method)).splitlines()
    assert name in caption
    shown = [float(number) for number in last_row.split()[-4:]]
    assert shown == pytest.approx(result.to_frame(0.8, method).iloc[-1].tolist(), abs=0.006)


def test_without_an_se_the_limits_set_the_digits():
    assert repr(rosim.bootstrap([0] * 12, np.mean, rng=1)).splitlines()[1].endswith(" 0.242")


def test_to_frame_holds_the_unrounded_numbers():
    result = rosim.bootstrap(DATA, stats.ols("y ~ x"), 200, rng=1)
    expected = pd.DataFrame({"estimate": result.estimate, "se": result.se})
    expected = expected.join(result.interval(0.8, "basic"))
    pd.testing.assert_frame_equal(result.to_frame(0.8, "basic"), expected, check_exact=True)


@pytest.mark.parametrize("method", ["guarded", "basic", "bca"])
def test_odds_ratios_have_the_exp_of_the_coefficients_limits(method):
    fit = rosim.bootstrap(DATA, stats.logistic("yes ~ x"), 200, rng=1)
    odds = fit.apply(np.exp)
    pd.testing.assert_frame_equal(odds.draws, np.exp(fit.draws))
    pd.testing.assert_frame_equal(odds.interval(0.9, method), np.exp(fit.interval(0.9, method)))


def test_a_falling_function_swaps_the_limits():
    result = rosim.bootstrap(DATA["y"], np.mean, 200, rng=1)
    low, high = result.interval(method="studentized")
    assert result.apply(lambda m: 1 / m).interval(method="studentized") == (1 / high, 1 / low)


@pytest.mark.parametrize("function", [np.log, np.square, np.reciprocal])
def test_a_function_that_turns_back_beyond_the_draws_is_not_applied_to_the_limits(function):
    data = {"y": [12, 13, 19, 9, 10, 11], "g": [1, 1, 1, 0, 0, 0]}
    gap = stats.difference(stats.mean("y"), "g", (1, 0))
    result = rosim.bootstrap(data, gap, 1000, scheme=schemes.Stratified("g"), rng=1)
    assert result.interval().low < 0 < result.draws.min()
    changed = result.apply(function)
    (low, high), plain = changed.interval(), changed.interval(method="percentile")
    assert low <= plain.low < plain.high <= high
    assert np.isinf(high - low) == (function is np.reciprocal)


@pytest.mark.parametrize("method", ["expanded", "bca"])
def test_a_prediction_agrees_with_bootstrapping_it_directly(method):
    fit = rosim.bootstrap(DATA, stats.ols("y ~ x"), 2000, rng=1)
    ours = fit.apply(lambda b: b.iloc[0] + 2 * b.iloc[1])
    direct = rosim.bootstrap(DATA, stats.ols("y ~ I(x - 2)"), 20_000, rng=2)
    expected = direct.to_frame(method=method).loc["Intercept"].tolist()
    assert ours.to_frame(method=method).iloc[0].tolist() == pytest.approx(
        expected, abs=0.35 * ours.se
    )


def test_apply_refuses_what_it_cannot_know_and_its_cure_works():
    fit = rosim.bootstrap(DATA, stats.ols("y ~ x"), 200, rng=1)
    with pytest.raises(ValueError, match="cut off one tail"):
        fit.apply(np.log)
    with pytest.raises(ValueError, match="Bootstrap a function"):
        fit.apply(lambda b: b.sum()).interval(method="studentized")

    def at_one(rows):
        x, y = rows.T
        return y.mean() + (1 - x.mean()) * ((x - x.mean()) @ y) / ((x - x.mean()) @ x)

    direct = rosim.bootstrap(DATA[["x", "y"]].to_numpy(), at_one, 200, rng=1)
    expected = fit.apply(lambda b: b.sum()).interval(0.8)
    assert direct.interval(0.8, "studentized") == pytest.approx(expected, abs=0.7 * direct.se)


def test_one_odds_ratio_has_the_limits_that_the_table_of_all_gives_it():
    fit = rosim.bootstrap(DATA, stats.logistic("yes ~ x + y"), 400, rng=1)
    one = fit.apply(lambda b: {"odds": np.exp(b["y"]), "sum": b.sum(), "minus x": -b["x"]})
    assert one.interval().loc["odds"].tolist() == np.exp(fit.interval().loc["y"]).tolist()
    assert one.interval().loc["minus x"].tolist() == sorted(-fit.interval().loc["x"])


def test_apply_refuses_a_function_that_draws_random_numbers():
    with pytest.raises(ValueError, match="add the noise to the draws"):
        rosim.bootstrap(DATA["x"], np.mean, 200).apply(lambda mean: mean + RNG.normal())


def test_a_mean_of_counts_is_not_taken_for_a_share():
    claims = np.r_[np.zeros(94), 1, 1, 2, 3, 9, 14]
    ours, own = (rosim.bootstrap(claims, f, rng=1) for f in (np.mean, lambda x: x.mean()))
    assert own.interval().high == pytest.approx(ours.interval().high, rel=0.1)


@pytest.mark.filterwarnings("ignore::rosim.RosimWarning")
def test_a_clear_effect_near_separation_stays_clear():
    x = np.linspace(-2, 2, 32)
    data = pd.DataFrame({"x": x, "yes": (x > 0) ^ np.isin(np.arange(32), [12, 15, 19])})
    assert rosim.bootstrap(data, stats.logistic("yes ~ x"), 500, rng=1).interval().low["x"] > 1


def test_a_function_that_turns_within_the_interval_keeps_its_turning_point():
    result = rosim.bootstrap(DATA["x"] - DATA["x"].mean() + 0.1, np.mean, rng=1)
    low, high = result.interval()
    assert -high < low < 0
    assert result.apply(abs).interval() == pytest.approx((0, high), abs=0.001)
    assert result.apply(lambda mean: mean**2 - 1e-3).interval().high == high**2 - 1e-3


def test_a_reciprocal_has_no_limits_only_if_the_interval_holds_0():
    trial = {"cured": [1] * 13 + [0] * 30 + [1] * 8 + [0] * 32, "treated": [1] * 43 + [0] * 40}
    gain = rosim.bootstrap(trial, stats.difference(stats.mean("cured"), "treated", (1, 0)), rng=1)
    needed = gain.apply(np.reciprocal)
    assert needed.interval() == (-np.inf, np.inf)
    low, high = gain.interval(0.5)
    assert gain.draws.min() < 0 < low
    assert needed.interval(0.5) == pytest.approx((1 / high, 1 / low))
    assert gain.apply(np.sign).interval() == (-1, 1)
