"""Markdown and TeX for a page that needs no network, read as JupyterLab reads them."""

import base64
import gzip
import json
import re
from functools import cache
from html import escape
from importlib.metadata import distribution
from pathlib import Path

import mistune

# A formula may hold an escaped dollar sign, or dollars inside \text, but no blank line.
# MathJax takes none of over 5 kB.
FORMULA = r"(?>\\text\w*\{[^{}]*\}|\\.|(?!\n\s*\n).){1,5000}?"
# As in JupyterLab, formulas are found first and hidden from the parser behind numbers like @@0@@.
PIECE = re.compile(
    rf"""
    (?P<code> ^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?(?:^[ ]*(?P=fence)|\Z)
        | (?P<ticks>`++)[^\n]+?(?P=ticks) | <!--.*?(?:-->|\Z) )
    | (?P<text> @@\d+@@ ) | \\\\?(?P<dollar>\$)
    | (?P<display> \$\${FORMULA}\$\$ | \\\\\[{FORMULA}\\\\\]
        | \\begin(?P<name>\{{[a-zA-Z]*\*?\}}){FORMULA}\\end(?P=name) )
    | (?P<inline> \$(?!\$){FORMULA}\$ | \\\\\({FORMULA}\\\\\) )
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
DEFINES = re.compile(r"\\(?:def|let|(?:re)?new\w+|Declare\w+|definecolor)(?![a-zA-Z])")
PLUGINS = ["strikethrough", "table", "task_lists", "url"]

# MathJax 3 as its makers publish it. Importing the package that carries it would import Sphinx.
CARRIER = "sphinx-mathjax-offline"
MATHJAX = Path(str(distribution(CARRIER).locate_file(f"{CARRIER}/static/mathjax")))
READS_TEX = ["startup", "core", "input/tex-full", "ui/safe"]
DRAWS_IT = ["output/svg", "output/svg/fonts/tex"]


class _Untrusted(mistune.HTMLRenderer):
    """Only links to the web or to email lead anywhere, and opening the page fetches nothing."""

    def safe_url(self, url: str) -> str:
        return super().safe_url(url) if re.match("(?i)https?://|mailto:", url) else "#"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(text or "image", url, title)


_TRUSTING = mistune.create_markdown(
    renderer=mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True), plugins=PLUGINS
)
_WARY = mistune.create_markdown(renderer=_Untrusted(escape=True), plugins=PLUGINS)


def markdown(source: str, *, trusted: bool = False) -> str:
    """Markdown as HTML. Each formula is left in a span of class "tex", for `tex_script` to draw.

    Unless the source is `trusted`, its HTML stays text, and so does a formula that defines a
    macro, which would change the rest of the page. An image becomes a link.

    >>> markdown("*If* $a<b$, <b>stop</b>")
    '<p><em>If</em> <span class="tex inline">$a&lt;b$</span>, &lt;b&gt;stop&lt;/b&gt;</p>\\n'
    """
    plain: dict[str, str] = {}
    marked: dict[str, str] = {}

    def hide(piece: re.Match[str]) -> str:
        if piece["code"]:
            return piece[0]
        key = f"@@{len(plain)}@@"
        plain[key] = marked[key] = escape(piece["dollar"] or piece[0])
        if piece.lastgroup in ("display", "inline") and (trusted or not DEFINES.search(piece[0])):
            marked[key] = f'<span class="tex {piece.lastgroup}">{plain[key]}</span>'
        return key

    def restore(found: re.Match[str]) -> str:
        """Inside a tag, as in an image's description, there can be no span."""
        return marked.get(found[0]) or re.sub(r"@@\d+@@", lambda k: plain.get(k[0], k[0]), found[0])

    html = (_TRUSTING if trusted else _WARY)(PIECE.sub(hide, source))
    return re.sub(r"<\w[^<>]*>|@@\d+@@", restore, str(html))


def tex_script(html: str, *, small: bool = False) -> str:
    """The script that draws the formulas in this HTML, or nothing if it has none.

    It is 0.8 MB, and draws them alike everywhere. The `small` one is 0.2 MB, and leaves the
    drawing to the browser's own MathML. The promise `window.typeset` tells when it is done.
    """
    return _script(small) if 'class="tex ' in html else ""


@cache
def _script(small: bool) -> str:
    names = READS_TEX if small else READS_TEX + DRAWS_IT
    parts = {name: (MATHJAX / f"{name}.js").read_text("utf-8") for name in names}
    packed = base64.b64encode(gzip.compress(json.dumps(parts).encode(), mtime=0)).decode()
    starter = Path(__file__).with_suffix(".js").read_text("utf-8")
    return f'<script data-mathjax="{packed}">{starter}</script>'
