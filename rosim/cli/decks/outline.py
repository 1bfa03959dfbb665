"""Which slides a notebook makes, and what is on each. docs/slides.md gives the rules."""

import re
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from rosim.cli.decks import render
from rosim.cli.markup import DEFINES

# The comment <!-- slide code: Headline, and perhaps lines for the body -->
MARK = re.compile(r"\s*slide(?: +(\w+))? *:([^\n]*)(.*)", re.S | re.I)
# A formula that draws nothing, since each of its lines defines a macro.
MACROS = re.compile(rf"\$+(\s*{DEFINES.pattern}.*+)+\s*\$*")
MARKED = ("marked", "code", "output")
LEFT_OUT = ("Exercises", "New terms")
TO_LOOK_AT = r"<(audio|blockquote|iframe|img|pre|svg|table|video)\b"
GUESS = "<strong>Guess first.</strong>"
MOST_WORDS, MOST_LINES = 45, 8


@dataclass
class Slide:
    headline: str
    body: str = ""
    notes: str = ""
    kind: str = "unmarked"
    """Where the headline came from: one of MARKED, the notebook's "title", or a figure that is
    "titled". An "unmarked" slide has only the heading of its section."""


@dataclass
class Outline:
    """The slides so far."""

    section: str
    slides: list[Slide] = field(default_factory=list)
    waiting: str = ""
    """The kind of the last slide, until it has something to look at."""
    macros: str = ""
    """Every formula that defines one, since its own cell may be in no slide."""

    def add_cell(self, cell: NotebookNode) -> None:
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if cell.cell_type == "markdown":
            for block in render.blocks(cell.source, cell.get("attachments", {})):
                self.add_block(block, kind)
        elif cell.cell_type == "code" and kind not in ("skip", "notes") and self.is_open:
            self.add_code(cell, kind)

    @property
    def is_open(self) -> bool:
        return self.section not in LEFT_OUT

    def add_block(self, block: Any, kind: str | None) -> None:
        is_heading = re.fullmatch(r"h\d", str(block.name))
        if block.name in ("h1", "h2") or (is_heading and self.is_open):
            self.section = block.decode_contents()
        for formula in block.select(".tex") if block.name else []:
            if DEFINES.search(formula.text):
                self.macros += str(formula)
        if kind == "skip" or not self.is_open:
            return
        text = str(block)
        if not block.name:
            if kind != "notes" and (mark := MARK.match(text)):
                self.add_mark(*mark.groups(""))
        elif kind == "notes":
            self.note(text)
        elif is_heading:
            self.start(Slide(self.section, kind="title" if block.name == "h1" else "unmarked"))
        elif block.name in ("ul", "ol"):
            for part in render.in_parts(block, MOST_WORDS):
                self.show(f"<{block.name}>{part}</{block.name}>", kind)
        elif text.startswith(f"<blockquote>\n<p>{GUESS}"):
            self.show(text.replace(GUESS, ""), kind, "Guess first")
        elif kind == "fragment" or re.search(TO_LOOK_AT, text):
            self.show(text, kind)
        else:
            for formula in block.select(".tex"):
                stands_alone = "display" in formula["class"] or formula.text == block.text
                if stands_alone and not MACROS.fullmatch(formula.text):
                    self.show(str(formula), kind)
            self.note(text)

    def add_mark(self, choice: str, headline: str, body: str) -> None:
        if choice not in ("", "code", "output"):
            raise ValueError(f"Write 'slide:', 'slide code:' or 'slide output:', not {choice!r}.")
        (heading,) = render.blocks(f"# {headline}", {})
        self.start(Slide(heading.decode_contents(), kind=choice or "marked"))
        if body.strip():
            self.show(render.as_html(body), None)

    def add_code(self, cell: NotebookNode, kind: str | None) -> None:
        results = render.results(cell.outputs)
        is_drawing = "hide-input" in cell.metadata.get("tags", [])
        is_brief = not is_drawing and len(cell.source.splitlines()) <= MOST_LINES
        is_asked_for = self.waiting in MARKED or kind == "fragment"
        if not results and (is_drawing or not is_asked_for):
            return
        has_figure = any("<img" in result for _, result in results)
        by_default = self.waiting != "output" and is_brief and not has_figure
        shows_code = by_default or self.waiting == "code" or not results
        title, body = "", render.code(cell.source) if shows_code else ""
        for its_title, result in results:
            if "<img" in result and "<img" in body:
                self.show(body, kind, title)
                title, body, kind = "", "", None
            title, body = title or its_title, body + result
        self.show(body, kind, title)

    def start(self, slide: Slide) -> None:
        """A mark takes the place of a bare heading, and the title that of the words before it."""
        takes_over = slide.kind in MARKED or (slide.kind == "title" and len(self.slides) == 1)
        if takes_over and self.waiting == "unmarked":
            slide.notes = self.slides.pop().notes
        self.slides.append(slide)
        self.waiting = slide.kind

    def show(self, body: str, kind: str | None, title: str = "") -> None:
        """Put a thing on the slide that waits for one, or else on a new slide."""
        is_fragment = kind == "fragment" and self.slides
        if self.waiting in ("", "title") and not is_fragment:
            self.start(Slide(self.section))
        slide = self.slides[-1]
        if title and self.waiting == "unmarked":
            slide.headline, slide.kind = title, "titled"
        elif title and title != slide.headline:
            body = f'<p class="caption">{title}</p>{body}'
        slide.body += f'<div class="fragment">{body}</div>' if is_fragment else body
        self.waiting = ""

    def note(self, text: str) -> None:
        if not self.slides:
            self.start(Slide(self.section))
        self.slides[-1].notes += text
