"""The course on Colab's versions. `run`, beside this file, makes the environment and starts it.

Only the kernel and the `rosim` command come from that environment. pandas 2 prints types in its
own way, so outputs are compared by their numbers and their figures' digests.
"""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from course.coursework.test_coursework import SOLUTIONS, solved
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient

from rosim.cli.refresh import NO_EARNINGS, lacks_earnings
from rosim.course.coursework.record import MIME

ROOT = Path(__file__).parents[2]
COLAB = ROOT / "_build" / "colab" / "bin"
NOTEBOOKS = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("notebooks/coursework/*.ipynb")])
DIGEST_OR_NUMBER = re.compile(r"\[[0-9a-f]{12}\]|(?<![\w.])-?\d[\d.]*(?:e[-+]\d+)?")


class ColabKernel(KernelManager):
    kernel_spec = KernelSpec(
        argv=[str(COLAB / "python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    )


@contextmanager
def running(notebook, folder):
    """Run every cell, away from the project's folder, and leave the kernel alive."""
    kernel = ColabKernel(transport="ipc", ip=str(folder / "kernel"))
    client = NotebookClient(notebook, km=kernel, timeout=600, coalesce_streams=True)
    with client.setup_kernel(cwd=folder, cleanup_kc=True):
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        yield client


def numbers(cell):
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs]
    warned = [out.text for out in cell.outputs if out.get("name") == "stderr"]
    return cell.source, DIGEST_OR_NUMBER.findall("\n".join(texts)), warned


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_gives_its_saved_numbers(path, tmp_path):
    if lacks_earnings(path):
        pytest.skip(NO_EARNINGS)
    saved, fresh = nbformat.read(path, as_version=4), nbformat.read(path, as_version=4)
    with running(fresh, tmp_path):
        pass
    pairs = zip(saved.cells, fresh.cells, strict=True)
    results = [(numbers(old), numbers(new)) for old, new in pairs if old.cell_type == "code"]
    changed = [
        f"{old[0]}\nsaved: {old[1:]}\nfresh: {new[1:]}" for old, new in results if old != new
    ]
    assert not changed, "\n\n".join(changed)


SLIDER = """
import ipywidgets, matplotlib.pyplot as plt, rosim
assert ipywidgets.__version__.startswith("7.") and "site-packages" in rosim.__file__
rosim.setup()
rosim.slider(lambda slope: plt.plot([0, slope]), slope=[1, 2], alt="A line.")
"""


def test_a_slider_moves(tmp_path):
    """Send what a browser sends when the handle is dragged, and wait for the new picture."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLIDER)])
    with running(notebook, tmp_path) as client:
        live, still = notebook.cells[0].outputs
        view = live.data["application/vnd.jupyter.widget-view+json"]
        assert view["model_id"] in client.widget_state
        assert "slope = 1" in still.data["text/html"]
        (handle,) = [k for k, state in client.widget_state.items() if "_options_labels" in state]
        drag = {"comm_id": handle, "data": {"method": "update", "state": {"index": 1}}}
        client.kc.shell_channel.send(client.kc.session.msg("comm_msg", drag))
        while "slope = 2" not in (reply := str(client.kc.get_iopub_msg(timeout=60)["content"])):
            pass
        assert "data:image/png;base64," in reply


def test_hand_ins_are_marked_here_and_there(tmp_path):
    """Nobody has seen whether Colab saves an output of a type it does not know, so none is kept."""
    (handed_in := tmp_path / "handed_in").mkdir()
    for number in SOLUTIONS:
        notebook = solved(number, "s1001")
        with running(notebook, tmp_path):
            pass
        for output in (out for cell in notebook.cells for out in cell.get("outputs", [])):
            output.get("data", {}).pop(MIME, None)
        nbformat.write(notebook, handed_in / f"set{number}.ipynb")
    for place, command in enumerate(["rosim", COLAB / "rosim"]):
        marks = tmp_path / f"marks{place}.csv"
        subprocess.run([command, "mark", handed_in, "--out", marks], check=True)
        scores = pd.read_csv(marks).set_index("set")["total"]
        assert scores.to_dict() == {number: len(SOLUTIONS[number]) for number in SOLUTIONS}
