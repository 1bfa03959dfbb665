"""Mark saved notebooks from their records. No code of a student's is ever run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from rosim.cli.marking import written
from rosim.cli.marking.handins import Found
from rosim.course.checking.compare import is_number_list
from rosim.course.coursework.questions import MAX_ID_LENGTH, Problem, id_key
from rosim.course.coursework.record import Record, code_cells, dicts, joined, records
from rosim.course.coursework.sets import ProblemSet, blaming, bundled, bundled_files

# The second argument of problem_set(1, student_id=...), and a text in either kind of quotes.
ID_ARGUMENT = re.compile(r"problem_set\([^,()]*,\s*(?:student_id\s*=\s*)?([^,()]*)[,)]")
IN_QUOTES = re.compile(r""""([^"]*)"|'([^']*)'""")
ID_CHANGED = "ID changed"
NO_CHECKS = "no checks: not a problem set, or its outputs are cleared"
OTHER_VERSION = "made from another version of the set, or edited"
OTHER_QUESTIONS = "marked on another version's questions"
REASONS = {
    "unanswered": "No check recorded an answer that it could read.",
    "answered under another ID": "This check ran with another ID than the notebook's.",
    "damaged answer": "The saved answer is damaged.",
}


@dataclass
class Marks:
    """One file's result. If it could not be marked, it has no `problem_set`."""

    remarks: list[str]
    student_id: str = ""
    problem_set: ProblemSet | None = None
    marks: list[float] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    essays: list[written.Essay] = field(default_factory=list)
    file: str = ""
    counts: bool = True

    @property
    def key(self) -> str:
        return id_key(self.student_id)


def mark_all(found: Found, named: Sequence[ProblemSet]) -> list[Marks]:
    """Of several attempts the best counts: dates do not survive a download, and anyone can type
    a classmate's ID."""
    results, attempts = [], defaultdict(list)
    for name, content in found:
        result = Marks([content]) if isinstance(content, str) else mark_notebook(content, named)
        result.file = name
        results.append(result)
        if result.problem_set and result.key:
            attempts[result.problem_set.name, result.key].append(result)
    repeated = [group for group in attempts.values() if len(group) > 1]
    for group in repeated:
        best = max(reversed(group), key=_rank)
        for result in group:
            result.counts = result is best
            which = "this one counts" if result.counts else f"{best.file} counts"
            result.remarks.append(f"ID used in {len(group)} notebooks: {which}")
    return results


def _rank(result: Marks) -> tuple[bool, float, int]:
    """A notebook whose code names another ID is someone else's, so it never displaces one's own."""
    is_own = not any(remark.startswith(ID_CHANGED) for remark in result.remarks)
    return is_own, sum(result.marks), sum(bool(essay.answer) for essay in result.essays)


def mark_notebook(notebook: dict[str, Any], named: Sequence[ProblemSet] = ()) -> Marks:
    """Judge the last answer to each question, all against the one ID that the notebook chose.

    Of several versions of its set, the first that fits it best is used.
    """
    try:
        owner, last, remarks = _read(notebook, named)
    except ValueError as error:
        return Marks([str(error)], (_typed_id(code_cells(notebook)) or "")[:MAX_ID_LENGTH])
    if not named and type(owner.set) is int and str(owner.set) in bundled_files():
        named = [bundled(str(owner.set))]
    versions = [one for one in named if _belongs(owner, one)]
    if not versions:
        which = f"{owner.set} {owner.term}".strip()
        return Marks([f"made from the set {which[:80]!r}, which --set does not name"], owner.id)
    result = min((_mark_by(one, owner, last) for one in versions), key=lambda pair: pair[0])[1]
    if used := result.problem_set:
        questions = written.asked(used) if owner.written is None else owner.written
        result.essays = written.answers(questions, notebook)
        if (used.names, used.total) != (versions[0].names, versions[0].total):
            remarks.append(f"{OTHER_QUESTIONS}, out of {used.total:g}: {', '.join(used.names)}")
        result.remarks[:0] = remarks
    return result


def _mark_by(own: ProblemSet, owner: Record, last: dict[int, Record]) -> tuple[list[int], Marks]:
    """How badly this version fits the copy, and the marks, unless a misfit may have cost one."""
    result, faults, misfits = Marks([], owner.id, own), defaultdict(list), []
    for number, task in enumerate(own.tasks, 1):
        with blaming(f"Question {own.labels[number - 1]} for the ID {owner.id}", own.folder):
            problem = Problem(own, number, owner.id)
            right, reason = _judge(problem, last.get(number))
            if not _fits(problem, owner, last.get(number)):
                misfits.append(number)
        result.marks.append(task.marks if right else 0)
        result.reasons.append(REASONS.get(reason, reason))
        faults[reason].append(f"q{number}")
    result.remarks = [f"{fault}: {' '.join(faults[fault])}" for fault in REASONS if fault in faults]
    if lost := [f"q{number}" for number in misfits if not result.marks[number - 1]]:
        result = Marks([f"{OTHER_VERSION}: {' '.join(lost)}"], owner.id)
    return [bool(lost), len(misfits), len(own.tasks) != len(owner.forms or own.tasks)], result


