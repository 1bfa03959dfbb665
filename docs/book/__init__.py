"""The Sphinx extension that makes the web book from the notebooks."""

import hashlib
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from book import chapters, contents, downloads, examples, figures, pages
from book.glossary import glossary
from rosim.files import write_whole

FRONT_PAGE, GLOSSARY = "docs/index", "docs/glossary"


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("book_address", "", "")
    # Sphinx reads every page again when the value of a setting changes.
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    app.add_config_value("book_code", hashlib.sha256(code).hexdigest(), "env")
    app.connect("env-get-outdated", lambda *_: [FRONT_PAGE, GLOSSARY])
    app.connect("source-read", write_page)
    app.connect("autodoc-process-docstring", examples.add_imports)
    app.connect("doctree-read", number_passages)
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": False}


def write_page(app: Sphinx, name: str, source: list[str]) -> None:
    root = Path(app.srcdir)
    if name.startswith("notebooks/"):
        source[0] = notebook_page(app, root / f"{name}.ipynb")
    elif name == GLOSSARY:
        source[0] = source[0].replace("<!-- terms -->", glossary(root))
    elif name == FRONT_PAGE:
        text = contents.with_every_page(source[0], root / "docs")
        source[0] = text.replace("{wheel}", downloads.wheel_name(app.config.release))


def notebook_page(app: Sphinx, path: Path) -> str:
    notebook = chapters.read(path)
    to_root = "../" * (len(path.relative_to(app.srcdir).parts) - 1)

    def render(output: nbformat.NotebookNode) -> str | None:
        picture = figures.picture_of(output)
        return picture and figures.figure_html(*picture, Path(app.outdir), to_root)

    pages.replace_outputs(notebook, render)
    pages.for_the_web(notebook, path, has_deck=False)
    return nbformat.writes(notebook)


def number_passages(app: Sphinx, doctree: nodes.document) -> None:
    """Give each paragraph and piece of code an address, for a search hit to lead to."""
    passages = doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.literal_block))
    for place, passage in enumerate(passages):
        passage["ids"] = passage["ids"] or [f"passage-{place}"]


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    root, book = Path(app.srcdir), Path(app.outdir)
    downloads.write_course(root, book / "downloads")
    address = app.config.book_address and app.config.book_address.rstrip("/") + "/"
    for name in app.env.found_docs:
        if name.startswith("notebooks/"):
            text = downloads.standalone(root / f"{name}.ipynb", root, address, app.config.release)
            write_whole(book / "_sources" / f"{name}.ipynb", text)
