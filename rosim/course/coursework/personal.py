"""Numbers that look random, but depend only on a text such as a student's ID."""

import hashlib
import itertools
from statistics import NormalDist

import numpy as np

_normal_scores = np.vectorize(NormalDist().inv_cdf, [float])


class Personal:
    """A stream from SHAKE-256, because NumPy may change what its own seeds draw.

    Round whatever is computed from it, so that a machine's last bits do not matter.

    >>> Personal("s1001").whole(1, 1000) == Personal("s1001").whole(1, 1000)
    True
    """

    def __init__(self, key: str) -> None:
        self._key, self._calls = key, itertools.count()

    def uniform(self, size: int) -> np.ndarray:
        stream = hashlib.shake_256(f"{next(self._calls)}/{self._key}".encode())
        return (np.frombuffer(stream.digest(4 * size), dtype="<u4") + 0.5) / 2**32

    def number(self, low: float, high: float, digits: int = 2) -> float:
        return round(low + (high - low) * float(self.uniform(1)[0]), digits)

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int((high - low + 1) * self.uniform(1)[0])

    def normal(self, size: int) -> np.ndarray:
        return _normal_scores(self.uniform(size))

    def bell(self, size: int) -> np.ndarray:
        """Like `normal`, but one from each of `size` equally likely slices: no freak samples."""
        shares = (np.arange(size) + 0.25 + self.uniform(size) / 2) / size
        return _normal_scores(shares)[np.argsort(self.uniform(size), kind="stable")]
