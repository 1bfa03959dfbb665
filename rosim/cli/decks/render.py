"""A notebook's Markdown, maths, code and results as HTML."""

import re
from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from rosim.cli.decks.player import PICTURES, as_player

NARROW = "screen and (max-aspect-ratio: 3/2)"
# What a cell shows when its last line draws: [<matplotlib.lines.Line2D ...>], Text(0.5, 1, "Up").
LEFT_BY_DRAWING = r"<(matplotlib\.|seaborn\.|Axes|\w+Container object)|^\[?Text\("


def _maths(latex: str, options: dict[str, Any]) -> str:
    latex = latex.replace("{aligned}", "{align*}")  # The converter knows only the second.
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # Its errors share no class, and carry no message.
        raise ValueError(f"The formula ${latex}$ cannot be read. Check its braces.") from error


_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# A dollar sign beside a space or a digit is money.
_DOLLARS = {"allow_space": False, "allow_digits": False, "double_inline": True}
_PARSER.use(dollarmath_plugin, renderer=_maths, **_DOLLARS)
_PARSER.use(amsmath_plugin, renderer=lambda latex: _maths(latex, {"display_mode": True}))
markdown, inline = _PARSER.render, _PARSER.renderInline


def blocks(cell: NotebookNode) -> list[SyntaxTreeNode]:
    source = cell.source
    for name, pasted in cell.get("attachments", {}).items():
        kind, content = next(iter(pasted.items()))
        source = source.replace(f"attachment:{name}", f"data:{kind};base64,{content}")
    return SyntaxTreeNode(_PARSER.parse(source)).children


def block(node: SyntaxTreeNode) -> str:
    return _PARSER.renderer.render(node.to_tokens(), _PARSER.options, {})


def in_parts(items: SyntaxTreeNode, most_words: int) -> list[str]:
    """A list, cut into as few short ones as will do, and then as evenly as it can be."""
    ways = (_cut(items, limit) for limit in range(most_words + 1))
    parts = min(ways, key=lambda parts: (len(parts), -min(map(len, parts))))
    return [f"<{items.tag}>{''.join(part)}</{items.tag}>" for part in parts]


def _cut(items: SyntaxTreeNode, most_words: int) -> list[list[str]]:
    parts: list[list[str]] = []
    words = most_words
    for place, item in enumerate(items.children, int(items.attrs.get("start", 1))):
        more = sum(len(token.content.split()) for token in item.to_tokens())
        if words + more > most_words or not parts:
            parts.append([])
            words = 0
        words += more
        parts[-1].append(block(item).replace("<li>", f'<li value="{place}">', 1))
    return parts


def code(source: str) -> str:
    """Each line is a block, so that one too long for the screen wraps with an indent."""
    style = HtmlFormatter(nowrap=True, noclasses=True)
    lines = highlight(re.sub(r"\n{3,}", "\n\n", source), PythonLexer(), style).splitlines()
    return f'<pre class="source">{"".join(f"<div>{line}</div>" for line in lines)}</pre>'


def results(cell: NotebookNode, url: str) -> list[tuple[str, str]]:
    """The title, if it has one, and the HTML of each output that is worth showing."""
    found = []
    for output in cell.outputs:
        data = output.get("data", {})
        text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
        if PICTURES in data:
            found.append((data[PICTURES]["title"], as_player(data[PICTURES], url, NARROW)))
        elif "text/html" in data:
            found.append(("", f'<div class="result">{data["text/html"]}</div>'))
        elif "image/png" in data or "image/jpeg" in data:
            kind = "image/png" if "image/png" in data else "image/jpeg"
            found.append(("", f'<img alt="{escape(text)}" src="data:{kind};base64,{data[kind]}">'))
        elif source := data.get("text/markdown") or data.get("text/latex"):
            found.append(("", markdown(source)))
        elif text.strip() and not re.search(LEFT_BY_DRAWING, text):
            # Lines are sized to stay whole, but a lone sentence may wrap.
            lengths = [len(line) for line in text.splitlines()]
            columns = f"--columns: {max(lengths) if len(lengths) > 1 else min(*lengths, 44)}"
            found.append(("", f'<pre class="result" style="{columns}">{escape(text)}</pre>'))
    return found
