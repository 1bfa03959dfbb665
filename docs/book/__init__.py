"""The Sphinx extension that makes the web book from the notebooks."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from book import (
    chapters,
    contents,
    downloads,
    examples,
    figures,
    glossary,
    pages,
    runs,
    search,
    sliders,
)
from rosim._base.files import write_whole
from rosim.cli.decks import deck
from rosim.datasets import local_earnings

FRONT_PAGE = "docs/index"
FRONT_CHAPTER = 5


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("book_address", "", "")
    app.add_config_value("book_run", "*", "env")
    app.add_config_value("book_tools", "", "env")
    app.connect("config-inited", configure)
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("env-get-outdated", lambda *_: [FRONT_PAGE, glossary.PAGE])
    app.connect("env-before-read-docs", run_chapters)
    app.connect("source-read", write_page)
    app.connect("autodoc-process-docstring", examples.add_imports)
    app.connect("doctree-read", search.collect)
    app.connect("doctree-resolved", glossary.lead_to_passages)
    app.connect("html-page-context", contents.lead_on_from_solutions)
    app.connect("build-finished", finish)
    return {"parallel_read_safe": False}


def configure(app: Sphinx, config: Config) -> None:
    config.html_static_path += [str(deck.HERE / "player.js"), str(deck.HERE / "player.css")]
    app.add_js_file("player.js")
    app.add_css_file("player.css")
    # Sphinx reads every page again when this setting changes.
    root = Path(app.srcdir)
    tools = runs.digest(root, "docs/book/*.py", "rosim/cli/decks/*", "rosim/cli/markup.*")
    has_survey = bool(local_earnings(root / "notebooks"))
    config.book_tools = f"{tools} {runs.surroundings(root)} {has_survey}"


def run_of(app: Sphinx, path: Path) -> NotebookNode | None:
    """None unless the notebook is one of the chapters that this build runs."""
    if not (chapters.is_chapter(path) and path.match(f"{app.config.book_run}*")):
        return None
    return runs.executed(path, Path(app.srcdir))


def run_chapters(app: Sphinx, _env: BuildEnvironment, names: list[str]) -> None:
    """Fill the cache two chapters at a time, since pages are read one by one."""
    paths = [Path(app.srcdir) / f"{name}.ipynb" for name in names if name.startswith("notebooks/")]
    glossary.directive(Path(app.srcdir))  # Report a broken convention before the slow runs.
    for path in paths:
        pages.for_the_web(chapters.read(path), path, has_deck=False)
    with ThreadPoolExecutor(2) as pool:
        for _ in pool.map(lambda path: run_of(app, path), paths):
            pass


def write_page(app: Sphinx, name: str, source: list[str]) -> None:
    root = Path(app.srcdir)
    if name.startswith("notebooks/"):
        source[0] = notebook_page(app, root / f"{name}.ipynb")
    elif name == glossary.PAGE:
        source[0] = source[0].replace("<!-- terms -->", glossary.directive(root))
    elif name == FRONT_PAGE:
        source[0] = front_page(app, source[0])


def with_pictures(app: Sphinx, path: Path, run: NotebookNode | None) -> NotebookNode:
    notebook = chapters.read(path)
    to_root = "../" * (len(path.relative_to(app.srcdir).parts) - 1)
    figures.move_to_files(notebook, Path(app.outdir), to_root)
    sliders.bring_to_life(notebook, run, path, f"{to_root}slides/{path.stem}_files")
    return notebook


def notebook_page(app: Sphinx, path: Path) -> str:
    run, decks = run_of(app, path), Path(app.outdir) / "slides"
    has_deck = run is not None and chapters.number(path) > 0
    if has_deck:
        deck.write_deck(run, path, decks)
    if run is not None:
        sliders.save_pictures(run, decks / f"{path.stem}_files")
    notebook = with_pictures(app, path, run)
    pages.for_the_web(notebook, path, has_deck)
    return nbformat.writes(notebook)


def front_page(app: Sphinx, text: str) -> str:
    root = Path(app.srcdir)
    path = next(p for p in chapters.find_chapters(root) if chapters.number(p) == FRONT_CHAPTER)
    slider = sliders.first_process(with_pictures(app, path, run_of(app, path)), path)
    text = contents.with_every_page(text, root / "docs")
    text = text.replace("{hosted}", downloads.HOSTED[bool(app.config.book_address)])
    text = text.replace("{wheel}", downloads.wheel_name(app.config.release))
    return text.replace("<!-- slider -->", f"```{{raw}} html\n{slider}\n```")


def finish(app: Sphinx, error: Exception | None) -> None:
    if not error:
        search.write_index(app)
        write_downloads(app)


def write_downloads(app: Sphinx) -> None:
    root, book = Path(app.srcdir), Path(app.outdir)
    downloads.write_course(root, book / "downloads")
    address = app.config.book_address and app.config.book_address.rstrip("/") + "/"
    downloads.write_requirements(book, address, app.config.release)
    for name in app.env.found_docs:
        if name.startswith("notebooks/"):
            path = root / f"{name}.ipynb"
            text = downloads.standalone(path, root, address)
            write_whole(book / downloads.place_of(path), text)
