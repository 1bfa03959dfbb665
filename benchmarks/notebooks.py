"""Each notebook's time and memory, and each slider's slowest move. Linux and macOS.

    uv run python benchmarks/notebooks.py [--sliders] [PATH ...]

A notebook's time runs from starting its kernel to stopping it. A slider is put in every position,
with every position of the sliders beside it. A move's time is the kernel's CPU time, from the
change to the finished picture, and is the middle of three tries. The exit status is 1 if a limit
is missed.
"""

import argparse
import ast
import inspect
import itertools
import re
import statistics
import sys
import time
from pathlib import Path

import nbformat

SECONDS, MEGABYTES, MILLISECONDS = 15, 400, 200
USAGE = "import resource\nprint(tuple(resource.getrusage(resource.RUSAGE_SELF)[:3]))"


def main():
    from rosim.cli.ipynb import NO_EARNINGS, find_notebooks, lacks_earnings

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path("notebooks")], metavar="PATH")
    parser.add_argument("--sliders", action="store_true", help="measure the sliders instead")
    args = parser.parse_args()
    columns = "Slider | Positions | Slowest move, CPU ms | At | Axes"
    columns = columns if args.sliders else "Wall, s | CPU, s | Peak memory, MB"
    print(f"| Notebook | {columns} |\n{'|---' * (columns.count('|') + 2)}|")
    missed = 0
    for path in find_notebooks(args.paths):
        if lacks_earnings(path):
            print(f"Skipped {path}, because {NO_EARNINGS}.", file=sys.stderr)
            continue
        for row, within in (measure_sliders if args.sliders else measure_run)(path):
            print("|", " | ".join(map(str, [path.as_posix(), *row])), "|", flush=True)
            missed += not within
    print(
        f"\n{missed} over {SECONDS} s, {MEGABYTES} MB or {MILLISECONDS} ms, or with axes that move."
    )
    return int(missed > 0)


def run_between(first, path, last):
    """Run a notebook between two more cells, and return the value that the last one prints."""
    from rosim.cli.kernel import execute

    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first))
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    execute(notebook, path.parent)
    return ast.literal_eval(notebook.cells[-1].outputs[0].text)


def measure_run(path):
    start = time.perf_counter()
    user, system, peak = run_between("", path, USAGE)
    wall = time.perf_counter() - start
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    row = [f"{wall:.1f}", f"{user + system:.1f}", f"{megabytes:.0f}"]
    yield row, wall <= SECONDS and megabytes <= MEGABYTES


def measure_sliders(path):
    if re.search(r"rosim\.(slider|watch)\(", path.read_text(encoding="utf-8")):
        tools = "\n".join(inspect.getsource(function) for function in (sweep, watch_sliders))
        code = f"import itertools, statistics, time\n{tools}\nsweeps = watch_sliders()"
        # In a namespace of their own, since a chapter may have a variable called `time`.
        first = f"_tools = {{}}\nexec({code!r}, _tools)\n_sweeps = _tools['sweeps']"
        for row in run_between(first, path, "print(_sweeps)"):
            yield row, row[2] <= MILLISECONDS and row[-1] == "steady"


def watch_sliders():
    """In the kernel: sweep each slider as it is made."""
    from rosim.course.notebook import sliders

    def widget(slider):
        rows.append([slider.draw.__name__, *sweep(slider)])
        return real(slider)

    rows, real, sliders._widget = [], sliders._widget, widget
    return rows


def sweep(slider):
    def move(place):
        start = time.process_time()
        slider.html(place)
        return time.process_time() - start

    limits, moves = [], []
    for place in itertools.product(*(range(len(labels)) for labels in slider.labels.values())):
        took = statistics.median(move(place) for _ in range(3))
        axes = slider.figure(place).axes
        limits.append([ax.get_xlim() for ax in axes])
        # The pile of a process figure is meant to outgrow its axis.
        if slider.draw.__module__ != "rosim.course.notebook.watch":
            limits[-1] += [ax.get_ylim() for ax in axes]
        chosen = zip(slider.labels.items(), place, strict=True)
        at = ", ".join(f"{name} = {labels[i]}" for (name, labels), i in chosen)
        moves.append((round(1000 * took), at))
    return len(moves), *max(moves), "steady" if all(x == limits[0] for x in limits) else "MOVE"


if __name__ == "__main__":
    raise SystemExit(main())
