"""Faults in a committed notebook that nbval would pass over."""

import html
import json
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rosim.cli.ipynb import WIDGET_VIEW, find_notebooks

COURSE = Path(__file__).parents[1] / "notebooks"
PICTURE = re.compile(r"base64,[A-Za-z0-9+/=]+")
LOCAL_PATH = re.compile(
    r"(?<![\w/.<:])/(home|Users|root|tmp|var|usr|opt|mnt|private|work|srv)/"
    r"|\b[A-Z]:\\|site-packages|ipykernel_\d|file://"
)


def faults(notebook):
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    counts = [cell.execution_count for cell in code]
    found = set()
    if None in counts:
        found.add("unexecuted")
    elif counts != list(range(1, len(code) + 1)):
        found.add("out of order")
    if "widgets" in notebook.metadata:
        found.add("saved widget")
    for cell in notebook.cells:
        marks = " ".join([cell.source, *cell.metadata.get("tags", [])])
        if re.search(r"(?i)nbval[-_]|pytest[-_]validate|raises-exception|skip-execution", marks):
            found.add("exempt from nbval")
        if cell.cell_type == "markdown" and "![](" in cell.source:
            found.add("no alt text")
        found.update(fold_faults(cell))
        for output in cell.get("outputs", []):
            found.update(output_faults(output))
    return found


def fold_faults(cell):
    """The book and the decks fold by the tag, JupyterLab and Colab each by a key of its own."""
    tagged = "hide-input" in cell.metadata.get("tags", [])
    in_lab = cell.metadata.get("jupyter", {}).get("source_hidden", False)
    in_colab = cell.metadata.get("cellView") == "form"
    if not tagged == in_lab == in_colab:
        yield "not folded everywhere"
    # JupyterLab shows the first line of a folded cell.
    if tagged and not cell.source.startswith("# "):
        yield "fold with no comment"


def output_faults(output):
    data = output.get("data", {})
    texts = [str(value) for kind, value in data.items() if not kind.startswith("image/")]
    if LOCAL_PATH.search(PICTURE.sub("", " ".join([output.get("text", ""), *texts]))):
        yield "local path"
    if output.get("name") == "stderr" or output.output_type == "error":
        yield "stderr"
    if "%|" in data.get("text/plain", ""):
        yield "progress bar"
    if WIDGET_VIEW in data:
        yield "saved widget"
    if any(kind.startswith("image/") for kind in data) and "<img" not in data.get("text/html", ""):
        yield "no alt text"
    for image in re.findall(r"<img[^>]*>", data.get("text/html", "")):
        alt = html.unescape("".join(re.findall(r'alt="([^"]*)"', image)))
        # With nothing written, the alt text repeats the titles that the digest's line holds.
        if alt in data.get("text/plain", ""):
            yield "no alt text"


@pytest.mark.parametrize(
    "path", find_notebooks([COURSE]), ids=lambda path: path.relative_to(COURSE).as_posix()
)
def test_the_notebook_was_saved_by_a_clean_run(path):
    nbformat.validate(json.loads(path.read_text(encoding="utf-8")))
    assert faults(nbformat.read(path, as_version=4)) == set(), "Mend it, then run rosim refresh."


def ran(*outputs, count=1, source="x", **metadata):
    return new_code_cell(source, execution_count=count, outputs=list(outputs), metadata=metadata)


def folded(source="# Draw the girls\nx", **changes):
    metadata = {"tags": ["hide-input"], "jupyter": {"source_hidden": True}, "cellView": "form"}
    return ran(source=source, **metadata | changes)


def printed(text, name="stdout"):
    return new_output("stream", name=name, text=text)


def figure(alt):
    image = f'<img alt="{alt}" src="data:image/png;base64,AA+/tmp/AA==">'
    return new_output("display_data", {"text/html": image, "text/plain": "<Figure: Girls [0a]>"})


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        ([ran(), ran(count=None)], "unexecuted"),
        ([ran(count=2), ran(count=1)], "out of order"),
        ([ran(), ran(count=3)], "out of order"),
        ([ran(printed("Read /home/s1001/data.csv"))], "local path"),
        ([ran(new_output("execute_result", {"text/plain": r"'C:\Users\s1001'"}))], "local path"),
        ([ran(printed("A warning", "stderr"))], "stderr"),
        ([ran(new_output("display_data", {WIDGET_VIEW: {"model_id": "0"}}))], "saved widget"),
        ([ran(new_output("display_data", {"text/plain": "coverage: 96%|###|"}))], "progress bar"),
        ([ran(figure(""))], "no alt text"),
        ([ran(figure("Girls"))], "no alt text"),
        ([ran(new_output("display_data", {"image/png": "AA=="}))], "no alt text"),
        ([new_markdown_cell("![](girls.png)")], "no alt text"),
        ([ran(source="# NBVAL_IGNORE_OUTPUT\nx")], "exempt from nbval"),
        ([ran(tags=["nbval-skip"])], "exempt from nbval"),
        ([folded(tags=[])], "not folded everywhere"),
        ([folded(jupyter={})], "not folded everywhere"),
        ([folded(cellView="code")], "not folded everywhere"),
        ([folded(source="x")], "fold with no comment"),
    ],
)
def test_each_fault_is_caught(cells, fault):
    assert faults(new_notebook(cells=cells)) == {fault}


def test_saved_widget_state_is_caught():
    assert faults(new_notebook(metadata={"widgets": {}})) == {"saved widget"}


def test_a_sound_notebook_has_no_faults():
    cells = [ran(figure("A mound near 195.")), ran(printed("girls/births = 0.49"), count=2)]
    assert faults(new_notebook(cells=cells)) == set()


def test_a_cell_that_is_folded_everywhere_has_no_faults():
    assert faults(new_notebook(cells=[folded()])) == set()
