"""A page for each student, and one for the class. `_tag` escapes every text in them."""

import hashlib
import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rosim._base.files import write_whole
from rosim.cli.marking.mark import ID_CHANGED, Marks
from rosim.cli.marking.replacing import write_keeping
from rosim.course.coursework.sets import ProblemSet

STUDENTS_PAGES = "students/for-*.html"
# "Your answer, 3.1, is too small" and "Your answer, 2.7, is too small" are one reason.
OWN_NUMBERS = re.compile(r"(?<=answer), \S+( and \S+)?,| \(-?\d[^)]*\)")
WRITTEN = {True: "Your teacher marks this answer.", False: "No answer was found."}
LOST = "(The question's cell is gone, so look in the notebook too.)\n"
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
        _save(path, _page(title, body))
        stale.discard(path)
    for path in sorted(stale):
        if _is_untouched(path):
            path.unlink()
        else:
            print(f"{path} is not of this marking. You made or changed it, so it stays.")
    _save(folder / "class.html", _page("The class", _class(results, notes)))


def _seal(page: bytes) -> bytes:
    """The last line, which tells a page that is as we wrote it from one with someone's work."""
    return f"<!-- {hashlib.sha256(page).hexdigest()[:16]} -->".encode()


def _is_untouched(path: Path) -> bool:
    page, _, last_line = path.read_bytes().rpartition(b"\n")
    return last_line == _seal(page)


def _save(path: Path, page: bytes) -> None:
    """A page that has no news stays as it is, with any comments."""
    content = page + b"\n" + _seal(page)
    if not path.exists() or _is_untouched(path):
        write_whole(path, content)
    elif _seal(page) not in path.read_bytes():
        write_keeping(path, content)


def _student(result: Marks) -> Iterator[str]:
    """With no file's name, written answer or other ID: a classmate may have typed this ID."""
    if (problem_set := result.problem_set) is None:
        yield _tag("p", f"A notebook with your ID was not marked: {result.remarks[0]}.")
        return
    yield _tag("h2", f"{problem_set.title}: {sum(result.marks):g} of {problem_set.total:g}")
    remarks = [
        f"{ID_CHANGED} but not run" if x.startswith(ID_CHANGED) else x for x in result.remarks
    ]
    yield _tag("p", "\n".join(f"Remark: {x}." for x in remarks))
    scores = zip(problem_set.tasks, result.marks, result.reasons, strict=True)
    rows = [
        (f"{k}. {task.title}", f"{'✓' if mark else '✗'} {mark:g} of {task.marks:g}", reason)
        for k, (task, mark, reason) in enumerate(scores, 1)
    ]
    rows += [(x.title, "not in the total", WRITTEN[bool(x.answer)]) for x in result.essays]
    yield _table(["Question", "Mark", "Reason"], rows)


def _class(results: list[Marks], notes: list[str]) -> Iterator[str]:
    counted = [result for result in results if result.counts]
    for problem_set in dict.fromkeys(r.problem_set for r in counted if r.problem_set):
        yield from _set(problem_set, [r for r in counted if r.problem_set is problem_set])
    yield from _essays(results)
    yield _tag("h2", "Hand-ins") + _tag("p", "\n".join(notes))
    remarks = [(r.file, r.student_id, "; ".join(r.remarks)) for r in results if r.remarks]
    yield _table(["File", "ID", "Remarks"], remarks)


def _set(problem_set: ProblemSet, marked: list[Marks]) -> Iterator[str]:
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


def _essays(attempts: list[Marks]) -> Iterator[str]:
    """Under the question that each copy asked, whatever the set asks now."""
    by_question = defaultdict(list)
    for result in attempts:
        for essay in result.essays:
            text = (LOST if essay.is_lost else "") + (essay.answer or "(no answer)")
            row = (f"{result.key}\n{result.file}".strip(), text)
            by_question[essay.title, essay.wording].append(row)
    for (title, wording), answers in by_question.items():
        yield _tag("h2", title) + _tag("p", " ".join(wording.split()))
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
