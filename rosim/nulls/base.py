"""What a null is: a scheme whose data sets are equally likely arrangements of the data."""

import math
from dataclasses import dataclass
from typing import Any

from rosim.batches import Design
from rosim.schemes.base import Scheme


class Null(Scheme):
    """A way of making data in which nothing is going on."""


@dataclass(eq=False, kw_only=True)
class Arrangements(Design):
    """The data sets that a null allows."""

    supposing: str
    """The null hypothesis, in words that follow "If"."""
    log_count: float = math.inf
    """The logarithm of their number, if they can be listed."""
    each: Any = None
    """`each()` gives each arrangement once."""
    as_batch: Any = None
    """From a row for each of some arrangements to their data sets."""
