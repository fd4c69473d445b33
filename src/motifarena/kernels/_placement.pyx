"""The best placement of pairs of motifs, and sums over the positions that then overlap.

A placement is 2 × offset, plus 1 if the second motif is reversed. A band of pairs runs query by
query, each against the targets from its entry of `first_targets` to the last.
"""

from libc.math cimport copysign, fabs, log, sqrt
from libc.stdint cimport int16_t, int64_t


cdef extern from *:
    """
    #define LOOP "placement_loop.h"
    #include "backends.h"
    #define place_block(backend, ...) DISPATCH(backend, place_block, __VA_ARGS__)
    """
    enum:
        BLOCK_LANES
    const double CONSTANT

    ctypedef struct Profile:
        const double *coordinates
        const double *sums
        int length

    ctypedef struct Search:
        int channels
        int strands
        int min_overlap

    void place_block(int, Profile, Profile, Search, double *, double *) nogil


LANES = BLOCK_LANES

cdef enum:
    CORRELATION, PRODUCT, SQUARED_DIFFERENCE, DIVERGENCE

STATISTICS = ("correlation", "product", "squared_difference", "divergence")


cdef class Profiles:
    """Motifs, or blocks of them, end to end. Each has one more row of sums than of coordinates."""

    cdef const double[:, ::1] coordinates, sums
    cdef const int64_t[::1] starts

    def __init__(self, coordinates, sums, starts):
        self.coordinates, self.sums, self.starts = coordinates, sums, starts

    cdef inline Profile get(self, Py_ssize_t index) noexcept nogil:
        cdef Profile profile
        cdef int64_t start = self.starts[index]
        profile.coordinates = &self.coordinates[start, 0]
        profile.sums = &self.sums[start + index, 0]
        profile.length = self.starts[index + 1] - start
        return profile


def place_band(
    Profiles queries,
    Profiles blocks,
    const int64_t[:, ::1] members,
    Py_ssize_t first_query,
    const int64_t[::1] first_targets,
    Py_ssize_t target_count,
    int strands,
    int min_overlap,
    int backend,
    double[::1] ncor,
    int16_t[::1] placements,
):
    """Fill `ncor` and `placements`. `members` names the target in each lane, in rising order."""
    cdef Search search = Search(queries.coordinates.shape[1], strands, min_overlap)
    cdef double[BLOCK_LANES] scores, found
    cdef Py_ssize_t block, row, lane, origin, target
    with nogil:
        for block in range(members.shape[0]):
            origin = -target_count
            for row in range(first_targets.shape[0]):
                origin += target_count - first_targets[row]
                if members[block, BLOCK_LANES - 1] < first_targets[row]:
                    continue
                place_block(
                    backend, queries.get(first_query + row), blocks.get(block), search,
                    scores, found,
                )
                for lane in range(BLOCK_LANES):
                    target = members[block, lane]
                    if target >= first_targets[row]:
                        ncor[origin + target] = signed_root(scores[lane])
                        placements[origin + target] = <int16_t>found[lane]


cdef inline double signed_root(double square) noexcept nogil:
    # Adding zero turns -0.0 into 0.0.
    return copysign(sqrt(min(fabs(square), 1.0)), square) + 0.0


def sum_overlaps(
    str statistic,
    const double[:, ::1] query_cells,
    const int64_t[::1] query_starts,
    const double[:, ::1] target_cells,
    const int64_t[::1] target_starts,
    const int64_t[::1] queries,
    const int64_t[::1] targets,
    const int16_t[::1] placements,
    double[::1] values,
):
    """Fill `values` with one of STATISTICS, over the overlapping cells of each placed pair."""
    cdef int kind = STATISTICS.index(statistic)
    cdef Py_ssize_t pair, offset, ours, theirs, overlap, skipped
    cdef const double *x
    with nogil:
        for pair in range(values.shape[0]):
            ours, theirs, offset = queries[pair], targets[pair], placements[pair] >> 1
            skipped = max(-offset, 0)
            overlap = min(
                query_starts[ours + 1] - query_starts[ours] - max(offset, 0),
                target_starts[theirs + 1] - target_starts[theirs] - skipped,
            )
            x = &query_cells[query_starts[ours] + max(offset, 0), 0]
            # Read backwards, the cells of a matrix are those of its reverse complement.
            if placements[pair] & 1:
                values[pair] = sum_cells(
                    kind, x, &target_cells[target_starts[theirs + 1] - 1 - skipped, 3], -1, overlap
                )
            else:
                values[pair] = sum_cells(
                    kind, x, &target_cells[target_starts[theirs] + skipped, 0], 1, overlap
                )


cdef inline double sum_cells(
    int kind, const double *x, const double *y, Py_ssize_t step, Py_ssize_t overlap
) noexcept nogil:
    cdef double total = 0, a, b
    cdef Py_ssize_t cell
    if kind == CORRELATION:
        return correlation(x, y, step, 4 * overlap)
    for cell in range(4 * overlap):
        a, b = x[cell], y[cell * step]
        if kind == PRODUCT:
            total += a * b
        elif kind == SQUARED_DIFFERENCE:
            total += (a - b) * (a - b)
        elif a != b:
            total += (a - b) * log(a / b)
    return total


cdef inline double correlation(
    const double *x, const double *y, Py_ssize_t step, Py_ssize_t cells
) noexcept nogil:
    cdef double a, b, sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0
    cdef Py_ssize_t cell
    for cell in range(cells):
        # Measured from the first cell, a constant side is exactly zero.
        a, b = x[cell] - x[0], y[cell * step] - y[0]
        sum_a += a
        sum_b += b
        aa += a * a
        bb += b * b
        ab += a * b
    aa -= sum_a * sum_a / cells
    bb -= sum_b * sum_b / cells
    if aa <= CONSTANT or bb <= CONSTANT:
        return 0
    return (ab - sum_a * sum_b / cells) / sqrt(aa * bb)
