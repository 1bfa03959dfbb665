"""A notebook as a web reader sees it. The notebook's own file is never changed."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from book import chapters, downloads, listings
from book.chapters import ConventionError

# A sentence that tells a learner to fill a blank, which the book does not show.
ABOUT_BLANKS = re.compile(r"(?:[A-Z](?:[^.\n]|\.(?=\w))*?)(?:three dots|`\.\.\.`)[^.\n]*\. ?")
RUN_IT = "../docs/index.md#run-it-yourself"


def for_the_web(notebook: NotebookNode, path: Path, has_deck: bool) -> None:
    """Rewrite a notebook's cells. `path` is where it came from."""
    for step in (_drop_slide_marks, _drop_blanks, _fold_drawing, _join_folds, _link_exercises):
        notebook.cells = step(notebook.cells, path)
    _add_links_under_title(notebook.cells[0], path, has_deck)
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"


def _drop_slide_marks(cells: list[NotebookNode], path: Path) -> list[NotebookNode]:
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"<!--.*?-->", "", cell.source, flags=re.DOTALL).strip()
    return cells


def _drop_blanks(cells: list[NotebookNode], path: Path) -> list[NotebookNode]:
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = ABOUT_BLANKS.sub("", cell.source)
        elif cell.cell_type == "code":
            given = listings.without_blanks(cell.source)
            if given is not None:
                cell.source, cell.outputs = given, []
        if "three dots" in cell.source + str(cell.get("outputs")):
            raise ConventionError(
                f"{path}: a web reader has no three dots to replace. Write a blank as "
                f"`name = ...`, and speak of it in a sentence of its own. See:\n{cell.source}"
            )
    return [cell for cell in cells if cell.source.strip()]


def _fold_drawing(cells: list[NotebookNode], path: Path) -> list[NotebookNode]:
    """In a chapter, a cell that draws is folded. In solutions, all the code is the answer."""
    for cell in cells:
        if cell.cell_type == "code":
            if chapters.is_chapter(path) and listings.draws(cell.source):
                cell.metadata.setdefault("tags", []).append("hide-input")
            cell.source = listings.without_alt_text(cell.source)
    return cells


def _join_folds(cells: list[NotebookNode], path: Path) -> list[NotebookNode]:
    """A drawing function and the cell that calls it need only one fold."""
    joined = cells[:1]
    for cell in cells[1:]:
        last = joined[-1]
        if _is_folded(last) and not last.outputs and _is_folded(cell):
            cell.source = f"{joined.pop().source}\n\n\n{cell.source}"
        joined.append(cell)
    return joined


def _is_folded(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and "hide-input" in cell.metadata.get("tags", [])


def _link_exercises(cells: list[NotebookNode], path: Path) -> list[NotebookNode]:
    if chapters.is_chapter(path):
        numbers = chapters.solved_exercises(path)
        here, there, words = "exercise", "solution", "Solution to exercise {}"
    elif path.parent.name == "solutions":
        numbers = chapters.solved_exercises(path.parents[1] / path.name)
        here, there, words = "solution", "exercise", "Back to exercise {}"
    else:
        return cells
    linked, ending = [], []
    for cell in _split_at_headings(cells):
        if cell.cell_type == "markdown" and re.match("#{1,3} ", cell.source):
            linked, ending = linked + ending, []
            if (found := chapters.EXERCISE.match(cell.source)) and found[1] in numbers:
                label = found[1].replace(".", "-")
                cell.source = f"({here}-{label})=\n{cell.source}"
                link = f"[{words.format(found[1])}](#{there}-{label})"
                ending = [new_markdown_cell("{.onward}\n" + link)]
        linked.append(cell)
    return linked + ending


def _split_at_headings(cells: list[NotebookNode]) -> list[NotebookNode]:
    split = []
    for cell in cells:
        if cell.cell_type == "markdown":
            parts = re.split(r"\n\n(?=#{2,3} )", cell.source)
            split += [new_markdown_cell(part) for part in parts]
        else:
            split.append(cell)
    return split


def _add_links_under_title(first: NotebookNode, path: Path, has_deck: bool) -> None:
    title, _, rest = first.source.partition("\n")
    if first.cell_type != "markdown" or not title.startswith("# "):
        raise ConventionError(f"{path}: begin the notebook with its title, as in '# 2. Twins'.")
    up = "" if chapters.is_chapter(path) else "../"
    links = [
        f'<a href="{up}../{downloads.place_of(path)}" download>Download notebook</a>',
        f"[How to run it]({up}{RUN_IT})",
    ]
    if has_deck:
        deck = f'href="../slides/{path.stem}.html"'
        links[:0] = [f"<a {deck}>Slides</a>", f"<a {deck} download>Download slides</a>"]
    first.source = f"{title}\n\n{{.companions}}\n{' '.join(links)}\n{rest}"
