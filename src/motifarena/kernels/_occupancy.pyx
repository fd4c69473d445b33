"""Lays sequences out for the occupancy loop, and calls it without the GIL."""

from cython cimport floating
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t

cdef extern from * nogil:
    """
    #define LOOP "occupancy.h"
    #include "backends.h"
    #define score_float(backend, block) DISPATCH(backend, score_block_float, block)
    #define score_double(backend, block) DISPATCH(backend, score_block_double, block)
    """
    enum: NO_WORD, WORD_STEP, GROUP

    ctypedef struct Block:
        const void *columns
        void *tables
        int length, motifs, statistic
        const uint16_t *words
        const int64_t *bounds
        Py_ssize_t groups
        int skip_first, skip_last
        const void *ends
        const uint32_t *end_rows
        void *out

    void score_float(int backend, const Block *block)
    void score_double(int backend, const Block *block)


cdef struct Writer:
    uint16_t *next
    unsigned int word
    Py_ssize_t read, known


cdef inline void write_words(
    Writer *writer, const uint8_t *codes, Py_ssize_t count, int width
) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(count):
        writer.word = (writer.word << 2 | codes[at] & 3) & ((1 << 2 * width) - 1)
        writer.known = writer.known + 1 if codes[at] < 4 else 0
        writer.read += 1
        if writer.read >= width:
            writer.next[0] = WORD_STEP * (writer.word if writer.known >= width else NO_WORD)
            writer.next += GROUP


def interleave_words(
    const uint8_t[::1] codes,
    const int64_t[::1] starts,
    const int64_t[::1] lengths,
    const uint8_t[::1] flank5,
    const uint8_t[::1] flank3,
    int width,
    const int64_t[::1] bounds,
    uint16_t[::1] words,
):
    """Write each flanked sequence's words into its group's place, and pad with NO_WORD."""
    cdef Py_ssize_t sequence, group
    cdef Writer writer
    cdef uint16_t *first = &words[0]
    with nogil:
        for sequence in range(GROUP * (bounds.shape[0] - 1)):
            group = sequence // GROUP
            writer = Writer(first + GROUP * bounds[group] + sequence % GROUP, 0, 0, 0)
            if sequence < starts.shape[0]:
                write_words(&writer, &flank5[0], flank5.shape[0], width)
                write_words(&writer, &codes[starts[sequence]], lengths[sequence], width)
                write_words(&writer, &flank3[0], flank3.shape[0], width)
            while writer.next < first + GROUP * bounds[group + 1]:
                writer.next[0] = WORD_STEP * NO_WORD
                writer.next += GROUP


def score_blocks(
    int backend,
    int statistic,
    const floating[:, :, :, ::1] columns,
    floating[::1] tables,
    const uint16_t[::1] words,
    const int64_t[::1] bounds,
    int skip_first,
    int skip_last,
    const floating[:, :, ::1] ends,
    const uint32_t[:, ::1] end_rows,
    floating[:, ::1] out,
):
    """Fill `out` (motifs, sequences) from `columns` (blocks, length, 4, lanes)."""
    cdef int index, per_block = columns.shape[3] // 2
    cdef Block block = Block(
        NULL, &tables[0], columns.shape[1], 0, statistic, &words[0], &bounds[0],
        bounds.shape[0] - 1, skip_first, skip_last, NULL, NULL, NULL,
    )
    with nogil:
        for index in range(columns.shape[0]):
            block.columns = &columns[index, 0, 0, 0]
            block.motifs = min(per_block, out.shape[0] - index * per_block)
            block.out = &out[index * per_block, 0]
            if ends is not None:
                block.ends, block.end_rows = &ends[index, 0, 0], &end_rows[0, 0]
            if floating is float:
                score_float(backend, &block)
            else:
                score_double(backend, &block)