def _fits(problem: Problem, owner: Record, record: Record | None) -> bool:
    """Whether the copy gave these numbers, and asked for this answer and enough draws."""
    if record and record.key == owner.key and record.numbers not in ("", problem.digest):
        return False
    if not owner.forms:
        return True
    count, draws = problem.exercise.form
    place = slice(problem.number - 1, problem.number)  # It is empty if the question is new.
    if owner.names and owner.names[place] != problem.problem_set.names[place]:
        return False
    return any(
        its_count == count and its_draws >= draws for its_count, its_draws in owner.forms[place]
    )


def readiness(notebook: dict[str, Any]) -> tuple[bool, list[str]]:
    """Whether a notebook can be handed in, and what a student may be told of it."""
    try:
        owner, last, remarks = _read(notebook, ())
    except ValueError as error:
        is_set = _typed_id(code_cells(notebook)) is not None
        return (False, [f"Remark: {error}."]) if is_set else (True, [])
    result, gaps = mark_notebook(notebook), []
    lines = [f"Problem set {owner.set} for {owner.id if owner.key else 'no ID'}."]
    if result.problem_set:
        each = ", ".join(f"q{i}: {mark:g}" for i, mark in enumerate(result.marks, 1))
        lines.append(f"Marks: {sum(result.marks):g} of {result.problem_set.total:g} ({each}).")
        remarks, essays = result.remarks, result.essays
    else:
        essays = written.answers(owner.written or [], notebook)
        forms = enumerate(owner.forms or [(0, 0)] * max(last, default=1), 1)
        usable = {f"q{k}": _is_usable(last.get(k), owner, draws) for k, (_, draws) in forms}
        mine = [name for name in usable if usable[name]]
        lines.append(f"Questions with a recorded answer: {', '.join(mine) or 'none'}.")
        gaps = [name for name in usable if not usable[name]]
        gaps += [repr(essay.title) for essay in essays if not essay.answer]
    lines += [f"Words written for {x.title!r}: {len(x.answer.split())}." for x in essays]
    if gaps:
        remarks.append(f"no answer, or too few draws, so nothing is earned for {', '.join(gaps)}")
    ready = not gaps and not any(remark.startswith(("no ID", ID_CHANGED)) for remark in remarks)
    return ready, lines + [f"Remark: {remark}." for remark in remarks]


def _is_usable(record: Record | None, owner: Record, draws: int) -> bool:
    if record is None or record.key != owner.key or not isinstance(record.answer, dict):
        return False
    return is_number_list([n := record.answer.get("n", draws)]) and n >= draws


def _read(
    notebook: dict[str, Any], named: Sequence[ProblemSet]
) -> tuple[Record, dict[int, Record], list[str]]:
    """The record that chose the ID, the last answer to each question, and remarks."""
    cells = code_cells(notebook)
    found = [record for cell in cells for record in records(cell)]
    sound = [record for record in found if record]
    remarks = ["a record is damaged"] if None in found else []
    if not sound:
        raise ValueError(remarks[0] if remarks else NO_CHECKS)
    # The last choice of an ID, or failing that the last record with one.
    wanted = [record for record in sound if any(_belongs(record, one) for one in named)]
    owner = max(reversed(wanted or sound), key=lambda r: (bool(r.key), not r.question))
    typed = _typed_id(cells)
    if not owner.key:
        remarks.append("no ID: typed but not run" if typed else "no ID")
    elif typed and id_key(typed) != owner.key:
        remarks.append(f"{ID_CHANGED} to {typed[:MAX_ID_LENGTH]!r} but not run again")
    answered = [record for record in sound if record.question and record.answer is not None]
    ours = [r for r in answered if (r.set, r.term) == (owner.set, owner.term)]
    if len(ours) < len(answered):
        remarks.append("answers to another problem set ignored")
    remarks += _how_it_ran(cells)
    return owner, {int(r.question): r for r in ours if r.question}, remarks


def _belongs(record: Record, own: ProblemSet) -> bool:
    return (str(record.set), record.term) == (own.name, own.term)


def _judge(problem: Problem, record: Record | None) -> tuple[bool, str]:
    if record is None:
        return False, "unanswered"
    if record.key != id_key(problem.student_id):
        return False, "answered under another ID"
    is_sound = problem.exercise.could_have_read(record.answer)
    verdict = problem.exercise.judge(record.answer) if is_sound else None
    return bool(verdict), "damaged answer" if verdict is None else verdict.message


def _typed_id(cells: list[dict[str, Any]]) -> str | None:
    """The ID that the code now gives, itself or by a variable. None if it asks for no set."""
    code = re.sub(r"(?m)^\s*#.*", "", "\n".join(joined(cell.get("source")) for cell in cells))
    arguments = ID_ARGUMENT.findall(code)
    if not arguments:
        return None
    given = arguments[-1].strip()
    values = re.findall(rf"(?m)^{given} *= *(.*?) *(?:#.*)?$", code) if given.isidentifier() else []
    literal = IN_QUOTES.fullmatch(values[-1] if values else given)
    return (literal[1] or literal[2] or "").strip() if literal else ""


def _how_it_ran(cells: list[dict[str, Any]]) -> Iterator[str]:
    counts: list[Any] = []
    for cell in cells:
        source = joined(cell.get("source")).strip()
        if source and not source.startswith("!rosim verify"):  # That may be saved before it is run.
            counts.append(cell.get("execution_count"))
    if not all(isinstance(count, int) for count in counts) or counts != sorted(set(counts)):
        yield "not run from top to bottom"
    if any(x.get("output_type") == "error" for cell in cells for x in dicts(cell.get("outputs"))):
        yield "a cell raised an error"
