"""A teacher's own set, from its file to the feedback."""

import csv
import re
from pathlib import Path

import nbformat
import pytest
from homework import RIGHT, SET, assign, hand_in, hand_out, mark, page, verdicts

from rosim.cli.main import main
from rosim.cli.marking.mark import mark_notebook
from rosim.cli.marking.readiness import readiness
from rosim.cli.marking.results import Note
from rosim.course.coursework.sets import from_source

pytestmark = pytest.mark.usefixtures("classroom")


def test_a_copy_for_marks_holds_no_reference_and_gives_no_verdict(capsys):
    assert assign() == 0
    said = capsys.readouterr().out
    assert "of yours: MOST, numbers." in said
    assert "Warning" not in said
    assert not re.search(
        "SECRET|Draws|Estimate|Exact|solve|missing|normal", Path("week3.ipynb").read_text()
    )
    right, wrong = hand_in("s1", RIGHT), hand_in("s2", ["np.arange(500)", "0"], "By chance.")
    assert verdicts(right) == verdicts(wrong)
    assert all("Recorded" in text for text in verdicts(right))
    assert readiness(wrong) == (True, ["Problem set week3 for s2.", "Answers recorded: 2."])
    few, pair = verdicts(hand_in("s3", ["np.arange(50)", "1, 2"]))
    assert "Hand in 500 draws" in few
    assert "wants one number" in pair
    assert [row["total"] for row in mark()] == ["2.5", "0", "0"]


def test_a_copy_for_practice_gives_verdicts():
    assert assign(SET.replace('term="Spring"', "practice=True")) == 0
    first, second = verdicts(hand_in("s1", [f"{RIGHT[0]} - 7", RIGHT[1]]))
    assert "One load is missing" in first
    assert "Correct" in second
    assert "solve" not in Path("week3.ipynb").read_text()


def test_copies_handed_out_before_a_typo_was_mended_are_marked():
    hand_out()
    hand_in("s1", RIGHT, "By chance.")
    mended = SET.replace("totl", "total").replace("nxt", "next").replace("Why?", "Why so?")
    mended = mended.replace("Week 3", "Week three").replace("label", "tag")
    assert mark(mended, "--feedback", "pages")[0]["total"] == "2.5"
    assert "By chance." in page("pages/class.html")


def test_the_teacher_sees_every_written_answer_and_a_classmate_none():
    hand_out()
    hand_in("s1", RIGHT, "## Question 3: mine\n\nFirst thoughts.")
    notebook = hand_in("s1", RIGHT)
    notebook.cells[-3].source = notebook.cells[-3].source.replace("<!--", "Second thoughts.<!--")
    nbformat.write(notebook, "in/1.ipynb")
    mark(SET, "--feedback", "pages")
    for words in ["First thoughts.", "Second thoughts."]:
        assert words in Path("pages/class.html").read_text("utf-8")
    assert not re.search("thoughts|ipynb", Path("pages/students/for-s1.html").read_text("utf-8"))


def test_a_check_with_no_id_does_not_promise_marks():
    hand_out()
    assert ["type your ID" in text for text in verdicts(hand_in(" ", RIGHT))] == [True, True]


def test_another_term_is_not_marked():
    hand_out()
    spring = hand_in("s1", RIGHT)
    assign(autumn := SET.replace("Spring", "Autumn"))
    given = [
        re.findall(r"numbers&quot;: &quot;(\w+)", str(x)) for x in (spring, hand_in("s1", RIGHT))
    ]
    assert len({*given[0], *given[1]}) == 4
    old, new = mark(autumn)
    assert (old["total"], new["total"]) == ("", "2.5")
    assert "week3 Spring" in old["remarks"]


