"""The loops of the forest stage: placing a motif in short rows, and walking decision trees.

`strands` is (rows, 2, length) codes. A motif is tried on both strands, up to the row's reach from
the middle. `weights` is (matrices, width, 5), and row `i` is scored by matrix `matrices[i]`.
"""

import numpy as np

from libc.math cimport INFINITY, exp
from libc.stdint cimport int32_t, int64_t, uint8_t

cdef enum:
    BLOCK = 512


cdef inline double score(
    const uint8_t *codes, const double *weights, Py_ssize_t width
) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t column
    for column in range(width):
        total += weights[5 * column + codes[column]]
    return total


def best_placements(
    const uint8_t[:, :, ::1] strands,
    const int64_t[::1] reaches,
    const double[:, :, ::1] weights,
    const int64_t[::1] matrices,
):
    """The strand, start and score of each row's best placement."""
    cdef Py_ssize_t rows = strands.shape[0], width = weights.shape[1], row, strand, start
    cdef Py_ssize_t middle = (strands.shape[2] - width) // 2
    found = np.zeros(rows, np.int64), np.zeros(rows, np.int64), np.full(rows, -np.inf)
    cdef int64_t[::1] best_strand = found[0], best_start = found[1]
    cdef double[::1] best = found[2]
    cdef double here
    with nogil:
        for row in range(rows):
            for strand in range(2):
                for start in range(middle - reaches[row], middle + reaches[row] + 1):
                    here = score(&strands[row, strand, start], &weights[matrices[row], 0, 0], width)
                    if here > best[row]:
                        best[row], best_strand[row], best_start[row] = here, strand, start
    return found


def expected_counts(
    const uint8_t[:, :, ::1] strands,
    const int64_t[::1] reaches,
    const double[:, :, ::1] weights,
    const int64_t[::1] matrices,
):
    """Bases under the motif, by matrix, when each row is shared out by its placements' odds."""
    cdef Py_ssize_t width = weights.shape[1], row, strand, start, column
    cdef Py_ssize_t middle = (strands.shape[2] - width) // 2
    expected = np.zeros((weights.shape[0], width, 5))
    cdef double[:, :, ::1] counts = expected
    cdef double[:, ::1] odds = np.empty((2, strands.shape[2]))
    cdef double total, share
    with nogil:
        for row in range(strands.shape[0]):
            total = 0
            for strand in range(2):
                for start in range(middle - reaches[row], middle + reaches[row] + 1):
                    odds[strand, start] = exp(
                        score(&strands[row, strand, start], &weights[matrices[row], 0, 0], width)
                    )
                    total += odds[strand, start]
            if not 0 < total < INFINITY:
                continue
            for strand in range(2):
                for start in range(middle - reaches[row], middle + reaches[row] + 1):
                    share = odds[strand, start] / total
                    for column in range(width):
                        counts[matrices[row], column, strands[row, strand, start + column]] += share
    return expected


def vote(
    const float[:, ::1] values,
    const int32_t[::1] roots,
    const int32_t[::1] features,
    const float[::1] thresholds,
    const int32_t[:, ::1] children,
    const float[::1] shares,
):
    """The mean of the leaves that each column of (features, windows) `values` falls into.

    A block of windows descends a tree level by level. No step then waits for another, and no
    branch depends on the data.
    """
    cdef Py_ssize_t count = values.shape[1], block, first, size, tree, i, walking, kept
    sums = np.zeros(count)
    cdef double[::1] totals = sums
    cdef int32_t[BLOCK] nodes, walkers
    cdef int32_t node, walker
    with nogil:
        for block in range((count + BLOCK - 1) // BLOCK):
            first = block * BLOCK
            size = min(<Py_ssize_t>BLOCK, count - first)
            for tree in range(roots.shape[0]):
                for i in range(size):
                    nodes[i], walkers[i] = roots[tree], i
                walking = size if features[roots[tree]] >= 0 else 0
                while walking:
                    kept = 0
                    for i in range(walking):
                        walker = walkers[i]
                        node = nodes[walker]
                        node = children[
                            node, <int>(values[features[node], first + walker] > thresholds[node])
                        ]
                        nodes[walker], walkers[kept] = node, walker
                        kept += features[node] >= 0
                    walking = kept
                for i in range(size):
                    totals[first + i] += shares[nodes[i]]
    return sums / roots.shape[0]
