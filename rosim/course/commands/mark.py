"""`rosim mark`: mark handed-in problem sets."""

import argparse
import os
from pathlib import Path

from rosim.course.coursework import feedback, sheet
from rosim.course.coursework.handins import hand_ins
from rosim.course.coursework.mark import OTHER_NUMBERS, Marks, mark_all
from rosim.course.coursework.roster import Roster
from rosim.course.coursework.sets import load
from rosim.files import write_whole

WORTH_SAYING = ("ID used", "ID changed", "no ID", OTHER_NUMBERS)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim mark",
        description="Judge the answers recorded in each notebook again. No student's code is run.",
    )
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the hand-ins: a folder, or a zip file")
    add("--set", type=Path, metavar="FILE", help="your own problem set")
    add("--roster", type=Path, metavar="FILE", help="a gradebook's export, to add the marks to")
    add("--id-column", metavar="NAME", help="the roster's IDs (default: the column that fits)")
    add("--column", metavar="NAME", help="the roster's column to fill (default: the set's title)")
    add("--replace", action="store_true", help="replace the marks that the roster has already")
    add("--feedback", type=Path, metavar="FOLDER", help="write pages for students and the class")
    add("--out", type=Path, metavar="FILE", help="default: marks.csv")
    add("--force", action="store_true", help="write over the files of an earlier marking")
    args = parser.parse_args(words)
    if (args.id_column or args.column or args.replace) and not args.roster:
        raise ValueError("--id-column, --column and --replace are for a roster. Give --roster too.")
    roster = Roster(args.roster, args.id_column, args.replace) if args.roster else None
    suffix = args.roster.suffix.lower() if roster else ".csv"
    out = args.out or Path(f"marks{suffix}")
    details = out.with_name(f"{out.stem}-details.csv") if roster else out
    for path in (out, details):
        check_out(path, [suffix, ".csv", ".txt", ""], args.force)
    old_pages = list(args.feedback.glob("students/for-*.html")) if args.feedback else []
    if args.feedback:
        first = args.feedback / "class.html" if args.feedback.exists() else args.feedback
        for path in (first, *old_pages):
            check_out(path, [], args.force)
    named = load(args.set) if args.set else None
    ours = {path.resolve() for path in (out, details, args.set, args.roster, args.feedback) if path}
    results = mark_all(hand_ins(args.folder, ours - {args.folder.resolve()}), named)
    if not any(result.problem_set for result in results):
        reasons = "".join(f"\n{sheet.printable(line)}" for line in _notes(results)[:10])
        raise ValueError(f"There are no notebooks in {args.folder} that can be marked.{reasons}")
    joined = _join(roster, results, args.column) if roster else []
    write_whole(details, sheet.table(results))
    if roster:
        write_whole(out, roster.content())
    marked = sum(bool(result.problem_set) for result in results)
    print(f"Marked {marked} of {len(results)} files. Marks and remarks are in {details}.")
    if roster:
        print(f"Import {out} into the gradebook.")
    if args.feedback:
        (args.feedback / "students").mkdir(parents=True, exist_ok=True)
        pages = {args.feedback / name: page for name, page in feedback.pages(results, joined)}
        for stale in set(old_pages) - set(pages):
            stale.unlink()
        for path, page in pages.items():
            write_whole(path, page)
        print(f"Open {args.feedback / 'class.html'}. The students' pages are beside it.")
    for line in joined + _notes(results):
        print(sheet.printable(line))
    return 0


def check_out(path: Path, suffixes: list[str], force: bool) -> None:
    """Refuse, before the work starts, a file that could not be written as it is named."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise ValueError(f"{path} cannot be written. End its name in {suffixes[0]}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"{path} cannot be written: {path.parent} is missing or read-only.")
    if path.exists() and not (force and path.is_file()):
        raise ValueError(f"{path} exists. Choose another name, or add --force to replace a file.")


def _join(roster: Roster, results: list[Marks], column: str | None) -> list[str]:
    sets = dict.fromkeys(result.problem_set for result in results if result.problem_set)
    if column and len(sets) > 1:
        raise ValueError("The hand-ins are of several sets. Leave out --column, or give --set.")
    return [line for one in sets for line in roster.add(one, results, column or one.title)]


def _notes(results: list[Marks]) -> list[str]:
    return [
        f"{'Marked' if result.problem_set else 'Not marked'}: {result.file}: {remark}"
        for result in results
        for remark in result.remarks
        if not result.problem_set or remark.startswith(WORTH_SAYING)
    ]
