"""The AUC of the best positives against the best controls, from sorted scores or a histogram.

Both walk down the scores in groups that count as tied, and return, for each cut-off, the AUC,
its standard error, and the share of tied pairs, which bounds what the grouping can have changed.
"""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

ctypedef fused key_t:
    uint32_t
    uint64_t

cdef enum:
    POSITIVE, CONTROL
    BOTTOM_BINS = 64  # scores below the range share these, so that no one counter is a queue
    STRIP = 1024


cdef struct Walk:
    int64_t kept[2]
    int64_t seen[2]
    double above[2]  # over each side's members, the number of the other side's above them
    double above_squared[2]
    double tied


cdef inline Walk start_walk(const int64_t *kept) noexcept nogil:
    cdef Walk walk
    memset(&walk, 0, sizeof(Walk))
    walk.kept[POSITIVE], walk.kept[CONTROL] = kept[POSITIVE], kept[CONTROL]
    return walk


cdef inline bint step(Walk *walk, int64_t positives, int64_t controls) noexcept nogil:
    """Pass one group; say whether a side has run out, which settles all remaining pairs."""
    positives = min(positives, walk.kept[POSITIVE] - walk.seen[POSITIVE])
    controls = min(controls, walk.kept[CONTROL] - walk.seen[CONTROL])
    cdef double controls_above = walk.seen[CONTROL] + 0.5 * controls
    cdef double positives_above = walk.seen[POSITIVE] + 0.5 * positives
    walk.above[POSITIVE] += positives * controls_above
    walk.above[CONTROL] += controls * positives_above
    walk.above_squared[POSITIVE] += positives * controls_above * controls_above
    walk.above_squared[CONTROL] += controls * positives_above * positives_above
    walk.tied += positives * controls
    walk.seen[POSITIVE] += positives
    walk.seen[CONTROL] += controls
    return walk.seen[POSITIVE] == walk.kept[POSITIVE] or walk.seen[CONTROL] == walk.kept[CONTROL]


cdef inline void finish(
    const Walk *walk, Py_ssize_t positives, Py_ssize_t controls, double *out
) noexcept nogil:
    """DeLong's variance, extended to cut-offs that the sample itself sets: see docs/methods.md."""
    cdef double pairs = <double>walk.kept[POSITIVE] * walk.kept[CONTROL]
    cdef double variance = 0, passed, others, total, squares
    cdef int side
    for side in range(2):
        passed, others = walk.seen[side], walk.seen[1 - side]
        total = passed * others - walk.above[side]
        squares = others * (total - walk.above[side]) + walk.above_squared[side]
        variance += squares - total * total / (controls if side == CONTROL else positives)
    cdef double unseen = walk.kept[CONTROL] - walk.seen[CONTROL]
    out[0] = (walk.above[CONTROL] + unseen * walk.seen[POSITIVE]) / pairs
    out[1] = sqrt(max(variance, 0)) / pairs
    out[2] = walk.tied / pairs


def label_scores(const key_t[:, :] bits, Py_ssize_t positives, key_t floor):
    """Sortable keys from the bits of scores: the score, then 1 for a control."""
    result = np.empty((bits.shape[0], bits.shape[1]), f"u{sizeof(key_t)}")
    cdef key_t[:, ::1] keys = result
    cdef Py_ssize_t motif, at
    cdef const key_t *row
    cdef key_t *labelled
    with nogil:
        for motif in range(bits.shape[0]):
            row, labelled = &bits[motif, 0], &keys[motif, 0]
            for at in range(positives):
                labelled[at] = max(row[at], floor) << 1 | POSITIVE
            for at in range(positives, bits.shape[1]):
                labelled[at] = max(row[at], floor) << 1 | CONTROL
    return result


def walk_sorted(
    const key_t[:, ::1] keys, Py_ssize_t positives, const int64_t[:, ::1] kept, key_t ulps
):
    """(motifs, cut-offs, 3) from ascending keys. Neighbours within `ulps` are tied."""
    result = np.empty((keys.shape[0], kept.shape[0], 3))
    cdef double[:, :, ::1] out = result
    cdef Py_ssize_t motif, cut, at, top, controls
    cdef const key_t *row
    cdef Walk walk
    with nogil:
        for motif in range(keys.shape[0]):
            row = &keys[motif, 0]
            for cut in range(kept.shape[0]):
                walk, top, controls = start_walk(&kept[cut, 0]), keys.shape[1], 0
                for at in range(keys.shape[1] - 1, -1, -1):
                    controls += row[at] & 1
                    if at == 0 or (row[at] >> 1) - (row[at - 1] >> 1) > ulps:
                        if step(&walk, top - at - controls, controls):
                            break
                        top, controls = at, 0
                finish(&walk, positives, keys.shape[1] - positives, &out[motif, cut, 0])
    return result


cdef void count_bins(
    const int32_t *bits, Py_ssize_t count, int32_t lowest, int shift, int32_t bins, uint32_t *counts
) noexcept nogil:
    cdef int32_t strip[STRIP]
    cdef int32_t at, size, bin
    while count > 0:
        size = min(count, STRIP)
        for at in range(size):  # on its own, so that the compiler makes it a vector loop
            bin = ((bits[at] - lowest) >> shift) + BOTTOM_BINS
            strip[at] = at & (BOTTOM_BINS - 1) if bin < BOTTOM_BINS else min(bin, bins - 1)
        for at in range(size):
            counts[strip[at]] += 1
        bits, count = bits + size, count - size


def walk_histogram(
    const int32_t[::1] bits,
    Py_ssize_t positives,
    const int64_t[:, ::1] kept,
    int32_t lowest,
    int shift,
    int32_t bins,
):
    """(cut-offs, 3) from the bits of float32 scores, in bins of 2**shift from `lowest` up."""
    result = np.empty((kept.shape[0], 3))
    cdef double[:, ::1] out = result
    cdef uint32_t[:, ::1] counts = np.zeros((2, bins + BOTTOM_BINS), np.uint32)
    cdef Py_ssize_t cut, bin, controls = bits.shape[0] - positives
    cdef Walk walk
    bins += BOTTOM_BINS
    with nogil:
        count_bins(&bits[0], positives, lowest, shift, bins, &counts[POSITIVE, 0])
        count_bins(&bits[positives], controls, lowest, shift, bins, &counts[CONTROL, 0])
        for cut in range(kept.shape[0]):
            walk = start_walk(&kept[cut, 0])
            for bin in range(bins - 1, BOTTOM_BINS - 1, -1):
                if counts[POSITIVE, bin] | counts[CONTROL, bin]:
                    if step(&walk, counts[POSITIVE, bin], counts[CONTROL, bin]):
                        break
            else:
                step(&walk, positives, controls)
            finish(&walk, positives, controls, &out[cut, 0])
    return result
