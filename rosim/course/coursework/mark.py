"""Mark saved notebooks from their records. No code of a student's is ever run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rosim.course.coursework import written
from rosim.course.coursework.handins import Found
from rosim.course.coursework.questions import MAX_ID_LENGTH, Problem, id_key
from rosim.course.coursework.record import Record, code_cells, dicts, joined, records
from rosim.course.coursework.sets import ProblemSet, blaming, bundled, bundled_files

# The second argument of problem_set(1, student_id=...), and a text in either kind of quotes.
ID_ARGUMENT = re.compile(r"problem_set\([^,()]*,\s*(?:student_id\s*=\s*)?([^,()]*)[,)]")
IN_QUOTES = re.compile(r""""([^"]*)"|'([^']*)'""")
OTHER_NUMBERS = "given other numbers than the set now makes"
NO_CHECKS = "no checks: not a problem set, or its outputs are cleared"
REASONS = {
    "unanswered": "No check recorded an answer that it could read.",
    "answered under another ID": "This check ran with another ID than the notebook's.",
    "damaged answer": "The saved answer is damaged.",
    OTHER_NUMBERS: "Your copy gave you other numbers than the marker has. Ask your teacher.",
}


@dataclass
class Marks:
    """One file's result. If it could not be marked, it has no `problem_set`."""

    remarks: list[str]
    student_id: str = ""
    problem_set: ProblemSet | None = None
    marks: list[float] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    essays: list[str] = field(default_factory=list)
    file: str = ""
    counts: bool = True

    @property
    def key(self) -> str:
        return id_key(self.student_id)


def mark_all(found: Found, named: ProblemSet | None) -> list[Marks]:
    """Of several attempts the best counts: dates do not survive a download, and anyone can type
    a classmate's ID."""
    results, attempts = [], defaultdict(list)
    for name, content in found:
        result = Marks([content]) if isinstance(content, str) else mark_notebook(content, named)
        result.file = name
        results.append(result)
        if result.problem_set and result.key:
            attempts[result.problem_set, result.key].append(result)
    repeated = [group for group in attempts.values() if len(group) > 1]
    for group in repeated:
        best = max(reversed(group), key=lambda r: (sum(r.marks), sum(map(bool, r.essays))))
        for result in group:
            result.counts = result is best
            which = "this one counts" if result.counts else f"{best.file} counts"
            result.remarks.append(f"ID used in {len(group)} notebooks: {which}")
    return results


def mark_notebook(notebook: dict[str, Any], named: ProblemSet | None = None) -> Marks:
    """Judge the last answer to each question, all against the one ID that the notebook chose."""
    try:
        owner, last, remarks = _read(notebook, named)
    except ValueError as error:
        return Marks([str(error)], (_typed_id(code_cells(notebook)) or "")[:MAX_ID_LENGTH])
    if named is None and type(owner.set) is int and str(owner.set) in bundled_files():
        named = bundled(str(owner.set))
    if named is None or not _belongs(owner, named):
        which = f"{owner.set} {owner.term}".strip()
        return Marks([f"made from the set {which[:80]!r}, which --set does not name"], owner.id)
    result = Marks(remarks, owner.id, named, essays=written.answers(named, notebook))
    faults = defaultdict(list)
    for number, task in enumerate(named.tasks, 1):
        with blaming(f"Question {number} for the ID {owner.id}"):
            right, reason = _judge(Problem(named, number, owner.id), last.get(number))
        result.marks.append(task.marks if right else 0)
        result.reasons.append(REASONS.get(reason, reason))
        faults[reason].append(f"q{number}")
    remarks += [f"{fault}: {' '.join(faults[fault])}" for fault in REASONS if fault in faults]
    return result


def readiness(notebook: dict[str, Any]) -> tuple[bool, list[str]]:
    """Whether a notebook can be handed in, and what a student may be told of it."""
    try:
        owner, last, remarks = _read(notebook, None)
    except ValueError as error:
        is_set = _typed_id(code_cells(notebook)) is not None
        return (False, [f"Remark: {error}."]) if is_set else (True, [])
    key, result = id_key(owner.id), mark_notebook(notebook)
    lines = [f"Problem set {owner.set} for {owner.id if key else 'no ID'}."]
    if result.problem_set:
        each = ", ".join(f"q{i}: {mark:g}" for i, mark in enumerate(result.marks, 1))
        lines.append(f"Marks: {sum(result.marks):g} of {result.problem_set.total:g} ({each}).")
        remarks = result.remarks
    else:
        mine = [f"q{k}" for k in sorted(last) if id_key(last[k].id) == key]
        lines.append(f"Questions with a recorded answer: {', '.join(mine) or 'none'}.")
    ready = not any(remark.startswith(("no ID", "ID changed")) for remark in remarks)
    return ready, lines + [f"Remark: {remark}." for remark in remarks]


def _read(
    notebook: dict[str, Any], named: ProblemSet | None
) -> tuple[Record, dict[int, Record], list[str]]:
    """The record that chose the ID, the last answer to each question, and remarks."""
    cells = code_cells(notebook)
    found = [record for cell in cells for record in records(cell)]
    sound = [record for record in found if record]
    remarks = ["a record is damaged"] if None in found else []
    if not sound:
        raise ValueError(remarks[0] if remarks else NO_CHECKS)
    # The last choice of an ID, or failing that the last record with one.
    owner = max(
        reversed(sound), key=lambda r: (_belongs(r, named), bool(id_key(r.id)), not r.question)
    )
    typed = _typed_id(cells)
    if not id_key(owner.id):
        remarks.append("no ID: typed but not run" if typed else "no ID")
    elif typed and id_key(typed) != id_key(owner.id):
        remarks.append(f"ID changed to {typed[:MAX_ID_LENGTH]!r} but not run again")
    answered = [record for record in sound if record.question and record.answer is not None]
    ours = [r for r in answered if (r.set, r.term) == (owner.set, owner.term)]
    if len(ours) < len(answered):
        remarks.append("answers to another problem set ignored")
    remarks += _how_it_ran(cells)
    return owner, {int(r.question): r for r in ours if r.question}, remarks


def _belongs(record: Record, named: ProblemSet | None) -> bool:
    return named is None or (str(record.set), record.term) == (named.name, named.term)


def _judge(problem: Problem, record: Record | None) -> tuple[bool, str]:
    if record is None:
        return False, "unanswered"
    if id_key(record.id) != id_key(problem.student_id):
        return False, "answered under another ID"
    is_sound = problem.exercise.could_have_read(record.answer)
    verdict = problem.exercise.judge(record.answer) if is_sound else None
    if not verdict and record.numbers not in ("", problem.digest):
        return False, OTHER_NUMBERS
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
