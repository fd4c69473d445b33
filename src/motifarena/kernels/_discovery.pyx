"""The passes over sequences that motif discovery repeats: count words, score windows, count bases.

All read `words`: at each position, the four bases from there as one number. A window then costs
one table look-up for every four columns (three of a dinucleotide matrix), with both strands side
by side in one register.
"""

import numpy as np

from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

cdef extern from *:
    """
    typedef double strands __attribute__((vector_size(16), aligned(8)));
    #define both(pair) ((pair)[0] + (pair)[1])
    """
    ctypedef double strands
    double both(strands pair) nogil

cdef enum:
    BROKEN = 256  # A word with an unknown base in it.
    ROWS = 257


def encode_words(const uint8_t[::1] codes):
    result = np.full(codes.shape[0], BROKEN, np.uint16)
    cdef uint16_t[::1] words = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(codes.shape[0] - 3):
            if (codes[i] | codes[i + 1] | codes[i + 2] | codes[i + 3]) < 4:
                words[i] = codes[i] << 6 | codes[i + 1] << 4 | codes[i + 2] << 2 | codes[i + 3]
    return result


def count_words(
    const uint16_t[::1] words,
    const int64_t[::1] offsets,
    int head,
    int gap,
    int tail,
    const uint16_t[::1] canonical,
):
    result = np.zeros(canonical.shape[0], np.int32)
    cdef int32_t[::1] counts = result
    cdef int32_t[::1] last_seen = np.full(canonical.shape[0], -1, np.int32)
    cdef int span = head + gap + tail, tail_mask = (1 << 2 * tail) - 1
    cdef int32_t sequence
    cdef Py_ssize_t i, first, last, word
    with nogil:
        for sequence in range(offsets.shape[0] - 1):
            for i in range(offsets[sequence], offsets[sequence + 1] - span + 1):
                first, last = words[i], words[i + span - 4]
                if (first | last) < BROKEN:
                    word = canonical[first >> (8 - 2 * head) << 2 * tail | last & tail_mask]
                    counts[word] += last_seen[word] != sequence
                    last_seen[word] = sequence
    return result


cdef struct Layout:
    int width  # of a window
    int span  # the bases that a column reads: one, or two in a dinucleotide matrix
    int stride  # the columns in a block, which one word decides
    int last  # block


cdef Layout layout_of(int columns, int cells) noexcept nogil:
    cdef int span = 1 if cells == 4 else 2
    return Layout(columns + span - 1, span, 5 - span, (columns - 1) // (5 - span))


cdef inline int cell_at(int word, int column, Layout layout) noexcept nogil:
    """The base or pair that its block's word puts in a column. The last word ends the window."""
    cdef int start = min(column - column % layout.stride, layout.width - 4)
    return word >> 2 * (4 - layout.span - column + start) & (1 << 2 * layout.span) - 1


cdef inline int opposite(int cell, Layout layout) noexcept nogil:
    """Its reverse complement."""
    return 3 - cell if layout.span == 1 else 15 - (cell >> 2 | (cell & 3) << 2)


def score_windows(
    const uint16_t[::1] words,
    const int64_t[::1] offsets,
    const double[:, :] odds,
    const double[::1] priors,
    double[:, ::1] windows,
):
    cdef Layout layout = layout_of(odds.shape[0], odds.shape[1])
    cdef int columns = odds.shape[0], width = layout.width
    cdef int last = layout.last, stride = layout.stride
    cdef double[:, :, ::1] tables = np.ones((last + 1, ROWS, 2))
    result = np.zeros(offsets.shape[0] - 1)
    cdef double[::1] sums = result
    cdef const strands* table = <strands*> &tables[0, 0, 0]
    cdef strands* out = <strands*> &windows[0, 0]
    cdef strands product
    cdef double total
    cdef bint has_priors = priors is not None
    cdef int column, word, cell, block
    cdef Py_ssize_t sequence, i, stop
    with nogil:
        for block in range(last + 1):
            tables[block, BROKEN, 0] = tables[block, BROKEN, 1] = 0
        for column in range(columns):
            for word in range(BROKEN):
                cell, block = cell_at(word, column, layout), column // stride
                tables[block, word, 0] *= odds[column, cell]
                tables[block, word, 1] *= odds[columns - 1 - column, opposite(cell, layout)]
        for sequence in range(sums.shape[0]):
            total = 0
            stop = max(offsets[sequence], offsets[sequence + 1] - width + 1)
            memset(out + stop, 0, (offsets[sequence + 1] - stop) * sizeof(strands))
            for i in range(offsets[sequence], stop):
                product = table[last * ROWS + words[i + width - 4]]
                for block in range(last):
                    product = product * table[block * ROWS + words[i + stride * block]]
                if has_priors:
                    product = product * priors[i]
                out[i] = product
                total += both(product)
            sums[sequence] = total
    return result


def count_bases(
    const uint16_t[::1] words,
    const int64_t[::1] offsets,
    const double[:, ::1] windows,
    const double[::1] weights,
    int columns,
    int cells,
    double negligible,
):
    cdef Layout layout = layout_of(columns, cells)
    cdef int width = layout.width, last = layout.last, stride = layout.stride
    cdef double[:, :, ::1] tables = np.zeros((last + 1, ROWS, 2))
    result = np.zeros((columns, cells))
    cdef double[:, ::1] counts = result
    cdef strands* table = <strands*> &tables[0, 0, 0]
    cdef const strands* window = <strands*> &windows[0, 0]
    cdef strands share
    cdef double weight
    cdef int column, word, cell, block
    cdef Py_ssize_t sequence, i
    with nogil:
        for sequence in range(weights.shape[0]):
            weight = weights[sequence]
            if weight == 0:
                continue
            for i in range(offsets[sequence], offsets[sequence + 1] - width + 1):
                share = window[i] * weight
                if fabs(both(share)) > negligible:
                    table[last * ROWS + words[i + width - 4]] += share
                    for block in range(last):
                        table[block * ROWS + words[i + stride * block]] += share
        for column in range(columns):
            for word in range(BROKEN):
                cell, block = cell_at(word, column, layout), column // stride
                counts[column, cell] += tables[block, word, 0]
                counts[columns - 1 - column, opposite(cell, layout)] += tables[block, word, 1]
    return result
