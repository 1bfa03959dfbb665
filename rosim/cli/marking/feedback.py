"""A page for each student, and one for the class. Their templates are in pages/."""

import hashlib
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from rosim._base.files import write_whole
from rosim.cli.marking.replacing import write_keeping
from rosim.cli.marking.results import Marks, Note, worded
from rosim.cli.markup import markdown, tex_script

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("pages")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.filters.update(markdown=cache(markdown), g="{:g}".format, worded=worded, tally=Counter)


def write(folder: Path, results: list[Marks], notes: list[str]) -> None:
    """Write the pages, in place of those of an earlier marking."""
    (folder / "students").mkdir(parents=True, exist_ok=True)
    stale = set(folder.glob("students/for-*.html"))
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
        path = folder / f"students/for-{name}.html"
        _save(path, "student.html", work=work, Note=Note)
        stale.discard(path)
    for path in sorted(stale):
        if _is_untouched(path):
            path.unlink()
        else:
            print(f"{path} is not of this marking. You made or changed it, so it stays.")
    # A written answer goes under the question that its copy asked, whatever the set asks now.
    by_set, by_question = defaultdict(list), defaultdict(list)
    for result in sorted(results, key=lambda result: (result.name.casefold(), result.key)):
        if result.counts and result.problem_set:
            by_set[result.problem_set].append(result)
        for essay in result.essays:
            by_question[essay.title, essay.wording].append((result, essay))
    shown = {"sets": by_set, "written": by_question, "results": results, "notes": notes}
    _save(folder / "class.html", "class.html", **shown)


def _seal(page: bytes) -> bytes:
    """The last line, which tells a page that is as we wrote it from one with someone's work."""
    return f"<!-- {hashlib.sha256(page).hexdigest()[:16]} -->".encode()


def _is_untouched(path: Path) -> bool:
    page, _, last_line = path.read_bytes().rpartition(b"\n")
    return last_line == _seal(page)


def _save(path: Path, template: str, **values: Any) -> None:
    """A page that has no news stays as it is, with any comments."""
    text = TEMPLATES.get_template(template).render(values)
    page = (text + tex_script(text, small=True)).encode(errors="replace")
    content = page + b"\n" + _seal(page)
    if not path.exists() or _is_untouched(path):
        write_whole(path, content)
    elif _seal(page) not in path.read_bytes():
        write_keeping(path, content)
