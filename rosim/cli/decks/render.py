"""A notebook's Markdown, code and results as HTML."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Comment, Tag
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rosim.cli.decks.player import PICTURES
from rosim.cli.markup import markdown

# Of the forms that an output comes in, JupyterLab shows the first in this list. Ours goes before.
FORMS = (
    f"{PICTURES} text/html text/markdown text/latex image/svg+xml "
    "image/bmp image/png image/jpeg image/gif image/webp text/plain"
).split()
# What a drawing call returns: [<matplotlib.lines.Line2D ...>], (0.0, 100.0), Text(0.5, 1, "Up").
LEFT_BY_DRAWING = r"[<(\[{]|Text\(|array\(\[+<"


def parsed(html: str) -> Any:
    """The HTML as a tree, in which every tag is closed, so that none can reach a later slide."""
    never_closed = r"(?s)<!--(?!.*?-->).*"  # A browser hides the rest, but this parser would not.
    return BeautifulSoup(re.sub(never_closed, "", html), "html.parser")


def blocks(source: str, attachments: dict[str, Any]) -> list[Any]:
    """The paragraphs, headings, comments and other blocks of some Markdown, in order."""
    tree = parsed(markdown(source, trusted=True))
    for refused in tree.select("script, style"):  # JupyterLab takes them out too.
        refused.extract()
    for box in tree.select(":has(h1, h2, h3):not(li, ul, ol, blockquote, table, table *)"):
        box.unwrap()
    for image in tree.select("img[src^='attachment:']"):
        name = unquote(image["src"].removeprefix("attachment:"))
        for kind, content in attachments.get(name, {}).items():
            image["src"] = _image_url(kind, content)
    for listing in tree.select("pre:has(.language-python)"):
        listing.replace_with(parsed(code(listing.text)))
    found = [x for x in tree.contents if str(x).strip()]
    return [x if isinstance(x, Tag | Comment) else x.wrap(tree.new_tag("p")) for x in found]


def as_html(source: str) -> str:
    return "".join(str(block) for block in blocks(source, {}) if block.name)


def in_parts(items: Any, most_words: int) -> Iterator[str]:
    """The items of a list, cut before each item that would take its part past `most_words`."""
    part, words = "", 0
    for place, item in enumerate(items(recursive=False), int(items.get("start", 1))):
        item["value"] = place
        more = len(item.text.split())
        if part and words + more > most_words:
            yield part
            part, words = "", 0
        part += str(item)
        words += more
    yield part


def code(source: str) -> str:
    """Each line is a block, so that one too long for the screen wraps with an indent."""
    style = HtmlFormatter(nowrap=True, noclasses=True)
    lines = highlight(re.sub(r"\n{3,}", "\n\n", source), PythonLexer(), style).splitlines()
    return f'<pre class="source">{"".join(f"<div>{line}</div>" for line in lines)}</pre>'


def results(outputs: list[NotebookNode]) -> list[tuple[str, str]]:
    """The title, if it has one, and the HTML of each output that is worth showing."""
    found = []
    shown = [output.data for output in outputs if output.output_type == "display_data"]
    drawn = [data.get("text/plain") for data in shown if PICTURES in data]
    for output in outputs:
        data = output.get("data", {})
        text = data.get("text/plain", "")
        form = next((form for form in FORMS if form in data), "text/plain")
        if output.output_type == "execute_result" and drawn:
            is_left_over = form == "text/plain" and re.match(LEFT_BY_DRAWING, text)
            if is_left_over or text in drawn:  # A cell that ends in `fig` shows it twice.
                continue
        if output.get("name") == "stdout":
            text = output.text
        elif "ename" in output:  # The cell has the tag raises-exception.
            text = f"{output.ename}: {output.evalue}"
        if form == PICTURES:
            title = _with_maths(escape(data[form]["title"]))
            found.append((title, data[form]["html"]))
        elif html := _output(form, data.get(form, text)):
            found.append(("", html))
    return found


def _output(form: str, content: Any) -> str:
    if form.startswith("image/"):
        return f'<img alt="" src="{_image_url(form, content)}">'
    if form == "text/plain":
        text = re.sub(r"\x1b\[[\d;]*m", "", content)  # A terminal's colours.
        # Lines are sized to stay whole, but a lone sentence may wrap.
        columns = max(map(len, text.split("\n")))
        if "\n" not in text.strip():
            columns = min(columns, 44)
        html = f'<pre class="result" style="--columns: {columns}">{escape(text)}</pre>'
        return html if text.strip() else ""
    if form == "text/markdown":
        return as_html(content)
    tree = parsed(escape(content) if form == "text/latex" else content)
    if not tree.text.strip() and not tree.select(":not(style, link, script)"):
        return ""
    return f'<div class="result">{_with_maths(str(tree))}</div>'


def _with_maths(html: str) -> str:
    """Let the page look for formulas in this HTML, as JupyterLab does in an output."""
    return f'<span class="tex output">{html}</span>' if re.search(r"[$\\]", html) else html


def _image_url(kind: str, content: str) -> str:
    """A notebook keeps an image in base64, but may keep an SVG as it is."""
    if "<" in content:
        return f"data:{kind},{quote(content)}"
    return f"data:{kind};base64,{content}"
