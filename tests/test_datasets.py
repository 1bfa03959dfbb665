import codecs
import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.resources import files

import numpy as np
import pandas as pd
import pooch
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rosim import datasets

ROWS = {
    "acs12": 2000,
    "admissions": 24,
    "arbuthnot": 82,
    "cars": 50,
    "chile": 2700,
    "daily_births": 7305,
    "galton": 934,
    "maize": 15,
    "malaria": 20,
    "newcomb": 66,
    "plants": 30,
    "schools": 7185,
    "stocks": 1860,
    "teeth": 60,
    "weight_loss": 36,
}
INVENTED = b"earn,male\n1,0\n2,1\n"


@pytest.mark.parametrize("name", [name for name in datasets.NAMES if name != "earnings"])
def test_each_bundled_file_is_as_documented(name):
    data = datasets.load(name)
    readme = (files("rosim.data") / "README.md").read_text(encoding="utf-8")
    section = readme.split(f"## {name}\n")[1].split("\n## ")[0]
    assert len(data) == ROWS[name]
    assert f"| `{name}` | {len(data):,} |" in readme
    assert [column for column in data if f"`{column}`" not in section] == []


def test_the_earnings_file_is_not_bundled():
    assert not (files("rosim.data") / "earnings.csv").is_file()


def test_daily_births_has_every_date_in_order():
    assert datasets.load("daily_births")["date"].tolist() == list(
        pd.date_range("1969-01-01", "1988-12-31")
    )


def test_the_facts_that_part_one_quotes():
    london, time = datasets.load("arbuthnot"), datasets.load("newcomb")["time"]
    assert (london["boys"] > london["girls"]).all()
    assert datasets.load("galton")["family"].nunique() == 205
    assert sorted(time[time < 0]) == [-44, -2]


def test_the_experiments_give_their_published_figures():
    maize, malaria = datasets.load("maize"), datasets.load("malaria")
    assert (maize["crossed"] - maize["selfed"]).sum() == 314 / 8
    assert pd.crosstab(malaria["group"], malaria["outcome"]).to_numpy().tolist() == [[6, 0], [5, 9]]


def test_editing_a_data_set_does_not_change_the_next_load():
    data = datasets.load("newcomb")
    data.loc[0, "time"] = 0
    assert datasets.load("newcomb").loc[0, "time"] == 28


@pytest.mark.parametrize("name", ["Galton", "galton.csv", "../data/galton", None])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(ValueError, match=r"one of 'acs12'.*'galton'"):
        datasets.load(name)


def test_the_real_survey(earnings):
    assert len(earnings) == 1816
    assert earnings.groupby("male")["earn"].median().tolist() == [15_000, 25_000]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.n_requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """A machine with no earnings file, on which the invented one counts as the real one."""
    monkeypatch.delenv("ROSIM_DATA", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache" / name)
    monkeypatch.setattr(datasets, "EARNINGS_SHA256", hashlib.sha256(INVENTED).hexdigest())
    return tmp_path / "cache" / "rosim"


@pytest.fixture
def server(cache, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.status, server.n_requests = INVENTED, 200, 0
        url = f"http://127.0.0.1:{server.server_port}/earnings.csv"
        monkeypatch.setattr(datasets, "EARNINGS_URL", url)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_earnings_are_downloaded_once_and_quietly(server, cache, monkeypatch):
    logged = []
    monkeypatch.setattr(pooch.get_logger(), "handle", logged.append)
    pooch.get_logger().setLevel("INFO")
    assert datasets.local_earnings() is None
    for _ in range(2):
        assert datasets.load("earnings")["earn"].tolist() == [1, 2]
    assert server.n_requests == 1
    assert datasets.local_earnings() == cache / "earnings.csv"
    assert logged == []


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, b"<p>Sign in to this network</p>", "checksum"), (404, b"", "HTTPError")],
)
def test_a_bad_download_is_not_kept_and_can_be_tried_again(server, cache, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(OSError, match=f"downloading it failed.*{cause}"):
        datasets.load("earnings")
    assert list(cache.iterdir()) == []
    server.status, server.body = 200, INVENTED
    assert len(datasets.load("earnings")) == 2


def test_with_no_server_the_error_says_where_to_get_and_put_the_file(cache, monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/earnings.csv"
    monkeypatch.setattr(datasets, "EARNINGS_URL", url)
    with pytest.raises(OSError, match="ROSIM_DATA") as caught:
        datasets.load("earnings")
    assert url in str(caught.value)
    assert str(cache) in str(caught.value)


@pytest.mark.parametrize(
    ("file", "variable"),
    [
        ("earnings.csv", ""),
        ("earnings.csv", "nowhere"),
        ("cache/rosim/earnings.csv", ""),
        ("shared/earnings.csv", "shared"),
        ("shared/earnings (1).csv", "shared/earnings (1).csv"),
    ],
)
@pytest.mark.parametrize(
    "saved", [INVENTED, INVENTED.replace(b"\n", b"\r\n"), codecs.BOM_UTF8 + INVENTED]
)
def test_each_place_that_the_error_names_works(
    server, tmp_path, monkeypatch, file, variable, saved
):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_bytes(saved)
    monkeypatch.setenv("ROSIM_DATA", variable)
    assert datasets.load("earnings").to_dict("list") == {"earn": [1, 2], "male": [0, 1]}
    assert (datasets.path("earnings"), server.n_requests) == (tmp_path / file, 0)


@pytest.mark.parametrize(("named", "lost"), [("nowhere.csv", True), (".", False), ("", False)])
def test_a_rosim_data_that_leads_nowhere_is_named(server, monkeypatch, named, lost):
    monkeypatch.setenv("ROSIM_DATA", named)
    server.status = 404
    with pytest.raises(OSError, match="downloading it failed") as caught:
        datasets.load("earnings")
    assert (f"ROSIM_DATA is {named!r}, and there is no such" in str(caught.value)) == lost


def test_an_empty_rosim_data_leads_on_to_the_cache(server, cache, tmp_path, monkeypatch):
    monkeypatch.setenv("ROSIM_DATA", str(tmp_path))
    assert datasets.path("earnings") == cache / "earnings.csv"


def test_a_changed_copy_is_never_used_and_is_left_alone(server, cache, tmp_path):
    file, changed = tmp_path / "earnings.csv", INVENTED.replace(b"2", b"\xe9")
    file.write_bytes(changed)
    server.status = 404
    with pytest.raises(OSError, match="is another file, or has been changed") as caught:
        datasets.load("earnings")
    assert str(caught.value).count(str(file)) == 1
    server.status = 200
    assert datasets.path("earnings") == cache / "earnings.csv"
    assert file.read_bytes() == changed


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=8))
def test_expanded_trials_add_up_to_the_counts(pairs):
    yes, no = np.array(pairs).T
    towns = range(len(pairs))
    counts = pd.DataFrame({"town": towns, "yes": yes, "asked": yes + no}, index=[0] * len(pairs))
    before = counts.copy()
    rows = datasets.expand_trials(counts, successes="yes", trials="asked")
    totals = rows.groupby("town")["yes"].agg(["sum", "size"]).reindex(towns, fill_value=0)
    assert totals.to_numpy().tolist() == counts[["yes", "asked"]].to_numpy().tolist()
    assert rows.index.tolist() == list(range(len(rows)))
    pd.testing.assert_frame_equal(counts, before)


@pytest.mark.parametrize(
    ("yes", "asked", "message"),
    [
        (3, 2, "two columns of counts"),
        (-1, 2, "two columns of counts"),
        (0.5, 2, "two columns of counts"),
        (np.nan, 2, "'yes' has 1 missing value"),
        (1, 10**11, "limit is"),
    ],
)
def test_impossible_counts_are_refused(yes, asked, message):
    counts = pd.DataFrame({"yes": [yes], "asked": [asked]})
    with pytest.raises(ValueError, match=message):
        datasets.expand_trials(counts, successes="yes", trials="asked")
