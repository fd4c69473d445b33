"""What the pairs of motifs that meet at each node of a tree have in common."""

import numpy as np

from libc.stdint cimport int16_t, int64_t


def summarise_nodes(
    const int64_t[::1] parents,
    const int64_t[::1] begins,
    const int64_t[::1] ends,
    const int64_t[::1] lengths,
    const double[::1] distances,
    const int16_t[::1] placements,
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
