import base64

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rosim.cli import slides
from rosim.cli.decks.deck import write_deck
from rosim.cli.main import main


def test_a_failing_notebook_keeps_its_old_deck_and_the_others_are_made(tmp_path, capsys):
    plain = "import matplotlib.pyplot as plt\nplt.plot([1, 2])"
    for name, source in {"a": "1 / 0", "b": plain}.items():
        nbformat.write(new_notebook(cells=[new_code_cell(source)]), tmp_path / f"{name}.ipynb")
    (tmp_path / "a.html").write_text("old")
    (folder := tmp_path / "b_files").mkdir()
    for name in ("rosim-stale.png", "mine.png"):
        (folder / name).touch()
    before = (tmp_path / "b.ipynb").read_bytes()
    assert main(["slides", str(tmp_path), "--out", str(tmp_path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert (tmp_path / "a.html").read_text() == "old"
    assert (tmp_path / "b.ipynb").read_bytes() == before
    page = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert "Line2D" not in page
    assert [path.name for path in folder.iterdir() if path.name not in page] == ["mine.png"]
    assert len(list(folder.iterdir())) == 3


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
    cell.attachments = {"1.png": {"image/png": "QUJD"}}
    deck = write_deck(new_notebook(cells=[cell]), tmp_path / "a.ipynb", tmp_path / "out")
    for content in (base64.b64encode(b"a map").decode(), "QUJD"):
        assert f'<img src="data:image/png;base64,{content}"' in deck.read_text(encoding="utf-8")


def test_the_teachers_copy_is_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(slides.deck, "run", lambda path: nbformat.read(path, as_version=4))
    (tmp_path / "rosim-course").mkdir()
    for name in ("00_start_here", "01_mine"):
        nbformat.write(new_notebook(), f"rosim-course/{name}.ipynb")
    assert main(["slides"]) == 0
    assert [path.name for path in (tmp_path / "slides").iterdir()] == ["01_mine.html"]


def test_a_missing_image_is_reported_and_no_link_leads_to_a_local_notebook(tmp_path, capsys):
    text = "![Map](gone.png)\n\n- [Next](b.ipynb#top)\n- [Web](https://example.org/c.ipynb)"
    notebook = new_notebook(cells=[new_markdown_cell(text)])
    page = write_deck(notebook, tmp_path / "a.ipynb", tmp_path / "out").read_text("utf-8")
    assert "gone.png is missing" in capsys.readouterr().out
    assert ["Next" in page, "b.ipynb" in page, "c.ipynb" in page] == [True, False, True]
