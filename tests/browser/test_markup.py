"""The script that draws formulas, on a page of its own."""

import pytest

from rosim.cli.markup import markdown, tex_script

SOURCE = r"""$\newcommand{\R}{\mathbb{R}}$ Is \$5 in $\R$, or \\(\frac12\\)?

$$\boldsymbol{\beta} = \binom{n}{k} \sqrt{x} \text{ if x<y} \tag{1}$$

\begin{eqnarray} a &=& \require{cancel}\cancel{b} \label{a} \end{eqnarray}

$$a \\ b \tag{2} \label{b}$$ $$c \tag{2} \label{b}$$

$\href{javascript:alert(1)}{x}$"""


@pytest.mark.parametrize("small", [False, True])
def test_formulas_are_drawn_with_no_network(browser, tmp_path, small):
    body, file = markdown(SOURCE, trusted=True), tmp_path / "page.html"
    script = tex_script(body, small=small)
    file.write_text(f'<!doctype html><meta charset="utf-8">{script}{body}<p>$5 or $6', "utf-8")
    page, asked = browser.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    page.evaluate("typeset")
    assert asked == [file.as_uri()]
    assert page.locator("mjx-container > " + ("math" if small else "svg")).count() == 8
    text = page.inner_text("body")
    assert ["\\" in text, text.count("$")] == [False, 3]
    assert page.locator("merror, [data-mjx-error], [fill=red], [mathcolor=red]").count() == 0
    assert page.locator("[href^=javascript]").count() == 0
    assert page.locator("mi:text('ℝ')" if small else "[data-c='211D']").count() == 1
    rows = page.locator("mtr" if small else "[data-mml-node$=tr]")
    assert rows.count() == 6  # One for each of three tags, one for eqnarray, and two for the break.
    page.close()
