import re
from pathlib import Path

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from rosim.cli.decks.outline import MARKED, Outline
from rosim.cli.decks.player import PICTURES, as_picture

CHAPTERS = sorted((Path(__file__).parents[3] / "notebooks").glob("[0-9]*.ipynb"))[1:]


def text(source, kind=None):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def code(source, *outputs, kind=None, tags=()):
    metadata = {"slideshow": {"slide_type": kind}, "tags": list(tags)}
    return new_code_cell(source, outputs=list(outputs), metadata=metadata)


def printed(words):
    return new_output("stream", name="stdout", text=words)


def figure(title):
    pictures = {"title": title, "html": as_picture({"alt": "", "wide": "a", "narrow": "b"})}
    return new_output("display_data", {PICTURES: pictures, "text/plain": f"<Figure {title}>"})


def outline(*cells):
    found = Outline("Untitled")
    for cell in cells:
        found.add_cell(cell)
    return found.slides


def words(html):
    return " ".join(re.sub("<.*?>", " ", html.replace("<img", "FIGURE<")).split())


def slides(*cells):
    return [(words(x.headline), words(x.body), words(x.notes)) for x in outline(*cells)]


def test_a_notebook_with_no_marks_makes_a_deck():
    assert slides(
        text("# Title\n\nHello."),
        code("setup"),
        text("## Part\n\nListen."),
        code("x", printed("42")),
        text("So.\n\n> **Guess first.** How many?"),
        code("draw", figure("Girls"), figure("Boys"), printed("3")),
        code("long\n" * 9, printed("7")),
        text("## Exercises\n\n### One\n\n- Try."),
        code("check", printed("Your turn")),
        text("## Afterword\n\nBye."),
    ) == [
        ("Title", "", "Hello."),
        ("Part", "x 42", "Listen. So."),
        ("Guess first", "How many?", ""),
        ("Girls", "FIGURE", ""),
        ("Boys", "FIGURE 3", ""),
        ("Part", "7", ""),
        ("Afterword", "", "Bye."),
    ]


@pytest.mark.parametrize(
    ("mark", "cell", "body"),
    [
        ("slide", code("x", printed("42")), "x 42"),
        ("slide", code("x"), "x"),
        ("slide", code("x", printed("42"), tags=["hide-input"]), "42"),
        ("slide", code("x", tags=["hide-input"]), ""),
        ("slide", code("x", printed("42"), kind="skip"), ""),
        ("slide", code("x", figure("Girls")), "Girls FIGURE"),
        ("slide", text("> **Guess first.** Who?"), "Guess first Who?"),
        ("slide output", code("x", printed("42")), "42"),
        ("slide code", code("x", figure("")), "x FIGURE"),
    ],
)
def test_a_mark_gives_the_headline_and_chooses_what_is_shown(mark, cell, body):
    start = text(f"## Part\n\nFirst.\n<!-- {mark}: The point: this -->\nThen.")
    assert slides(start, cell) == [("The point: this", body, "First. Then.")]


def test_statements_written_slides_fragments_and_notes():
    assert slides(
        text("<!-- slide: Alone -->\n<!-- slide: Written\nOne\n\n**two**\n-->\n<!-- to do -->"),
        code("x", printed("42"), kind="fragment"),
        text("Three", "fragment"),
        text("- aside", "notes"),
        text("- secret", "skip"),
    ) == [("Alone", "", ""), ("Written", "One two x 42 Three", "aside")]


@given(st.lists(st.integers(1, 60), min_size=1, max_size=9))
def test_a_long_list_is_spread_out_and_keeps_its_items(lengths):
    items = "\n".join(f"1. {'word ' * length}" for length in lengths)
    bodies = [slide.body for slide in outline(text(items))]
    assert all(body.count("word") <= 45 or body.count("<li") == 1 for body in bodies)
    assert [item.count("word") for item in "".join(bodies).split("<li")[1:]] == lengths
    assert re.findall(r'value="(\d)"', "".join(bodies)) == list("123456789"[: len(lengths)])


def test_code_results_and_titles_stay_text():
    (slide,) = outline(text("<!-- slide code: A -->"), code("a<b", figure("<i>"), printed("<u>")))
    assert not re.search("<[biu]>|<b", slide.body)
    assert slide.body.count("&lt;") == 3


@pytest.mark.parametrize(
    "slip", ["<div>", "</div></section>", r"$\text{ if x<y}$", "<b", "<table>"]
)
def test_a_slip_cannot_reach_a_later_slide(slip):
    first, *_, last = outline(text(f"## A\n\n{slip}"), text("## B\n\n- b"))
    for html in (first.notes, first.body):
        assert (
            html.count("<div") == html.count("</div") == html.count("<") // 2 or "div" not in html
        )
        assert not re.search("</section|<y|<b$", html)
    assert (last.headline, words(last.body)) == ("B", "b")


