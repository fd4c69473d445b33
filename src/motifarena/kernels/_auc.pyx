"""Counting scores into cells, and walking down the cells to an AUC.

Non-negative floats sort as their bits do, so a cell is a score's leading bits. Scores that share
a cell count as tied. `counts` are always (2, cells): positives, then controls, lowest cell first.
"""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

ctypedef fused key_t:
    uint32_t
    uint64_t

cdef extern from * nogil:
    """
    #define LOOP "bins_loop.h"
    #include "backends.h"
    #define find_bins(backend, ...) DISPATCH(backend, find_bins, __VA_ARGS__)
    """
    void find_bins(
        int backend, const int32_t *bits, int32_t *bins, int count, int shift, int32_t origin,
        int32_t spare, int32_t top,
    )

cdef enum:
    STRIP = 256
    SPARE = 64  # bins below a histogram's range: see bins_loop.h


cdef void walk_down(
    const uint32_t[:, ::1] counts, Py_ssize_t cells, const int64_t *sizes, const int64_t *kept,
    double *out,
) noexcept nogil:
    """Write the AUC of the best `kept` of each side, its standard error and its share of ties.

    The error is DeLong's, extended to cut-offs that the sample sets: see docs/methods.md.
    """
    cdef double positives = 0, controls = 0, wins = 0, ties = 0, squares = 0, control_squares = 0
    cdef double p, c, above, controls_above, kept_positives = kept[0], kept_controls = kept[1]
    cdef bint last = False
    while not last:
        cells -= 1
        p, c = counts[0, cells], counts[1, cells]
        # Once a side runs out, all remaining pairs are settled.
        last = positives + p >= kept_positives or controls + c >= kept_controls
        if last:
            p, c = min(p, kept_positives - positives), min(c, kept_controls - controls)
        above, controls_above = positives + 0.5 * p, controls + 0.5 * c
        wins += c * above
        ties += p * c
        squares += p * controls_above * controls_above
        control_squares += c * above * above
        positives += p
        controls += c
    cdef double losses = positives * controls - wins, pairs = kept_positives * kept_controls
    cdef double variance = (
        squares + controls * (wins - losses) - wins * wins / sizes[0]
        + control_squares + positives * (losses - wins) - losses * losses / sizes[1]
    )
    out[0] = (wins + positives * (kept_controls - controls)) / pairs
    out[1] = sqrt(max(variance, 0)) / pairs
    out[2] = ties / pairs


def walk(const uint32_t[:, ::1] counts, const int64_t[::1] sizes, const int64_t[:, ::1] kept):
    """(cut-offs, 3): the AUC, its standard error and its share of tied pairs."""
    result = np.empty((kept.shape[0], 3))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t cut
    with nogil:
        for cut in range(kept.shape[0]):
            walk_down(counts, counts.shape[1], &sizes[0], &kept[cut, 0], &out[cut, 0])
    return result


def tied_cells(const uint32_t[:, ::1] counts, const int64_t[::1] kept):
    """(3, tied cells), highest first: the kept positives, the kept controls and the cell."""
    result = np.empty((3, counts.shape[1]), np.int64)
    cdef int64_t[:, ::1] out = result
    cdef int64_t positives = kept[0], controls = kept[1], p, c
    cdef Py_ssize_t cell = counts.shape[1], found = 0
    with nogil:
        while positives and controls:
            cell -= 1
            p, c = min(positives, counts[0, cell]), min(controls, counts[1, cell])
            out[0, found], out[1, found], out[2, found] = p, c, cell
            found += p * c > 0
            positives, controls = positives - p, controls - c
    return result[:, :found]


def cell_keys(const key_t[:, :] bits, Py_ssize_t positives, key_t floor, int shift):
    """For each score, its cell of 2**shift values, and then a bit that is 1 for a control."""
    result = np.empty((bits.shape[0], bits.shape[1]), f"u{sizeof(key_t)}")
    cdef key_t[:, ::1] keys = result
    cdef key_t half = (<key_t>1 << shift) >> 1  # puts the perfect match in mid-cell
    cdef Py_ssize_t motif, at, count = bits.shape[1]
    cdef const key_t *row
    cdef key_t *out
    with nogil:
        for motif in range(bits.shape[0]):
            row, out = &bits[motif, 0], &keys[motif, 0]
            for at in range(count):
                out[at] = (max(row[at], floor) + half) >> shift << 1
            for at in range(positives, count):
                out[at] |= 1
    return result


