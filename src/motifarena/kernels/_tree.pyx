"""Building a tree, and what the pairs of motifs that meet at each of its nodes have in common."""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int64_t

ctypedef fused placement_t:
    int8_t
    int16_t


def nearest_neighbour_chain(double[::1] distances, Py_ssize_t count, str linkage):
    """(count - 1, 3) merges in the order found: a member of each side, and their distance.

    Ties fall as in SciPy, which unlike this needs a copy of the condensed `distances`.
    """
    cdef bint average = linkage == "average", weighted = linkage == "weighted"
    cdef bint complete = linkage == "complete"
    result = np.empty((count - 1, 3))
    cdef double[:, ::1] merges = result
    cdef int64_t[::1] live = np.arange(count), chain = np.empty(count, np.int64)
    cdef int64_t[::1] sizes = np.ones(count, np.int64)
    cdef Py_ssize_t left, at, kept, x, y = 0, other, length = 0
    cdef double nearest, a, b
    with nogil:
        for left in range(count, 1, -1):
            if length == 0:
                chain[0], length = live[0], 1
            while True:
                x, nearest = chain[length - 1], INFINITY
                if length > 1:
                    y = chain[length - 2]
                    nearest = distances[pair_of(x, y, count)]
                for at in range(left):
                    if live[at] != x and distances[pair_of(x, live[at], count)] < nearest:
                        y, nearest = live[at], distances[pair_of(x, live[at], count)]
                if length > 1 and y == chain[length - 2]:
                    break
                chain[length], length = y, length + 1
            x, y, length, kept = min(x, y), max(x, y), length - 2, 0
            merges[count - left, 0], merges[count - left, 1] = x, y
            merges[count - left, 2] = nearest
            for at in range(left):
                other = live[kept] = live[at]
                kept += other != x
                if other != x and other != y:
                    a, b = distances[pair_of(x, other, count)], distances[pair_of(y, other, count)]
                    distances[pair_of(y, other, count)] = (
                        (sizes[x] * a + sizes[y] * b) / (sizes[x] + sizes[y]) if average
                        else 0.5 * (a + b) if weighted
                        else max(a, b) if complete
                        else min(a, b)
                    )
            sizes[y] += sizes[x]
    return result


cdef inline Py_ssize_t pair_of(Py_ssize_t x, Py_ssize_t y, Py_ssize_t count) noexcept nogil:
    return (min(x, y) * (2 * count - min(x, y) - 3) >> 1) + max(x, y) - 1


def summarise_nodes(
    const int64_t[::1] parents,
    const int64_t[::1] begins,
    const int64_t[::1] ends,
    const int64_t[::1] lengths,
    const double[::1] distances,
    const placement_t[::1] placements,
):
    """Summarise (cor, Ncor, overlap) over the pairs with one motif in each child of a node.

    Leaves are the first nodes. A node spans `begins` to `ends` of the leaves in drawing order.
    `distances` holds 1 - Ncor for each pair i < j. Returns (5, nodes, 3) values: their sums,
    minima and maxima, and those of the pairs of least and of greatest Ncor; and (nodes, 2), the
    pair of greatest Ncor.
    """
    cdef Py_ssize_t count = lengths.shape[0], nodes = parents.shape[0]
    summaries = np.empty((nodes, 5, 3))
    summaries[:] = np.array([0, np.inf, -np.inf, np.inf, -np.inf])[:, None]
    closest_pairs = np.zeros((nodes, 2), np.int64)
    cdef double[:, :, ::1] summary = summaries
    cdef int64_t[:, ::1] closest = closest_pairs
    cdef int64_t[::1] meeting = np.empty(count, np.int64)
    cdef Py_ssize_t first, second, node, child, place, offset, overlap, metric, pair = 0
    cdef double[3] values
    with nogil:
        for first in range(count - 1):
            child = first
            while child != nodes - 1:
                node = parents[child]
                for place in range(begins[node], begins[child]):
                    meeting[place] = node
                for place in range(ends[child], ends[node]):
                    meeting[place] = node
                child = node
            for second in range(first + 1, count):
                node, offset = meeting[begins[second]], placements[pair] >> 1
                overlap = min(lengths[first], lengths[second] + offset) - max(offset, 0)
                values[1], values[2] = 1 - distances[pair], overlap
                values[0] = values[1] * (lengths[first] + lengths[second] - overlap) / overlap
                pair += 1
                for metric in range(3):
                    summary[node, 0, metric] += values[metric]
                    summary[node, 1, metric] = min(summary[node, 1, metric], values[metric])
                    summary[node, 2, metric] = max(summary[node, 2, metric], values[metric])
                if values[1] < summary[node, 3, 1]:
                    for metric in range(3):
                        summary[node, 3, metric] = values[metric]
                if values[1] > summary[node, 4, 1]:
                    closest[node, 0], closest[node, 1] = first, second
                    for metric in range(3):
                        summary[node, 4, metric] = values[metric]
    return summaries.transpose(1, 0, 2), closest_pairs