ESTIMATE = "Estimate(lambda rng, n: rng.normal(x + SECRET, 1, n), n={})"
EXACT = "Exact(x + SECRET, within=0.1)"
THIRD = """
@SET.question("More", numbers=lambda mine: {"x": mine.whole(1, MOST)})
def more(x):
    "Repeat `q.x`."
    return Exact(x)
"""
CHANGES = {
    "numbers": (SET, SET.replace("whole(1, ", "whole(900, "), RIGHT, RIGHT),
    "draws": (SET, SET.replace("n=500", "n=600"), RIGHT, [RIGHT[0].replace("5", "6"), RIGHT[1]]),
    "count": (
        SET,
        SET.replace(EXACT, "Exact((x, 1))").replace(", solution=solve", ""),
        RIGHT,
        [RIGHT[0], "q2.x, 1"],
    ),
    "question": (SET, SET + THIRD, RIGHT, [*RIGHT, "q3.x"]),
    "order": (
        SET.replace(EXACT, EXACT + THIRD.replace('"More",', '"More", marks=0.25,')).replace(
            "marks=0.5", "marks=0.25"
        ),
        SET.replace('@SET.question("Sum"', THIRD + '@SET.question("Sum"'),
        [*RIGHT, "q3.x"],
        [RIGHT[0], "q2.x", "q3.x + 7"],
    ),
    "precision": (
        SET.replace(EXACT, ESTIMATE.format(100)),
        SET.replace(EXACT, ESTIMATE.format(5000)),
        [RIGHT[0], "q2.x + 7.15"],
        RIGHT,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("practice", ["False", "True"])
@pytest.mark.parametrize("change", CHANGES)
def test_a_class_with_two_versions_gets_no_wrong_mark_and_the_cure_works(change, practice, capsys):
    *sources, old_answers, new_answers = CHANGES[change]
    old, new = (source.replace("term=", f"practice={practice}, term=") for source in sources)
    Path("old.py").write_text(old.replace("Week 3", "Old title"), "utf-8")
    Path("class.csv").write_text("id\ns1\ns2\n")
    assign(old)
    hand_in("s1", old_answers)
    assign(old)
    assert "--set for each version" not in capsys.readouterr().out
    assign(new)
    assert "--set for each version" in capsys.readouterr().out
    hand_in("s2", new_answers)
    full = f"{from_source(new).total:g}"
    assert [row["Week 3"] for row in mark(new, "--roster", "class.csv")] == ["", full]
    assert "--set new.py --set old.py" in capsys.readouterr().out
    both = mark(new, "--roster", "marks.csv", "--set", "old.py", "--feedback", "pages")
    assert [row["Week 3"] for row in both] == ["2.5", full]
    assert main(["mark", "in", "--set", "old.py", "--set", "week3.py", "--out", "b.csv"]) == 0
    rows = csv.DictReader(Path("b.csv").read_text("utf-8-sig").splitlines())
    assert [row["total"] for row in rows] == ["2.5", full]


def test_a_mark_out_of_another_total_is_pointed_out(capsys):
    hand_out()
    hand_in("s1", RIGHT)
    Path("old.py").write_text(SET, "utf-8")
    (row,) = mark(SET + THIRD, "--set", "old.py")
    assert row["remarks"].endswith("out of 2.5: totals, added")
    assert row["remarks"] in capsys.readouterr().out


def test_a_new_canvas_column_is_out_of_the_greatest_total():
    new = (SET + THIRD).replace("marks=2", "marks=9")
    for name, source, answers in [("s1", SET, RIGHT), ("s2", new, [*RIGHT, "q3.x"])]:
        assign(source, ids=2)
        hand_in(name, answers)
    Path("old.py").write_text(SET, "utf-8")
    Path("class.csv").write_text("name,id\nPoints Possible,\nAnn,s1\nBo,s2\n")
    rows = mark(new, "--set", "old.py", "--roster", "class.csv")
    assert [row["Week 3"] for row in rows] == ["10.5", "2.5", "10.5"]


def test_two_terms_of_one_set_share_a_column():
    hand_out()
    hand_in("s1", RIGHT)
    assign(autumn := SET.replace("Spring", "Autumn"), ids=2)
    hand_in("s2", RIGHT)
    Path("old.py").write_text(SET, "utf-8")
    Path("class.csv").write_text("id\ns1\ns2\n")
    rows = mark(autumn, "--set", "old.py", "--roster", "class.csv", "--column", "HW")
    assert [row["HW"] for row in rows] == ["2.5", "2.5"]


def test_asking_for_fewer_draws_needs_no_old_file():
    hand_out()
    hand_in("s1", [RIGHT[0], "0"])
    assert mark(SET.replace("n=500", "n=400"))[0]["total"] == "2"


def test_a_handout_that_was_edited_is_kept():
    Path("week3.ipynb").write_text("My edits")
    assign()
    assert Path("rosim-replaced/week3-1.ipynb").read_text() == "My edits"


def test_a_written_answer_stays_with_the_question_that_was_asked():
    hand_out()
    hand_in("s1", RIGHT, "By chance.")
    mark(SET.replace("SET.written", "SET.written('New', 'Biased?')\nSET.written"), "--feedback=p")
    assert re.search(r"Why\? Say why.* By chance\.", page("p/class.html"))
    assert "Biased?" not in page("p/class.html")


@pytest.mark.parametrize(
    "old",
    [
        "^",
        r"(?=\*Marks)",
        "(?=<!--)",
        "$",
        "Say why.*",
        "(?s)Say why.*",
        "(?s).*(?=<!--)",
        "(?s).+",
    ],
)
def test_a_written_answer_is_found_wherever_it_is_in_the_questions_cell(old):
    hand_out()
    notebook = hand_in("s1", RIGHT)
    ready, lines = readiness(notebook)
    assert not ready
    assert lines[-1] == "Nothing is written under 'Why?', so it earns nothing."
    notebook.cells[-3].source = re.sub(old, "By chance.\n", notebook.cells[-3].source, count=1)
    (essay,) = mark_notebook(notebook, [from_source(SET)]).essays
    assert (essay.answer, essay.is_lost) == ("By chance.", old == "(?s).+")
    assert readiness(notebook)[0]


@pytest.mark.parametrize(
    ("answers", "gaps"),
    [
        (["np.arange(50)", "1"], ["totals"]),
        ([RIGHT[0], "'7'"], ["added"]),
        (["...", "1, 2"], ["totals", "added"]),
    ],
)
def test_a_copy_with_an_answer_that_cannot_be_marked_is_not_ready(answers, gaps):
    hand_out()
    ready, lines = readiness(hand_in("s1", answers, "By chance."))
    assert not ready
    assert re.findall(r"The answer '(\w+)' is missing", "".join(lines)) == gaps


def test_a_notebook_never_names_the_sets_file(capsys):
    hand_out()
    hand_in("s1", RIGHT)
    Path("week3.py").write_text("open('ran', 'w')")
    assert main(["mark", "in"]) == 1
    assert "--set" in capsys.readouterr().err
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("return q.x + SECRET", "return q.x + 8", "Right answers fail too often"),
        ("size - 1", "size - 0.001", 'The mistake "One load is missing." passes'),
        ("whole(1, MOST)", "whole(1, 2)", "Classmates' answers coincide"),
    ],
)
def test_the_trial_finds_a_poor_question(old, new, words, capsys):
    assert assign(SET.replace(old, new)) == 0
    assert words in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(1, 9000)", "(1, 1 / 0)", "week3.py, line 7: ZeroDivisionError"),
        ("Exact(x + SECRET,", "Exact(y,", "Question 2 for the ID s1001, line 30: NameError"),
        ("mine.whole(1, MOST)", "np.random.default_rng().random()", "only from `mine`"),
        ("mine.whole(1, MOST)", "totals(mine.whole(1, 9), '').n", "students must not get"),
        ("MOST = max(", "KEY, MOST = 7, max(", "Students would get KEY"),
        ("mine.whole(1, MOST)", "SECRET + mine.whole(1, MOST)", "students must not get"),
        ("return q.x + SECRET", "return q.x + SECRET + 0 * MOST", "students must not get"),
        ('name="week3"', 'name="1"', "Choose another name"),
        ("9000", "len(open('week3.py').readlines()) * 99", "files= alone"),
        ("`q.x`", "`q.y`", "q.y, which it does not give"),
        ("Add to", "$\\frac{1}{2}$ of", "Put r before"),
        ("Add to", "<!-- It is 7. --> Add to", "Students could read"),
    ],
)
def test_a_fault_in_the_file_is_explained_and_no_copy_is_made(old, new, words, capsys):
    assert assign(SET.replace(old, new)) == 1
    assert words in capsys.readouterr().err
    assert not Path("week3.ipynb").exists()


