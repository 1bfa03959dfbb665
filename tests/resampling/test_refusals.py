"""Input that cannot work gets an error that names the cause."""

import numpy as np
import pandas as pd
import pytest

import rosim
from rosim import bootstrap, schemes, stats

X = np.arange(30.0)
DATA = pd.DataFrame(
    {
        "income": X**2,
        "x": X,
        "g": X % 3,
        "one": 1,
        "late": X > 10,
        "yes": X % 2,
        "vote": ["Y", "N"] * 15,
        "pay": [f"${n},000" for n in range(30)],
    }
)
MEAN = stats.mean("income")

CASES = {
    "only one observation": lambda: bootstrap([1], np.mean),
    "no observations": lambda: bootstrap([], np.mean),
    "tuple of arrays": lambda: bootstrap((X,), np.mean),
    "rest on 30 real observations": lambda: bootstrap(rosim.densify(X, 10), np.mean),
    "single cluster": lambda: bootstrap(DATA, MEAN, scheme=schemes.Clusters("one")),
    "Every group has a single row": lambda: bootstrap(DATA, MEAN, scheme=schemes.Stratified("x")),
    "one label for each of the 30": lambda: bootstrap(X, np.mean, scheme=schemes.Clusters([1, 2])),
    "no named columns": lambda: bootstrap(X, np.mean, scheme=schemes.Clusters("school")),
    "n_sims must be a whole number": lambda: bootstrap(X, np.mean, 0),
    r"800.0 GB.*200,000,000": lambda: bootstrap(X, np.mean, 10**11),
    r"without calling it": lambda: bootstrap(X, np.mean(X)),
    r"call it first: stats.mean": lambda: bootstrap(X, stats.mean),
    "not from its values": lambda: stats.mean(X),
    "with its brackets": lambda: bootstrap(X, np.mean, scheme=schemes.Rows),
    "must return a new data set": lambda: bootstrap(
        X, np.mean, scheme=lambda x, rng: rng.shuffle(x)
    ),
    "must return a number": lambda: bootstrap(DATA[["x", "g"]], lambda d: d.corr()),
    "write level=0.95": lambda: bootstrap(X, np.mean).interval(95),
    "write q=0.9": lambda: stats.quantile(90),
    "method must be one of": lambda: bootstrap(X, np.mean).interval(method="t"),
    "shorter than the series": lambda: bootstrap(X, np.mean, scheme=schemes.Blocks(31)),
    "block length must be": lambda: schemes.Blocks(0),
    "kind must be one of": lambda: schemes.Blocks(3, "round"),
    "cannot know what a unit is": lambda: bootstrap(
        X, np.mean, 200, scheme=lambda x, rng: rng.choice(x, 30)
    ).interval(method="bca"),
    # Columns
    "Say which column": lambda: bootstrap(DATA, stats.mean()),
    "'incom'.*Did you mean 'income'": lambda: bootstrap(DATA, stats.mean("incom")),
    "'inco'.*Did you mean 'income'": lambda: bootstrap(DATA, stats.ols("x ~ log(inco)")),
    r"(?s)possible cause.*'\$0,000'": lambda: bootstrap(DATA, lambda d: d["pay"].mean()),
    r"C\(pay\).*'\$0,000'": lambda: bootstrap(DATA, stats.ols("x ~ pay")),
    "text, such as '1,5'": lambda: bootstrap(["1,5", "2,5"], max),
    "1 missing value": lambda: bootstrap([1, np.nan, 3], np.max),
    # Undefined on the data
    "undefined on the data themselves": lambda: bootstrap(X, lambda x: x[1] / x[0]),
    "No row has g == 5.*0.0, 1.0, 2.0": lambda: stats.ratio(MEAN, "g", (0, 5))(DATA),
    "two different values": lambda: stats.ratio(MEAN, "g", (0, 1, 2)),
    "divided by 0": lambda: stats.ratio(stats.mean("g"), "g", (1, 0))(DATA),
    "too small. An sd needs": lambda: stats.difference(stats.sd("g"), "x", (0, 1))(DATA),
    "constant has no correlation": lambda: stats.correlation("x", "one")(DATA),
    "term one is constant": lambda: stats.ols("income ~ x + one")(DATA),
    r"term I\(2 \* x\) is constant, or follows": lambda: stats.ols("income ~ x + I(2 * x)")(DATA),
    r"log\(x\) is undefined in 1 ": lambda: stats.ols("income ~ log(x)")(DATA),
    "too few for 2 coefficients": lambda: stats.ols("income ~ x")(DATA.head(2)),
    "separate the yes from the no": lambda: stats.logistic("late ~ x")(DATA),
    "0s and 1s": lambda: stats.logistic("g ~ x")(DATA),
    r"I\(vote == 'Y'\)": lambda: stats.logistic("vote ~ x")(DATA),
    "one response": lambda: stats.ols("income + g ~ x")(DATA),
    "needs a response": lambda: stats.ols("income + x"),
    "Cannot read": lambda: stats.ols("income ~ hours worked"),
    "needs a DataFrame": lambda: stats.ols("y ~ x")(X),
    # Pairs that make no sense
    "labels the clusters": lambda: bootstrap(
        DATA, stats.ols("x ~ C(g)"), scheme=schemes.Clusters("g")
    ),
    "holds it fixed": lambda: bootstrap(DATA, stats.mean("g"), scheme=schemes.Stratified("g")),
    "changes only 'x'": lambda: bootstrap(DATA, MEAN, scheme=schemes.Residuals("x ~ g")),
    "needs yes or no": lambda: bootstrap(
        DATA, stats.logistic("yes ~ x"), scheme=schemes.Residuals("yes ~ x")
    ),
    "not a column": lambda: bootstrap(DATA, MEAN, scheme=schemes.Residuals("log(income + 1) ~ x")),
}


@pytest.mark.parametrize("words", CASES)
def test_refusal(words):
    with pytest.raises((ValueError, TypeError), match=words):
        CASES[words]()


def test_a_whole_number_may_be_typed_as_a_float():
    assert len(bootstrap(X, np.mean, 1e4).draws) == 10_000


@pytest.mark.parametrize("statistic", [lambda d: d["Income"].mean(), lambda d: d.incme.mean()])
def test_a_function_that_misses_a_column_is_shown_the_columns(statistic):
    with pytest.raises((KeyError, AttributeError), match="with columns 'income', 'x'"):
        bootstrap(DATA, statistic)


def test_a_functions_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        bootstrap(DATA, lambda d: 1 / 0)


def test_an_interrupt_stops_the_work():
    calls = []

    def statistic(x):
        calls.append(x)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return x.mean()

    with pytest.raises(KeyboardInterrupt):
        bootstrap(X, statistic)
    assert len(calls) == 5
