"""`rosim lab`: copy the course to a working folder and open JupyterLab there."""

import argparse
import contextlib
import itertools
import os
import sysconfig
from importlib.resources import files
from pathlib import Path

from jupyterlab.labapp import LabApp

COURSE = Path(str(files("rosim.notebooks")))
LOOK = Path(str(files("rosim.course") / "jupyterlab"))
DEFAULT_FOLDER = "rosim-course"


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="rosim lab",
        usage="rosim lab [FOLDER] [JupyterLab's options]",
        description="Copy the course to a working folder and open it in JupyterLab. Files that "
        "are there already are never overwritten.",
        epilog="Other options, such as --no-browser and --port 9000, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="default: ./rosim-course")
    # Only JupyterLab knows which of its options take a value, so `lab` sorts them itself.
    parser.parse_known_args(words)
    lab(words)
    return 0


def lab(words: list[str]) -> None:
    """Do what `rosim lab WORDS` asks, and return when JupyterLab stops."""
    folder, options = split_folder(words)
    added = copy_course(folder)
    print(f"Your copy of the course is in {folder} ({len(added)} added).", flush=True)
    print("Keep this window open while you work. Ctrl-C stops JupyterLab.", flush=True)
    # JupyterLab's terminals inherit this, so `rosim verify` works there with nothing activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    LabApp.launch_instance([*course_options(folder), *options])


def split_folder(words: list[str]) -> tuple[Path, list[str]]:
    """The working folder and JupyterLab's options. The value of an option is never a folder.

    >>> folder, options = split_folder(["--port", "9000", "--no-browser", "week1"])
    >>> folder.name, options
    ('week1', ['--port', '9000', '--no-browser'])
    """
    folders: list[str] = []
    options: list[str] = []
    for before, word in itertools.pairwise(["", *words]):
        (options if word.startswith("-") or _takes_value(before) else folders).append(word)
    if len(folders) > 1:
        raise ValueError(
            f"Give one folder, not {len(folders)}: {folders}. A name with a space needs quotes."
        )
    return Path(folders[0] if folders else DEFAULT_FOLDER).expanduser().resolve(), options


def _takes_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word and word.lstrip("-") not in LabApp.flags


def copy_course(folder: Path) -> list[Path]:
    """Copy the notebooks that `folder` lacks, and list them. Nothing is overwritten."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for your copy of the course.")
    added = []
    for pattern in ("*.ipynb", "solutions/*.ipynb", "coursework/*.ipynb"):
        for source in sorted(COURSE.glob(pattern)):
            target = folder / source.relative_to(COURSE)
            target.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError), target.open("xb") as copy:
                copy.write(source.read_bytes())
                added.append(target)
    return added


def course_options(folder: Path) -> list[str]:
    """How JupyterLab is set up for the course. Its token and its address keep their defaults."""
    return [
        f"--ServerApp.root_dir={folder}",
        "--LabApp.default_url=/lab/tree/00_start_here.ipynb",
        "--ServerApp.allow_root=True",
        "--ServerApp.answer_yes=True",
        "--ServerApp.kernel_spec_manager_class=rosim.course.commands.kernel.ThisPython",
        "--MappingKernelManager.transport_encryption=auto",
        f"--LabApp.user_settings_dir={folder / '.jupyter' / 'settings'}",
        f"--LabApp.workspaces_dir={folder / '.jupyter' / 'workspaces'}",
        # No requests for news, updates or the list of extensions.
        f"--LabApp.app_settings_dir={LOOK}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
