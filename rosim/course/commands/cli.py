"""The `rosim` command. A subcommand's module is imported only when it runs."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version

COMMANDS = {
    "lab": "open the course in JupyterLab",
    "verify": "test your own notebook before handing it in",
    "assign": "make the student's copy of your own problem set",
    "mark": "mark handed-in problem sets",
    "slides": "make decks from chapters",
    "refresh": "run notebooks and save their outputs",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand. A ValueError or OSError is the user's to fix, and gets no traceback."""
    argv = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every console has a ✓, or every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="rosim", description="A course on simulation and the bootstrap."
    )
    parser.add_argument("--version", action="version", version=f"rosim {version('rosim')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    command = parser.parse_args(argv[:1]).command
    try:
        return importlib.import_module(f"rosim.course.commands.{command}").main(argv[1:])
    except (OSError, ValueError) as error:
        print(f"rosim {command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
