"""Which slides a notebook makes, and what is on each. docs/slides.md gives the rules."""

import re
from dataclasses import dataclass, field
from html import escape

from markdown_it.tree import SyntaxTreeNode
from nbformat import NotebookNode

from rosim.cli.decks import render

# <!-- slide code: Headline, and perhaps lines for the body --> and whatever follows.
MARK = re.compile(r"<!--\s*slide(?: +(\w+))? *:(.*?)(?:\n(.*?))?-->(.*)", re.S | re.I)
LEFT_OUT = ("Exercises", "New terms")
PROSE = ("paragraph", "html_block", "hr")
MOST_WORDS, MOST_LINES = 45, 8


@dataclass
class Slide:
    headline: str
    body: str = ""
    notes: str = ""
    kind: str = "unmarked"
    """Where the headline came from. An "unmarked" slide has only the heading of its section."""


@dataclass
class Outline:
    """The slides so far. The last one is `waiting` while it has nothing to look at."""

    url: str
    section: str
    slides: list[Slide] = field(default_factory=list)
    waiting: bool = False
    choice: str | None = None

    def add_cell(self, cell: NotebookNode) -> None:
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if cell.cell_type == "markdown":
            for block in render.blocks(cell):
                self.add_block(block, kind)
        elif cell.cell_type == "code" and kind not in ("skip", "notes") and self.is_open:
            self.add_code(cell, kind)

    @property
    def is_open(self) -> bool:
        return self.section not in LEFT_OUT

    def add_block(self, block: SyntaxTreeNode, kind: str | None) -> None:
        text = render.block(block)
        if block.tag in ("h1", "h2") or (block.type == "heading" and self.is_open):
            self.section = render.block(block.children[0])
        if kind == "skip" or not self.is_open:
            return
        if kind == "notes":
            self.note(text)
        elif block.type == "heading":
            self.start(Slide(self.section, kind="title" if block.tag == "h1" else "unmarked"))
        elif block.type == "html_block" and (mark := MARK.match(text.strip())):
            self.add_mark(*mark.groups(""))
        elif block.type in ("bullet_list", "ordered_list"):
            for part in render.in_parts(block, MOST_WORDS):
                self.show(part, kind)
        elif text.startswith("<blockquote>\n<p><strong>Guess first.</strong>"):
            self.show(text.replace("<strong>Guess first.</strong>", ""), kind, "Guess first")
        elif block.type not in PROSE or kind == "fragment" or re.search("<img|<table", text):
            self.show(text, kind)
        elif block.type == "html_block":  # Its closing tag may fall on another slide.
            self.note(re.sub("<[^>]*>", " ", text))
        else:
            for formula in re.findall('<math[^>]* display="block".*?</math>', text, re.S):
                self.show(formula, kind)
            self.note(text)

    def add_mark(self, choice: str, headline: str, body: str, rest: str) -> None:
        if choice not in ("", "code", "output"):
            raise ValueError(f"Write 'slide:', 'slide code:' or 'slide output:', not {choice!r}.")
        slide = Slide(render.inline(headline.strip()), kind="marked")
        if self.waiting and self.slides[-1].kind == "unmarked":
            slide.notes = self.slides.pop().notes
        self.start(slide)
        self.choice = choice
        self.note(render.markdown(rest))
        if body.strip():
            self.show(render.markdown(body), None)

    def add_code(self, cell: NotebookNode, kind: str | None) -> None:
        results = render.results(cell, self.url)
        is_drawing = "hide-input" in cell.metadata.get("tags", [])
        is_brief = not is_drawing and len(cell.source.splitlines()) <= MOST_LINES
        is_asked_for = self.choice is not None or kind == "fragment"
        if not results and (is_drawing or not is_asked_for):
            return
        has_figure = any("<img" in result for _, result in results)
        by_default = self.choice != "output" and is_brief and not has_figure
        shows_code = by_default or self.choice == "code" or not results
        title, body = "", render.code(cell.source) if shows_code else ""
        for its_title, result in results:
            if "<img" in result and "<img" in body:
                self.show(body, kind, title)
                title, body, kind = "", "", None
            title, body = title or escape(its_title), body + result
        self.show(body, kind, title)

    def start(self, slide: Slide) -> None:
        self.slides.append(slide)
        self.waiting, self.choice = slide.kind != "title", None

    def show(self, body: str, kind: str | None, title: str = "") -> None:
        """Put a thing on the slide that waits for one, or else on a new slide."""
        is_fragment = kind == "fragment" and self.slides
        if not self.waiting and not is_fragment:
            self.start(Slide(self.section))
        slide = self.slides[-1]
        if title and slide.kind == "unmarked" and not slide.body:
            slide.headline, slide.kind = title, "titled"
        elif title and title != slide.headline:
            body = f'<p class="caption">{title}</p>{body}'
        slide.body += f'<div class="fragment">{body}</div>' if is_fragment else body
        self.waiting, self.choice = False, None

    def note(self, text: str) -> None:
        if not self.slides:
            self.start(Slide(self.section))
        self.slides[-1].notes += text
