"""How often each self-check fails correct work, and catches each listed mistake.

python benchmarks/check_rates.py          every chapter
python benchmarks/check_rates.py 1 2      chapters 1 and 2
"""

import argparse
import time

import numpy as np
from rates import catches, false_failures
from rosim.notebooks import exercises

MOST_FAILED, LEAST_CAUGHT = 0.001, 0.99


def measure(name, exercise, options):
    """Print one exercise's rates. Return its false-failure rate and its catch rates."""
    rng = np.random.default_rng([options.seed, *name.encode()])
    start = time.process_time()
    false_failures(exercise, 1, 1, rng)
    seconds = time.process_time() - start
    failed = false_failures(exercise, options.repeats, options.fresh, rng)
    flag = "  MISSED" * (failed > MOST_FAILED)
    print(f"{name:6} correct answers failed {failed:.2%}; first check {seconds:.2f} s{flag}")
    rates = []
    for mistake in exercise.mistakes:
        caught, named = catches(exercise, mistake, options.repeats // 10, options.fresh // 2, rng)
        flag = "  MISSED" * (caught < LEAST_CAUGHT)
        print(f"         caught {caught:6.1%}, named {named:6.1%}: {mistake.message[:50]}{flag}")
        rates.append(caught)
    return failed, rates


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("chapters", nargs="*", type=int, default=exercises.chapters())
    parser.add_argument("--repeats", type=int, default=2000, help="a tenth as many per mistake")
    parser.add_argument("--fresh", type=int, default=20, help="repeats simulated in full")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    results = [
        measure(name, exercise, options)
        for chapter in options.chapters
        for name, exercise in exercises.of_chapter(chapter).items()
    ]
    failed = [rate for rate, _ in results]
    caught = [rate for _, rates in results for rate in rates]
    print(f"\n{len(failed)} exercises: failed {np.mean(failed):.3%}, at worst {max(failed):.2%}")
    print(f"{len(caught)} mistakes: caught {np.mean(caught):.2%}, at worst {min(caught):.1%}")
    return int(max(failed) > MOST_FAILED or min(caught) < LEAST_CAUGHT)


if __name__ == "__main__":
    raise SystemExit(main())