def test_a_heading_counts_inside_a_box_and_a_style_is_dropped():
    source = "<center><h1>Title</h1></center>\n\n<style>p {color: red}</style>\n\nHello."
    assert slides(text(source)) == [("Title", "", "Hello.")]


def test_a_wrong_mark_is_explained():
    with pytest.raises(ValueError, match="'slide output:'"):
        outline(text("<!-- slide result: A -->"))


def test_macros_are_kept_from_any_cell_and_make_no_slide():
    found = Outline("Untitled")
    found.add_cell(text(r"$\newcommand{\E}{\mathbb{E}}$", "skip"))
    found.add_cell(text("$$\n\\def\\a{1}\n\\def\\b{2}\n$$\n\n$$\\def\\c{3}\n\\c + 1$$"))
    assert re.findall(r"(?:def|command\{)\\(\w)", found.macros) == ["E", "a", "b", "c"]
    assert [words(slide.body) for slide in found.slides] == [r"$$\def\c{3} \c + 1$$"]


@pytest.mark.parametrize(
    "source",
    ["It is\n$$\nx^2\n$$\nso.", "It is $$x^2$$ so.", "It is\n\\begin{align}\nx^2\n\\end{align}"],
)
def test_a_displayed_formula_gets_a_slide_with_no_blank_line_before_it(source):
    (slide,) = outline(text(f"## Part\n{source}"))
    assert slide.body.count("x^2") == 1
    assert "It is" in slide.notes
    assert "It is" not in slide.body


@pytest.mark.parametrize(("lengths", "counts"), [([15] * 5, [3, 2]), ([50, 20, 25, 1], [1, 2, 1])])
def test_each_part_of_a_list_takes_the_items_that_fit(lengths, counts):
    items = "\n".join(f"- {'word ' * length}" for length in lengths)
    assert [slide.body.count("<li") for slide in outline(text(items))] == counts


@pytest.mark.parametrize(
    ("value", "body"),
    [
        ("(array([1.]),\n array([0., 1.]),\n <BarContainer object of 1 artists>)", "FIGURE"),
        ("array([<Axes: >, <Axes: >], dtype=object)", "FIGURE"),
        ("{'boxes': [<matplotlib.lines.Line2D at 0x1>]}", "FIGURE"),
        ("Text(0.5, 1.0, 'Up')", "FIGURE"),
        ("(0.0, 100.0)", "FIGURE"),
        ("0.25", "0.25 FIGURE"),
        ("array([1, 2])", "array([1, 2]) FIGURE"),
    ],
)
def test_what_a_drawing_call_returns_is_left_out(value, body):
    returned = new_output("execute_result", {"text/plain": value})
    assert slides(code("x", returned, figure("Up"))) == [("Up", body, "")]


def test_a_cell_that_ends_in_its_figure_shows_it_once():
    returned = new_output("execute_result", figure("Up").data)
    assert slides(code("fig", returned, figure("Up"))) == [("Up", "FIGURE", "")]
    assert len(slides(code("old", returned, figure("Down")))) == 2


def test_maths_in_a_figures_title_is_drawn():
    (slide,) = outline(code("x", figure(r"$\mu<1$")))
    assert slide.headline == r'<span class="tex output">$\mu&lt;1$</span>'


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"text/html": "<i>a</i>", "text/latex": "$b$", "image/png": "QUJD"}, "<i>a</i>"),
        ({"text/markdown": "*a*", "text/latex": "$b$"}, "<em>a</em>"),
        ({"text/latex": "$a<b$", "image/png": "QUJD"}, '"tex output">$a&lt;b$'),
        ({"image/svg+xml": "<svg/>", "image/png": "QUJD"}, "image/svg+xml,%3Csvg/%3E"),
        ({"image/gif": "QUJD"}, "data:image/gif;base64,QUJD"),
    ],
)
def test_an_output_has_the_form_that_jupyterlab_shows(data, shown):
    (slide,) = outline(code("x", new_output("display_data", data | {"text/plain": "its name"})))
    assert shown in slide.body
    assert "its name" not in slide.body


def test_an_intended_error_is_shown_and_a_lone_style_is_not():
    error = new_output("error", ename="KeyError", evalue="\x1b[31m1\x1b[0m", traceback=[])
    style = new_output("display_data", {"text/html": "<style>h2 {color: red}</style>"})
    assert slides(code("x", error), code("y", style)) == [("Untitled", "x KeyError: 1", "")]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_shows_its_question_and_every_guess(path):
    cells = nbformat.read(path, as_version=4).cells
    found = outline(*cells)
    assert found[1].kind in MARKED
    assert "?" in found[1].headline + found[1].body
    guesses = sum(cell.source.count("> **Guess first.**") for cell in cells)
    assert sum("Guess first" in slide.headline + slide.body for slide in found) == guesses


def test_a_formula_alone_gets_a_slide_and_words_before_the_title_do_not():
    found = slides(text("By me."), text("# Title\n\nWith $a$:\n\n$b$"))
    assert found == [("Title", "", "By me. With $a$ :"), ("Title", "$b$", "$b$")]
