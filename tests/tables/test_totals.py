"""No summary row is taken for data, and no real row is taken for a summary."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

RENTS = np.random.default_rng(3).integers(600, 1400, 24)
GROUPS = {"North": RENTS[:8], "South": RENTS[8:15], "West": RENTS[15:]}
HEADER = "flat,area,rent\n"
TOTAL, MEAN = RENTS.sum(), round(RENTS.mean(), 2)


def rows(area):
    return "".join(f"Flat {area[0]}{i},{area},{rent}\n" for i, rent in enumerate(GROUPS[area]))


BODY = "".join(map(rows, GROUPS))


def marks(read, lines, header="name,mark", **options):
    text = "\n".join([header, *lines.split("|")]) + "\n"
    return read(text, "mark", (), **options)["mark"].tolist()


MARKS = [14, 15, 12, 16, 13, 14, 17, 11]
CLASS = "Ann,14|Ben,15|Cai,12|Dev,16|Eva,13|Flo,14|Gus,17|Hal,11"


@pytest.mark.parametrize(
    "text",
    [
        BODY + f"合計,,{TOTAL}\n",
        BODY + f"Yhteensä,kaikki,{TOTAL}\n",
        BODY + f",Grand total:,{TOTAL}\n",
        BODY + f",,{TOTAL}\n,,{MEAN}\n",
        BODY + f"Moyenne,,{round(MEAN)}\n",
        BODY + f"Median,,{np.median(RENTS)}\n",
        BODY + f"\nMean,,{MEAN}\nS.D.,,{RENTS.std(ddof=1):.2f}\nn,,24\nMax,,{RENTS.max()}\n",
        BODY + f"Sum,,{TOTAL}\nSource: the council,,\n",
        f"Total,,{TOTAL}\n" + BODY,
    ],
)
def test_a_summary_that_is_just_what_it_is_called_is_left_out(read, capsys, text):
    assert read(HEADER + text, drop_missing=True)["rent"].tolist() == RENTS.tolist()
    assert "as a summary" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("foot", "named"),
    [
        ("Summe,,947.3\n", [26]),  # a weighted mean
        ("Total for all flats,,947.3\n", [26]),
        (f"Min,,{RENTS.min()}\nMax,,{RENTS.max()}\n", [26, 27]),
        (f"N,,24\nMean,,{MEAN}\nSD,,{RENTS.std():.2f}\n", [26, 27, 28]),
        (f",,{MEAN}\n,,{RENTS.std(ddof=1):.1f}\n", [26, 27]),
        (f",,{round(MEAN)}\n", [26]),
        (f"Kopā,,{TOTAL}\n", [26]),
        (f"Vidēji,,{MEAN}\n", [26]),
        (f"\nVidēji,,{round(MEAN)}\n", [27]),
        ("".join(f",{area},{x.mean():.1f}\n" for area, x in GROUPS.items()), [26, 27, 28]),
        ("".join(f"Media,{area},{x.mean():.0f}\n" for area, x in GROUPS.items()), [26, 27, 28]),
    ],
)
def test_mixed_evidence_stops_and_the_cure_works(read, foot, named):
    text = HEADER + BODY + foot
    with pytest.raises(ValueError, match="find_totals=False") as error:
        read(text, labels=())
    assert f"skip_rows={named}" in str(error.value)
    assert read(text, labels=(), skip_rows=named)["rent"].tolist() == RENTS.tolist()
    assert len(read(text, labels=(), find_totals=False)) == 24 + len(named)


@pytest.mark.parametrize(
    ("statistic", "form"),
    [
        (np.sum, "Ergebnis,{},{}\n"),
        (np.sum, "Kopā,{},{}\n"),
        (np.sum, ",{} total,{}\n"),
        (np.sum, ",,{1}\n"),
        (np.mean, ",,{1:.1f}\n"),
        (np.mean, "{} average,,{:.0f}\n"),
        (np.max, "Max,,{1}\n"),
    ],
)
@pytest.mark.parametrize("step", [1, -1], ids=["below", "above"])
def test_the_summary_of_each_group_is_named(read, statistic, form, step):
    parts = [(rows(area), form.format(area, statistic(x)))[::step] for area, x in GROUPS.items()]
    with pytest.raises(ValueError, match="rows 10, 18, 28 " if step == 1 else "rows 2, 11, 19 "):
        read(HEADER + "".join(map("".join, parts)), labels=())


@pytest.mark.parametrize("foot", ["Total,21", "Average,7"])
def test_a_name_is_found_behind_its_groups_label(read, foot):
    lines = f"A,x,3|A,y,8|A,z,10|A,{foot}|B,x,9|B,y,7|B,z,5|B,{foot}"
    with pytest.raises(ValueError, match="rows 5, 9 "):
        marks(read, lines, "set,name,mark")


def test_a_mean_that_is_also_a_common_mark_is_left_out(read):
    assert marks(read, CLASS + "|Average,14") == MARKS


def test_a_laboratory_sheet(read):
    weights = [24.1, 25.3, 23.8, 26.0, 24.7, 25.9, 24.4, 25.1, 23.6, 26.1]
    lines = "|".join(f"{mouse},{weight}" for mouse, weight in enumerate(weights, 1))
    assert np.mean(marks(read, lines + "|,|Mean,24.9|SEM,0.29")) == pytest.approx(24.9)


@pytest.mark.parametrize("name", ["    Points Possible", "Max points"])
def test_a_gradebooks_full_marks_are_queried(read, name):
    with pytest.raises(ValueError, match=rf"row 2 \('{name.strip()}'\)"):
        marks(read, f"{name},20|{CLASS}")


def test_a_summary_is_found_above_rows_with_other_names(read):
    with pytest.raises(ValueError, match=r"rows 10, 11 \('Average', 'Passed'\)"):
        marks(read, CLASS + "|Average,13.4|Passed,6")


@pytest.mark.parametrize(
    ("foot", "named"),
    [("Mean,14|SD,2|n,8|CV %,14.3", [10, 11, 12, 13]), (",|Vidēji,14|Novirze,2", [11, 12])],
)
def test_the_cure_names_the_rows_below_a_summary_too(read, foot, named):
    with pytest.raises(ValueError, match="find_totals=False") as error:
        marks(read, f"{CLASS}|{foot}")
    assert f"skip_rows={named}" in str(error.value)
    assert marks(read, f"{CLASS}|{foot}", skip_rows=named) == MARKS


def test_a_last_max_with_the_best_mark_is_queried(read):
    with pytest.raises(ValueError, match=r"row 10 \('Max'\)"):
        marks(read, f"{CLASS}|Max,17")


def test_a_pupil_called_soma_does_not_hide_the_means_of_two_halves(read):
    lines = "Ann,2|Ben,5|Soma,9|Cai,4|Media,5|Dev,8|Eva,7|Flo,8|Soma,1|Media,6"
    with pytest.raises(ValueError, match="rows 6, 11 "):
        marks(read, lines)


def test_a_last_pupil_at_the_mean_is_kept(read):
    values = [*range(58, 70), *range(71, 82), 85, 70]
    lines = "|".join(f"P{place},{mark}" for place, mark in enumerate(values))
    assert marks(read, lines + "|Average,70.12") == values


def test_a_first_count_that_is_the_sum_of_the_rest_is_never_dropped(read):
    with pytest.raises(ValueError, match=r"row 2 \('Bus'\)"):
        marks(read, "Bus,40|Car,22|Bike,11|Foot,5|Boat,2")


@pytest.mark.parametrize("name", ["Max", "Min", "Sem", "Max Weber", "Summer", "Mark", "SD"])
def test_a_pupil_called_max_is_still_a_pupil(read, name):
    assert marks(read, f"{CLASS}|{name},14") == [*MARKS, 14]
    assert marks(read, CLASS.replace("Gus", name)) == MARKS  # with the best mark


@pytest.mark.parametrize("foot", ["Max,17|Average,14.33", "Total,112|Max,13"])
def test_a_pupil_called_max_never_goes_out_with_a_summary(read, foot):
    with pytest.raises(ValueError, match="find_totals=False"):
        marks(read, f"{CLASS}|{foot}")


@pytest.mark.parametrize("first", ["P{}", "{}"])
def test_average_may_be_a_rating(read, first):
    ratings = ["Average", "Good", "Poor", "Good", "Average", "Poor", "Good", "Average"]
    lines = [f"{first.format(i)},{ratings[i]},{mark}" for i, mark in enumerate(MARKS)]
    assert marks(read, "|".join(lines), "name,rating,mark") == MARKS


def test_an_empty_row_may_part_two_groups(read):
    assert marks(read, f"{CLASS}|,|{CLASS}") == MARKS * 2


@pytest.mark.parametrize(
    "values", ["1 0 0 0 0 1", "1 2 4 5 3", "5 5 5 5 5", "1 2 3", "0 0 0 0", "7", "1e170 -3e170 1 2"]
)
@pytest.mark.filterwarnings("error")
def test_a_lone_column_is_read_whole(read, values):
    assert marks(read, values.replace(" ", "|"), "mark") == pytest.approx(
        list(map(float, values.split()))
    )


def test_a_total_stops_a_reading_of_labels_alone(read):
    with pytest.raises(ValueError, match="row 26 "):
        read(HEADER + BODY + f"Total,any,{TOTAL}\n", numbers=())


@pytest.mark.slow
@settings(
    max_examples=20,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    pupils=st.lists(
        st.tuples(st.sampled_from(["Ann", "Max", "Min", "Mark", "Sem"]), st.integers(0, 5)),
        min_size=3,
        max_size=9,
    ),
    summary=st.sampled_from([("Total", np.sum), ("Average", np.mean), ("Median", np.median)]),
)
def test_a_named_summary_gives_the_real_rows_or_a_stop(read, pupils, summary):
    real = [mark for _, mark in pupils]
    lines = [f"{name},{mark}" for name, mark in [*pupils, (summary[0], summary[1](real).round(1))]]
    try:
        outcome = marks(read, "|".join(lines))
    except ValueError as error:
        outcome = real if f"{len(lines) + 1}]" in str(error) else error
    assert outcome == real
