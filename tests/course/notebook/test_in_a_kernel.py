"""What `setup` does to a real kernel: its errors, its word on NumPy, and its figures' export."""

import base64
import os
import re

import nbconvert
import pytest
from jupyter_client.manager import KernelManager
from nbformat.v4 import new_code_cell, new_notebook, output_from_msg

from rosim.cli.kernel import ThisPython


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Run a cell and return its outputs."""
    home = tmp_path_factory.mktemp("home")
    manager = KernelManager(kernel_spec_manager=ThisPython())
    manager.start_kernel(cwd=home, env=os.environ | {"ROSIM_DATA": ""})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(120)

    def run(code, watched=False):
        messages = []
        client.execute_interactive(code, output_hook=messages.append, allow_stdin=watched)
        shown = ("stream", "display_data", "execute_result", "error")
        return [output_from_msg(message) for message in messages if message["msg_type"] in shown]

    prepare = "import pathlib, pooch, rosim, numpy as np, matplotlib.pyplot as plt"
    assert run(f"{prepare}\npooch.os_cache = pathlib.Path\nrosim.setup()") == []
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def error_of(outputs):
    (error,) = outputs
    return re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback)).splitlines()


def test_our_error_shows_the_learners_lines_and_the_message(run):
    lines = error_of(run("def get(name):\n    return rosim.datasets.load(name)\nget('x')"))
    assert lines[:3] == ["----> 3 get('x')", "----> 2 return rosim.datasets.load(name)", ""]
    assert lines[3].startswith("ValueError: The data set's name must be one of")
    assert len(lines) == 4


def test_with_no_network_the_survey_gives_a_few_lines(run):
    offline = "def offline(*_):\n    raise ConnectionError\npooch.retrieve = offline\n"
    lines = error_of(run(offline + "rosim.datasets.load('earnings')"))
    assert len(lines) <= 7
    assert "beside this notebook" in lines[-1]


@pytest.mark.parametrize(
    "code",
    [
        "raise ValueError('mine')",
        "rosim.simulate(lambda rng: 1 / 0, 5, rng=1)",
        "rosim._base.inputs.state_of(None)",  # A slip inside rosim, which it did not raise itself.
        "%xmode Verbose\nrosim.datasets.load('x')",
    ],
)
def test_other_errors_keep_their_traceback(run, code):
    lines = error_of(run(code)[-1:])
    run("%xmode Context")
    assert "Traceback (most recent call last)" in lines[1]


def test_another_numpy_is_mentioned_once_and_only_to_a_person(run):
    def setup(version, watched=True):
        code = f"real, np.__version__ = np.__version__, {version!r}\nrosim.setup()"
        return "".join(out.text for out in run(code + "\nnp.__version__ = real", watched))

    assert setup("2.1.3") == setup("2.6.0", watched=False) == ""
    assert re.search(r"NumPy 2\.6,.*last digits", setup("2.6.0"))
    assert setup("2.6.1") == ""
    assert "NumPy 2.10," in setup("2.10.0")


@pytest.fixture(scope="module")
def drawn(run):
    cells = [
        "plt.plot([1, 2])\nrosim.show('A rising line.')",
        "plt.plot([2, 1])\nplt.title('Mine');",
    ]
    return new_notebook(cells=[new_code_cell("", outputs=run(code)) for code in cells])


@pytest.mark.parametrize("exporter", [nbconvert.HTMLExporter, nbconvert.MarkdownExporter])
def test_an_exported_page_has_each_figure_once_with_its_alt_text(drawn, exporter):
    page, _ = exporter().from_notebook_node(drawn)
    assert re.findall('<img alt="([^"]*)"', page) == ["A rising line.", "Mine"]
    assert page.count(drawn.cells[0].outputs[0].data["image/png"]) == 1


def test_latex_has_each_figure_and_no_digest(drawn):
    source, resources = nbconvert.LatexExporter().from_notebook_node(drawn)
    pictures = [base64.b64decode(cell.outputs[0].data["image/png"]) for cell in drawn.cells]
    included = re.findall(r"\\adjustimage.*\{(output.*png)\}", source)
    assert [resources["outputs"][name] for name in included] == pictures
    assert "<Figure" not in source
