"""Whether a notebook can be handed in, and what its student may be told of it."""

from typing import Any

from rosim.cli.marking import written
from rosim.cli.marking.mark import mark_notebook
from rosim.cli.marking.results import Note, worded
from rosim.cli.marking.saved import Work, is_summary, read_work, typed_id


def readiness(notebook: dict[str, Any]) -> tuple[bool, list[str]]:
    try:
        owner, last, notes = work = read_work(notebook)
    except ValueError as error:
        return (True, []) if typed_id(notebook) is None else (False, [f"Remark: {error}."])
    result, gaps = mark_notebook(notebook), []
    lines = [f"Problem set {owner.set} for {owner.id or 'no ID'}."]
    if result.problem_set:
        each = ", ".join(f"q{score.label}: {score.mark:g}" for score in result.scores)
        lines.append(f"Marks: {result.total:g} of {result.out_of:g} ({each}).")
        notes, essays = result.notes, result.essays
    else:
        essays = written.answers(owner.written or [], notebook)
        asked = zip(owner.names or [], owner.forms or [], strict=False)
        gaps = [name for k, (name, form) in enumerate(asked, 1) if not _is_usable(work, k, form[1])]
        lines.append(f"Answers recorded: {len(last)}.")
        gaps += [essay.title for essay in essays if not essay.answer]
    lines += [f"Words written for {x.title!r}: {len(x.answer.split())}." for x in essays]
    remarks = worded(notes)
    if gaps:
        remarks.append(f"no answer, or too few draws, so nothing is earned for {str(gaps)[1:-1]}")
    ready = not (gaps or Note.NO_ID in notes or Note.ID_CHANGED in notes)
    return ready, lines + [f"Remark: {remark}." for remark in remarks]


def _is_usable(work: Work, number: int, draws: int) -> bool:
    record = work.last.get(number)
    if record is None or record.key != work.owner.key:
        return False
    return is_summary(record.answer) and record.answer.get("n", draws) >= draws
