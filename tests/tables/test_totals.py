"""No row of totals or means is taken for data, and real rows are not taken for them."""

import numpy as np
import pytest

from rosim.tables import read_table

RENTS = np.random.default_rng(3).integers(600, 1400, 24)
GROUPS = {"North": RENTS[:8], "South": RENTS[8:15], "West": RENTS[15:]}
HEADER = "flat,area,rent\n"


def rows(area, start=0):
    return "".join(f"Flat {i},{area},{rent}\n" for i, rent in enumerate(GROUPS[area], start))


BODY = "".join(rows(area, 10 * place) for place, area in enumerate(GROUPS))
TOTAL, MEAN = RENTS.sum(), round(RENTS.mean(), 2)


@pytest.mark.parametrize(
    "text",
    [
        BODY + f"合計,,{TOTAL}\n",
        BODY + f"Yhteensä,kaikki,{TOTAL}\n",
        BODY + f",,{TOTAL}\n,,{MEAN}\n",
        BODY + f"\n,,{MEAN}\n,,{TOTAL}\n",
        f"UK,,{TOTAL}\n" + BODY,
    ],
)
def test_a_sure_total_at_either_end_is_left_out(read, capsys, text):
    assert read(HEADER + text)["rent"].tolist() == RENTS.tolist()
    assert "as a total or a mean" in capsys.readouterr().out


@pytest.mark.parametrize(
    "foot",
    [
        f"Moyenne,,{round(MEAN)}\n",
        f"Median,,{np.median(RENTS)}\n",
        f",,{RENTS.std(ddof=1):.1f}\n",
        f"N,,24\nMean,,{MEAN}\nSD,,{RENTS.std(ddof=1):.2f}\n",
        "".join(f",{area},{rents.mean():.1f}\n" for area, rents in GROUPS.items()),
        f"Total,,{TOTAL}\n" + rows("West"),
    ],
)
def test_other_summaries_are_queried(read, foot):
    with pytest.raises(ValueError, match=r"rows? 26.*Delete"):
        read(HEADER + BODY + foot, labels=(), drop_missing=True)


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize("form", ["Ergebnis,{},{:.1f}\n", ",{} total,{:.1f}\n", ",,{1:.1f}\n"])
@pytest.mark.parametrize("step", [1, -1], ids=["below", "above"])
def test_a_summary_of_each_group_is_queried(read, statistic, form, step):
    parts = [(rows(area), form.format(area, statistic(x)))[::step] for area, x in GROUPS.items()]
    with pytest.raises(ValueError, match="rows 10, 18, 28" if step == 1 else "rows 2, 11, 19"):
        read(HEADER + "".join(map("".join, parts)), labels=(), drop_missing=True)


def test_subtotals_need_no_label_at_all(read):
    column = np.concatenate([[*rents, rents.sum()] for rents in GROUPS.values()] + [[TOTAL]])
    with pytest.raises(ValueError, match="rows 10, 18"):
        read("\n".join(["rent", *map(str, column)]), labels=())


def test_a_total_of_digits_that_were_not_saved_is_found(read):
    rents = RENTS + np.linspace(-0.3, 0.45, 24)
    assert (
        len(read("\n".join(["rent", *map("{:.0f}".format, [*rents, rents.sum()])]), labels=()))
        == 24
    )


def test_a_bare_total_of_small_numbers_is_found(read):
    with pytest.raises(ValueError, match="row 12"):
        read("rent\n" + "1 0 1 1 0 1 0 1 1 1 7".replace(" ", "\n"), labels=())


def test_words_alone_prove_nothing(read):
    assert len(read(HEADER + BODY + "Max,West,1010\nTotal,West,777\n")) == 26


def test_a_real_row_that_is_queried_can_be_kept(read):
    text = HEADER + BODY + f"Penthouse,,{round(MEAN)}\n"
    with pytest.raises(ValueError, match="find_totals=False"):
        read(text, labels=())
    assert len(read(text, labels=(), find_totals=False)) == 25


@pytest.mark.parametrize("values", ["1 0 0 0 0 1", "1 2 4 5 3", "1 1 2 4 8", "5 5 5 5 5", "1 2 3"])
def test_small_numbers_may_add_up_by_luck(read, values):
    assert len(read("rent\n" + values.replace(" ", "\n"), labels=())) == len(values.split())


