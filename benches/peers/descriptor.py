"""The 216-number protein descriptor, with SciPy's `fftconvolve` and Numba."""

from collections.abc import Callable, Iterable
from functools import cache

import numba
import numpy as np
from scipy.signal import fftconvolve

from .files import Floats, Integers

RESIDUES = "ARNDCQEGHILKMFPSTWYV"
HYDROPHOBICITY = np.array([
    0.61, 0.60, 0.06, 0.46, 1.07, 0.00, 0.47, 0.07, 0.61, 2.22,
    1.53, 1.15, 1.18, 2.02, 1.95, 0.05, 0.05, 2.65, 1.88, 1.32,
])  # fmt: skip
SCALES = 100
REACH = 8 * SCALES
LAGS = 20
TIE = 1e-4

# Any other letter is number 20, which has the mean hydrophobicity and no composition bin.
CODES = np.full(256, 20)
CODES[list(RESIDUES.encode())] = range(20)
SIGNAL = np.append(HYDROPHOBICITY, HYDROPHOBICITY.mean())


@cache
def filter_bank() -> Floats:
    """Return the Meyer filter of each scale, as centred rows of one length."""
    nodes, weights = np.polynomial.legendre.leggauss(100)
    x = (nodes + 1) / 2
    angle = np.pi / 2 * x**4 * (35 - 84 * x + 70 * x**2 - 20 * x**3)
    frequencies = 2 * np.pi / 3 * np.concatenate([1 + x, 2 + 2 * x])
    spectrum = np.concatenate([weights * np.sin(angle), 2 * weights * np.cos(angle)]) / 3
    bank = np.zeros((SCALES, 2 * REACH + 1))
    for scale in range(1, SCALES + 1):
        edges = np.clip((np.arange(-8 * scale, 8 * scale + 2) - 0.5) / scale, -8, 8)
        integral = np.sin(np.outer(edges, frequencies)) @ (spectrum / frequencies)
        bank[scale - 1, REACH - 8 * scale : REACH + 8 * scale + 1] = scale**0.5 * np.diff(integral)
    return bank


@cache
def pattern_bins(points: int) -> Integers:
    """Return each bit pattern's bin: runs by length and start, then none, all and the rest."""
    runs, full = (points - 1) * points, (1 << points) - 1
    bins = np.full(full + 1, runs + 2)
    bins[0], bins[full] = runs, runs + 1
    for length in range(1, points):
        for start in range(points):
            run = ((1 << length) - 1) << start
            bins[(run | run >> points) & full] = (length - 1) * points + start
    return bins


@numba.njit(cache=True, fastmath=True)
def count_patterns(image: Floats, points: int, radius: int, bins: Integers) -> Floats:
    """Count the local binary patterns in each bin, a row at a time so that loops vectorise."""
    counts = np.zeros((points - 1) * points + 3)
    width = image.shape[1] - 2 * radius
    for row in range(radius, image.shape[0] - radius):
        centre = image[row, radius:]
        patterns = np.zeros(width, np.int64)
        for point in range(points):
            y = row + round(-radius * np.sin(2 * np.pi * point / points), 9)
            x = radius + round(radius * np.cos(2 * np.pi * point / points), 9)
            top, left, bottom, right = int(y), int(x), int(np.ceil(y)), int(np.ceil(x))
            a, b = image[top, left:], image[top, right:]
            c, d = image[bottom, left:], image[bottom, right:]
            down, across = y - top, x - left
            for i in range(width):
                upper, lower = a[i] + across * (b[i] - a[i]), c[i] + across * (d[i] - c[i])
                patterns[i] |= (upper + down * (lower - upper) >= centre[i] - TIE) << point
        for pattern in patterns:
            counts[bins[pattern]] += 1
    return counts


def scalogram(signal: Floats) -> Floats:
    """Convolve a signal with every scale's filter, in one call."""
    # Taps further out than the sequence is long meet only zeros.
    reach = min(REACH, len(signal) - 1)
    bank = filter_bank()[:, REACH - reach : REACH + reach + 1]
    image = fftconvolve(bank, signal[None], axes=1)
    return np.ascontiguousarray(image[:, reach : reach + len(signal)])


def texture(counts: Floats, points: int) -> Floats:
    """Return the LBP-HF features of an image with these counts of patterns."""
    shares = counts / counts.sum()
    return np.append(np.abs(np.fft.rfft(shares[:-3].reshape(-1, points))), shares[-3:])


def describe(
    sequence: str,
    transform: Callable[[Floats], Floats] = scalogram,
    count: Callable[[Floats, int, int, Integers], Floats] = count_patterns,
) -> Floats:
    """Return one protein's descriptor."""
    codes = CODES[np.frombuffer(sequence.encode(), np.uint8)]
    signal, length = SIGNAL[codes], len(codes)
    image = transform(signal)
    textures = [
        texture(count(image, points, radius, pattern_bins(points)), points)
        for points, radius in ((16, 2), (8, 1))
    ]
    z = (signal - HYDROPHOBICITY.mean()) / HYDROPHOBICITY.std()
    covariance = [z[:-lag] @ z[lag:] / max(length - lag, 1) for lag in range(1, LAGS + 1)]
    composition = np.bincount(codes, minlength=21)[:20] / length
    return np.concatenate([*textures, composition, covariance])


def describe_all(sequences: Iterable[str]) -> Floats:
    """Return the descriptors as rows."""
    return np.array([describe(sequence) for sequence in sequences])
