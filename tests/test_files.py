"""A file is the old one or the new one, whole, whatever stops the write."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rosim._base import files
from rosim._base.files import write_whole
from rosim.cli.marking.replacing import check_out

posix = pytest.mark.skipif(os.name != "posix", reason="needs ulimit, modes, links or pipes")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "marks.csv").write_text("old")
    return tmp_path / "marks.csv"


def test_text_is_utf8_with_its_own_line_ends(old):
    write_whole(old, "Zoë\r\n✓\n")
    assert [path.read_bytes() for path in old.parent.iterdir()] == ["Zoë\r\n✓\n".encode()]


@posix
def test_a_write_past_the_size_limit_keeps_the_old_file(old):
    code = (
        "import pathlib, runpy, sys\n"
        "runpy.run_path(sys.argv[1])['write_whole'](pathlib.Path(sys.argv[2]), 'x' * 10**5)"
    )
    limited = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", sys.executable, "-B", "-c", code]
    run = subprocess.run([*limited, files.__file__, old], capture_output=True, text=True)
    assert run.stderr.endswith(f"File too large: '{old}'\n")
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_ctrl_c_keeps_the_old_file(old, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(old, "new")
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_a_read_only_file_is_refused(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write any file.
    with pytest.raises(PermissionError, match=r"read-only.*marks\.csv"):
        write_whole(old, "new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("name", ["missing/marks.csv", "."])
def test_an_error_names_the_users_path(tmp_path, name):
    with pytest.raises(OSError, match=tmp_path.name) as error:
        write_whole(tmp_path / name, "new")
    assert Path(error.value.filename) == tmp_path / name


@posix
def test_a_link_stays_a_link_and_a_private_file_private(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    write_whole(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


@posix
def test_a_pipe_is_refused_as_a_destination_even_with_force(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(ValueError, match="Choose another name"):
        check_out(pipe, force=True)
