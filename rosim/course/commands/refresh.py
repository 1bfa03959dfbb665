"""Run a notebook from a clean kernel, and save its outputs in a form that repeats exactly."""

import argparse
import asyncio
import os
import re
import sys
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from rosim.course.commands.kernel import ThisPython
from rosim.datasets import local_earnings
from rosim.files import write_whole

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
NO_EARNINGS = (
    "the 1990 earnings file is not on this machine. rosim.datasets.load('earnings') downloads "
    "it, or set ROSIM_DATA to the folder that holds it"
)


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim refresh",
        description="Run each notebook in a clean kernel and replace its saved outputs.",
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        default=[Path("notebooks")],
        metavar="PATH",
        help="a notebook, or a folder of them (default: ./notebooks)",
    )
    return 0 if refresh_all(parser.parse_args(words).paths) else 1


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in place, in this Python whatever other kernels are installed."""
    kernel = AsyncKernelManager(kernel_spec_manager=ThisPython(), transport_encryption="auto")
    client = NotebookClient(
        notebook,
        km=kernel,
        record_timing=False,
        coalesce_streams=True,
        store_widget_state=False,
        resources={"metadata": {"path": str(folder)}},
    )
    asyncio.run(_run_cells(client, kernel))


async def _run_cells(client: NotebookClient, kernel: AsyncKernelManager) -> None:
    """`client.execute`, except that Ctrl-C kills the kernel and raises KeyboardInterrupt."""
    task = asyncio.current_task()
    assert task is not None
    try:
        # A progress bar depends on the machine's speed, so it must not be saved.
        await client.async_start_new_kernel(env=os.environ | {"TQDM_DISABLE": "1"})
        await client.async_start_new_kernel_client()
        for index, cell in enumerate(client.nb.cells):
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
    except DeadKernelError:
        if task.cancelling():  # Ctrl-C cancels the task, which nbclient takes for a dead kernel.
            raise asyncio.CancelledError from None
        raise
    finally:
        if kernel.has_kernel:
            await kernel.shutdown_kernel(now=bool(task.cancelling()))
        if client.kc is not None:
            client.kc.stop_channels()


def refresh(path: Path) -> None:
    """Replace a notebook's saved outputs. If a cell fails, the file is left as it was."""
    notebook = nbformat.read(path, as_version=4)
    execute(notebook, path.parent)
    notebook.metadata.update(METADATA)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)  # The times of a run in JupyterLab.
        for output in cell.get("outputs", []):
            # A saved widget has no kernel behind it, and would hide the picture beside it.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    write_whole(path, nbformat.writes(notebook) + "\n")


def refresh_all(paths: list[Path]) -> bool:
    """Refresh these notebooks and all in these folders. Whether none of them failed."""
    succeeded = True
    for path in find_notebooks(paths):
        try:
            print(f"{path}: {_refresh_and_report(path)}", flush=True)
        except (CellExecutionError, DeadKernelError, nbformat.ValidationError, ValueError) as error:
            reason = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            print(f"{path}: FAILED, and left as it was\n{reason}", file=sys.stderr, flush=True)
            succeeded = False
    return succeeded


def _refresh_and_report(path: Path) -> str:
    if lacks_earnings(path):
        return f"skipped, because {NO_EARNINGS}"
    before = path.read_bytes()
    refresh(path)
    return "unchanged" if path.read_bytes() == before else "updated"


def find_notebooks(paths: list[Path]) -> list[Path]:
    """The notebooks named, and those in the folders named, leaving out hidden folders."""
    found = []
    for path in paths:
        inside = sorted(path.rglob("*.ipynb")) if path.is_dir() else []
        inside = [p for p in inside if not any(x[0] == "." for x in p.relative_to(path).parts)]
        if not inside and not (path.is_file() and path.suffix == ".ipynb"):
            raise FileNotFoundError(f"There is no notebook at {path}. Name one, or its folder.")
        found += inside or [path]
    return found


def lacks_earnings(path: Path) -> bool:
    """Whether running this notebook would have to download the earnings survey."""
    cells = nbformat.read(path, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    return bool(re.search(r"""(load|path)\(["']earnings["']""", code)) and not local_earnings()
