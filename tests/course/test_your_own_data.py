"""Chapter 15, run on a reader's own file."""

from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy.stats import permutation_test, ttest_ind

from rosim.nulls import Shuffle

CHAPTER = Path(__file__).parents[2] / "notebooks" / "15_your_own_data.ipynb"
CELLS = {cell.id: cell.source for cell in nbformat.read(CHAPTER, 4).cells}
IMPORTS, CHECK, ANSWER, SENTENCE = (
    CELLS[name] for name in ["own-01", "79434b3c", "own-13", "own-21"]
)
READ = CELLS["own-03"] + "\n" + CELLS["own-read"]
TEST = CELLS["own-null"] + "\n" + CELLS["own-18"]
SCHEME = "schemes.Clusters(cluster) if cluster else schemes.Rows()"
# A few resamples of eight classes hold only one group.
pytestmark = pytest.mark.filterwarnings("ignore:The statistic was undefined")


@pytest.fixture
def run(tmp_path):
    """Run cells in one namespace, on a file with three groups and with some text replaced."""
    table = pd.DataFrame({"group": ["Incentive", "Control", "Other"] * 12})
    table["loss"] = np.random.default_rng(1).normal(10, 3, 36).round(1)
    table["kept"] = ["Ja", "Nein", "Ja", "Ja"] * 9
    table["person"] = np.arange(36) // 3  # Each has a row in every group.
    table["class"] = table["group"] + (table["person"] // 3).astype(str)
    table["site"] = table["person"] // 6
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


def test_a_word_for_yes_must_be_in_the_file(run):
    edits = {'"loss"': '"kept"', "yes = None": 'yes = "yes"'}
    with pytest.raises(ValueError, match=r"Set yes to one of \['Ja', 'Nein'\]"):
        run(READ, CHECK, **edits)


def test_a_share_of_words_with_no_groups(run):
    edits = {'"loss"': '"kept"', "yes = None": 'yes = "ja"', 'group = "group"': "group = None"}
    names = run(READ, CHECK, CHECK, ANSWER, TEST, SENTENCE, **edits)
    assert names["result"].estimate == 0.75
    assert names["test"] is None


def test_the_sentence_names_the_statistic_and_the_clusters(run, capsys):
    edits = {'"loss"': '"kept"', "yes = None": 'yes = "Ja"', "cluster = None": 'cluster = "class"'}
    run(READ, CHECK, ANSWER, SENTENCE, **edits)
    sentence = capsys.readouterr().out
    assert "mean of kept, group: Incentive - Control, with 'Ja' counted as 1" in sentence
    assert "n = 24 rows in 8 clusters by class" in sentence


@pytest.mark.parametrize(
    ("column", "kind"), [("class", "independent"), ("person", "samples")], ids=["whole", "pairs"]
)
def test_clusters_get_the_exact_p_value_of_their_design(run, column, kind):
    names = run(READ, CHECK, ANSWER, TEST, **{"cluster = None": f"cluster = {column!r}"})
    losses = names["rows"].groupby(["group", column])["loss"].agg(list)
    units = np.array(losses.tolist())

    def t_ratio(a, b):
        return ttest_ind(units[a].ravel(), units[b].ravel(), equal_var=False).statistic

    sides = np.split(np.arange(len(units)), 2)
    if column == "person":  # A plain difference ranks these shuffles as the t ratio does.
        exact = permutation_test(
            units.reshape(2, -1), lambda a, b, axis: (a - b).mean(axis), permutation_type=kind
        )
    else:
        exact = permutation_test(sides, t_ratio, permutation_type=kind)
    assert names["test"].p_value == pytest.approx(exact.pvalue)


@pytest.mark.parametrize(
    ("scheme", "null"),
    [
        ("Rows()", Shuffle("group")),
        ("Clusters('class')", Shuffle("group", clusters="class")),
        ("Clusters(['person'])", Shuffle("group", within=["person"])),
        ("Stratified(group)", Shuffle("group")),
        ("Stratified([group])", Shuffle("group")),
        ("Stratified('class')", Shuffle("group")),
        ("Stratified('site')", Shuffle("group", within="site")),
        ("Stratified([group, 'site'])", Shuffle("group", within=["site"])),
    ],
)
def test_the_shuffle_follows_the_scheme(run, scheme, null):
    edits = {SCHEME: f"schemes.{scheme}", "group, cluster]": "group, 'class', 'person', 'site']"}
    names = run(READ, CHECK, ANSWER, TEST, **edits)
    assert names["null"] == null
    assert ("within" in repr(names["test"])) == (null.within is not None)


@pytest.mark.parametrize(
    "scheme",
    ["schemes.Blocks(3)", "lambda data, rng: data.sample(24, replace=True, random_state=rng)"],
)
def test_a_scheme_with_no_shuffle_gets_no_test(run, capsys, scheme):
    run(READ, CHECK, ANSWER, TEST)
    names = run(ANSWER, TEST, **{SCHEME: scheme, "10_000": "20"})
    assert names["test"] is None
    assert "There is no shuffle test" in capsys.readouterr().out
