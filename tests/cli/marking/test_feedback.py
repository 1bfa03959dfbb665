"""The students' pages and the class's."""

import json
from pathlib import Path

import pytest
from homework import RIGHT, SET, assign, hand_in, hand_out, mark, page

pytestmark = pytest.mark.usefixtures("classroom")


def test_reasons_are_given_and_counted_and_students_text_stays_text():
    hand_out()
    hand_in("s1", [f"{RIGHT[0]} - 7", "1"], "*so* $x$ <script>alert(1)</script>")
    hand_in("../<b>", [f"{RIGHT[0]} - 7", "2"])
    edited = json.dumps(hand_in("..<<b>", RIGHT)).replace("Say why", "<b>Say why")
    Path("in/2.ipynb").write_text(edited)
    mark(SET, "--feedback", "pages")
    pages = [path.read_text("utf-8") for path in Path("pages").rglob("*.html")]
    assert len(pages) == 4
    assert not any("<script>" in html or "<b>" in html for html in pages)
    assert '<em>so</em> <span class="tex' in Path("pages/class.html").read_text("utf-8")
    assert "✗ 0 of 2. One load is missing." in page("pages/students/for-s1.html")
    for words in ["2 × One load is missing.", "2 × Wrong, in a way", "<script>alert(1)</script>"]:
        assert words in page("pages/class.html")


def test_a_students_page_shows_each_question_as_the_notebook_does():
    source = SET.replace("Add to", "**Add** $x<7$ to").replace("in a line", "in <em>one</em> line")
    assign(source)
    hand_in("s1", RIGHT)
    mark(source, "--feedback", "pages")
    html = Path("pages/students/for-s1.html").read_text("utf-8")
    wording = '<strong>Add</strong> <span class="tex inline">$x&lt;7$</span> to <code>q2.x</code>'
    for part in [wording, "<em>one</em>", "<script data-mathjax"]:
        assert part in html
    assert len(html) < 300_000
