import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from scipy.stats import norm

import rosim
from rosim.peaks import smoothed_density

SAMPLE = np.array([1, 5, 3, 6, 2, 1, 7, 6, 5, 3, 10])
seeded = settings(derandomize=True, deadline=None, max_examples=15, database=None)
samples = st.lists(st.floats(-5, 5), min_size=2, max_size=6).map(np.array)


def smoothed_output(b, resolution):
    """Real points from densify, smoothed on a fine grid."""
    values = rosim.densify(SAMPLE, 100_000, boot_per_sample=b, rng=b).values
    counts, edges = np.histogram(values, 4000, (-15, 25))
    heights = gaussian_filter1d(counts / len(values) / 0.01, resolution / 0.01, truncate=6)
    return edges[:-1] + 0.005, heights


def test_reference_counts_and_tuned_values():
    counts = [rosim.count_peaks(SAMPLE, b, resolution=0.5) for b in (1, 2, 3, 4, 5, 10, 33)]
    assert counts == [6, 3, 1, 1, 2, 3, 4]
    assert rosim.count_peaks(SAMPLE, resolution=0.5) == 4
    assert [rosim.tune_peaks(SAMPLE, peaks, resolution=0.5) for peaks in (1, 2)] == [4, 5]


@seeded
@given(sample=samples, b=st.integers(1, 3), resolution=st.floats(0.1, 5))
def test_density_matches_full_enumeration(sample, b, resolution):
    shifts = np.mean(list(itertools.product(sample, repeat=b)), axis=1) - sample.mean()
    points = np.add.outer(shifts, sample).ravel()
    density = smoothed_density(sample, b, resolution=resolution)
    expected = norm.pdf(density.index.to_numpy()[:, None], points, resolution).mean(axis=1)
    np.testing.assert_allclose(density, expected, atol=2e-6 * expected.max())


@pytest.mark.parametrize("b", [1, 4, 33, 1000, 10**8])
def test_density_matches_real_output(b):
    places, heights = smoothed_output(b, 0.5)
    density = smoothed_density(SAMPLE, b, resolution=0.5)
    np.testing.assert_allclose(np.interp(places, density.index, density), heights, atol=0.0015)


def test_real_output_has_one_peak_at_the_tuned_value_and_more_above_it():
    tuned = rosim.tune_peaks(SAMPLE, resolution=0.5)
    outputs = (smoothed_output(b, 0.5)[1] for b in (tuned, tuned + 1, 33))
    assert [len(find_peaks(heights, prominence=1e-3)[0]) for heights in outputs] == [1, 2, 4]


@pytest.mark.slow
@seeded
@given(sample=samples, peaks=st.integers(1, 3), resolution=st.floats(0.4, 2))
def test_tuning_agrees_with_trying_every_value(sample, peaks, resolution):
    def qualifies(b):
        return rosim.count_peaks(sample, b, resolution=resolution) <= peaks

    good = [b for b in range(1, 41) if qualifies(b)]
    try:
        tuned = rosim.tune_peaks(sample, peaks, resolution=resolution)
    except ValueError:
        assert not good
        return
    assert qualifies(tuned)
    if not qualifies(10**12):
        assert tuned >= max(good, default=1)
        assert not qualifies(tuned + 1)


def test_a_large_answer_is_found_to_the_last_unit():
    # Two equal normal curves make one peak until they are two sds apart.
    resolution, tuned = 0.996, rosim.tune_peaks([-1, 1], resolution=0.996)
    counts = [rosim.count_peaks([-1, 1], b, resolution=resolution) for b in (tuned, tuned + 1)]
    assert counts == [1, 2]
    assert tuned > 1 / (1 - resolution**2)


@pytest.mark.parametrize("scale", [1e-200, 1e-3, 7, 1e200])
def test_the_answer_does_not_depend_on_the_units(scale):
    assert rosim.tune_peaks((SAMPLE + 10**9) * scale, resolution=0.5 * scale) == 4


@pytest.mark.parametrize(
    ("sample", "peaks", "resolution"),
    [(SAMPLE, 1, 2), (SAMPLE, 1, 1e300), (SAMPLE, 7, 0.3), ([7, 7, 7], 1, 1e-300)],
)
def test_the_default_is_the_answer_when_every_large_value_qualifies(sample, peaks, resolution):
    assert rosim.tune_peaks(sample, peaks, resolution=resolution) == 3 * len(sample)


def test_an_impossible_request_gives_the_fewest_peaks():
    with pytest.raises(ValueError, match=r"as few as 1 peak .* fewest is 2, with boot_per_sample"):
        rosim.tune_peaks(SAMPLE, resolution=0.3)


@pytest.mark.parametrize("resolution", [2, 4.1, 7.8, 8.2, 8.5])
def test_a_flat_top_is_one_peak(resolution):
    assert rosim.count_peaks(np.arange(300), 10**7, resolution=resolution) == 1


def test_a_large_sample_keeps_its_two_real_peaks():
    sample = norm.ppf(np.linspace(0, 1, 50_002)[1:-1])
    assert rosim.count_peaks(np.r_[sample, sample + 5], resolution=0.3) == 2


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        (SAMPLE, {"resolution": 0}, "above 0"),
        (SAMPLE, {"resolution": np.nan}, "above 0"),
        (SAMPLE, {"resolution": 1e-9}, "at most 2,000 times"),
        (SAMPLE, {"resolution": 1, "peaks": 0}, "peaks must be a whole number"),
        ([4], {"resolution": 1}, "only one observation"),
        (np.eye(3), {"resolution": 1}, "Say which column"),
    ],
)
def test_bad_input_names_its_cause(sample, options, message):
    with pytest.raises(ValueError, match=message):
        rosim.tune_peaks(sample, **options)
