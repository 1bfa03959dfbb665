"""A page for each student, and one for the class. `_tag` escapes every text in them."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rosim.course.coursework.mark import Marks
from rosim.course.coursework.sets import ProblemSet
from rosim.files import write_whole

STUDENTS_PAGES = "students/for-*.html"
# "Your answer, 3.1, is too small" and "Your answer, 2.7, is too small" are one reason.
OWN_NUMBERS = re.compile(r"(?<=answer), \S+( and \S+)?,| \(-?\d[^)]*\)")
WRITTEN = {True: "Your teacher marks this answer.", False: "No answer was found."}
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">{title}<style>
body {{font: 1rem/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem}}
table {{border-collapse: collapse; width: 100%}} h2 {{margin-top: 2em}}
th, td {{text-align: left; vertical-align: top; padding: .4em 1em .4em 0}}
tr {{border-top: 1px solid #ccc}}
td, p {{white-space: pre-wrap}} td:nth-child(2):not(:last-child) {{white-space: nowrap}}
td:last-child {{overflow-wrap: anywhere; width: 55%}}
</style>{body}</html>"""


def write(folder: Path, results: list[Marks], notes: list[str]) -> None:
    """Write the pages, in place of those of an earlier marking."""
    (folder / "students").mkdir(parents=True, exist_ok=True)
    stale = set(folder.glob(STUDENTS_PAGES))
    by_student = defaultdict(list)
    for result in results:
        if result.counts and (result.problem_set or result.key):
            by_student[result.key or f"no-id-{result.file}"].append(result)
    taken: Counter[str] = Counter()
    for key, work in by_student.items():
        name = re.sub(r"[^\w@.-]", "_", key.casefold())[-60:]  # Safe as a file's name.
        taken[name] += 1
        if taken[name] > 1:
            name += f"~{taken[name]}"
        title = f"Feedback for {work[0].student_id or 'no ID'}"
        body = [part for result in work for part in _student(result)]
        path = folder / f"students/for-{name}.html"
        write_whole(path, _page(title, body))
        stale.discard(path)
    for path in stale:
        path.unlink()
    write_whole(folder / "class.html", _page("The class", _class(results, notes)))


def _student(result: Marks) -> Iterator[str]:
    """With no file's name and no written answer: a classmate may have typed this ID."""
    if (problem_set := result.problem_set) is None:
        yield _tag("p", f"A notebook with your ID was not marked: {result.remarks[0]}.")
        return
    yield _tag("h2", f"{problem_set.title}: {sum(result.marks):g} of {problem_set.total:g}")
    yield _tag("p", "\n".join(f"Remark: {x}." for x in result.remarks))
    scores = zip(problem_set.tasks, result.marks, result.reasons, strict=True)
    rows = [
        (f"{k}. {task.title}", f"{'✓' if mark else '✗'} {mark:g} of {task.marks:g}", reason)
        for k, (task, mark, reason) in enumerate(scores, 1)
    ]
    for task, text in zip(problem_set.essays, result.essays, strict=True):
        rows.append((task.title, "not in the total", WRITTEN[bool(text)]))
    yield _table(["Question", "Mark", "Reason"], rows)


def _class(results: list[Marks], notes: list[str]) -> Iterator[str]:
    for problem_set in dict.fromkeys(r.problem_set for r in results if r.problem_set):
        yield from _set(problem_set, [r for r in results if r.problem_set is problem_set])
    yield _tag("h2", "Hand-ins") + _tag("p", "\n".join(notes))
    remarks = [(r.file, r.student_id, "; ".join(r.remarks)) for r in results if r.remarks]
    yield _table(["File", "ID", "Remarks"], remarks)


def _set(problem_set: ProblemSet, attempts: list[Marks]) -> Iterator[str]:
    marked = [result for result in attempts if result.counts]
    mean = sum(sum(result.marks) for result in marked) / len(marked)
    yield _tag("h2", problem_set.title)
    yield _tag("p", f"Students marked: {len(marked)}. Mean: {mean:.1f} of {problem_set.total:g}.")
    rows = []
    for k, task in enumerate(problem_set.tasks):
        wrong = [OWN_NUMBERS.sub("", result.reasons[k]) for result in marked if not result.marks[k]]
        commonest = "\n".join(f"{n} × {reason}" for reason, n in Counter(wrong).most_common(5))
        right = len(marked) - len(wrong)
        rows.append((f"{k + 1}. {task.title}", f"{right} ({right / len(marked):.0%})", commonest))
    yield _table(["Question", "Right", "Commonest reasons for no mark"], rows)
    for k, task in enumerate(problem_set.essays):
        yield _tag("h3", task.title) + _tag("p", " ".join(task.wording.split()))
        answers = [(f"{r.key}\n{r.file}".strip(), r.essays[k] or "(no answer)") for r in attempts]
        yield _table(["Student and file", "Answer"], sorted(answers))


def _page(title: str, body: Iterable[str]) -> bytes:
    page = PAGE.format(title=_tag("title", title), body="\n".join([_tag("h1", title), *body]))
    return page.encode(errors="replace")


def _table(header: list[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["".join(_tag("th", text) for text in header)]
    lines += ["".join(_tag("td", text) for text in row) for row in rows]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"
