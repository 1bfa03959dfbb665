"""The data that are to be resampled or tested."""

from typing import Any

import numpy as np
import pandas as pd

from rosim._base.columns import Data, as_data
from rosim.dense import Dense

IS_OLD_PANDAS = pd.__version__.startswith("2.")


def as_sample(data: Any) -> Data:
    """The user's data, checked, and safe from later changes to theirs."""
    if isinstance(data, Dense):
        raise TypeError(
            f"These dense points rest on {len(data.raw):,} real observations. Resampling them as "
            "if all were real would give an interval that is far too narrow. Use dense.raw."
        )
    if isinstance(data, tuple | list) and data and _are_samples(data):
        raise TypeError(
            f"The data are a {type(data).__name__} of arrays. Pass one array, or one DataFrame "
            "with a row for each observation; stats.difference and stats.ratio compare two groups "
            "of its rows. If each array really is one observation, pass np.array(data)."
        )
    sample = as_data(data)
    if len(sample) < 2 or sample.size == 0:
        have = "only one observation" if sample.size else "no observations"
        raise ValueError(f"The data have {have}. At least two rows are needed.")
    # From pandas 3 on, a table that shares another's memory copies it when either is changed.
    return sample.copy() if isinstance(sample, np.ndarray) else sample.copy(deep=IS_OLD_PANDAS)


def _are_samples(items: tuple | list) -> bool:
    """A list of rows is longer than it is wide. A few long ones are samples, side by side."""
    is_array = pd.api.types.is_list_like(items[0]) and not isinstance(items[0], dict)
    return is_array and (isinstance(items, tuple) or len(items) <= max(2, len(items[0])))
