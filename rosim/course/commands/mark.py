"""`rosim mark`: mark handed-in problem sets."""

from argparse import Namespace
from pathlib import Path

from rosim.course.coursework import feedback, sheet
from rosim.course.coursework.handins import hand_ins
from rosim.course.coursework.mark import OTHER_NUMBERS, Marks, mark_all
from rosim.course.coursework.roster import Roster
from rosim.course.coursework.sets import load
from rosim.files import check_out, write_whole

WORTH_SAYING = ("ID used", "ID changed", "no ID", OTHER_NUMBERS)


def run(args: Namespace) -> int:
    if (args.id_column or args.column or args.replace) and not args.roster:
        raise ValueError("--id-column, --column and --replace are for a roster. Give --roster too.")
    roster = Roster(args.roster, args.id_column, args.replace) if args.roster else None
    out, details = _destinations(args)
    named = load(args.set) if args.set else None
    ours = {path.resolve() for path in (out, details, args.set, args.roster, args.feedback) if path}
    results = mark_all(hand_ins(args.folder, ours - {args.folder.resolve()}), named)
    n_marked = sum(bool(result.problem_set) for result in results)
    if not n_marked:
        reasons = "".join(f"\n{sheet.printable(line)}" for line in _notes(results)[:10])
        raise ValueError(f"There are no notebooks in {args.folder} that can be marked.{reasons}")
    roster_notes = _fill(roster, results, args.column) if roster else []
    write_whole(details, sheet.table(results))
    print(f"Marked {n_marked} of {len(results)} files. Marks and remarks are in {details}.")
    if roster:
        write_whole(out, roster.content())
        print(f"Import {out} into the gradebook.")
    if args.feedback:
        feedback.write(args.feedback, results, roster_notes)
        print(f"Open {args.feedback / 'class.html'}. The students' pages are beside it.")
    for line in roster_notes + _notes(results):
        print(sheet.printable(line))
    return 0


def _destinations(args: Namespace) -> tuple[Path, Path]:
    """The file to import, and our own table. Without a roster they are one file."""
    suffix = args.roster.suffix.lower() if args.roster else ".csv"
    out = args.out or Path(f"marks{suffix}")
    details = out.with_name(f"{out.stem}-details.csv") if args.roster else out
    for path in (out, details):
        check_out(path, args.force, [suffix, ".csv", ".txt", ""])
    if args.feedback and not args.feedback.exists():
        check_out(args.feedback, args.force)
    elif args.feedback:
        for path in (args.feedback / "class.html", *args.feedback.glob(feedback.STUDENTS_PAGES)):
            check_out(path, args.force)
    return out, details


def _fill(roster: Roster, results: list[Marks], column: str | None) -> list[str]:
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
