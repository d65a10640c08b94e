"""The descriptor as the method reads: one `fftconvolve` a scale, and a Numba loop over pixels."""

from functools import partial

import numba
import numpy as np
from scipy.signal import fftconvolve

from . import descriptor
from .descriptor import REACH, TIE, filter_bank
from .files import Floats, Integers


def scalogram(signal: Floats) -> Floats:
    """Convolve a signal with each scale's filter in turn."""
    scales = enumerate(filter_bank(), 1)
    filters = (taps[REACH - 8 * scale : REACH + 8 * scale + 1] for scale, taps in scales)
    return np.array([fftconvolve(signal, taps, "same") for taps in filters])


@numba.njit(cache=True, fastmath=True)
def count_patterns(image: Floats, points: int, radius: int, bins: Integers) -> Floats:
    """Count the local binary patterns in each bin, a pixel at a time."""
    angles = 2 * np.pi * np.arange(points) / points
    y, x = np.round(-radius * np.sin(angles), 9), np.round(radius * np.cos(angles), 9)
    top, bottom = np.floor(y).astype(np.int64), np.ceil(y).astype(np.int64)
    left, right = np.floor(x).astype(np.int64), np.ceil(x).astype(np.int64)
    down, across = y - top, x - left
    counts = np.zeros((points - 1) * points + 3)
    for row in range(radius, image.shape[0] - radius):
        for column in range(radius, image.shape[1] - radius):
            pattern, threshold = 0, image[row, column] - TIE
            for p in range(points):
                i, j, m, n = row + top[p], row + bottom[p], column + left[p], column + right[p]
                upper = image[i, m] + across[p] * (image[i, n] - image[i, m])
                lower = image[j, m] + across[p] * (image[j, n] - image[j, m])
                pattern |= int(upper + down[p] * (lower - upper) >= threshold) << p
            counts[bins[pattern]] += 1
    return counts


describe = partial(descriptor.describe, transform=scalogram, count=count_patterns)
