"""How docs/book turns a notebook into a page, and what it refuses."""

import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rosim.cli.ipynb import find_notebooks

ROOT = Path(__file__).parents[1]
pytest.importorskip("myst_nb", reason="no book tools. Use: uv run --group book pytest")
sys.path.insert(0, str(ROOT / "docs"))

from book import chapters, contents, downloads, glossary, pages, runs, search, sliders  # noqa: E402
from book.chapters import ConventionError  # noqa: E402
from book.listings import without_alt_text, without_blanks  # noqa: E402

TITLE, TERMS = "# 1. Dice", "## New terms\n\n- **die**: a cube."
EXERCISE = "## Exercises\n\n### Exercise 1.1: Two dice"


def save(path, *cells):
    """Text stands for a Markdown cell."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def page(path):
    notebook = chapters.read(path)
    pages.for_the_web(notebook, path, has_deck=False)
    return notebook.cells


@pytest.fixture
def chapter(tmp_path):
    return tmp_path / "notebooks" / "01_dice.ipynb"


@pytest.mark.parametrize("path", find_notebooks([ROOT / "notebooks"]), ids=lambda path: path.stem)
def test_the_courses_notebooks_follow_the_conventions(path):
    assert 'rosim.show("' not in "".join(cell.source for cell in page(path))
    assert not chapters.is_chapter(path) or chapters.terms(path)


def test_a_cell_that_draws_is_folded_in_a_chapter_but_not_in_solutions(chapter):
    cells = [TITLE, new_code_cell("x = rng.random(9)"), new_code_cell("plot.histogram(x)")]
    solutions = save(chapter.parent / "solutions" / chapter.name, *cells)
    for path, tags in {save(chapter, *cells): ["hide-input"], solutions: None}.items():
        assert [cell.metadata.get("tags") for cell in page(path)[1:]] == [None, tags]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('alt = (\n  "é"\n)\nrosim.slider(f, n=[1, 2], alt=alt)', "rosim.slider(f, n=[1, 2])"),
        ('é = 1; rosim.show(f"{é} bar")', "é = 1; rosim.show()"),
        ('%time f()\nrosim.show(\n    "Bars."\n)', "%time f()\nrosim.show()"),
        ("alt = 900  # metres", "alt = 900  # metres"),
    ],
)
def test_alt_text_leaves_the_code(written, shown):
    assert without_alt_text(written) == shown


def test_neighbouring_folds_are_joined(chapter):
    tagged = new_code_cell("x = 1", metadata={"tags": ["hide-input"]})
    save(chapter, TITLE, tagged, new_code_cell("plt.plot(x)"))
    assert [cell.source.split("\n\n\n") for cell in page(chapter)[1:]] == [["x = 1", "plt.plot(x)"]]


def test_an_exercise_keeps_what_it_gives():
    assert without_blanks('x = [1]\nanswer = ...\n\nrosim.check("1.1", answer)') == "x = [1]"
    assert without_blanks('y = x[..., 0]  # 0, 1, ...\nrosim.check("1.1", y)') is None


def test_only_the_sentence_about_blanks_is_dropped(chapter):
    save(chapter, TITLE, "Try 0.7. Put `a.b` in place of the three dots, unrounded. Then rest.")
    assert page(chapter)[1].source == "Try 0.7. Then rest."


def test_the_link_to_a_solution_ends_its_exercise(chapter):
    save(chapter, TITLE, EXERCISE, new_code_cell("x = 1\ny = ..."), "## Sources")
    save(chapter.parent / "solutions" / chapter.name, TITLE, "## Exercise 1.1: Two dice")
    given, link, after = (cell.source for cell in page(chapter)[-3:])
    assert (given, after) == ("x = 1", "## Sources")
    assert link.endswith("(#solution-1-1)")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["No title", TERMS], "begin the notebook with its title"),
        ([TITLE], "New terms"),
        ([TITLE, "## New terms\n\n- die, a cube"], "die, a cube"),
        ([TITLE, TERMS, EXERCISE], r"sets the exercises \['1.1'\]"),
        ([TITLE, TERMS, "## Exercises\n\n### Exercise one"], "Exercise one"),
        ([TITLE, TERMS, new_code_cell("x = None  # in place of the three dots")], "three dots"),
    ],
)
def test_a_broken_convention_names_the_notebook_and_the_cause(chapter, cells, cause):
    save(chapter, *cells)
    with pytest.raises(ConventionError, match=f"01_dice.ipynb.*{cause}"):
        page(chapter), chapters.terms(chapter)


def test_the_glossary_is_in_order_and_has_each_term_once(chapter, tmp_path):
    save(chapter, TITLE, TERMS + "\n- **Zed**, **ace**: last; first.")
    save(chapter.with_name("02_more.ipynb"), TITLE, "## New terms\n\n- **die**: a\n  mould.")
    text = glossary.directive(tmp_path)
    assert [line for line in text.splitlines() if line.isalpha()] == ["ace", "die", "Zed"]
    assert "a cube. [Chapter 1]" in text
    assert "a mould. [Chapter 2]" in text


@pytest.mark.parametrize(
    ("term", "anchor"), [("standard error (se)", "b"), ("draw", "c"), ("Luck", "terms")]
)
def test_a_term_leads_to_the_first_passage_that_stresses_it(term, anchor):
    stressed = {
        "a": ["drawing"],
        "b": ["Standard error"],
        "c": ["draws"],
        "terms": ["luck", "draw"],
    }
    passages = [search.Passage("prose", at, "", "", words) for at, words in stressed.items()]
    assert glossary.introduction(term, passages).anchor == anchor


def test_the_contents_follow_the_pages(tmp_path):
    for name in ("index", "api", "new"):
        (tmp_path / f"{name}.md").touch()
    index = f"word\n```{{toctree}}\nabsent\napi\n{contents.OTHERS}\n```"
    assert contents.with_every_page(index, tmp_path) == "word\n```{toctree}\napi\nnew\n```"


def test_a_chapter_is_run_again_only_when_its_results_could_change(chapter, tmp_path, monkeypatch):
    started = []

    def run(path):
        started.append(path)
        notebook = chapters.read(path)
        notebook.cells[-1].outputs = [new_output("stream", text=str(len(started)))]
        return notebook

    def build(*cells):
        return runs.executed(save(chapter, *cells), tmp_path).cells[-1].outputs[0].text

    monkeypatch.setattr(runs, "run", run)
    assert build(TITLE, new_code_cell("1")) == build(TITLE, "More", new_code_cell("1")) == "1"
    assert build(TITLE, new_code_cell("2")) == "2"
    (tmp_path / "rosim").mkdir()
    (tmp_path / "rosim" / "new.py").touch()
    assert build(TITLE, new_code_cell("2")) == "3"
    assert len(list((tmp_path / runs.CACHE).iterdir())) == 1


def test_the_case_study_keeps_its_pictures_without_the_survey(tmp_path, monkeypatch):
    monkeypatch.setattr("rosim.cli.ipynb.local_earnings", lambda *_: None)
    path = next(ROOT.glob("notebooks/06_*.ipynb"))
    notebook, run = chapters.read(path), runs.executed(path, tmp_path)
    assert run == notebook
    sliders.bring_to_life(notebook, run, path, "pictures")
    assert str(notebook).count("<img") == str(run).count("<img") > 0
    assert sliders.STILL in str(notebook)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a clone")
def test_the_download_has_every_file_of_the_repository():
    listed = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    missing = set(map(Path, listed)) - set(downloads.project_files(ROOT))
    assert not missing, "Name these in PROJECT, in docs/book/downloads.py."


@pytest.mark.slow
def test_downloads_hold_neither_the_survey_nor_a_teachers_files(tmp_path):
    private = ["data/earnings.csv", "rosim/earnings.csv", "data/class.csv", "marks.csv"]
    private += ["notebooks/coursework/handed-in/ann.ipynb", "rosim-course/01_births.ipynb"]
    for name in [*private, "data/galton.csv", "data/__init__.py", "rosim/__init__.py"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "rosim"\nversion = "1"\n'
        '[tool.setuptools]\npackages = ["rosim", "data"]\npackage-data = {"*" = ["*.csv"]}'
    )
    downloads.write_course(tmp_path, tmp_path / "out")
    for name in (f"{downloads.ARCHIVE}.zip", downloads.wheel_name("1")):
        with zipfile.ZipFile(tmp_path / "out" / name) as archive:
            held = [Path(each) for each in archive.namelist()]
        assert [each.name for each in held if each.suffix in (".csv", ".ipynb")] == ["galton.csv"]


def downloaded(chapter, address):
    save(chapter, "[Data](../data/README.md#x)", new_code_cell("import rosim"))
    text = downloads.standalone(chapter, chapter.parents[1], address)
    return [cell.source for cell in nbformat.reads(text, 4).cells]


def test_a_downloaded_notebook_links_to_the_book(chapter):
    text, _, code = downloaded(chapter, "https://a.org/b/")
    assert (text, code) == ("[Data](https://a.org/b/data/README.html#x)", "import rosim")


def test_with_no_address_a_downloaded_notebook_says_what_to_upload(chapter):
    _, note, _, _ = downloaded(chapter, "")
    front_page = (ROOT / "docs" / "index.md").read_text(encoding="utf-8")
    for words in ("Run it yourself", "the course's package"):
        assert words in note
        assert words in front_page


@pytest.mark.slow
@pytest.mark.parametrize("is_published", [True, False])
def test_an_old_download_installs_a_later_wheel(chapter, tmp_path, monkeypatch, is_published):
    address = f"{tmp_path.as_uri()}/" if is_published else ""
    cell = downloaded(chapter, address)[-2]
    (tmp_path / "downloads").mkdir()
    downloads.write_requirements(tmp_path, address, "7")
    wheel = (tmp_path / "downloads" if is_published else tmp_path) / downloads.wheel_name("7")
    with zipfile.ZipFile(wheel, "w") as archive:
        about = "Metadata-Version: 2.1\nName: rosim\nVersion: 7\nWheel-Version: 1.0"
        for name in ("METADATA", "WHEEL", "RECORD"):
            archive.writestr(f"rosim-7.dist-info/{name}", "" if name == "RECORD" else about)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "site"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    exec(cell, {})
    assert (tmp_path / "site" / "rosim-7.dist-info").is_dir()


def test_the_set_up_cell_is_silent_unless_it_fails(chapter, tmp_path, monkeypatch, capfd):
    cell = downloaded(chapter, "")[-2]
    exec(cell, {})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(FileNotFoundError, match="Upload the course's package"):
        exec(cell, {})
    (tmp_path / "rosim-damaged.whl").touch()
    with pytest.raises(RuntimeError, match=r"Could not install .*rosim-.*\n.+"):
        exec(cell, {})
    assert capfd.readouterr() == ("", "")
