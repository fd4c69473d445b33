"""The passes over sequences that motif discovery repeats: count words, score windows, count bases.

All read `words`: at each position, the four bases from there as one number. A window then costs
one table look-up for every four columns, with both strands side by side in one register.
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


cdef inline int word_start(int block, int width) noexcept nogil:
    """Where the word for a block of four columns starts. The last ends flush with the window."""
    return min(4 * block, width - 4)


cdef inline int base_at(int word, int column, int width) noexcept nogil:
    """The base that its block's word puts in a column."""
    return word >> 2 * (3 - column + word_start(column // 4, width)) & 3


def score_windows(
    const uint16_t[::1] words,
    const int64_t[::1] offsets,
    const double[:, :] odds,
    const double[::1] priors,
    double[:, ::1] windows,
):
    cdef int width = odds.shape[0], last = (width - 1) // 4
    cdef double[:, :, ::1] tables = np.ones((last + 1, ROWS, 2))
    result = np.zeros(offsets.shape[0] - 1)
    cdef double[::1] sums = result
    cdef const strands* table = <strands*> &tables[0, 0, 0]
    cdef strands* out = <strands*> &windows[0, 0]
    cdef strands product
    cdef double total
    cdef bint has_priors = priors is not None
    cdef int column, word, base, block
    cdef Py_ssize_t sequence, i, stop
    with nogil:
        for block in range(last + 1):
            tables[block, BROKEN, 0] = tables[block, BROKEN, 1] = 0
        for column in range(width):
            for word in range(BROKEN):
                base = base_at(word, column, width)
                tables[column // 4, word, 0] *= odds[column, base]
                tables[column // 4, word, 1] *= odds[width - 1 - column, 3 - base]
        for sequence in range(sums.shape[0]):
            total = 0
            stop = max(offsets[sequence], offsets[sequence + 1] - width + 1)
            memset(out + stop, 0, (offsets[sequence + 1] - stop) * sizeof(strands))
            for i in range(offsets[sequence], stop):
                product = table[last * ROWS + words[i + width - 4]]
                for block in range(last):
                    product = product * table[block * ROWS + words[i + 4 * block]]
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
    int width,
    double negligible,
):
    cdef int last = (width - 1) // 4
    cdef double[:, :, ::1] tables = np.zeros((last + 1, ROWS, 2))
    result = np.zeros((width, 4))
    cdef double[:, ::1] counts = result
    cdef strands* table = <strands*> &tables[0, 0, 0]
    cdef const strands* window = <strands*> &windows[0, 0]
    cdef strands share
    cdef double weight
    cdef int column, word, base, block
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
                        table[block * ROWS + words[i + 4 * block]] += share
        for column in range(width):
            for word in range(BROKEN):
                base = base_at(word, column, width)
                counts[column, base] += tables[column // 4, word, 0]
                counts[width - 1 - column, 3 - base] += tables[column // 4, word, 1]
    return result
