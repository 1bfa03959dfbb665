"""Mark saved notebooks from their records. No code of a student's is ever run."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rosim.cli.marking import written
from rosim.cli.marking.results import Marks, Note, Score
from rosim.cli.marking.saved import Notebook, Work, read_work, typed_id
from rosim.course.checking import Verdict
from rosim.course.coursework.questions import Problem
from rosim.course.coursework.sets import ProblemSet, blaming, bundled, bundled_files

REASONS = {
    Note.UNANSWERED: "No check recorded an answer that it could read.",
    Note.OTHER_ID: "This check ran with another ID than the notebook's.",
    Note.DAMAGED_ANSWER: "The saved answer is damaged.",
}


class Misfit(NamedTuple):
    """How badly a version of a set fits a copy. The least is used."""

    costs_a_mark: bool
    n_questions: int
    has_other_length: bool


class Merit(NamedTuple):
    """Of a student's attempts the greatest counts, since dates do not survive a download."""

    is_own: bool
    """Anyone can type a classmate's ID. A notebook whose code names another is someone else's."""
    total: float
    n_written: int


def mark_notebook(notebook: Notebook | str, named: Sequence[ProblemSet] = ()) -> Marks:
    """Judge the last answer to each question, all against the one ID that the notebook chose.

    Of several versions of its set, the first that fits it best is used. In place of a notebook
    there may be the reason why a file holds none.
    """
    if isinstance(notebook, str):
        return Marks({Note.UNREAD: notebook})
    try:
        work = read_work(notebook, named)
    except ValueError as error:
        return Marks({Note.UNREAD: str(error)}, typed_id(notebook) or "")
    owner = work.owner
    if not named and type(owner.set) is int and str(owner.set) in bundled_files():
        named = [bundled(str(owner.set))]
    versions = list(filter(owner.is_of, named))
    if not versions:
        return Marks({Note.OTHER_SET: f"{owner.set} {owner.term}".strip()[:80]}, owner.id)
    _, result = min((_mark_by(one, work) for one in versions), key=lambda pair: pair[0])
    if used := result.problem_set:
        result.newest = next(one for one in named if one.name == used.name)
        asked = owner.written if owner.forms else written.asked(used)
        result.essays = written.essays(used, asked, notebook)
        if (used.names, used.total) != (versions[0].names, versions[0].total):
            result.notes[Note.OTHER_QUESTIONS] = f"{used.total:g}: {', '.join(used.names)}"
    return result


def choose_attempts(results: list[Marks]) -> None:
    """Let only one of each student's notebooks for a set count."""
    attempts = defaultdict(list)
    for result in results:
        if result.problem_set and result.key:
            attempts[result.newest, result.key].append(result)
    for group in attempts.values():
        best = max(group[::-1], key=_merit)
        for result in group if len(group) > 1 else []:
            result.counts = result is best
            which = "this one" if result.counts else best.file
            result.notes[Note.REPEATED] = f"{len(group)} notebooks: {which}"


def _merit(result: Marks) -> Merit:
    n_written = sum(bool(essay.answer) for essay in result.essays)
    return Merit(Note.ID_CHANGED not in result.notes, result.total, n_written)


def _mark_by(own: ProblemSet, work: Work) -> tuple[Misfit, Marks]:
    """How badly this version fits the copy, and the marks, unless a misfit may have cost one."""
    owner, misfits = work.owner, []
    result = Marks(dict(work.notes), owner.id, own, out_of=own.total)
    for number, label in enumerate(own.labels, 1):
        with blaming(f"Question {label} for the ID {owner.id}", own.folder):
            problem = Problem(own, number, owner.id)
            verdict = _judge(problem, work)
            fits = _fits(problem, work)
        if isinstance(verdict, Note):
            result.notes[verdict] = f"{result.notes.get(verdict, '')} q{label}".strip()
            verdict = Verdict("unanswered", REASONS[verdict], cause=REASONS[verdict])
        mark = problem.task.marks if verdict else 0
        wording = problem.with_variable(problem.task.wording)
        result.scores.append(Score(label, wording, mark, verdict.message, verdict.cause))
        if not fits:
            misfits.append(result.scores[-1])
    if lost := [f"q{score.label}" for score in misfits if not score.mark]:
        result = Marks({Note.OTHER_VERSION: " ".join(lost)}, owner.id)
    return Misfit(bool(lost), len(misfits), len(own.tasks) != len(owner.forms or own.tasks)), result


def _judge(problem: Problem, work: Work) -> Verdict | Note:
    record = work.last.get(problem.number)
    if record is None:
        return Note.UNANSWERED
    if record.key != work.owner.key:
        return Note.OTHER_ID
    if not problem.exercise.could_have_read(record.answer):
        return Note.DAMAGED_ANSWER
    return problem.exercise.judge(record.answer)


def _fits(problem: Problem, work: Work) -> bool:
    """Whether the copy gave these numbers, and asked for this answer and enough draws."""
    owner, record = work.owner, work.last.get(problem.number)
    if record and record.key == owner.key and record.numbers not in ("", problem.digest):
        return False
    if not owner.forms:
        return True
    what, draws = problem.exercise.form
    place = slice(problem.number - 1, problem.number)  # It is empty if the question is new.
    if owner.names[place] != problem.problem_set.names[place]:
        return False
    return any(asked == what and its_draws >= draws for asked, its_draws in owner.forms[place])
