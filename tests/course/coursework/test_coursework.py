"""The bundled problem sets, solved as a student would."""

import re
from importlib.resources import files

import nbformat
import numpy as np
import pytest
import scipy.stats
from homework import remarks_on

import rosim
from rosim.cli.assigning import handout
from rosim.cli.assigning.trial import try_question
from rosim.cli.kernel import execute
from rosim.cli.main import main
from rosim.course.checking import Choice, Function
from rosim.course.coursework.record import MIME
from rosim.course.coursework.sets import bundled, bundled_files

# Worked from the notebooks' wording, by other routes than the definitions take.
SOLUTIONS = {
    1: [
        "rosim.simulate(lambda rng: rng.binomial(q.n_seeds, q.p_sprout), 5000, rng=rng)",
        "q.drink * (d := rng.binomial(q.n_visitors, q.p_drink, 5000))"
        " + q.lunch * rng.binomial(q.n_visitors - d, q.p_lunch / (1 - q.p_drink))",
        "rng.normal(q.mean, q.sd, (5000, q.n_bags)).min(axis=1)",
        "(m := np.median(q.readings), 1.483 * np.median(abs(q.readings - m)))",
        "rosim.interval(rng.normal(q.means, q.sds, (10_000, 3)).sum(axis=1))",
    ],
    2: [
        "rosim.bootstrap(q.rents, np.mean, 2000, rng=rng)",
        "np.median(rng.choice(q.salaries, (2000, 31)), axis=1)",
        "rosim.bootstrap(q.flats, rosim.stats.ols('price ~ area'), 2000, rng=rng).draws['area']",
        "rosim.bootstrap(q.levels, np.mean, scheme=rosim.schemes.Blocks(q.block_length), rng=rng)",
        "rosim.bootstrap(q.trees, rosim.stats.mean('apples'), 2000,"
        " scheme=rosim.schemes.Clusters('orchard'), rng=rng)",
        "(x := rng.normal(q.mean, q.sd, (2000, q.n_batteries))).mean(axis=1)"
        " + 2 * x.std(axis=1, ddof=1) / np.sqrt(q.n_batteries)",
    ],
    3: [
        "q.sample + q.drawn.mean() - q.sample.mean()",
        "rosim.densify(q.sample, 5000, boot_per_sample=q.b, rng=rng).values.reshape(-1, 9).max(1)",
        "(q.sample.mean(), np.sqrt(q.sample.var() + q.sample.var() / q.b))",
        "np.exp(rosim.densify(np.log(q.counts), 5000, boot_per_sample=q.b, rng=rng).values)"
        ".reshape(-1, 9).min(axis=1)",
        "[q.sample.mean() + sign * 2 * q.sample.std(ddof=1) / 3 for sign in (-1, 1)]",
    ],
    4: [
        "rosim.hypothesis_test(q.plants, lambda t: t.crop.to_numpy()[t.feed.to_numpy() == 'new']"
        ".mean(), 2000, null=rosim.nulls.Shuffle('feed'), rng=rng)",
        "((t := rosim.hypothesis_test(q.riders['new'] - q.riders['old'], np.mean,"
        " null=rosim.nulls.FlipSigns())).observed, t.p_value)",
        "rosim.simulate(lambda rng, pen=q.hens['pen'].to_numpy(), w=q.hens['weight'].to_numpy():"
        " w[rng.permutation(16)[pen - 1] < 8].mean(), 2000, rng=rng)",
        "[rng.binomial(q.n_parcels, q.p_late, q.n_depots).max() for _ in range(2000)]",
        "(r := rosim.bootstrap(q.trips, rosim.stats.ols('minutes ~ km'), 2000, rng=rng)).draws"
        " @ [1, q.next_km]"
        " + rng.choice(q.trips.minutes - np.polyval(r.estimate[::-1], q.trips.km), 2000)",
        # A held-out residual is the ordinary one over 1 minus its leverage.
        "((e := abs(q.weeks.gas - np.polyval(np.polyfit(x := q.weeks.cold, q.weeks.gas, 1), x)))"
        ".mean(), (e / (7 / 8 - (x - x.mean()) ** 2 / (7 * x.var()))).mean())",
    ],
    5: [
        "[np.linalg.lstsq(q.houses.assign(one=1)[['pump', 'one', *more]], q.houses.bill)[0][0]"
        " for more in ([], ['area'])]",
        "rosim.bootstrap(q.houses, rosim.stats.ols('bill ~ area + pump'), rng=rng)"
        ".interval().loc['pump']",
        "'D and B'",
        "[np.polyfit(each.minutes, each.loss, 1)[0] for _, each in q.loaves.groupby('fan')]",
        "lambda before, after: tuple(scipy.stats.ttest_rel(after, before))",
        "(q.new.mean() - q.old.mean()) / np.sqrt(["
        "((n := len(q.new)) * q.new.var() + (m := len(q.old)) * q.old.var()) / (n + m - 2)"
        " * (1 / n + 1 / m), q.new.var() / (n - 1) + q.old.var() / (m - 1)])",
        "'b'",
    ],
}
QUESTIONS = [(number, k + 1) for number in SOLUTIONS for k in range(len(SOLUTIONS[number]))]
IDS = ["", "s1001", "s1002", "0012345", "Zoë 7"]


