import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from rosim.cli.markup import markdown, tex_script


def parsed(source, **options):
    return BeautifulSoup(markdown(source, **options), "html.parser")


@pytest.mark.parametrize(
    ("before", "formula", "after", "kind"),
    [
        ("a ", r"$ \bar x $", "", "inline"),
        ("2", r"$\sigma$", "3", "inline"),
        ("| a | b |\n|-|-|\n| ", "$P(A|B)$", " | c |", "inline"),
        ("*", "$a_1 * b_1 * c$", "*", "inline"),
        ("", r"$\text{ if x<y}$", "", "inline"),
        ("", r"$\text{if $x$ costs \$5}$", "", "inline"),
        ("", r"\\(a_1\\)", "", "inline"),
        (r"`$` \$5 \\$6 @@0@@ ", "$x$", " $7\n\n$8", "inline"),
        ("```\n$a$\n```\n", "$x$", "", "inline"),
        ("It is\n", "$$\na\n- b\n=\nc\n$$", "\nso.", "display"),
        ("", r"\\[a_1\\]", "", "display"),
        ("- ", "\\begin{align*}\na &= 1 \\\\\nb &= 2\n\\end{align*}", "", "display"),
    ],
)
def test_a_formula_is_found_and_left_whole(before, formula, after, kind):
    (found,) = parsed(before + formula + after).select(".tex")
    assert (found.text, found["class"]) == (formula, ["tex", kind])


def test_what_is_no_formula_stays_as_it_was_written():
    assert parsed(r"`$a$` \$5 \\$6 @@0@@ $7").text.strip() == "$a$ $5 $6 @@0@@ $7"
    assert parsed('![$a"b$](x.png)', trusted=True).img["alt"] == '$a"b$'


def test_only_trusted_text_keeps_its_html_images_and_macros():
    source = r"<b>a</b> ![b](https://example.org/b.png) $\def\le{\ge}$"
    assert [tag.name for tag in parsed(source, trusted=True).p()] == ["b", "img", "span"]
    assert [tag.name for tag in parsed(source).p()] == ["a"]


BITS = ["<img src=x onerror=y>", "<script>", "<!--", "-->", "[a](", "![a](", ")", "<", ">", '"']
BITS += ["javascript:x", "file:x", "https://a.org", "$", "$$", "`", "```", "\n", "\n\n", " ", "\\"]
BITS += ["@@0@@", "@\\@0@@", "&#106;avascript:x"]


@given(st.lists(st.sampled_from(BITS), max_size=12))
def test_untrusted_text_makes_no_tag_or_link_of_its_own(bits):
    for tag in parsed("".join(bits))():
        assert tag.name in ("a", "blockquote", "br", "code", "p", "pre", "span")
        assert set(tag.attrs) <= {"class", "href", "title"}
        assert re.match("https://|#?$", tag.get("href", "#"))


def test_only_a_page_with_a_formula_carries_the_script():
    assert tex_script(markdown('For $5, `class="tex "`.')) == ""
    assert 0 < len(tex_script(markdown("$x$"), small=True)) < 200_000
