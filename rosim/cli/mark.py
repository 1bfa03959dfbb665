"""`rosim mark`: mark handed-in problem sets."""

from argparse import Namespace
from pathlib import Path

from rosim._base.files import check_out
from rosim.cli.marking import feedback, sheet
from rosim.cli.marking.handins import hand_ins
from rosim.cli.marking.mark import ID_CHANGED, OTHER_QUESTIONS, OTHER_VERSION, Marks, mark_all
from rosim.cli.marking.replacing import REPLACED, write_keeping
from rosim.cli.marking.roster import Roster
from rosim.course.coursework.sets import ProblemSet, load

WORTH_SAYING = ("ID used", ID_CHANGED, "no ID", OTHER_QUESTIONS)
BOTH_VERSIONS = (
    "To mark copies of another version, name the set's file as it was for each version, the newest "
    "first: --force --set new.py --set old.py. If none fits, the saved ID or the folded cell was "
    "edited."
)


def run(args: Namespace) -> int:
    if (args.id_column or args.column or args.replace) and not args.roster:
        raise ValueError("--id-column, --column and --replace are for a roster. Give --roster too.")
    roster = Roster(args.roster, args.id_column, args.replace) if args.roster else None
    out, details = _destinations(args)
    named = [load(path) for path in args.set]
    ours = {
        path.resolve() for path in (out, details, *args.set, args.roster, args.feedback) if path
    }
    results = mark_all(hand_ins(args.folder, ours - {args.folder.resolve()}), named)
    n_marked = sum(bool(result.problem_set) for result in results)
    if not n_marked:
        reasons = "".join(f"\n{sheet.printable(line)}" for line in _notes(results)[:10])
        raise ValueError(f"There are no notebooks in {args.folder} that can be marked.{reasons}")
    roster_notes = _fill(roster, results, named, args.column) if roster else []
    write_keeping(details, sheet.table(results))
    print(f"Marked {n_marked} of {len(results)} files. Marks and remarks are in {details}.")
    if roster:
        kept = write_keeping(out, roster.content())
        if kept and args.roster.resolve() != out.resolve() and REPLACED not in args.roster.parts:
            print(
                f'If you changed marks in it, mark again with --roster "{kept}" to carry them over.'
            )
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
    if args.roster and out.is_file() and not args.force:
        raise ValueError(
            f"{out} exists. Add --force to mark again: the old file is kept in {REPLACED}. "
            f'To carry over marks that you changed in it, also give --roster "{out}".'
        )
    for path in (out, details):
        check_out(path, args.force, [suffix, ".csv", ".txt", ""])
    if args.feedback and not args.feedback.exists():
        check_out(args.feedback, args.force)
    elif args.feedback:
        for path in (args.feedback / "class.html", *args.feedback.glob(feedback.STUDENTS_PAGES)):
            check_out(path, args.force)
    return out, details


def _fill(roster: Roster, results: list[Marks], named: list[ProblemSet], column: str) -> list[str]:
    """The versions of a set share a column, whose title is that of the first one named."""
    used = {result.problem_set.name: result.problem_set for result in results if result.problem_set}
    sets = [next((one for one in named if one.name == name), used[name]) for name in used]
    if column and len(sets) > 1:
        raise ValueError("The hand-ins are of several sets. Leave out --column, or give one --set.")
    return [line for one in sets for line in roster.add(one, results, column or one.title)]


def _notes(results: list[Marks]) -> list[str]:
    notes = [
        f"{'Marked' if result.problem_set else 'Not marked'}: {result.file}: {remark}"
        for result in results
        for remark in result.remarks
        if not result.problem_set or remark.startswith(WORTH_SAYING)
    ]
    return [BOTH_VERSIONS, *notes] if any(OTHER_VERSION in note for note in notes) else notes
