"""The chapters' exercises: their error rates, their hints and their solutions."""

import ast
import pkgutil
import re
from importlib.resources import files
from inspect import ismodule
from pathlib import Path

import nbformat
import numpy as np
import pytest
from answer_bank import answers_to
from rosim.notebooks import exercises

from benchmarks.rates import catches, false_failures

ROOT = Path(__file__).parents[3]
CHAPTERS = exercises.chapters()
NAMES = [name for chapter in exercises.chapters() for name in exercises.of_chapter(chapter)]


def cells(pattern):
    (path,) = files("rosim.notebooks").glob(pattern)
    return nbformat.read(path, as_version=4).cells


def shown(cells):
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_mistakes_are_caught(name):
    """The quick form of benchmarks/check_rates.py."""
    exercise, rng = exercises.find(name), np.random.default_rng(list(name.encode()))
    assert false_failures(exercise, 1, 1, rng) == 0
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        assert catches(exercise, mistake, 1, 1, rng)[0] == 1, mistake.message


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::rosim.RosimWarning")  # wrong methods earn notes
@pytest.mark.parametrize("name", NAMES)
def test_the_banks_answers_get_true_verdicts(name):
    """The quick form of benchmarks/bank_rates.py."""
    exercise, rng = exercises.find(name), np.random.default_rng(list(name.encode()))
    answers = [answer for answer in answers_to(name) if not answer.too_close]
    assert sum(answer.is_right for answer in answers) >= 1
    assert sum(not answer.is_right for answer in answers) >= 2
    for answer in answers:
        verdict = exercise.judge(exercise.read(answer.make(rng)))
        assert verdict.status == ("correct" if answer.is_right else "wrong"), answer.what
        assert not answer.is_misnamed(exercise, verdict), answer.what
        if answer.named:
            assert any(m.message.startswith(answer.named) for m in exercise.mistakes), answer.what


def private_names(source):
    """The names from rosim that this code uses, and that the manual does not offer."""
    nodes, imported = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    used = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", text := ast.unparse(node)):
            first, _, rest = text.partition(".")
            used.add(f"{imported.get(first, '')}.{rest}")
    return {name for name in used if name.startswith("rosim.") and not is_public(name)}


def is_public(dotted):
    """In rosim or checking's `__all__`, or a documented function or class of a public module."""
    home, _, name = dotted.rpartition(".")
    parent = pkgutil.resolve_name(home)
    if home in ("rosim", "rosim.course.checking"):
        return name in parent.__all__
    if name.startswith("_") or not is_public(home):
        return False
    found = getattr(parent, name, None)
    if not ismodule(parent) or name in getattr(parent, "__all__", ()):
        return True
    return callable(found) and bool(found.__doc__) and found.__module__.startswith(home)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_exercises_use_only_names_that_any_teacher_may(chapter):
    path = files("rosim.notebooks.exercises") / f"chapter{chapter:02}.py"
    assert private_names(path.read_text(encoding="utf-8")) == set()


@pytest.mark.parametrize(
    "source",
    [
        "from rosim.course.checking.compare import Z",
        "from rosim.summaries import MAD_TO_SD",
        "from rosim import stats as s; s.TOLERANCE",
        "import rosim; rosim.models.np",
        "import rosim._base.inputs",
    ],
)
def test_a_private_name_is_noticed(source):
    assert private_names(source)


def test_the_manuals_own_exercise_passes_right_work_and_names_its_mistake():
    page = (ROOT / "docs/exercises.md").read_text(encoding="utf-8")
    exercise, test_cell = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names, rng = {}, np.random.default_rng(1)
    exec(exercise, names)
    exec(test_cell, names | {"sums": names["three_dice"](rng, 5000)})
    with pytest.raises(AssertionError, match="One throw"):
        exec(test_cell, names | {"sums": names["one_die_tripled"](rng, 5000)})


def test_at_least_thirty_exercises_check_themselves():
    assert len({re.match(r"\d+\.\d+", name)[0] for name in NAMES}) >= 30


@pytest.mark.parametrize("chapter", CHAPTERS[1:])
def test_a_chapter_has_three_exercises_each_with_a_folded_hint(chapter):
    text = "\n".join(cell.source for cell in cells(f"{chapter:02}_*.ipynb"))
    tasks = re.split(rf"^### Exercise {chapter}\.\d+", text, flags=re.MULTILINE)[1:]
    assert len(tasks) >= 3
    assert all("<details><summary>Hint</summary>" in task for task in tasks)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_offers_each_of_its_checks_unanswered(chapter):
    prompts = re.findall(r"Exercise (\S+): ○ Your turn", shown(cells(f"{chapter:02}_*.ipynb")))
    assert set(prompts) == set(exercises.of_chapter(chapter))


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_solutions_pass_every_check(chapter):
    text = shown(cells(f"solutions/{chapter:02}_*.ipynb"))
    assert set(re.findall(r"Exercise (\S+): ✓ Correct", text)) == set(exercises.of_chapter(chapter))