def task(number, student_id, k):
    """The kth thing that a set asks, counting each part."""
    return rosim.problem_set(number, student_id).question(bundled(str(number)).labels[k - 1])


def template(number):
    (path,) = files("rosim.notebooks").glob(f"coursework/{number}_*.ipynb")
    return nbformat.read(path, as_version=4)


def solved(number, student_id):
    notebook = template(number)
    for cell in notebook.cells:
        cell.source = cell.source.replace('student_id=""', f'student_id="{student_id}"')
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    answers = [cell for cell in cells if "rosim.check(" in cell.source]
    labels = bundled(str(number)).labels
    for cell, label, solution in zip(answers, labels, SOLUTIONS[number], strict=True):
        cell.source = cell.source.replace("...", solution.replace("q.", f"q{label[0]}."))
    return notebook


def test_every_bundled_question_has_a_solution():
    asked = {int(name): len(bundled(name).tasks) for name in bundled_files()}
    assert {number: len(solutions) for number, solutions in SOLUTIONS.items()} == asked


@pytest.mark.slow
@pytest.mark.parametrize(("number", "k"), QUESTIONS)
def test_a_solution_passes_for_its_own_id_and_no_other(number, k):
    rng = np.random.default_rng([number, k])
    questions = [task(number, name, k) for name in IDS]
    names = {"np": np, "scipy": scipy, "rosim": rosim, "rng": rng}
    for q in questions:
        answer = eval(SOLUTIONS[number][k - 1], names | {"q": q})
        assert rosim.check(q, answer)
        if isinstance(q._problem.exercise, Choice | Function):
            continue  # These are the same for everyone.
        read = q._problem.exercise.read(answer)
        assert [other for other in questions if other._problem.exercise.passes(read)] == [q]


@pytest.mark.parametrize(("number", "k"), QUESTIONS)
def test_each_mistake_is_named(number, k):
    q = task(number, "s1001", k)
    for mistake in q._problem.exercise.mistakes:
        wrong = q._problem.exercise.made_with(mistake)
        rng = np.random.default_rng(1)
        answer = wrong.answer(rng)
        assert rosim.check(q, answer).message == mistake.message


def test_case_and_spaces_do_not_change_an_id_but_leading_zeros_do():
    def numbers(name):
        return repr(rosim.problem_set(1, name).question(2))

    assert numbers("s1001") == numbers(" S 1001\n") == numbers("ｓ１００１")
    assert numbers("007") != numbers("7")


def test_editing_the_data_does_not_move_the_answer():
    q = rosim.problem_set(2, "s1001").question(1)
    q.rents += 500
    assert not rosim.check(q, np.random.default_rng(1).choice(q.rents, (2000, 25)).mean(axis=1))


@pytest.mark.parametrize(
    ("number", "name", "k", "words"),
    [
        (99, "s1", 1, "sets are numbered 1 to"),
        (1, 1001, 1, "quotation marks"),
        (1, "s" * 65, 1, "at most 64"),
        (1, "s1", 0, "numbered 1, 2, 3, 4, 5"),
        (1, "s1", "1b", "numbered 1, 2"),
    ],
)
def test_bad_requests_are_explained(number, name, k, words):
    with pytest.raises(ValueError, match=words):
        rosim.problem_set(number, name).question(k)


@pytest.mark.parametrize("name", bundled_files())
def test_a_bundled_notebook_is_what_its_set_makes_and_names_all_it_gives(name):
    (path,) = files("rosim.notebooks").glob(f"coursework/{name}_*.ipynb")
    saved = [cell.source for cell in template(name).cells]
    made = [cell.source for cell in handout.notebook(bundled(name), "", path.name).cells]
    made = [
        re.sub(r"question\('(\w+)'\)", r'question("\1")', text) for text in made
    ]  # as ruff does
    assert saved == made, "Run rosim assign with --out and --force, ruff format and rosim refresh."
    for k in {int(label.rstrip("abc")) for label in bundled(name).labels}:
        named = set(re.findall(rf"`q{k}\.(\w+)`", "\n".join(saved)))
        assert named == set(rosim.problem_set(int(name), "").question(k)._problem.given)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_files())
def test_a_bundled_set_passes_its_trial(name):
    for k in range(1, len(bundled(name).tasks) + 1):
        assert try_question(bundled(name), k, 8)[1] == []


@pytest.mark.slow
def test_a_solved_notebook_earns_full_marks_though_its_editor_drops_unknown_outputs(
    tmp_path, capsys
):
    notebook, path = solved(1, "s1001"), tmp_path / "mine.ipynb"
    execute(notebook, tmp_path)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        output.get("data", {}).pop(MIME, None)
    nbformat.write(notebook, path)
    before = path.read_bytes()
    assert main(["verify", str(path)]) == 0
    report = capsys.readouterr().out
    assert "for s1001.\nMarks: 5 of 5" in report
    assert "Remark" not in report
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "remark"), [("", "no ID"), ("s1003", "no ID: typed but not run")]
)
def test_a_set_that_was_never_run_is_told_from_one_with_no_id(typed, remark):
    text = (files("rosim.notebooks") / "coursework/1_simulation.ipynb").read_text("utf-8")
    notebook = nbformat.reads(text, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('student_id=""', f'student_id="{typed}"')
    assert remarks_on(notebook)[0] == remark
