"""`rosim mark`: mark handed-in problem sets."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from rosim._base.files import write_whole
from rosim.cli.marking import feedback, sheet, written_marks
from rosim.cli.marking.handins import hand_ins
from rosim.cli.marking.mark import choose_attempts, mark_notebook
from rosim.cli.marking.replacing import check_out, write_keeping
from rosim.cli.marking.results import Marks, Note
from rosim.cli.marking.roster import Roster
from rosim.course.coursework.sets import load

WORTH_SAYING = (Note.REPEATED, Note.ID_CHANGED, Note.NO_ID, Note.OTHER_QUESTIONS)
BOTH_VERSIONS = (
    "To mark copies of another version, name the set's file as it was for each version, the newest "
    "first: --force --set new.py --set old.py. If none fits, the saved ID or the folded cell was "
    "edited."
)


def run(args: Namespace) -> int:
    if (args.id_column or args.column or args.replace) and not args.roster:
        raise ValueError("--id-column, --column and --replace are for a roster. Give --roster too.")
    out, details, written = tables = _destinations(args)
    roster = args.roster and Roster(args.roster, args.id_column, args.replace, details)
    named = list(map(load, args.set))
    ours = {path.resolve() for path in (*tables, *args.set, args.roster, args.feedback) if path}
    found = hand_ins(args.folder, ours - {args.folder.resolve()})
    results = [replace(mark_notebook(content, named), file=name) for name, content in found]
    n_marked = sum(bool(result.problem_set) for result in results)
    if not n_marked:
        reasons = "\n".join(map(sheet.printable, _notes(results)[:10]))
        raise ValueError(f"There are no notebooks in {args.folder} that can be marked.\n{reasons}")
    to_mark = written_marks.join(written, results)
    choose_attempts(results)
    roster_notes = _fill(roster, results, args.column) if roster else []
    if args.feedback:
        feedback.write(args.feedback, results, roster_notes)
        print(f"Open {args.feedback / 'class.html'}. The students' pages are beside it.")
    write_keeping(details, sheet.table(results))
    print(f"Marked {n_marked} of {len(results)} files. Marks and remarks are in {details}.")
    essays = [(r.key, x) for r in results for x in r.essays if x.out_of and x.mark is None]
    if n := len({(key, x.title, x.answer) for key, x in essays}):  # Repeats share a row.
        write_whole(written, to_mark.content())
        print(f"Written answers with no mark yet: {n}.")
        print(f"Mark them in {written}, then repeat this command with --force.")
    if roster:
        if kept := write_keeping(out, roster.content()):
            print(f'Marks that you changed in it are carried over with --roster "{kept}".')
        print(f"Import {out} into the gradebook.")
    for line in roster_notes + _notes(results):
        print(sheet.printable(line))
    return 0


def _destinations(args: Namespace) -> tuple[Path, Path, Path]:
    """The file to import, our own table (the same file, without a roster) and the written marks."""
    suffix = args.roster.suffix.lower() if args.roster else ".csv"
    out = args.out or Path(f"marks{suffix}")
    details = out.with_name(f"{out.stem}-details.csv") if args.roster else out
    written = out.with_name(f"{out.stem}-written.csv")
    for path in (out, details):
        check_out(path, args.force, [suffix, ".csv", ".txt", ""])
    check_out(written, force=True)
    if pages := args.feedback:
        check_out(pages / "class.html" if pages.exists() else pages, args.force)
    return out, details, written


def _fill(roster: Roster, results: list[Marks], column: str) -> list[str]:
    """Fill a column for each set."""
    sets = dict.fromkeys(result.newest for result in results if result.newest)
    if column and len(sets) > 1:
        raise ValueError("The hand-ins are of several sets. Leave out --column, or give one --set.")
    return [line for one in sets for line in roster.add(one, results, column or one.title)]


def _notes(results: list[Marks]) -> list[str]:
    advice = [BOTH_VERSIONS] if any(Note.OTHER_VERSION in r.notes for r in results) else []
    return advice + [
        f"{'Marked' if r.problem_set else 'Not marked'}: {r.file}: {note.value.format(detail)}"
        for r in results
        for note, detail in r.notes.items()
        if not r.problem_set or note in WORTH_SAYING
    ]
