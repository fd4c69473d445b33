# distutils: extra_compile_args = -funroll-loops
"""Turning scores into keys to sort, and walking down sorted keys to an AUC or a precision.

Non-negative floats sort as their bits do, so a key is a score's leading bits, and then its side.
"""

import numpy as np

from libc.stdint cimport int64_t, uint32_t, uint64_t

from motifarena.kernels.rank_sums cimport RankSums, add_kept, conclude

ctypedef fused key_t:
    uint32_t
    uint64_t


def bin_keys(const key_t[:, :] bits, Py_ssize_t positives, key_t floor, int shift):
    """For each score, its bin of 2**shift values, and then a bit that is 1 for a control."""
    result = np.empty((bits.shape[0], bits.shape[1]), f"u{sizeof(key_t)}")
    cdef key_t[:, ::1] keys = result
    cdef key_t half = (<key_t>1 << shift) >> 1  # puts the perfect match in mid-bin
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


def count_sorted(const uint64_t[::1] keys):
    """The counts of the bins that ascending double-precision keys occupy."""
    result = np.empty((2, keys.shape[0]), np.uint32)
    cdef uint32_t[:, ::1] counts = result
    cdef Py_ssize_t at, bin = 0
    cdef uint32_t size = 0, labelled = 0, same
    cdef uint64_t previous = keys[0]
    with nogil:
        for at in range(keys.shape[0]):
            same = (keys[at] ^ previous) < 2
            previous = keys[at]
            bin += 1 - same
            size, labelled = (size & -same) + 1, (labelled & -same) + (previous & 1)
            counts[0, bin], counts[1, bin] = size - labelled, labelled
    return result[:, : bin + 1].copy()


cdef inline void add_alone(RankSums *sums, int64_t is_control) noexcept nogil:
    """`add_bin` for one sequence, at half the cost. Sorted scores seldom share a bin."""
    cdef int64_t twice_wins = (2 * sums.positives) & -is_control
    cdef int64_t twice_beaten = twice_wins | ((2 * sums.controls) & (is_control - 1))
    sums.twice_wins += twice_wins
    sums.squares += twice_beaten * twice_beaten
    sums.positives += 1 - is_control
    sums.controls += is_control


cdef RankSums sum_ranks(
    const key_t *lowest, const key_t *key, int64_t positives, int64_t controls, key_t reach
) noexcept nogil:
    """From `key` down, until either side's number is reached."""
    cdef RankSums sums = RankSums(0, 0, 0, 0, 0, 0, 0)
    cdef const key_t *first
    cdef int64_t c
    while sums.positives < positives and sums.controls < controls:
        if key > lowest and (key[0] >> 1) - ((key - 1)[0] >> 1) > reach:
            add_alone(&sums, key[0] & 1)
            key -= 1
            continue
        first, c, key = key, key[0] & 1, key - 1
        while key >= lowest and (key[1] >> 1) - (key[0] >> 1) <= reach:
            c += key[0] & 1
            key -= 1
        add_kept(&sums, first - key - c, c, positives, controls)
    return sums


def walk_sorted(
    const key_t[:, ::1] keys, const int64_t[::1] sizes, const int64_t[:, ::1] kept, key_t reach
):
    """`walk` for each motif's ascending keys, as (motifs, cut-offs, 3).

    Occupied bins at most `reach` apart count as one.
    """
    result = np.empty((keys.shape[0], kept.shape[0], 3))
    cdef double[:, :, ::1] out = result
    cdef Py_ssize_t motif, cut, last = keys.shape[1] - 1
    cdef RankSums sums
    with nogil:
        for motif in range(keys.shape[0]):
            for cut in range(kept.shape[0]):
                sums = sum_ranks(
                    &keys[motif, 0], &keys[motif, last], kept[cut, 0], kept[cut, 1], reach
                )
                conclude(sums, &sizes[0], &kept[cut, 0], &out[motif, cut, 0])
    return result


def walk_precision(const key_t[:, ::1] keys, const int64_t[::1] kept, key_t reach):
    """(motifs, 2): the average precision of ascending keys, and how far breaking ties may move it.

    Occupied bins at most `reach` apart count as one.
    """
    result = np.empty((keys.shape[0], 2))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t motif, at, first
    cdef int64_t positives, controls, p, c
    cdef double area, doubt
    cdef const key_t *key
    with nogil:
        for motif in range(keys.shape[0]):
            key, at = &keys[motif, 0], keys.shape[1] - 1
            positives = controls = area = doubt = 0
            while positives < kept[0]:
                first, c, at = at, key[at] & 1, at - 1
                while at >= 0 and (key[at + 1] >> 1) - (key[at] >> 1) <= reach:
                    c += key[at] & 1
                    at -= 1
                p, c = min(first - at - c, kept[0] - positives), min(c, kept[1] - controls)
                if first - at > 1 and p:
                    doubt += p * (
                        <double>(positives + p) / (positives + p + controls)
                        - (positives + 1.0) / (positives + 1 + controls + c)
                    )
                positives, controls = positives + p, controls + c
                area += <double>(p * positives) / (positives + controls)
            out[motif, 0], out[motif, 1] = area / kept[0], doubt / kept[0]
    return result


def parted_pairs(const key_t[:, ::1] keys, Py_ssize_t reach):
    """For each motif's ascending keys, the pairs in runs of near-ties that are not all equal."""
    result = np.zeros(keys.shape[0], np.int64)
    cdef int64_t[::1] pairs = result
    cdef Py_ssize_t motif, at, first, last = keys.shape[1] - 1
    cdef int64_t c
    cdef const key_t *key
    with nogil:
        for motif in range(keys.shape[0]):
            key, at = &keys[motif, 0], 0
            while at < last:
                if <key_t>((key[at + 1] >> 1) - (key[at] >> 1) - 1) >= <key_t>reach:
                    at += 1
                    continue
                while at > 0 and key[at - 1] >> 1 == key[at] >> 1:
                    at -= 1
                first, c = at, key[at] & 1
                while at < last and (key[at + 1] >> 1) - (key[at] >> 1) <= <key_t>reach:
                    at += 1
                    c += key[at] & 1
                pairs[motif] += c * (at + 1 - first - c)
    return result
