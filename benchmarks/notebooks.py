"""Each notebook's time and memory, and each slider's slowest move. Linux and macOS.

    uv run python benchmarks/notebooks.py [--sliders] [PATH ...]

A notebook's time runs from starting its kernel to stopping it. A slider is put in every position,
with every position of the sliders beside it. A move's time is the kernel's, from the change to the
finished picture, and is the middle of three tries. The exit status is 1 if a limit is missed.
"""

import argparse
import ast
import inspect
import itertools
import statistics
import sys
import time
from pathlib import Path

import nbformat

SECONDS, MEGABYTES, MILLISECONDS = 15, 400, 200
USAGE = "import resource\nprint(tuple(resource.getrusage(resource.RUSAGE_SELF)[:3]))"


def main():
    from rosim.course.commands.refresh import NO_EARNINGS, find_notebooks, lacks_earnings

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[Path("notebooks")], metavar="PATH")
    parser.add_argument("--sliders", action="store_true", help="measure the sliders instead")
    args = parser.parse_args()
    columns = "Slider | Positions | Slowest move, ms | CPU, ms | At | Axes"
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
    from rosim.course.commands.refresh import execute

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
    if "rosim.slider(" in path.read_text(encoding="utf-8"):
        tools = "\n".join(inspect.getsource(function) for function in (sweep, watch_sliders))
        first = f"import itertools, statistics, time\n{tools}\n_sweeps = watch_sliders()"
        for row in run_between(first, path, "print(_sweeps)"):
            yield row, row[2] <= MILLISECONDS and row[-1] == "steady"


def watch_sliders():
    """In the kernel: sweep each slider as it is made, before a later cell can change its data."""
    from unittest.mock import patch

    import rosim
    from rosim.course.notebook import sliders

    def slider(draw, **options):
        with patch.object(sliders.ipywidgets, "HBox", wraps=sliders.ipywidgets.HBox) as row:
            sliders.slider(draw, **options)
        rows.append([draw.__name__, *sweep(sliders, row.call_args.args[0])])

    rows, rosim.slider = [], slider
    return rows


def sweep(sliders, controls):
    from unittest.mock import patch

    def as_html(figure):
        limits.append([(ax.get_xlim(), ax.get_ylim()) for ax in figure.axes])
        return real(figure)

    def move():
        wall, cpu = time.perf_counter(), time.process_time()
        controls[0].notify_change({"name": "value", "type": "change", "new": controls[0].value})
        return time.perf_counter() - wall, time.process_time() - cpu

    real, limits, moves = sliders.as_html, [], []
    for place in itertools.product(*(range(len(control.options)) for control in controls)):
        for control, index in zip(controls, place, strict=True):
            control.index = index
        with patch.object(sliders, "as_html", as_html):
            wall, cpu = map(statistics.median, zip(move(), move(), move(), strict=True))
        at = ", ".join(f"{control.description} = {control.value}" for control in controls)
        moves.append((round(1000 * wall), round(1000 * cpu), at))
    axes = "steady" if all(each == limits[0] for each in limits) else "MOVE"
    return len(moves), *max(moves), axes if len(limits) == 3 * len(moves) else "A MOVE FAILS"


if __name__ == "__main__":
    raise SystemExit(main())
