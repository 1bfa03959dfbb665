"""What unit tests, doctests and notebook tests share."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import nbval.kernel
import numpy as np
import pandas as pd
import pytest
from forked_kernels import ForkedKernelManager

from rosim.course.notebook.messages import SAME_DRAWS
from rosim.datasets import local_earnings

OTHER_DRAWS = not np.__version__.startswith(tuple(f"{series}." for series in SAME_DRAWS))


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")
    matplotlib.use("agg")
    # Kernels inherit these. A progress bar depends on the machine's speed, and a notebook runs in
    # its own folder, where a relative path to the earnings file would lead nowhere.
    os.environ["TQDM_DISABLE"] = "1"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The workers already fill the cores.
    if earnings := local_earnings():
        os.environ["ROSIM_DATA"] = str(earnings)
    if os.name == "posix":
        # Two workers that start kernels at once can pick the same free port. Socket files cannot.
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        sockets = {"transport": "ipc", "ip": f"{folder.name}/kernel"}
        # macOS's own libraries are not safe to fork.
        manager = ForkedKernelManager if sys.platform == "linux" else nbval.kernel.KernelManager
        nbval.kernel.KernelManager = partial(manager, **sockets)


def pytest_collectstart(collector):
    """Only the course's notebooks were saved with another NumPy. A test's own are compared."""
    if OTHER_DRAWS and collector.path.is_relative_to(Path(__file__).parent / "notebooks"):
        collector.compare_outputs = False


def pytest_terminal_summary(terminalreporter):
    if OTHER_DRAWS:
        terminalreporter.line(
            f"NumPy {np.__version__} draws other numbers than {SAME_DRAWS[-1]}, so the saved "
            "outputs of the course's notebooks are not compared."
        )


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """Files that are named one by one run with no workers to wait for."""
    return 0 if all(Path(arg.split("::")[0]).is_file() for arg in config.args) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
    for path in {item.path for item in items if item.path.suffix == ".ipynb"}:
        from rosim.cli.refresh import NO_EARNINGS, lacks_earnings

        if lacks_earnings(path):
            for item in items:
                if item.path == path:
                    item.add_marker(pytest.mark.skip(reason=NO_EARNINGS))


@pytest.fixture(autouse=True)
def _undo_display_settings():
    with plt.rc_context(), pd.option_context("display.float_format", None):
        yield
    plt.close("all")
