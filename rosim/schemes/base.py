"""What a scheme is: it says what its units are, and draws them. It knows no statistic."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rosim._base import Data, Rng, as_data, has_labels, without_labels
from rosim.batches import Batch, Design


class Scheme:
    """A way of resampling."""

    def on(self, data: Data) -> Design:
        """Check the data, and say what their units are and how to draw them."""
        raise NotImplementedError


@dataclass(frozen=True)
class OwnScheme(Scheme):
    """The user's function `(data, rng) -> data`. Its data sets cannot be described, only built."""

    function: Callable[[Any, Rng], Any]

    def on(self, data: Data) -> Design:
        draw = partial(_Built, self.function, data)
        return Design(draw, f"{len(data):,} rows by your own scheme", len(data), has_model=True)


@dataclass
class _Built(Batch):
    function: Callable[[Any, Rng], Any]
    original: Data
    """The data with their own index, which the statistic's copy has only if it reads it."""
    rng: Rng
    k: int

    def data_sets(self, data: Data) -> Iterator[Data]:
        for _ in range(self.k):
            new = self.function(self.original.copy(), self.rng)
            if new is None or np.isscalar(new):
                raise TypeError(f"Your function must return a new data set, but returned {new!r}.")
            new = as_data(new)
            yield new if has_labels(data) else without_labels(new)