def test_random_tables_are_read_whole(tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "x.csv"
    for n in rng.integers(4, 60, 15):
        x = np.c_[rng.integers(1, 6, n), rng.lognormal(3, 1, n).round(), rng.poisson(1, n)]
        np.savetxt(path, x, "%d", ",", header="a,b,c", comments="")
        assert np.array_equal(read_table(path, ["a", "b", "c"]), x)


PUPILS = ["Ann", "Ben", "Cai", "Dev", "Eva", "Flo", "Gus", "Hal", "Ida", "Jon", "Kim", "Lea"]
MARKS = np.array([58, 86, 54, 66, 57, 81, 78, 80, 91, 74, 63, 51])
CLASS = "name,set,mark\n" + "".join(
    f"{name},{'AB'[i // 6]},{MARKS[i]}\n" for i, name in enumerate(PUPILS)
)


@pytest.mark.parametrize(
    "foot",
    [
        f"Average,B,{MARKS.mean():.0f}\n",
        f"Mean A,A,{MARKS[:6].mean():.1f}\nMean B,B,{MARKS[6:].mean():.1f}\n",
    ],
)
def test_a_mean_among_names_needs_no_empty_cell(read, foot):
    assert len(read(CLASS, "mark", "set")) == 12
    with pytest.raises(ValueError, match=r"rows? 14.*Delete"):
        read(CLASS + foot, "mark", "set")


def test_a_total_of_two_rows_is_queried(read):
    with pytest.raises(ValueError, match="row 4"):
        read("area,rent\nNorth,950\nSouth,84.5\nTotal,1034.5\n")


def test_a_total_is_left_out_when_only_labels_are_read(read):
    assert len(read(HEADER + BODY + f"All,all,{TOTAL}\n", numbers=())) == 24


def test_bare_means_of_groups_are_known_by_their_digits(read):
    column = np.concatenate([[*x, x.mean().round(2)] for x in np.split(RENTS[:21], 3)])
    with pytest.raises(ValueError, match="rows 9, 17, 25"):
        read("\n".join(["rent", *map(str, column)]), labels=())


def test_subtotals_are_found_far_from_either_end(read):
    groups = np.random.default_rng(1).integers(600, 1400, (3, 2500))
    column = np.concatenate([[*rents, rents.sum()] for rents in groups])
    with pytest.raises(ValueError, match="rows 2502, 5003, 7504"):
        read("\n".join(["rent", *map(str, column)]), labels=())


def test_means_that_nothing_sets_apart_are_found_by_their_fit(read):
    groups = np.random.default_rng(1).normal(900, 200, (3, 9)).round(2)
    column = np.concatenate([[*rents, rents.mean().round(2)] for rents in groups])
    with pytest.raises(ValueError, match="rows 11, 21, 31"):
        read("\n".join(["rent", *map(str, column)]), labels=())


@pytest.mark.parametrize("summary", [TOTAL, MEAN])
def test_a_footnote_does_not_hide_the_row_above_it(read, summary):
    text = HEADER + BODY + f"All,all,{summary}\nSource: the council,,\n"
    assert read(text, drop_missing=True)["rent"].tolist() == RENTS.tolist()


MANY = {f"G{i}": np.random.default_rng(i).integers(600, 1400, 3 + i % 5) for i in range(30)}


@pytest.mark.parametrize("statistic", [np.sum, np.mean])
@pytest.mark.parametrize("form", ["All,{},{:.1f}\n", ",{} in all,{:.1f}\n"])
@pytest.mark.parametrize("at_foot", [False, True])
def test_every_one_of_many_groups_summaries_is_named(read, statistic, form, at_foot):
    groups = ["".join(f"Flat,{area},{rent}\n" for rent in x) for area, x in MANY.items()]
    summaries = [form.format(area, statistic(x)) for area, x in MANY.items()]
    parts = groups + summaries if at_foot else map("".join, zip(groups, summaries, strict=True))
    with pytest.raises(ValueError, match=r"rows (\d+, ){29}\d+ seem to be totals"):
        read(HEADER + "".join(parts))


def test_subtotals_are_found_when_most_have_been_deleted(read):
    column = [[*x, x.sum()] if i >= 18 else x for i, x in enumerate(MANY.values())]
    lines = [f"Flat,G{i},{rent}\n" for i, rents in enumerate(column) for rent in rents]
    with pytest.raises(ValueError, match="seem to be totals"):
        read(HEADER + "".join(lines))


def test_a_hundred_per_cent_is_the_total_of_rounded_shares(read):
    with pytest.raises(ValueError, match="row 7"):
        read("area,rent\na,33%\nb,17%\nc,28%\nd,13%\ne,10%\nAll,100%\n")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (CLASS.replace("Ann,", f"Class,A,{MARKS.mean():.1f}\nAnn,"), "row 2 "),
        (
            CLASS.replace("Gus,", f"Mean,A,{MARKS[:6].mean():.0f}\nGus,")
            + f"Mean,B,{MARKS[6:].mean():.1f}\n",
            "rows 8, 15 ",
        ),
    ],
)
def test_rounded_means_are_found_away_from_the_foot(read, text, rows):
    with pytest.raises(ValueError, match=rows):
        read(text, "mark", "set")


def block(statistic, form):
    return "".join(form.format(area, statistic(x)) for area, x in GROUPS.items())


@pytest.mark.parametrize("form", ["All,{},{:.1f}\n", "All,{} in all,{:.1f}\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "{mean}{body}{total}",
        "{total}{body}{total}",
        "{sums}{body}",
        "{means}{body}",
        "{total}{sums}{body}",
        "{body}{sums}{means}",
        "{body}{means}{sums}{total}",
        "{body}{last}",
    ],
)
def test_summaries_are_found_in_any_layout(read, layout, form):
    parts = {"sums": block(np.sum, form), "means": block(np.mean, form), "body": BODY}
    parts |= {"total": f"All,all,{TOTAL}\n", "mean": f"All,all,{MEAN}\n"}
    parts["last"] = parts["sums"].splitlines()[-1]
    with pytest.raises(ValueError, match="seem to be totals"):
        read(HEADER + layout.format(**parts))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("values", [[0, 0, 0, 0, 0, 0], [1e170, -3e170, 2e169, 5e170, 1, 2]])
def test_equal_or_huge_values_upset_nothing(read, values):
    text = "area,rent\n" + "".join(f"{'ab'[i % 2]},{x}\n" for i, x in enumerate(values))
    assert read(text)["rent"].tolist() == pytest.approx(values)
