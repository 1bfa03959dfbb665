"""Whether a notebook can be handed in, and what its student may be told of it."""

from rosim.cli.marking import written
from rosim.cli.marking.mark import mark_notebook
from rosim.cli.marking.results import Note, worded
from rosim.cli.marking.saved import Notebook, read_work, typed_id


def readiness(notebook: Notebook) -> tuple[bool, list[str]]:
    try:
        owner, last, notes = read_work(notebook)
    except ValueError as error:
        return (True, []) if typed_id(notebook) is None else (False, [f"Remark: {error}."])
    lines = [f"Problem set {owner.set} for {owner.id or 'no ID'}."]
    result = mark_notebook(notebook)
    if result.problem_set:
        each = ", ".join(f"q{score.label}: {score.mark:g}" for score in result.scores)
        lines.append(f"Marks: {result.total:g} of {result.out_of:g} ({each}).")
        notes = result.notes
    else:
        lines.append(f"Answers recorded: {len(last)}.")
    lines += [f"Remark: {remark}." for remark in worded(notes)]
    # Only a teacher's own copy says what it asks.
    gaps = []
    for number, (name, (_, draws)) in enumerate(zip(owner.names, owner.forms, strict=False), 1):
        record = last.get(number)
        if not record or record.key != owner.key or record.answer.get("n", draws) < draws:
            gaps.append(f"The answer {name!r} is missing, could not be read or has too few draws")
    for essay in written.answers(owner.written, notebook):
        if not essay.answer:
            gaps.append(f"Nothing is written under {essay.title!r}")
    lines += [f"{gap}, so it earns nothing." for gap in gaps]
    return not (gaps or Note.NO_ID in notes or Note.ID_CHANGED in notes), lines
