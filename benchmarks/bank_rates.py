"""How often each self-check passes, or misnames, the answers in tests/answer_bank/.

python benchmarks/bank_rates.py           every chapter
python benchmarks/bank_rates.py 1 2       chapters 1 and 2
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from rosim.notebooks import exercises

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from answer_bank import answers_to


def measure(name, exercise, answer, options):
    """Print what one answer is told most often. Return its counts."""
    rng = np.random.default_rng([options.seed, *f"{name} {answer.what}".encode()])
    verdicts = [exercise.judge(exercise.read(answer.make(rng))) for _ in range(options.repeats)]
    passed = sum(map(bool, verdicts))
    misnamed = sum(answer.is_misnamed(exercise, verdict) for verdict in verdicts)
    kind = "right" if answer.is_right else "too close" if answer.too_close else "wrong"
    expected = {"right": options.repeats, "wrong": 0, "too close": passed}[kind]
    commonest = Counter(verdict.message[:50] for verdict in verdicts).most_common(1)[0][0]
    flags = "  MISSED" * (passed != expected) + "  MISNAMED" * (misnamed > 0)
    print(f"{name:6}{kind:10}{answer.what:32}{passed / options.repeats:5.0%}  {commonest}{flags}")
    counts = {"answers": 1, "runs": options.repeats, "passed": passed, "misnamed": misnamed}
    return {"kind": kind, **counts, "flagged": int(bool(flags))}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chapters", nargs="*", type=int, default=exercises.chapters())
    parser.add_argument("--repeats", type=int, default=10, help="fresh runs of each answer")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rows = [
        measure(name, exercise, answer, options)
        for chapter in options.chapters
        for name, exercise in exercises.of_chapter(chapter).items()
        for answer in answers_to(name)
    ]
    totals = pd.DataFrame(rows).groupby("kind").sum()
    print(f"\n{totals}")
    return int(totals["flagged"].any())


if __name__ == "__main__":
    raise SystemExit(main())