@pytest.mark.parametrize(
    ("holder", "most", "key"),
    [
        ("P = {'most': 9000, 'key': 4242}", "P['most']", "P['key']"),
        ("P = {'most': 9000, 'key': 4242}", "P['most']", "4242"),
        ("P = np.array([9000, 4242])", "int(P[0])", "P[1]"),
        ("class P: most, key = 9000, 4242", "P.most", "P.key"),
        ("P = (9000, 4242); TOP = P[0]", "TOP", "P[1]"),
        ("def P(): return 9000, 4242", "P()[0]", "P()[1]"),
    ],
)
def test_a_secret_beside_a_students_number_is_refused_and_the_cure_works(holder, most, key, capsys):
    cured = SET.replace("def total(", f"{holder}\ndef total(").replace("(x + SECRET", f"(x + {key}")
    assert assign(cured.replace("whole(1, MOST)", f"whole(1, {most})")) == 1
    assert re.search("made with P, .* numbers=", capsys.readouterr().err)
    assert not Path("week3.ipynb").exists()
    assert assign(cured.replace("whole(1, MOST)", "whole(1, 9000)")) == 0
    assert "4242" not in Path("week3.ipynb").read_text()


def test_an_answer_left_over_from_another_term_is_ignored():
    hand_out()
    old = hand_in("s1", ["np.arange(500)", "0"])
    assign(autumn := SET.replace("Spring", "Autumn"))
    new = hand_in("s1", RIGHT)
    new.cells += old.cells
    result = mark_notebook(new, [from_source(autumn)])
    assert result.total == 2.5
    assert Note.TWO_SETS in result.notes
