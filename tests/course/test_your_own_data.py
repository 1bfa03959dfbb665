"""Chapter 15, run on a reader's own file."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

CHAPTER = Path(__file__).parents[2] / "notebooks" / "15_your_own_data.ipynb"
CELLS = {cell.id: cell.source for cell in nbformat.read(CHAPTER, 4).cells}
IMPORTS, READ, CHECK, ANSWER, TEST, SENTENCE = (
    CELLS[name] for name in ["own-01", "own-03", "79434b3c", "own-13", "own-18", "own-21"]
)
AS_WORDS = {"numbers=[value], labels=[group]": "numbers=[], labels=[value, group]"}


@pytest.fixture
def run(tmp_path):
    """Run cells in one namespace, on a file with three groups and with some text replaced."""
    table = pd.DataFrame({"group": ["Incentive", "Control", "Other"] * 12})
    table["loss"] = np.random.default_rng(1).normal(10, 3, 36).round(1)
    table["kept"] = ["Ja", "Nein", "Ja", "Ja"] * 9
    table.to_csv(tmp_path / "mine.csv", index=False)
    names = {"table": table, "folder": tmp_path}

    def run(*cells, **edits):
        mine = {'rosim.datasets.path("weight_loss")': 'folder / "mine.csv"', "rosim.setup()": ""}
        for cell in cells:
            for old, new in (mine | edits).items():
                cell = cell.replace(old, new)
            exec(cell, names)
        return names

    run(IMPORTS)
    return run


def test_a_third_group_plays_no_part_anywhere(run, capsys):
    names = run(READ, CHECK, ANSWER, TEST, SENTENCE)
    assert "of 24 rows" in repr(names["result"])
    assert "among 24 rows" in repr(names["test"])
    assert "n = 24" in capsys.readouterr().out


@pytest.mark.parametrize(("statistic", "tested"), [("mean", "t ratio of"), ("median", "median of")])
def test_only_means_are_tested_by_their_t_ratio(run, statistic, tested):
    names = run(READ, CHECK, ANSWER, TEST, **{"stats.mean(": f"stats.{statistic}("})
    assert tested in repr(names["test"])


def test_the_sentence_names_its_file_and_never_outlives_it(run, capsys):
    run(READ, CHECK, ANSWER, SENTENCE)
    assert "In mine.csv, the estimate" in capsys.readouterr().out
    with pytest.raises(FileNotFoundError):
        run(READ, **{"mine.csv": "absent.csv"})
    for cell in [ANSWER, TEST]:
        with pytest.raises(TypeError):
            run(cell)
    with pytest.raises(ValueError, match=r"no result for absent\.csv"):
        run(SENTENCE)


@pytest.mark.parametrize("yes", ['"yes"', "None"])
def test_a_word_for_yes_must_be_in_the_file(run, yes):
    edits = AS_WORDS | {'"loss"': '"kept"', "yes = None": f"yes = {yes}"}
    with pytest.raises(ValueError, match=r"Set yes to one of \['Ja', 'Nein'\]"):
        run(READ, CHECK, **edits)


def test_a_share_of_words_with_no_groups(run):
    edits = {'"loss"': '"kept"', "yes = None": 'yes = "ja"', 'group = "group"': "group = None"}
    names = run(READ, CHECK, CHECK, ANSWER, TEST, SENTENCE, **AS_WORDS | edits)
    assert names["result"].estimate == 0.75
    assert names["test"] is None
