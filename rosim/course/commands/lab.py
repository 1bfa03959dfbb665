"""`rosim lab`: copy the course to a working folder and open JupyterLab there."""

import argparse
import itertools
import os
import re
import shlex
import sysconfig
from importlib.resources import files
from pathlib import Path

from jupyterlab.labapp import LabApp

from rosim.course.commands.folder import COURSE, course, update


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim lab",
        usage="rosim lab [FOLDER] [options]",
        description="Copy the course to FOLDER (default: ./rosim-course), and open it in "
        "JupyterLab. A notebook that you have changed is never touched.",
        epilog="Other options, such as --no-browser and --port 9000, go to JupyterLab.",
    )
    add = parser.add_argument
    add("--chapters", type=_chapters, metavar="0-5,11", help="these only, or all; remembered")
    add("--solutions", action=argparse.BooleanOptionalAction, help="remembered too")
    add("--fresh", type=_notebooks, default=[], metavar="NAME", help="get a notebook again")
    add("--copy-only", action="store_true", help="do not start JupyterLab")
    ours, rest = parser.parse_known_args(words)
    folder, options = split_folder(rest)
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for your copy of the course.")
    choices = {"chapters": ours.chapters, "solutions": ours.solutions}
    if folder != COURSE:  # An author edits the course itself.
        for news in update(folder, {k: v for k, v in choices.items() if v is not None}, ours.fresh):
            print(news)
    print(f"Your copy of the course is in {folder}.", flush=True)
    if not (ours.copy_only or ours.fresh):
        print("Keep this window open while you work. Ctrl-C stops JupyterLab.", flush=True)
        # Terminals and kernels inherit this, so `rosim verify` works with nothing activated.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        os.chdir(folder)  # Terminals open here, whatever the root is.
        LabApp.launch_instance([*course_options(folder), *options])
    return 0


def _chapters(text: str) -> list[int] | str:
    last = max(int(name[:2]) for name in course() if name[:2].isdigit())
    parts = [re.fullmatch(r" *(\d+)(?:-(\d+))? *", part) for part in text.split(",")]
    spans = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
    if len(spans) == len(parts) and all(low <= high <= last for low, high in spans):
        return sorted({number for low, high in spans for number in range(low, high + 1)})
    if text != "all":
        raise argparse.ArgumentTypeError(f"give chapters from 0 to {last}, as in 0-5,11, or all")
    return text


def _notebooks(text: str) -> list[str]:
    if found := [name for name in course() if Path(name).is_relative_to(text)]:
        return found
    raise argparse.ArgumentTypeError(f"name a notebook, such as {course()[1]}, or solutions")


def split_folder(words: list[str]) -> tuple[Path, list[str]]:
    """The working folder and JupyterLab's options. The value of an option is never a folder."""
    folders: list[str] = []
    options: list[str] = []
    for before, word in itertools.pairwise(["", *words]):
        (options if word.startswith("-") or _takes_value(before) else folders).append(word)
    if len(folders) > 1:
        raise ValueError(
            f"Give one folder, not {len(folders)}: {folders}. A name with a space needs quotes."
        )
    return Path(folders[0] if folders else "rosim-course").expanduser().resolve(), options


def _takes_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word and word.lstrip("-") not in LabApp.flags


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
        "--ServerApp.kernel_spec_manager_class=rosim.course.commands.kernel.ThisPython",
        "--MappingKernelManager.transport_encryption=auto",
        f"--ServerApp.terminado_settings=shell_command={shlex.quote(shell)}",
        f"--LabApp.user_settings_dir={folder / '.jupyter' / 'settings'}",
        f"--LabApp.workspaces_dir={folder / '.jupyter' / 'workspaces'}",
        # No requests for news, updates or the list of extensions.
        f"--LabApp.app_settings_dir={files('rosim.course') / 'jupyterlab'}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
