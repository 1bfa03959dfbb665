"""A cluster that is drawn twice counts as two."""

import numpy as np
import pytest
from samples import FIRMS, SCHOOLS

from rosim import bootstrap, schemes


@pytest.mark.parametrize("labels", [np.asarray, list, lambda column: column.rename(None)])
def test_labels_that_equal_a_column_are_that_column(labels):
    def draws(by):
        statistic = lambda d: d.groupby("school").score.mean().mean()  # noqa: E731
        return bootstrap(SCHOOLS, statistic, 20, scheme=schemes.Clusters(by), rng=1).draws

    assert (draws(labels(SCHOOLS["school"])) == draws("school")).all()


@pytest.mark.parametrize("column", ["firm", "name", "team"])
@pytest.mark.parametrize("by", ["name", ["firm", "sector"], FIRMS.firm.astype(str).to_numpy()])
def test_no_label_within_clusters_merges_their_copies(by, column):
    labels = {"name": FIRMS.firm.map("f{}".format), "team": FIRMS.index // 5}
    data = FIRMS.assign(sector=FIRMS.firm % 2, staff=FIRMS.firm + 3, **labels)

    def statistic(d):
        return {"largest": d.groupby(column).size().max(), "least staff": d.staff.min()}

    draws = bootstrap(data, statistic, 10, scheme=schemes.Clusters(by), rng=1).draws
    assert (draws["largest"] == (5 if column == "team" else 10)).all()
    assert draws["least staff"].between(3, 9).all()
