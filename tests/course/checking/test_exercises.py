"""The chapters' exercises: their error rates, their hints and their solutions."""

import re
from importlib.resources import files

import nbformat
import numpy as np
import pytest
from rosim.notebooks import exercises

from rosim.course.checking.rates import catches, false_failures

CHAPTERS = range(1, 15)
NAMES = [name for chapter in exercises.chapters() for name in exercises.of_chapter(chapter)]


def cells(pattern):
    (path,) = files("rosim.notebooks").glob(pattern)
    return nbformat.read(path, as_version=4).cells


def shown(cells):
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)


@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_mistakes_are_caught(name):
    """The quick form of benchmarks/check_rates.py."""
    exercise, rng = exercises.find(name), np.random.default_rng(list(name.encode()))
    assert false_failures(exercise, 5, 5, rng) == 0
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        caught, named = catches(exercise, mistake, 2, 2, rng)
        assert caught == 1, mistake.message
        assert named > 0, mistake.message


def test_at_least_thirty_exercises_check_themselves():
    assert len({re.match(r"\d+\.\d+", name)[0] for name in NAMES}) >= 30


@pytest.mark.parametrize("chapter", CHAPTERS)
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
