"""Counting each sequence's dinucleotides."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t


def count_dinucleotides(const uint8_t[::1] codes, const int64_t[::1] offsets):
    """(sequences, 16). A pair with an unknown base, whose code is 4, is not counted."""
    result = np.zeros((offsets.shape[0] - 1, 16), np.int64)
    cdef int64_t[:, ::1] counts = result
    cdef Py_ssize_t sequence, at
    cdef uint8_t first, second
    with nogil:
        for sequence in range(counts.shape[0]):
            for at in range(offsets[sequence] + 1, offsets[sequence + 1]):
                first, second = codes[at - 1], codes[at]
                if (first | second) < 4:
                    counts[sequence, 4 * first + second] += 1
    return result
