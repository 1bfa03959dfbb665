"""How often an `Interval` question passes each method's interval, and a wrong level or scheme.

python benchmarks/interval_questions.py [--samples 25]
"""

import argparse
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from rosim import schemes, stats
from rosim.course.checking import Interval


def skewed(size, statistic=np.mean, **options):
    return lambda rng: Interval(rng.lognormal(0, 0.6, size), statistic, **options)


def slope(rng):
    x = rng.normal(size=50)
    table = pd.DataFrame({"x": x, "y": x + rng.normal(size=50)})
    return Interval(table, stats.ols("y ~ x"), name="x")


def clustered(rng):
    school = np.repeat(np.arange(30), 8)
    table = pd.DataFrame(
        {"school": school, "y": rng.normal(size=30)[school] + rng.normal(size=240)}
    )
    return Interval(table, stats.mean("y"), scheme=schemes.Clusters("school"))


QUESTIONS = {
    "Mean of 12": skewed(12),
    "Mean of 25": skewed(25),
    "Mean of 50": skewed(50),
    "Mean of 50, 2,000 draws": skewed(50, n=2000),
    "Mean of 200, 2,000 draws": skewed(200, n=2000),
    "Median of 51": skewed(51, np.median),
    "Slope, 50 rows": slope,
    "Mean of 30 clusters": clustered,
}


def measure(make, samples, rng):
    """For each sample, one fresh answer by each method, and one with each mistake by each."""
    rows, seconds = [], 0.0
    for _ in range(samples):
        question = make(rng)
        asked = {"95%": question, "90%": replace(question, level=0.9)}
        asked["99%"] = replace(question, level=0.99)
        if question.scheme != schemes.Rows():
            asked["rows"] = replace(question, scheme=schemes.Rows())
        for what, done in asked.items():
            for method in question.methods:
                ends = replace(done, methods=[method]).answer(rng)
                rows.append((what, method, question.passes(question.read(ends))))
        start = time.process_time()
        replace(question).judge({"numbers": [-9, 9]})
        seconds += time.process_time() - start
    return pd.DataFrame(rows, columns=["what", "method", "passes"]), seconds / samples


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--samples", type=int, default=25)
    args = parser.parse_args()
    for name, make in QUESTIONS.items():
        found, seconds = measure(make, args.samples, np.random.default_rng(1))
        table = found.pivot_table("passes", "what", "method", margins=True).drop("All")
        print(f"{name}: a wrong answer is judged in {seconds:.3f} s")
        print((100 * table).round(1).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
