"""Count the peaks of a dense distribution, and tune `boot_per_sample` by that count.

Nothing here is random. A dense point is an observation plus the mean of b centred draws, and
smoothing adds a normal. Adding independent quantities multiplies their Fourier transforms, so
the density that endless trials would give is the inverse transform of a product of three.
"""

import bisect
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rosim._base import Array, as_count, is_number, plural
from rosim._base.progress import progress
from rosim.dense import as_b, as_sample

MIN_RISE = 1e-5
"""A peak must stand above the dips on both sides by this share of the tallest peak's height."""
MAX_RANGE = 2000
"""The sample's range may be at most this many times the resolution."""
STEPS = 8  # Grid points to one resolution.
MARGIN = 7  # A normal curve, and so its transform, is negligible beyond this many sds.


def smoothed_density(
    sample: Any, boot_per_sample: int | None = None, *, resolution: float
) -> pd.Series:
    """The density of `densify`'s points after endless trials, smoothed by a normal curve.

    `resolution` is that curve's sd, in the units of the data. The index holds the places.

    >>> density = smoothed_density([0, 4], boot_per_sample=1, resolution=0.5)
    >>> float(density.idxmax())
    2.0
    """
    x = _checked(sample, resolution)
    density = _density_by_b(x, resolution)
    return density(as_b(boot_per_sample, len(x)))


def count_peaks(sample: Any, boot_per_sample: int | None = None, *, resolution: float) -> int:
    """The number of peaks of the dense distribution, smoothed by a normal of sd `resolution`.

    Even a slight bump counts, if it rises above the dips on both sides by 1/100,000 of the
    tallest peak's height. Draw `smoothed_density` to judge which of them matter.

    >>> sample = [1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10]
    >>> [count_peaks(sample, b, resolution=0.5) for b in (1, 2, 3, 4, 5, 10, 33)]
    [6, 3, 1, 1, 2, 3, 4]
    """
    return _count(smoothed_density(sample, boot_per_sample, resolution=resolution))


def tune_peaks(sample: Any, peaks: int = 1, *, resolution: float) -> int:
    """The largest `boot_per_sample`, so the least smoothing, that gives at most `peaks` peaks.

    Peaks are counted by `count_peaks`. The count can rise and fall with b, so the search runs
    down from a huge b: in steps of 5%, refined at the first success, and one by one from 100.

    If every large b qualifies, the sample needs no smoothing and there is no largest. The answer
    is then `densify`'s default, 3n, or the next value tried above it that qualifies.
    If no value qualifies, a ValueError gives the fewest peaks that were found.

    >>> tune_peaks([1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10], resolution=0.5)
    4
    """
    x, peaks = _checked(sample, resolution), as_count(peaks, "peaks")
    density, default = _density_by_b(x, resolution), as_b(None, len(x))
    counts: dict[int, int] = {}

    def qualifies(b: int) -> bool:
        counts[b] = _count(density(b))
        return counts[b] <= peaks

    # From this b on, the shifts widen the smoothing curve by under 0.005%.
    endless = max(default, math.ceil(10_000 * np.var((x - x.min()) / resolution)))
    if qualifies(endless):
        return next(filter(qualifies, _ladder(default, endless)))
    ladder = _ladder(1, endless)
    for i in progress(reversed(range(len(ladder) - 1)), len(ladder) - 1, "tune_peaks"):
        if qualifies(ladder[i]):
            skipped = range(ladder[i] + 1, ladder[i + 1])
            return ladder[i] + bisect.bisect(skipped, False, key=lambda b: not qualifies(b))
    best = min(counts, key=lambda b: (counts[b], b))
    raise ValueError(
        f"No boot_per_sample gives as few as {plural(peaks, 'peak')} at resolution "
        f"{resolution:g}. The fewest is {counts[best]}, with boot_per_sample={best}. "
        "Allow more peaks, or use a larger resolution."
    )


def _checked(sample: Any, resolution: float) -> Array:
    x = as_sample(sample)
    if not is_number(resolution) or not 0 < resolution < np.inf:
        raise ValueError(
            "resolution must be a number above 0: the size of the smallest detail that matters, "
            f"in the units of the data. You gave {resolution!r}."
        )
    if np.ptp(x) / MAX_RANGE > resolution:
        raise ValueError(
            f"resolution={resolution:g} is too fine: the sample's range is {np.ptp(x):g}, and may "
            f"be at most {MAX_RANGE:,} times the resolution. Use a larger resolution or, for "
            "positive data with a long tail, work with np.log(sample)."
        )
    return x


def _ladder(first: int, last: int) -> list[int]:
    """Every whole number up to 100, and then steps of 5%."""
    rungs, b = [], first
    while b < last:
        rungs.append(b)
        b += 1 if b < 100 else b // 20
    return [*rungs, last]


def _density_by_b(x: Array, resolution: float) -> Callable[[int], pd.Series]:
    """A function from b to the smoothed density. The work is in units of the resolution."""
    z = (x - x.min()) / resolution
    size = 2 ** math.ceil(math.log2(2 * STEPS * (z.max() + MARGIN + 1)))
    grid = (np.arange(size) - math.ceil(STEPS * (z.mean() + MARGIN))) / STEPS  # Any shift fits.
    t = 2 * np.pi * STEPS * np.fft.rfftfreq(size)
    t = t[t < MARGIN]
    # Values within a hundredth of the resolution count as their mean, so that n hardly matters.
    alike = pd.Series(z - z.mean()).groupby(np.floor(100 * z))
    values, shares = alike.mean().to_numpy(), alike.size().to_numpy() / len(z)
    observation = _transform(values, shares, t)
    smoothing = np.exp(-(t**2) / 2 - 1j * t * (z.mean() - grid[0]))
    variance = z.var()

    def density(b: int) -> pd.Series:
        if b > 10**7:  # So high a power would magnify rounding, and the shift is normal by now.
            shift = np.exp(-variance / b * t**2 / 2)
        else:
            shift = _transform(values, shares, t / b) ** b
        heights = STEPS * np.fft.irfft(observation * shift * smoothing, size).clip(0)
        return pd.Series(heights / resolution, x.min() + resolution * grid, name="density")

    return density


def _transform(values: Array, shares: Array, t: Array) -> Array:
    """The mean of exp(-itx) over the values x, for each of the evenly spaced t, from 0."""
    step = math.isqrt(len(t))  # Each t is a coarse one plus a fine one, so few exps are needed.
    coarse = np.exp(-1j * np.outer(t[::step], values))
    fine = np.exp(-1j * np.outer(values, t[:step]))
    return (shares * coarse @ fine).ravel()[: len(t)]


def _count(heights: pd.Series) -> int:
    from scipy.signal import find_peaks

    rise = MIN_RISE * heights.max()
    # Two equal tops would each count as the taller, so a slight tilt tells them apart.
    tilted = np.pad(heights, 1) + np.linspace(0, 1e-6 * rise, len(heights) + 2)
    return len(find_peaks(tilted, height=rise, prominence=rise)[0])
