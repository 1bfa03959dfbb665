"""The manual's examples run as written, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("docs/methods.md", "160 clusters"),
        ("docs/contributing.md", "root mean square"),
        ("README.md", blocks(ROOT / "README.md", "text")[0]),
    ],
    ids=["methods", "contributing", "readme"],
)
def test_examples_run(page, printed, capsys):
    for code in blocks(ROOT / page, "python"):
        exec(code, {})
    assert printed in capsys.readouterr().out


def test_the_first_analysis_gives_the_numbers_of_its_sentence():
    names = {}
    for code in blocks(ROOT / "docs/walkthrough.md", "python"):
        exec(code, names)
    result = names["result"]
    assert [round(number) for number in (result.estimate, *result.interval())] == [12, 5, 18]


def test_links_lead_to_files():
    links = [
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not (link[0].parent / link[1]).exists()] == []
