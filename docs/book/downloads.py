"""What the book hands out: the whole course, its wheel, and notebooks that set themselves up."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from book import chapters
from rosim import datasets
from rosim._base.files import write_whole

ARCHIVE = "simulation-course"
# Files are chosen by name, so that nothing else in a teacher's folder is published with them.
PROJECT = """
    README.md CHANGELOG.md CITATION.cff LICENSE* pyproject.toml uv.lock environment.yml
    conftest.py .gitattributes .gitignore .ci/**/* .github/workflows/*.yml data/README.md data/*.py
    data/*.txt notebooks/*.ipynb notebooks/coursework/*.ipynb notebooks/solutions/*.ipynb
    notebooks/*.py notebooks/exercises/*.py benchmarks/**/*.py benchmarks/README.md scripts/*
    docs/*.md docs/*.py docs/*.gif docs/*.png docs/book/*.py docs/theme/**/* rosim/**/* tests/**/*
""".split()  # noqa: SIM905
SURVEY = "earnings"

# Not %pip, which prints in the first run only, so that `rosim verify` would find a difference.
SET_UP = """\
# In a hosted service such as Colab, this cell installs the course's package.
import importlib.util
import subprocess
import sys
{imports}
if importlib.util.find_spec("rosim") is None:{check}
    command = [sys.executable, "-m", "pip", "install", {source}]
    pip = subprocess.run(command, capture_output=True, text=True)
    if pip.returncode:
        raise RuntimeError(f"Could not install {{command[-1]}}\\n{{pip.stderr}}")"""
# A notebook names no version, since it is kept for longer than the book keeps a wheel.
REQUIREMENTS = "downloads/requirements.txt"
UPLOADED = {
    "imports": "from glob import glob\n",
    "check": """
    wheels = glob("rosim-*.whl")
    if not wheels:
        raise FileNotFoundError(
            "Upload the course's package, as the text above says, and run this cell again. "
            "It is a file whose name begins with rosim and ends in .whl."
        )""",
    "source": "max(wheels)",
}
WHAT_TO_UPLOAD = """\
**In Colab or another hosted service, upload one more file first.** On the front page of the book \
that this notebook came from, under *Run it yourself*, click *the course's package*. That saves a \
file whose name begins with `rosim` and ends in `.whl`. Upload it beside this notebook, without \
unzipping or renaming it. In Colab, click the folder icon on the left and drag the file there.

If you have installed the course on your own computer, there is nothing to upload."""
# The front page's words on the package, by whether the book knows its address.
HOSTED = {
    True: "Its first code cell fetches and installs",
    False: "Beside it, upload one more file, which its first code cell installs:",
}


def project_files(root: Path) -> list[Path]:
    """The project's files, relative to its folder. The survey's terms keep it out."""
    patterns = PROJECT + [f"data/{name}.csv" for name in datasets.NAMES]
    found = {path.relative_to(root) for each in patterns for path in root.glob(each)}
    return sorted(
        path
        for path in found
        if (root / path).is_file()
        and path.name != f"{SURVEY}.csv"
        and not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts)
    )


def write_course(root: Path, folder: Path) -> None:
    """Write the archive, and build the wheel from the same files."""
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary) / ARCHIVE
        for path in project_files(root):
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / path, copy / path)
        shutil.make_archive(str(folder / ARCHIVE), "zip", temporary, ARCHIVE)
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
        done = subprocess.run([*build, copy], cwd=temporary, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"The course's wheel could not be built:\n{done.stdout}{done.stderr}")


def wheel_name(version: str) -> str:
    return f"rosim-{version}-py3-none-any.whl"


def write_requirements(book: Path, address: str, version: str) -> None:
    """Tell pip, at an address that never changes, where today's wheel is."""
    write_whole(book / REQUIREMENTS, urljoin(address, f"downloads/{wheel_name(version)}") + "\n")


def place_of(notebook: Path) -> str:
    """Where the book keeps a notebook's download. Solutions share their chapter's file name."""
    ending = "_solutions" if notebook.parent.name == "solutions" else ""
    return f"downloads/{notebook.stem}{ending}.ipynb"


def standalone(path: Path, root: Path, address: str) -> str:
    """A notebook that works away from the course's folder, given the book's address.

    A book that does not know its address can only ask for the wheel to be uploaded.
    """
    notebook = chapters.read(path)
    if address:
        page = urljoin(address, path.relative_to(root).as_posix())
        code = SET_UP.format(check="", imports="", source=f'"-r", "{address}{REQUIREMENTS}"')
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _linked_to_the_book(cell.source, page)
    else:
        code = SET_UP.format(**UPLOADED)
    first = next(i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    skip = {"slideshow": {"slide_type": "skip"}}
    notebook.cells.insert(first, new_code_cell(code, id="install", metadata=skip))
    if not address:
        notebook.cells.insert(first, new_markdown_cell(WHAT_TO_UPLOAD, id="upload", metadata=skip))
    return nbformat.writes(notebook) + "\n"


def _linked_to_the_book(text: str, page: str) -> str:
    link = r"\]\(([\w./-]+)\.(?:ipynb|md)(?=[)#])"
    return re.sub(link, lambda found: f"]({urljoin(page, found[1])}.html", text)
