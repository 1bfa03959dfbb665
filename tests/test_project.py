"""The project's shape: which way imports run, and what its environments agree on."""

import ast
import re
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import pytest
from packaging import tags
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from rosim.course.notebook.messages import SAME_DRAWS

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
CONDA = (ROOT / "environment.yml").read_text(encoding="utf-8")
LOCK = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))["package"]
JUPYTER = ("IPython", "ipykernel", "ipywidgets", "jupyter", "nbclient", "nbformat")
BASE = ("_base", "tables")


def layer(module):
    """Imports may reach the same layer or a lower one."""
    if module.startswith(("rosim.course", "rosim.cli", *JUPYTER)):
        return 2
    return int(module.startswith("rosim.") and module.split(".")[1] not in BASE)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path.name} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in (ROOT / "rosim").rglob("*.py")
    }
    del modules["rosim.__init__"], modules["rosim.__main__"]
    pairs = [(name, other) for name, path in modules.items() for other in imported_by(path)]
    assert {layer(name) for name, _ in pairs} == {0, 1, 2}
    assert [(name, other) for name, other in pairs if layer(other) > layer(name)] == []


@pytest.mark.parametrize(
    ("files", "banned"),
    [
        ("schemes/*.py", ("rosim.stats", "rosim.resampling")),
        ("batches.py", ("rosim.stats", "rosim.schemes", "rosim.resampling")),
        ("dense.py", ("rosim.stats", "rosim.resampling")),
        ("peaks.py", ("rosim.stats", "rosim.resampling")),
        ("nulls.py", ("rosim.stats", "rosim.resampling")),
        ("stats/*.py", ("rosim.schemes", "rosim.nulls", "rosim.resampling")),
        ("resampling/intervals.py", ("rosim.schemes", "rosim.stats")),
        ("resampling/notes.py", ("rosim.schemes", "rosim.stats")),
        ("plot.py", ("rosim.simulation",)),
    ],
)
def test_what_must_not_know_of_what(files, banned):
    imported = [name for path in (ROOT / "rosim").glob(files) for name in imported_by(path)]
    assert imported
    assert [name for name in imported if name.startswith(banned)] == []


def test_importing_rosim_loads_no_heavy_library():
    code = "import sys, rosim.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("matplotlib", "scipy", "formulaic", "tqdm", "pooch", *JUPYTER)
    assert "rosim" in loaded
    assert [name for name in loaded if name.startswith(heavy)] == []


def linux(machine):
    names = ["manylinux1", "manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(5, 29))]
    return [f"{name}_{machine}" for name in names]


# sys.platform, the machine, the wheels that it can install, and its versions of Python 3.
PLATFORMS = {
    "Linux": ("linux", "x86_64", linux("x86_64"), range(11, 16)),
    "ARM Linux": ("linux", "aarch64", linux("aarch64"), range(11, 16)),
    "Intel Mac": ("darwin", "x86_64", [*tags.mac_platforms((11, 0), "x86_64")], range(11, 16)),
    "Apple Mac": ("darwin", "arm64", [*tags.mac_platforms((12, 0), "arm64")], range(11, 16)),
    "Windows": ("win32", "AMD64", ["win_amd64"], range(11, 16)),
    "ARM Windows": ("win32", "ARM64", ["win_arm64"], range(13, 15)),
}


@cache
def locked(name, version=None):
    (package,) = [p for p in LOCK if p["name"] == name and version in (None, p["version"])]
    return package


def installed_for_the_tests(system, machine, minor):
    """The locked packages that the README's test command installs there, by name."""
    where = {
        "sys_platform": system,
        "os_name": "nt" if system == "win32" else "posix",
        "platform_machine": machine,
        "python_full_version": f"3.{minor}.0",
    }
    found, seen = {}, []
    wanted = locked("rosim")["dependencies"] + locked("rosim")["dev-dependencies"]["dev"]
    for need in wanted:
        if need not in seen and ("marker" not in need or Marker(need["marker"]).evaluate(where)):
            seen.append(need)
            package = found[need["name"]] = locked(need["name"], need.get("version"))
            wanted += package.get("dependencies", [])
            for extra in need.get("extra", []):
                wanted += package["optional-dependencies"][extra]
    return found


def has_wheel(package, usable):
    names = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
    return any(parse_wheel_filename(name)[3] & usable for name in names)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_lock_needs_no_compiler(platform):
    system, machine, wheels, minors = PLATFORMS[platform]
    for minor in minors:
        usable = {*tags.cpython_tags((3, minor), [f"cp3{minor}"], wheels)}
        usable |= {*tags.compatible_tags((3, minor), f"cp3{minor}", wheels)}
        packages = installed_for_the_tests(system, machine, minor)
        assert not has_wheel(packages["numpy"], {*tags.compatible_tags(platforms=wheels)})
        lacking = [name for name, package in packages.items() if not has_wheel(package, usable)]
        assert lacking == [], f"on Python 3.{minor}"


def test_every_environment_that_can_has_the_numpy_of_the_saved_outputs():
    for minor in range(11, 15):
        numpy = installed_for_the_tests("linux", "x86_64", minor)["numpy"]
        assert numpy["version"].startswith(f"{SAME_DRAWS[-1]}.")
    assert f"- numpy={SAME_DRAWS[-1]}\n" in CONDA
    # Binder reads its Python only from this form.
    assert re.search(r"- python=3\.1[1-4]\n", CONDA)


def test_no_requirement_would_change_a_package_of_colabs():
    pins = (ROOT / ".ci" / "colab" / "versions.txt").read_text(encoding="utf-8")
    colab = {canonicalize_name(name): pin for name, pin in re.findall(r"(?m)^(\S+)==(\S+)", pins)}
    shared = [r for r in map(Requirement, PROJECT["project"]["dependencies"]) if r.name in colab]
    assert len(shared) > 10
    assert [str(need) for need in shared if colab[need.name] not in need.specifier] == []


def test_the_citation_is_of_this_version():
    citation = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\nversion: {PROJECT['project']['version']}\n" in citation


def test_conda_lists_what_the_course_and_its_tests_need():
    needed = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    names = {re.match(r"[\w-]+", requirement)[0] for requirement in needed}
    listed = {name.replace("_", "-") for name in re.findall(r"- ([\w-]+)", CONDA)}
    conda_names = {"fastjsonschema": "python-fastjsonschema", "matplotlib": "matplotlib-base"}
    assert {conda_names.get(name, name) for name in names - {"mypy", "ruff"}} <= listed