cdef Py_ssize_t count_runs(
    const key_t *keys, Py_ssize_t count, uint32_t *positives, uint32_t *controls
) noexcept nogil:
    cdef Py_ssize_t at, cell = 0
    cdef uint32_t size = 0, labelled = 0, same
    cdef key_t previous = keys[0]
    for at in range(count):
        same = (keys[at] ^ previous) < 2
        previous = keys[at]
        cell += 1 - same
        size, labelled = (size & -same) + 1, (labelled & -same) + (previous & 1)
        positives[cell], controls[cell] = size - labelled, labelled
    return cell + 1


def count_sorted(const key_t[::1] keys):
    """The counts of the cells that ascending keys occupy."""
    result = np.empty((2, keys.shape[0]), np.uint32)
    cdef uint32_t[:, ::1] counts = result
    return result[:, : count_runs(&keys[0], keys.shape[0], &counts[0, 0], &counts[1, 0])].copy()


def walk_sorted(const key_t[:, ::1] keys, const int64_t[::1] sizes, const int64_t[:, ::1] kept):
    """`walk` for each motif's ascending keys, as (motifs, cut-offs, 3)."""
    result = np.empty((keys.shape[0], kept.shape[0], 3))
    cdef double[:, :, ::1] out = result
    cdef uint32_t[:, ::1] counts = np.empty((2, keys.shape[1]), np.uint32)
    cdef Py_ssize_t motif, cut, cells
    with nogil:
        for motif in range(keys.shape[0]):
            cells = count_runs(&keys[motif, 0], keys.shape[1], &counts[0, 0], &counts[1, 0])
            for cut in range(kept.shape[0]):
                walk_down(counts, cells, &sizes[0], &kept[cut, 0], &out[motif, cut, 0])
    return result


cdef class Histogram:
    """Bins of 2**shift single-precision values from `lowest` up. The end bins take the rest."""

    cdef int32_t backend, origin, shift, bins

    def __init__(self, int32_t backend, int32_t lowest, int32_t shift, int32_t bins):
        self.backend, self.shift = backend, shift
        self.origin, self.bins = (lowest >> shift) - SPARE, bins + SPARE

    cdef int place(self, const int32_t *bits, Py_ssize_t left, int32_t *strip) noexcept nogil:
        """Find the bins of the next strip of scores, and give its size."""
        cdef int size = min(left, STRIP)
        find_bins(self.backend, bits, strip, size, self.shift, self.origin, SPARE, self.bins - 1)
        return size

    def count(self, const int32_t[::1] bits, Py_ssize_t positives):
        result = np.zeros((2, self.bins), np.uint32)
        cdef uint32_t[:, ::1] counts = result
        cdef uint32_t *own
        cdef int32_t[STRIP] strip
        cdef Py_ssize_t side, start = 0, stop, at, size
        with nogil:
            for side in range(2):
                own, stop = &counts[side, 0], bits.shape[0] if side else positives
                while start < stop:
                    size = self.place(&bits[start], stop - start, strip)
                    for at in range(size):
                        own[strip[at]] += 1
                    start += size
        result[:, SPARE - 1], result[:, : SPARE - 1] = result[:, :SPARE].sum(axis=1), 0
        return result

    def members(self, const int32_t[::1] bits, chosen, Py_ssize_t count):
        """The indices of the `count` scores in the `chosen` bins."""
        flags = np.zeros(self.bins, np.uint8)
        flags[chosen] = 1
        flags[:SPARE] = flags[SPARE - 1]
        result = np.empty(count + 1, np.int64)
        cdef const uint8_t[::1] wanted = flags
        cdef int64_t[::1] indices = result
        cdef const uint8_t *is_wanted = &wanted[0]
        cdef int64_t *out = &indices[0]
        cdef int32_t[STRIP] strip
        cdef Py_ssize_t start = 0, found = 0, at, size
        with nogil:
            while found < count:
                size = self.place(&bits[start], bits.shape[0] - start, strip)
                for at in range(size):
                    out[found] = start + at
                    found += is_wanted[strip[at]]
                start += size
        return result[:count]
