"""Run a notebook in this Python, whatever other kernels are installed."""

import asyncio
import logging
import os
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

FAILS = "The notebook does not run in a clean kernel."
PATIENCE = 15
"""Seconds before a cell that is still running is shown."""


class ThisPython(KernelSpecManager):
    """With no folder to search, Jupyter offers only the Python that it is running in."""

    kernel_dirs: Any = ()


def execute(notebook: NotebookNode, folder: Path, **env: str) -> dict[str, Any]:
    """Run every cell in place, and return the state of each widget that they made.

    The kernel starts in `folder`, with `env` among its variables. A ValueError says that a cell
    failed, or that the kernel died.
    """
    kernel = AsyncKernelManager(kernel_spec_manager=ThisPython())
    kernel.transport_encryption = "auto"  # Set afterwards, as older versions would refuse it.
    client = NotebookClient(notebook, km=kernel, record_timing=False, coalesce_streams=True)
    # A progress bar depends on the machine's speed, so it must not be saved.
    env = os.environ | {"TQDM_DISABLE": "1"} | env
    # ZeroMQ cannot use the kind of loop that Windows makes by default.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(_run_cells(client, kernel, cwd=folder, env=env))
    return client.widget_state


async def _run_cells(client: NotebookClient, kernel: AsyncKernelManager, **start: object) -> None:
    """`client.execute`, except that Ctrl-C kills the kernel and raises KeyboardInterrupt."""
    task = asyncio.current_task()
    assert task is not None
    try:
        await client.async_start_new_kernel(**start)
        await client.async_start_new_kernel_client()
        for index, cell in enumerate(client.nb.cells):
            slow = "Still running this cell. It can take a minute. Ctrl-C stops it."
            slow += f"\n\n{quoted(cell)}\n"
            notice = task.get_loop().call_later(PATIENCE, logging.getLogger(__name__).warning, slow)
            await client.async_execute_cell(cell, index, client.code_cells_executed + 1)
            notice.cancel()
    except CellExecutionError as error:
        # An error in showing a result is named only among the cell's outputs.
        shown = next((output for output in cell.outputs if "ename" in output), error)
        cause = f"{shown.ename}: {shown.evalue}"
        raise ValueError(f"{FAILS} This cell fails with {cause}\n\n{quoted(cell)}") from None
    except DeadKernelError:
        if task.cancelling():  # Ctrl-C cancels the task, which nbclient takes for a dead kernel.
            raise asyncio.CancelledError from None
        raise ValueError(
            f"{FAILS} The kernel died, perhaps of an array too large for the memory."
        ) from None
    finally:
        if kernel.has_kernel:
            await kernel.shutdown_kernel(now=bool(task.cancelling()))
        if client.kc is not None:
            client.kc.stop_channels()


def quoted(cell: NotebookNode) -> str:
    """Enough of a cell to know it by."""
    return "\n".join(f"    {line}" for line in cell.source.splitlines()[:8])
