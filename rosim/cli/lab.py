"""`rosim lab`: copy the course to a working folder and open JupyterLab there."""

import os
import shlex
import sysconfig
from argparse import Namespace
from importlib.resources import files
from pathlib import Path

from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from rosim.cli.folder import chapters, course, enclosing, update
from rosim.cli.ipynb import COURSE


def run(args: Namespace) -> int:
    folder, options = split_folder(args.others)
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for your copy of the course.")
    choices: dict[str, object] = {}
    if args.chapters is not None:
        choices["chapters"] = chapters(args.chapters)
    if args.solutions is not None:
        choices["solutions"] = args.solutions
    fresh = _notebooks(args.fresh) if args.fresh else []
    if folder != COURSE:  # An author edits the course itself.
        update(folder, choices, fresh)
    print(f"Your copy of the course is in {folder}.", flush=True)
    if not (args.copy_only or fresh):
        print("Keep this window open while you work. Ctrl-C stops JupyterLab.", flush=True)
        # Terminals and kernels inherit this, so `rosim verify` works with nothing activated.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        os.chdir(folder)  # Terminals open here, whatever the root is.
        LabApp.launch_instance([*course_options(folder), *options])
    return 0


def _notebooks(text: str) -> list[str]:
    found = [name for name in course() if Path(name).is_relative_to(text)]
    if not found:
        raise ValueError(f"For --fresh, name a notebook, such as {course()[1]}, or solutions.")
    return found


def split_folder(words: list[str]) -> tuple[Path, list[str]]:
    """The working folder and JupyterLab's options, told apart by the parser that Jupyter uses."""
    parser = KVArgParseConfigLoader(words, LabApp.aliases, LabApp.flags)
    parser.load_config()
    folders = parser.extra_args
    if len(folders) > 1:
        raise ValueError(
            f"Give one folder, not {len(folders)}: {folders}. A name with a space needs quotes."
        )
    folder = Path(folders[0]) if folders else enclosing(Path("rosim-course"))
    return folder.expanduser().resolve(), [word for word in words if word not in folders]


def course_options(folder: Path) -> list[str]:
    """How JupyterLab is set up for the course. Its token and its address keep their defaults."""
    first = next((name for name in course() if (folder / name).exists()), "")
    # Left to itself, Jupyter may start a login shell, which can reset the PATH.
    shell = "powershell.exe" if os.name == "nt" else os.environ.get("SHELL") or "sh"
    return [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{first}",
        "--Application.log_level=WARN",  # Or our news scrolls away. The address is still shown.
        "--ServerApp.allow_root=True",
        "--ServerApp.answer_yes=True",
        "--ServerApp.kernel_spec_manager_class=rosim.cli.kernel.ThisPython",
        "--MappingKernelManager.transport_encryption=auto",
        f"--ServerApp.terminado_settings=shell_command={shlex.quote(shell)}",
        f"--LabApp.user_settings_dir={folder / '.jupyter' / 'settings'}",
        f"--LabApp.workspaces_dir={folder / '.jupyter' / 'workspaces'}",
        # No requests for news, updates or the list of extensions.
        f"--LabApp.app_settings_dir={files('rosim.cli') / 'jupyterlab'}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
