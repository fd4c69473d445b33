"""Lays sequences out for the occupancy loop, and calls it without the GIL."""

import numpy as np

from cython cimport floating
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

cdef extern from * nogil:
    """
    #define REAL_LOOP "occupancy_loop.h"
    #define LOOP "precisions.h"
    #include "backends.h"
    #define score_float(backend, block) DISPATCH(backend, score_block_float, block)
    #define score_double(backend, block) DISPATCH(backend, score_block_double, block)
    """
    enum: CHUNK, WORD_STEP, GROUP

    ctypedef struct Block:
        const void *columns
        void *tables
        int length, overlap, motifs
        const uint64_t *words
        const int64_t *bounds
        Py_ssize_t groups, searched
        int64_t place_mask
        void *sums
        void *best

    void score_float(int backend, const Block *block)
    void score_double(int backend, const Block *block)

cdef enum:
    UNKNOWN = 4


cdef void write_words(const uint8_t *bases, uint16_t *words, Py_ssize_t count) noexcept nogil:
    """From a group's interleaved bases. It has no branches, so the compiler vectorises it."""
    cdef Py_ssize_t at, ahead
    cdef uint16_t word, base, known
    for at in range(count):
        word, known = 0, 0xffff
        for ahead in range(CHUNK):
            base = bases[at + GROUP * ahead]
            known &= -(base < UNKNOWN)
            word += (3 * word + 1 + base) & known
        words[at] = word * WORD_STEP


def interleave_words(
    const uint8_t[::1] codes, const int64_t[::1] starts, const int64_t[::1] lengths
):
    """The sequences' words, and the groups' bounds. Each group's first must be its longest."""
    positions = np.asarray(lengths)[::GROUP]
    group_bounds = np.concatenate([[0], np.cumsum(positions)])
    interleaved = np.empty(GROUP * (positions.sum() + CHUNK), np.uint16)
    cdef const int64_t[::1] bounds = group_bounds
    cdef uint16_t[::1] words = interleaved
    cdef uint8_t[::1] bases = np.empty(GROUP * (positions.max(initial=0) + CHUNK), np.uint8)
    cdef Py_ssize_t group, sequence, count, at
    cdef uint8_t *to
    cdef const uint8_t *given
    with nogil:
        for group in range(bounds.shape[0] - 1):
            count = GROUP * (bounds[group + 1] - bounds[group])
            memset(&bases[0], UNKNOWN, count + GROUP * CHUNK)
            for sequence in range(GROUP * group, min(GROUP * (group + 1), starts.shape[0])):
                to, given = &bases[sequence % GROUP], &codes[starts[sequence]]
                for at in range(lengths[sequence]):
                    to[GROUP * at] = given[at]
            write_words(&bases[0], &words[GROUP * bounds[group]], count)
    return interleaved.view(np.uint64), group_bounds


def score_blocks(
    int backend,
    int64_t place_mask,
    const floating[:, :, :, ::1] columns,
    floating[::1] tables,
    const uint64_t[::1] words,
    const int64_t[::1] bounds,
    floating[:, ::1] sums,
    floating[:, ::1] best,
):
    """Fill `sums` (motifs, sequences) from `columns` (blocks, rows, 4 or 16, lanes).

    `best` may be of fewer sequences.
    """
    cdef int index, per_block = columns.shape[3] // 2, overlap = columns.shape[2] == 16
    cdef Block block = Block(
        NULL, &tables[0], columns.shape[1] + overlap, overlap, 0, &words[0], &bounds[0],
        bounds.shape[0] - 1, best.shape[1] // GROUP, place_mask, NULL, NULL,
    )
    with nogil:
        for index in range(columns.shape[0]):
            block.columns = &columns[index, 0, 0, 0]
            block.motifs = min(per_block, sums.shape[0] - index * per_block)
            block.sums, block.best = &sums[index * per_block, 0], &best[index * per_block, 0]
            if floating is float:
                score_float(backend, &block)
            else:
                score_double(backend, &block)
