"""Blocks need their rows in time order."""

import pandas as pd
import pytest
from samples import DAILY, FLOW

from rosim import bootstrap, schemes, stats


@pytest.mark.parametrize(
    "data",
    [
        DAILY,
        DAILY.to_period(),
        FLOW.rename_axis("year"),
        DAILY.rename("y").reset_index(),
        DAILY.rename("y").reset_index().astype({"index": str}),
    ],
)
def test_blocks_refuse_dates_out_of_order_and_name_the_sort(data):
    def draws(data):
        mean = stats.mean("y" if data.ndim == 2 else None)
        return bootstrap(data, mean, 50, scheme=schemes.Blocks(10), rng=1).draws

    shuffled = data.sample(frac=1, random_state=1)
    with pytest.raises(ValueError, match="time order") as caught:
        draws(shuffled)
    cure = str(caught.value).split("with ")[1].split(". ")[0]
    assert (draws(eval(cure, {"data": shuffled})) == draws(data)).all()


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%b %Y", "%d %B %Y", "%d.%m.%y"])
def test_blocks_see_dates_in_text_out_of_order(form):
    dates = pd.date_range("2001-01-15", periods=100, freq="31D").strftime(form)
    data, options = pd.DataFrame({"when": dates, "y": FLOW.tolist()}), {"scheme": schemes.Blocks(5)}
    assert bootstrap(data, stats.mean("y"), 10, **options).se > 0
    with pytest.raises(ValueError, match="time order"):
        bootstrap(data.sort_values("when"), stats.mean("y"), **options)


def test_blocks_see_years_out_of_order():
    data = FLOW.rename("y").rename_axis("Year").reset_index().sort_values("y")
    with pytest.raises(ValueError, match=r"sort_values\('Year'\)"):
        bootstrap(data, stats.mean("y"), scheme=schemes.Blocks(5))


def test_a_year_that_never_changes_does_not_vouch_for_the_order():
    data = DAILY.rename("y").reset_index().assign(year=2001).sort_values("y")
    with pytest.raises(ValueError, match="time order"):
        bootstrap(data, stats.mean("y"), scheme=schemes.Blocks(5))
