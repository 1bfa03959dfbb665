"""The kernel that runs the course: this Python, whatever others are installed."""

from jupyter_client.kernelspec import KernelSpecManager
from traitlets import default


class ThisPython(KernelSpecManager):
    """With no folder to search, Jupyter offers only the Python that it is running in."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []
