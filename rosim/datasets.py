"""The course's data sets. data/README.md gives the origin and terms of each."""

import hashlib
import os
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from rosim._base import as_numbers, check_choice, check_size, get_column

_BUNDLED = Path(str(files("rosim.data")))
NAMES = tuple(sorted({"earnings", *(file.stem for file in _BUNDLED.glob("*.csv"))}))

EARNINGS_URL = (
    "https://raw.githubusercontent.com/avehtari/ROS-Examples/"
    "06c47e3d682e271af2a57c4bfa447c25ad039902/Earnings/data/earnings.csv"
)
EARNINGS_SHA256 = "53c39ea641452a52df365969035d844559236c34f09b6c2b0394d7cbea64ee4d"


def load(name: str) -> pd.DataFrame:
    """One of the course's data sets, by name. `NAMES` lists them.

    All are bundled except "earnings". That one is read from where the environment variable
    ROSIM_DATA points, from beside the notebook, or from your cache, into which it is downloaded.

    >>> load("schools").shape
    (7185, 3)
    """
    return pd.read_csv(path(name), parse_dates=["date"] if name == "daily_births" else None)


def path(name: str) -> Path:
    """Where a data set's CSV file is, for practice with `pd.read_csv`.

    >>> path("galton").name
    'galton.csv'
    """
    check_choice(name, "The data set's name", NAMES)
    if name == "earnings":
        return local_earnings() or _download_earnings()
    return _BUNDLED / f"{name}.csv"


def local_earnings(beside: Path = Path()) -> Path | None:
    """The earnings file, if it is on this machine already. `beside` is the notebook's folder."""
    return next(filter(_is_the_survey, _copies(beside)), None)


def _copies(beside: Path = Path()) -> list[Path]:
    named = Path(os.environ.get("ROSIM_DATA") or beside).expanduser()
    places = [named, *(folder / "earnings.csv" for folder in (named, beside, cache_folder()))]
    return list(dict.fromkeys(file.absolute() for file in places if os.path.isfile(file)))


def _is_the_survey(file: Path) -> bool:
    text = file.read_text(encoding="utf-8-sig", errors="replace")  # Undoes Windows' line ends.
    return hashlib.sha256(text.encode()).hexdigest() == EARNINGS_SHA256


def cache_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("rosim"))


def _download_earnings() -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")  # Its news would put a local path in the notebook.
    try:
        return Path(pooch.retrieve(EARNINGS_URL, EARNINGS_SHA256, "earnings.csv", cache_folder()))
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "wrong checksum"
        faults = "".join(
            f"\n{file} is another file, or has been changed, perhaps by a spreadsheet."
            for file in _copies()
        )
        named = os.environ.get("ROSIM_DATA")
        if named and not Path(named).expanduser().exists():
            faults += f"\nROSIM_DATA is {named!r}, and there is no such file or folder."
        raise OSError(
            "The 1990 earnings survey is not bundled, because its source states no licence, and "
            f"downloading it failed ({cause}).\nGet it on any machine from {EARNINGS_URL}\nThen "
            f"put it, as earnings.csv, beside this notebook or in {cache_folder()}, or name it in "
            f"the environment variable ROSIM_DATA.{faults}"
        ) from error


def expand_trials(counts: pd.DataFrame, *, successes: str, trials: str) -> pd.DataFrame:
    """Turn one row for each group into one row for each trial.

    The column `successes` becomes 1 or 0, `trials` is dropped, and the others are repeated.

    >>> towns = pd.DataFrame({"town": ["a", "b"], "yes": [1, 0], "asked": [2, 1]})
    >>> expand_trials(towns, successes="yes", trials="asked")
      town  yes
    0    a    1
    1    a    0
    2    b    0
    """
    if not isinstance(counts, pd.DataFrame):
        raise TypeError("expand_trials needs a DataFrame with one row for each group.")
    hits, tries = (as_numbers(get_column(counts, name)) for name in (successes, trials))
    if successes == trials or ((hits < 0) | (hits > tries) | (hits % 1 + tries % 1 > 0)).any():
        raise ValueError(
            f"{successes!r} and {trials!r} must be two columns of counts: whole numbers, with "
            f"{successes!r} from 0 up to {trials!r} in every row."
        )
    check_size(int(tries.sum()) * counts.shape[1])
    row = np.repeat(np.arange(len(counts)), tries.astype(int))
    place_in_row = np.arange(len(row)) - (np.cumsum(tries) - tries)[row]
    expanded = counts.drop(columns=trials).take(row).reset_index(drop=True)
    expanded[successes] = (place_in_row < hits[row]).astype(int)
    return expanded
