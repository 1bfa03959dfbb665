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


@pytest.mark.parametrize("column", ["firm", "name", "team", "code"])
@pytest.mark.parametrize("by", ["name", ["firm", "sector"], FIRMS.firm.astype(str).to_numpy()])
def test_no_label_within_clusters_merges_their_copies(by, column):
    labels = {"name": FIRMS.firm.map("f{}".format), "team": FIRMS.index // 5}
    labels["code"] = FIRMS.firm + 100.0
    data = FIRMS.assign(sector=FIRMS.firm % 2, staff=FIRMS.firm + 3, **labels)

    def statistic(d):
        return {"largest": d.groupby(column).size().max(), "least staff": d.staff.min()}

    draws = bootstrap(data, statistic, 10, scheme=schemes.Clusters(by), rng=1).draws
    assert (draws["largest"] == (5 if column == "team" else 10)).all()
    assert draws["least staff"].between(3, 9).all()


@pytest.mark.parametrize("offset", [0, 1e4, 1e7])
def test_a_function_that_reads_the_labels_is_refused_whatever_its_origin(offset):
    data = FIRMS.assign(y=FIRMS.y + offset)
    with pytest.raises(ValueError, match="labels the clusters"):
        bootstrap(data, lambda d: d.y[d.firm >= 3].mean(), 20, scheme=schemes.Clusters("firm"))


def test_a_fit_that_depends_slightly_on_the_labels_is_not_refused():
    def fit(d):
        return d.y.mean() + 1e-6 * d.firm.iloc[0]

    result = bootstrap(FIRMS, fit, 20, scheme=schemes.Clusters("firm"), rng=1)
    assert result.estimate == FIRMS.y.mean()


def test_an_arrays_own_column_of_labels_is_renumbered():
    rows = FIRMS[["y", "firm"]].to_numpy()
    scheme = schemes.Clusters(rows[:, 1])
    result = bootstrap(rows, lambda r: len(set(r[:, 1])), 10, scheme=scheme, rng=1)
    assert (result.draws == FIRMS.firm.nunique()).all()
