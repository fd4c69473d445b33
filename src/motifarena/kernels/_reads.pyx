"""Packs reads for the loop in reads_loop.h, and calls it without the GIL."""

import numpy as np

from cython cimport floating
from libc.stdint cimport uint8_t

cdef extern from * nogil:
    """
    #define REAL_LOOP "reads_loop.h"
    #define LOOP "precisions.h"
    #include "backends.h"
    #define score_float(backend, job) DISPATCH(backend, score_reads_float, job)
    #define score_double(backend, job) DISPATCH(backend, score_reads_double, job)
    """
    enum: LANES, RUN, EARLY, MAX_CHUNKS

    ctypedef struct Reads:
        const void *table
        int chunks, best, shared, own
        const uint8_t *runs
        const uint8_t *words
        Py_ssize_t reads
        void *out
        Py_ssize_t second

    void score_float(int backend, const Reads *job)
    void score_double(int backend, const Reads *job)


def pack_words(const uint8_t[:, ::1] reads, const uint8_t[::1] lead):
    """(reads, words): four bases a byte, first base highest. `lead` fills up the first word."""
    cdef Py_ssize_t read, word, at, first = 4 - lead.shape[0]
    result = np.empty((reads.shape[0], (lead.shape[0] + reads.shape[1]) // 4), np.uint8)
    cdef uint8_t[:, ::1] words = result
    cdef uint8_t start = 0, packed
    cdef const uint8_t *bases
    for at in range(lead.shape[0]):
        start = 4 * start + lead[at]
    with nogil:
        for read in range(reads.shape[0]):
            bases, packed = &reads[read, 0], start
            for at in range(first):
                packed = 4 * packed + bases[at]
            words[read, 0] = packed
            bases += first
            for word in range(1, words.shape[1]):
                words[read, word] = 64 * bases[0] + 16 * bases[1] + 4 * bases[2] + bases[3]
                bases += 4
    return result


def split_runs(const uint8_t[:, ::1] words, int shared):
    """Runs of neighbours whose first `shared` words agree, and each read's remaining words."""
    all_runs = np.empty((words.shape[0], 1 + shared), np.uint8)
    shape = words.shape[0], words.shape[1] - shared
    remaining = np.zeros(shape[0] * shape[1] + EARLY, np.uint8)[:-EARLY].reshape(shape)
    cdef uint8_t[:, ::1] runs = all_runs, own = remaining
    cdef Py_ssize_t read, at, run = -1
    cdef bint fresh
    with nogil:
        for read in range(words.shape[0]):
            fresh = run < 0 or runs[run, 0] == RUN
            for at in range(shared):
                fresh = fresh or words[read, at] != runs[run, 1 + at]
            if fresh:
                run += 1
                runs[run, 0] = 0
                for at in range(shared):
                    runs[run, 1 + at] = words[read, at]
            runs[run, 0] += 1
            for at in range(own.shape[1]):
                own[read, at] = words[read, shared + at]
    return all_runs[: run + 1], remaining


def fill_words(
    const double[:, :, ::1] first, const double[:, :, ::1] second, floating[:, :, ::1] out
):
    """Fill `out` (blocks, words, factors) with the products of each word's two halves.

    The second is its last two bases. The first is the other two or, if there are 64, three.
    """
    cdef Py_ssize_t block, word, at, size = out.shape[2], shift = 4 if first.shape[1] == 16 else 2
    cdef const double *a
    cdef const double *b
    cdef floating *row
    with nogil:
        for block in range(out.shape[0]):
            for word in range(256):
                a, b = &first[block, word >> shift, 0], &second[block, word & 15, 0]
                row = &out[block, word, 0]
                for at in range(size):
                    row[at] = <floating>(a[at] * b[at])


def score_reads(
    int backend,
    bint best,
    const floating[:, :, :, ::1] tables,
    const uint8_t[:, ::1] runs,
    const uint8_t[:, ::1] words,
    floating[:, ::1] out,
):
    """Fill `out` (motifs, reads + lanes) from `tables` (blocks, rows, chunks, lanes)."""
    if tables.shape[2] > MAX_CHUNKS:
        raise ValueError("the motifs are too long for the loop")
    cdef Py_ssize_t block, motifs = tables.shape[3] // LANES
    cdef Reads job = Reads(
        NULL, tables.shape[2], best, runs.shape[1] - 1, words.shape[1],
        &runs[0, 0], &words[0, 0], words.shape[0], NULL, out.shape[1],
    )
    with nogil:
        for block in range(tables.shape[0]):
            job.table, job.out = &tables[block, 0, 0, 0], &out[block * motifs, 0]
            if floating is float:
                score_float(backend, &job)
            else:
                score_double(backend, &job)
