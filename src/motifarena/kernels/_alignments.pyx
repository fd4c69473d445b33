"""Loops over aligned reads. They take pysam's attributes, so building needs none of its headers."""

import numpy as np

from libc.stdint cimport int64_t

cdef enum:
    REVERSE = 0x10
    STRIDE = 8


def five_prime_ends(reads, long unusable, long min_mapq, int64_t[:, ::1] found):
    """Fill the rows of `found` with contig, position and strand, until it is full.

    Gives the numbers of reads kept and of reads seen.
    """
    cdef Py_ssize_t kept = 0, seen = 0
    cdef long flag
    for read in reads:
        seen += 1
        flag = read.flag
        if flag & unusable or <long>read.mapping_quality < min_mapq:
            continue
        found[0, kept] = read.reference_id
        if flag & REVERSE:
            found[1, kept] = <int64_t>(read.reference_end or 1) - 1
        else:
            found[1, kept] = read.reference_start
        found[2, kept] = flag & REVERSE
        kept += 1
        if kept == found.shape[1]:
            break
    return kept, seen


def count_before(const int64_t[::1] ends, const int64_t[::1] places, offsets):
    """(offsets, places) `ends.searchsorted(places + offset)`, in one walk: both are sorted."""
    counts = np.empty((len(offsets), places.shape[0]), np.int64)
    cdef int64_t[:, ::1] out = counts
    cdef int64_t[::1] shifts = np.array(offsets, np.int64)
    cdef Py_ssize_t i, k, at, size = ends.shape[0]
    cdef int64_t limit
    with nogil:
        for i in range(places.shape[0]):
            for k in range(shifts.shape[0]):
                at, limit = out[k, i - 1] if i else 0, places[i] + shifts[k]
                while at + STRIDE < size and ends[at + STRIDE] < limit:
                    at += STRIDE
                while at < size and ends[at] < limit:
                    at += 1
                out[k, i] = at
    return counts
