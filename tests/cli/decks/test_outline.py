import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from rosim.cli.decks.outline import Outline
from rosim.cli.decks.player import PICTURES


def text(source, kind=None):
    return new_markdown_cell(source, metadata={"slideshow": {"slide_type": kind}})


def code(source, *outputs, kind=None, tags=()):
    metadata = {"slideshow": {"slide_type": kind}, "tags": list(tags)}
    return new_code_cell(source, outputs=list(outputs), metadata=metadata)


def printed(words):
    return new_output("stream", name="stdout", text=words)


def figure(title):
    frame = {"alt": "", "wide": "AA==", "narrow": "AA=="}
    pictures = {"title": title, "controls": [], "start": [], "frames": [frame]}
    return new_output("display_data", {PICTURES: pictures})


def outline(*cells):
    found = Outline("files", "Untitled")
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


def test_prices_are_not_maths_and_a_box_cannot_break_the_page():
    first, second = outline(text("From $5 to $10, or $n$.\n\n<div>\n\n- a\n\n## B\n\n</div>"))
    assert words(first.notes) == "From $5 to $10, or n ."
    assert "div" not in first.notes + second.notes


@pytest.mark.parametrize(
    ("source", "message"),
    [("<!-- slide result: A -->", "'slide output:'"), (r"$$\left( a^$$", "formula")],
)
def test_bad_markup_is_explained(source, message):
    with pytest.raises(ValueError, match=message):
        outline(text(source))


def test_aligned_equations_get_a_row_each():
    (slide,) = outline(text(r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$"))
    assert slide.body.count("<mtr>") == 2


@pytest.mark.parametrize(
    "source",
    ["It is\n$$\nx^2\n$$\nso.", "It is $$x^2$$ so.", "It is\n\\begin{align}\nx^2\n\\end{align}"],
)
def test_a_displayed_formula_gets_a_slide_with_no_blank_line_before_it(source):
    (slide,) = outline(text(f"## Part\n{source}"))
    assert slide.body.count("<msup>") == 1
    assert "It is" in slide.notes
    assert "It is" not in slide.body


@pytest.mark.parametrize(("lengths", "counts"), [([11] * 5, [3, 2]), ([20, 18, 10, 3], [2, 2])])
def test_a_list_is_cut_evenly(lengths, counts):
    items = "\n".join(f"- {'word ' * length}" for length in lengths)
    assert [slide.body.count("<li") for slide in outline(text(items))] == counts


@pytest.mark.parametrize(
    ("value", "body"),
    [
        ("(array([1.]),\n array([0., 1.]),\n <BarContainer object of 1 artists>)", "FIGURE"),
        ("array([<Axes: >, <Axes: >], dtype=object)", "FIGURE"),
        ("{'boxes': [<matplotlib.lines.Line2D at 0x1>]}", "FIGURE"),
        ("Text(0.5, 1.0, 'Up')", "FIGURE"),
        ("0.25", "0.25 FIGURE"),
    ],
)
def test_what_a_drawing_call_returns_is_left_out(value, body):
    returned = new_output("execute_result", {"text/plain": value})
    assert slides(code("x", returned, figure("Up"))) == [("Up", body, "")]
