import base64
import os
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rosim.cli import folder, refresh, slides
from rosim.cli.decks.deck import write_deck
from rosim.cli.main import main


@pytest.fixture
def no_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slides.deck, "run", lambda path: nbformat.read(path, as_version=4))


@pytest.mark.slow
def test_a_failing_notebook_keeps_its_old_deck_and_the_others_are_made(tmp_path, capsys):
    plain = "import matplotlib.pyplot as plt\nplt.plot([1, 2])"
    unshowable = "class A:\n    def __repr__(self):\n        return 1 / 0\nA()"
    widget = "from ipywidgets import interact\n@interact(n=(1, 3))\ndef f(n):\n"
    widget += "    plt.title(f'Power {n}')\n    plt.show()"
    for name, sources in {"a": [unshowable], "b": [plain, widget]}.items():
        cells = [new_code_cell(source) for source in sources]
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    old = write_deck(new_notebook(), tmp_path / "a.ipynb", tmp_path).read_bytes()
    before = (tmp_path / "b.ipynb").read_bytes()
    assert main(["slides", str(tmp_path), "--out", str(tmp_path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert (tmp_path / "a.html").read_bytes() == old
    assert (tmp_path / "b.ipynb").read_bytes() == before
    page = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert ["Line2D" in page, "interactive(" in page, "<h2>Power 2" in page] == [False, False, True]
    assert len(list(tmp_path.iterdir())) == 4


def test_only_a_deck_is_overwritten(no_kernel, tmp_path, capsys):
    nbformat.write(new_notebook(), "a.ipynb")
    (tmp_path / "a.html").write_text("mine")
    assert main(["slides", "a.ipynb", "--out", "."]) == 1
    assert "a.html is not a deck" in capsys.readouterr().err
    assert main(["slides", "a.ipynb", "--out", "a.html"]) == 1
    assert "a.html is a file. For --out, name a folder" in capsys.readouterr().err
    assert (tmp_path / "a.html").read_text() == "mine"
    assert [main(["slides", "a.ipynb"]) for _ in range(2)] == [0, 0]


def test_comments_stay_out_of_the_deck(tmp_path):
    text = (
        "<!-- SECRET -->\n\nA <!-- SECRET --> b.\n\n- c <!-- SECRET\n  -->\n\n## D <!-- SECRET -->"
    )
    more = "<!-- SECRET\n\n$$\\def\\SECRET{1}$$\n\n- SECRET\n-->\n\n`<!-- shown -->`\n\n<!-- SECRET"
    notebook = new_notebook(cells=[new_markdown_cell(text), new_markdown_cell(more)])
    page = write_deck(notebook, tmp_path / "a.ipynb", tmp_path).read_text("utf-8")
    assert ["SECRET" in page, "&lt;!-- shown" in page] == [False, True]


def test_two_notebooks_cannot_share_a_deck(tmp_path):
    (tmp_path / "solutions").mkdir()
    paths = [tmp_path / "a.ipynb", tmp_path / "solutions" / "a.ipynb"]
    for path in paths:
        path.touch()
    assert slides._notebooks([tmp_path]) == paths[:1]
    with pytest.raises(ValueError, match="would share a deck"):
        slides._notebooks(paths)


def test_a_teachers_images_travel_with_the_deck(tmp_path):
    (tmp_path / "my map.png").write_bytes(b"a map")
    cell = new_markdown_cell("![Map](my%20map.png)\n\n![Pasted](attachment:1.png)")
    cell.source += "\n\n![Drawn](attachment:a%20b.svg)"
    cell.attachments = {"1.png": {"image/png": "QUJD"}, "a b.svg": {"image/svg+xml": "PHN2Zy8+"}}
    deck = write_deck(new_notebook(cells=[cell]), tmp_path / "a.ipynb", tmp_path / "out")
    the_map = base64.b64encode(b"a map").decode()
    for content in (f"png;base64,{the_map}", "png;base64,QUJD", "svg+xml;base64,PHN2Zy8+"):
        assert f' src="data:image/{content}"' in deck.read_text(encoding="utf-8")


def test_the_teachers_copy_is_the_default_and_chapters_can_be_chosen(no_kernel, tmp_path, capsys):
    (tmp_path / "rosim-course").mkdir()
    for name in ("00_start_here", "01_mine", "02_mine", "05_mine"):
        nbformat.write(new_notebook(), f"rosim-course/{name}.ipynb")
    assert main(["slides", "--chapters", "0-1,5"]) == 0
    assert sorted(os.listdir("slides")) == ["01_mine.html", "05_mine.html"]
    assert f"is made from {Path('rosim-course/05_mine.ipynb')}" in capsys.readouterr().out
    assert main(["slides", "--chapters", "7"]) == 1


@pytest.mark.parametrize("place", [".", "solutions"])
def test_inside_the_working_folder_every_command_means_it(no_kernel, tmp_path, monkeypatch, place):
    names = ["01_births.ipynb", "solutions/01_births.ipynb"]
    monkeypatch.setattr(folder, "course", lambda: names)
    assert main(["lab", "stats", "--copy-only"]) == 0
    mine, refreshed = tmp_path / "stats", []
    nbformat.write(new_notebook(cells=[new_markdown_cell("# My edit")]), mine / names[0])
    monkeypatch.chdir(mine / place)
    monkeypatch.setattr(refresh, "refresh", refreshed.append)
    assert main(["slides"]) == main(["refresh"]) == main(["lab", "--fresh", names[0]]) == 0
    assert "My edit" in Path("slides/01_births.html").read_text("utf-8")
    assert refreshed == [mine / name for name in names]
    assert (mine / "01_births_fresh1.ipynb").exists()
    assert not list(tmp_path.rglob("rosim-course"))


def test_a_missing_image_is_reported_and_no_link_leads_to_a_local_notebook(tmp_path, capsys):
    text = "![Map](gone.png)\n\n- [Next](b.ipynb#top)\n- [Web](https://example.org/c.ipynb)"
    notebook = new_notebook(cells=[new_markdown_cell(text)])
    page = write_deck(notebook, tmp_path / "a.ipynb", tmp_path / "out").read_text("utf-8")
    assert "gone.png is missing" in capsys.readouterr().out
    assert ["Next" in page, "b.ipynb" in page, "c.ipynb" in page] == [True, False, True]
