"""The project's shape: which way imports run, and what its environments agree on."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
CONDA = (ROOT / "environment.yml").read_text(encoding="utf-8")
JUPYTER = ("IPython", "ipykernel", "ipywidgets", "jupyter", "nbclient", "nbformat")
BASE = ("inputs", "columns", "tables", "progress", "files", "digits", "literal")


def layer(module):
    """Imports may reach the same layer or a lower one."""
    if module.startswith(("rosim.course", *JUPYTER)):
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


def test_importing_rosim_loads_no_heavy_library():
    code = "import sys, rosim.course.commands.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = ("matplotlib", "scipy", "formulaic", "tqdm", "pooch", *JUPYTER)
    assert "rosim" in loaded
    assert [name for name in loaded if name.startswith(heavy)] == []


def test_every_environment_names_one_numpy_series():
    lock = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
    locked = [package["version"] for package in lock["package"] if package["name"] == "numpy"]
    (series,) = {".".join(version.split(".")[:2]) for version in locked}
    assert f"numpy=={series}.*" in PROJECT["dependency-groups"]["dev"]
    assert f"numpy=={series}.*" in PROJECT["tool"]["uv"]["constraint-dependencies"]
    assert f"- numpy={series}\n" in CONDA


def test_conda_lists_what_the_course_and_its_tests_need():
    needed = PROJECT["project"]["dependencies"] + PROJECT["dependency-groups"]["dev"]
    names = {re.match(r"[\w-]+", requirement)[0] for requirement in needed}
    listed = {name.replace("_", "-") for name in re.findall(r"- ([\w-]+)", CONDA)}
    conda_names = {"matplotlib": "matplotlib-base"}
    assert {conda_names.get(name, name) for name in names - {"mypy", "ruff"}} <= listed
