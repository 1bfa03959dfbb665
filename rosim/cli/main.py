"""The `rosim` command and its options. A subcommand's module is imported only when it runs."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

parser = argparse.ArgumentParser("rosim", description="A course on simulation and the bootstrap.")
parser.add_argument("--version", action="version", version=f"rosim {version('rosim')}")
commands = parser.add_subparsers(dest="command", required=True)


def command(name: str, summary: str, more: str = "") -> argparse.ArgumentParser:
    return commands.add_parser(name, help=summary, description=f"{summary} {more}")


lab = command("lab", "Open the course in JupyterLab.", "A notebook that you changed is kept.")
lab.usage = "rosim lab [FOLDER] [options]"
lab.epilog = (
    "The course is copied to FOLDER (default: the copy that you are in, or else ./rosim-course). "
    "Other options, such as --no-browser and --port 9000, go to JupyterLab."
)
lab.add_argument("--chapters", metavar="0-5,11", help="these only, or all; remembered")
lab.add_argument("--solutions", action=argparse.BooleanOptionalAction, help="remembered too")
lab.add_argument("--fresh", metavar="NAME", help="get a notebook again")
lab.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")

verify = command("verify", "Test your own notebook before handing it in.", "This runs its code.")
verify.add_argument("notebook", type=Path, help="its saved outputs are compared with a clean run")

assign = command("assign", "Try your own problem set on many IDs, and make the student's copy.")
assign.add_argument("file", type=Path, help="the set, as a Python file")
assign.add_argument("--out", type=Path, help="default: the file's name with .ipynb")
assign.add_argument("--ids", type=int, default=100, help="how many to try (default: 100)")
assign.add_argument("--force", action="store_true", help="replace the notebook, keeping a copy")

mark = command("mark", "Mark handed-in problem sets.", "No student's code is run.")
mark.add_argument("folder", type=Path, help="the hand-ins: a folder, or a zip file")
mark.add_argument(
    "--set",
    type=Path,
    action="append",
    default=[],
    metavar="FILE",
    help="your set; one per version",
)
mark.add_argument("--roster", type=Path, metavar="FILE", help="a gradebook's export, to fill in")
mark.add_argument("--id-column", metavar="NAME", help="its IDs (default: the column that fits)")
mark.add_argument("--column", metavar="NAME", help="its column to fill (default: the set's title)")
mark.add_argument("--replace", action="store_true", help="replace the marks that it has already")
mark.add_argument("--feedback", type=Path, metavar="FOLDER", help="for students' and class pages")
mark.add_argument("--out", type=Path, metavar="FILE", help="default: marks.csv")
mark.add_argument("--force", action="store_true", help="mark again, keeping a copy of your edits")

slides = command("slides", "Make decks from notebooks.", "By default, from all the chapters.")
slides.add_argument("paths", nargs="*", type=Path, metavar="NOTEBOOK", help="or a folder of them")
slides.add_argument("--chapters", default="all", metavar="1-5,11", help="these only")
slides.add_argument("--out", type=Path, default="slides", metavar="FOLDER", help="default: slides")

refresh = command("refresh", "Run notebooks and save their outputs.")
refresh.epilog = "By default, the copy of the course that you are in, or else ./notebooks."
refresh.add_argument("paths", nargs="*", type=Path, metavar="NOTEBOOK", help="or a folder of them")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand. A ValueError or OSError is the user's to fix, and gets no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every console has a ✓, or every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    args, others = parser.parse_known_args(argv)
    if args.command == "lab":
        args.others = others
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return importlib.import_module(f"rosim.cli.{args.command}").run(args)
    except (OSError, ValueError) as error:
        print(f"rosim {args.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
