"""Kernels for nbval that are forked from one process, so the libraries are imported only once.

Each notebook still gets a process of its own, in which rosim has not been imported.
"""

import multiprocessing
import os
import signal
import threading

from jupyter_client.manager import KernelManager

# ipywidgets is not among them, since it looks for the kernel when it is imported.
LIBRARIES = ["ipykernel.debugger", "ipykernel.kernelapp", "pytest"]
LIBRARIES += ["formulaic", "matplotlib.pyplot", "pandas", "scipy.stats"]


class ForkedKernelManager(KernelManager):
    """As much of a manager as nbval uses."""

    def start_kernel(self, cwd, **_):
        self.write_connection_file()
        forks = multiprocessing.get_context("forkserver")
        forks.set_forkserver_preload(LIBRARIES)
        self.process = forks.Process(target=serve, args=(self.connection_file, cwd))
        self.process.start()

    def is_alive(self):
        return self.process.is_alive()

    def interrupt_kernel(self):
        os.kill(self.process.pid, signal.SIGINT)

    def shutdown_kernel(self, **_):
        self.process.kill()
        self.process.join()
        self.cleanup_connection_file()


def serve(connection_file, folder):
    import matplotlib
    import pandas as pd
    from ipykernel.kernelapp import IPKernelApp

    # What these two choose when they are imported inside a kernel.
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    pd.set_option("display.max_columns", 20)
    os.chdir(folder)
    threading.Thread(target=end_with_pytest, daemon=True).start()
    IPKernelApp.launch_instance(["-f", connection_file, "--quiet"])


def end_with_pytest():
    multiprocessing.parent_process().join()
    os._exit(1)
