# distutils: extra_compile_args = -funroll-loops
"""Counting scores into bins, walking down the bins to an AUC, and splitting the full ones.

Non-negative floats sort as their bits do, so a bin is a score's leading bits. Scores that share
a bin count as tied. `counts` are always (2, bins): positives, then controls, lowest bin first.
"""

import numpy as np

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from motifarena.kernels.rank_sums cimport RankSums, add_bin, add_kept, conclude

cdef enum:
    FEW_TIES = 1024

cdef extern from * nogil:
    """
    #define LOOP "bins_loop.h"
    #include "backends.h"
    #define find_bins(backend, ...) DISPATCH(backend, find_bins, __VA_ARGS__)
    #define sum_block(backend, ...) DISPATCH(backend, sum_block, __VA_ARGS__)
    #define mark_full(backend, ...) DISPATCH(backend, mark_full, __VA_ARGS__)
    """
    enum: STRIP_BITS, STRIP, BLOCK

    ctypedef struct Bins:
        int32_t origin, shift, top
        const int32_t *set_bits

    ctypedef struct BlockSums:
        double twice_wins, ties, squares, facing

    int find_bins(
        int backend, const Bins *bins, const int32_t *bits, int count, int32_t lowest,
        int32_t *found,
    )
    BlockSums sum_block(
        int backend, const uint32_t *p, const uint32_t *c, const uint32_t *p_above,
        const uint32_t *c_above,
    )
    int64_t mark_full(
        int backend, const uint32_t *p, const uint32_t *c, Py_ssize_t count, int64_t ties,
        int64_t facing, uint8_t *marks,
    )

cdef int32_t[:, ::1] SET_BITS = np.argsort(
    ~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable"
).astype(np.int32)


cdef inline int64_t facing_below(
    const uint32_t *p, const uint32_t *c, Py_ssize_t bin
) noexcept nogil:
    return <int64_t>p[bin] * c[bin - 1] + <int64_t>c[bin] * p[bin - 1]


cdef inline bint add_block(
    int backend, RankSums *sums, int64_t *facing, const uint32_t *p, const uint32_t *c,
    const int64_t *kept,
) noexcept nogil:
    """`add_bin` for the `BLOCK` bins from `p` and `c` up, unless either side runs out in them."""
    cdef uint32_t[BLOCK] p_above, c_above
    cdef uint32_t positives = sums.positives, controls = sums.controls
    cdef Py_ssize_t bin
    for bin in range(BLOCK - 1, -1, -1):
        p_above[bin], c_above[bin] = positives, controls
        positives, controls = positives + p[bin], controls + c[bin]
    if positives >= kept[0] or controls >= kept[1]:
        return False
    cdef BlockSums block = sum_block(backend, p, c, p_above, c_above)
    sums.positives, sums.controls = positives, controls
    sums.twice_wins += <int64_t>block.twice_wins
    sums.ties += <int64_t>block.ties
    sums.squares += block.squares
    facing[0] = max(facing[0], <int64_t>block.facing)
    return True


def walk(
    int backend, const uint32_t[:, ::1] counts, const int64_t[::1] sizes,
    const int64_t[:, ::1] kept,
):
    """(cut-offs, 3): the AUC, its standard error and its share of pairs in doubt.

    Those are the tied ones, and twice the most that face each other across one edge: if near-ties
    lie on it, rounding may have put them all in the wrong order.
    """
    result = np.empty((kept.shape[0], 3))
    cdef double[:, ::1] out = result
    cdef const uint32_t *p = &counts[0, 0]
    cdef const uint32_t *c = &counts[1, 0]
    cdef RankSums sums = RankSums(0, 0, 0, 0, 0, 0, 0), ended
    cdef Py_ssize_t cut, bin = counts.shape[1] - 1
    cdef int64_t positives, controls, facing = 0
    with nogil:
        for cut in range(kept.shape[0]):
            positives, controls = kept[cut, 0], kept[cut, 1]
            # A wider cut-off goes on from the last; a narrower one starts again.
            if positives <= sums.positives or controls <= sums.controls:
                sums, bin, facing = RankSums(0, 0, 0, 0, 0, 0, 0), counts.shape[1] - 1, 0
            while bin >= BLOCK and add_block(
                backend, &sums, &facing, p + bin + 1 - BLOCK, c + bin + 1 - BLOCK, &kept[cut, 0]
            ):
                bin -= BLOCK
            while sums.positives + p[bin] < positives and sums.controls + c[bin] < controls:
                add_bin(&sums, p[bin], c[bin])
                facing = max(facing, facing_below(p, c, bin))
                bin -= 1
            ended = sums
            ended.ties += 2 * max(facing, facing_below(p, c, bin) if bin else 0)
            add_kept(&ended, p[bin], c[bin], positives, controls)
            conclude(ended, &sizes[0], &kept[cut, 0], &out[cut, 0])
    return result


def count_bins(const int64_t[::1] bins, Py_ssize_t positives, Py_ssize_t size):
    """The counts of `size` bins, from each sequence's."""
    result = np.zeros((2, size), np.uint32)
    cdef uint32_t[:, ::1] counts = result
    cdef Py_ssize_t at
    for at in range(bins.shape[0]):
        counts[<int>(at >= positives), bins[at]] += 1
    return result


cdef inline Py_ssize_t bin_reaching(
    const uint32_t *counts, Py_ssize_t bin, Py_ssize_t end, int step, int64_t *left
) noexcept nogil:
    """Going from `bin` towards `end`, the one that uses up `left`; what remains for it stays."""
    cdef uint32_t total
    cdef const uint32_t *block
    cdef Py_ssize_t at
    while (end - bin) * step > BLOCK:
        block, total = counts + min(bin, bin + step * (BLOCK - 1)), 0
        for at in range(BLOCK):
            total += block[at]
        if total >= left[0]:
            break
        bin, left[0] = bin + step * BLOCK, left[0] - total
    while bin != end and counts[bin] < left[0]:
        bin, left[0] = bin + step, left[0] - counts[bin]
    return bin


def splice(const uint32_t[:, ::1] counts, const int64_t[::1] chosen, const uint32_t[:, ::1] finer):
    """`counts` with the ascending `chosen` bins replaced by `finer` ones of the same scores."""
    result = np.zeros((2, counts.shape[1] + finer.shape[1]), np.uint32)
    cdef uint32_t[:, ::1] out = result
    cdef const uint32_t[::1] both = np.add(finer[0], finer[1])
    cdef Py_ssize_t at, bin, first = 0, taken = 0, last, size = 0
    cdef int64_t owed = 0
    with nogil:
        for at in range(chosen.shape[0]):
            bin = chosen[at]
            size += copy_bins(counts, first, bin, out, size)
            first, owed = bin + 1, owed + counts[0, bin] + counts[1, bin]
            if owed > 0:
                last = bin_reaching(&both[0], taken, both.shape[0] - 1, 1, &owed)
                size += copy_bins(finer, taken, last + 1, out, size)
                taken, owed = last + 1, owed - both[last]
        copy_bins(counts, first, counts.shape[1], out, size)
    return result


cdef inline Py_ssize_t copy_bins(
    const uint32_t[:, ::1] source, Py_ssize_t first, Py_ssize_t end, uint32_t[:, ::1] out,
    Py_ssize_t to,
) noexcept nogil:
    cdef int side
    for side in range(2):
        memcpy(&out[side, to], &source[side, first], (end - first) * sizeof(uint32_t))
    return end - first


cdef int64_t fewest_to_split(const int64_t[::1] ties, double limit):
    """The least number such that the `ties` up to it add up to over `limit`."""
    cdef int64_t[FEW_TIES] sums
    cdef int64_t total = 0
    cdef Py_ssize_t at
    # Most bins have few ties, and counting those is much quicker than sorting them.
    memset(sums, 0, sizeof(sums))
    for at in range(ties.shape[0]):
        sums[min(ties[at], FEW_TIES - 1)] += ties[at]
    for at in range(FEW_TIES - 1):
        total += sums[at]
        if total > limit:
            return at
    given = np.asarray(ties)
    many = np.sort(given[given >= FEW_TIES - 1])
    return many[np.searchsorted(total + many.cumsum(), limit, side="right")]


def bins_to_split(
    int backend, const uint32_t[:, ::1] counts, const int64_t[::1] kept, double allowed,
    double share,
):
    """The bins to split if over `allowed` pairs are in doubt, to leave that `share` of as many.

    Only the best `kept` of each side count. Also gives how many of those the bins hold, and how
    many pairs stay tied.
    """
    cdef Py_ssize_t side, top = counts.shape[1] - 1
    cdef Py_ssize_t[2] cut
    cdef int64_t[2] left
    for side in range(2):
        left[side] = kept[side]
        cut[side] = bin_reaching(&counts[side, 0], top, 0, -1, &left[side])
    # Below either cut-off there are no pairs, but a neighbour or two may be chosen.
    cdef Py_ssize_t first = max(0, max(cut[0], cut[1]) - 2), span = top + 1 - first
    cdef uint32_t[:, ::1] best = np.array(counts[:, first:], order="C")
    for side in range(2):
        if cut[side] >= first:
            best[side, : cut[side] - first] = 0
            best[side, cut[side] - first] = left[side]

    cdef const uint32_t *p = &best[0, 0]
    cdef const uint32_t *c = &best[1, 0]
    # Near-ties that an edge parts by class show no ties. One run may use the spare tenth.
    cdef int64_t most_facing = <int64_t>(allowed / 20)
    # Most bins have so few ties that all such could stay.
    cdef int64_t few = <int64_t>(share * allowed / span), fewest = INT64_MAX, unmarked, total
    marked = np.empty(span, np.uint8)
    cdef uint8_t[::1] marks = marked
    total = unmarked = mark_full(backend, p, c, span, few, most_facing, &marks[0])
    cdef const Py_ssize_t[::1] full = marked.view(bool).nonzero()[0]
    cdef int64_t[::1] ties = np.empty(full.shape[0], np.int64)
    cdef Py_ssize_t at, bin, beside, unchosen = 0, size = 0
    for at in range(full.shape[0]):
        ties[at] = <int64_t>p[full[at]] * c[full[at]]
        total += ties[at]
    if total > allowed:
        fewest = fewest_to_split(ties, share * allowed - unmarked)

    result, held = np.empty(3 * full.shape[0], np.int64), np.zeros(2, np.int64)
    cdef int64_t[::1] out = result, within = held
    for at in range(full.shape[0]):
        bin = full[at]
        if ties[at] >= fewest or (bin > 0 and facing_below(p, c, bin) > most_facing):
            total -= ties[at]
            # Rounding pushes some near-ties into the bins on either side.
            for beside in range(max(bin - 1, unchosen), min(bin + 2, span)):
                out[size] = first + beside
                within[0] += p[beside]
                within[1] += c[beside]
                size += 1
            unchosen = bin + 2
    return result[:size], held, total


cdef class Histogram:
    """Bins of 2**shift single-precision values from `lowest` up. The end bins take the rest."""

    cdef int backend
    cdef Bins bins

    def __init__(self, int backend, int32_t lowest, int32_t shift, int32_t bins):
        # Half a bin off, which puts the perfect match in mid-bin.
        cdef int32_t origin = (lowest >> shift << shift) - (3 << shift >> 1)
        self.backend, self.bins = backend, Bins(origin, shift, bins, &SET_BITS[0, 0])

    cdef int find(
        self, const int32_t *bits, Py_ssize_t left, int32_t lowest, int32_t *found
    ) noexcept nogil:
        return find_bins(self.backend, &self.bins, bits, min(left, STRIP), lowest, found)

    def count(self, const int32_t[::1] bits, Py_ssize_t positives):
        result = np.zeros((2, self.bins.top + 1), np.uint32)
        cdef uint32_t[:, ::1] counts = result
        cdef uint32_t *own
        cdef int32_t[STRIP] found
        cdef Py_ssize_t side, start, stop, at, size
        with nogil:
            for side in range(2):
                own = &counts[side, 0]
                start, stop = positives * side, bits.shape[0] if side else positives
                own[0] = stop - start
                while start < stop:
                    size = self.find(&bits[start], stop - start, 1, found)
                    own[0] -= size
                    for at in range(size):
                        own[found[at] >> STRIP_BITS] += 1
                    start += STRIP
        return result

    def subdivide(
        self, const int32_t[::1] bits, const int64_t[::1] chosen, Py_ssize_t count, int finer
    ):
        """The indices of the `count` scores in the ascending `chosen` bins, and their sub-bins.

        Each of those bins becomes 2**finer sub-bins, but the end bins fill only one.
        """
        result = np.empty((2, count + 1), np.int64)
        cdef int32_t[::1] place = np.zeros(self.bins.top + 1, np.int32)
        cdef int64_t[::1] indices = result[0], sub_bins = result[1]
        cdef int32_t[STRIP] found
        cdef Bins bins = self.bins
        cdef int32_t lowest = chosen[0], bin, within, mask = (1 << finer) - 1
        cdef Py_ssize_t start = 0, taken = 0, first, at
        with nogil:
            for at in range(chosen.shape[0]):
                place[chosen[at]] = at + 1
            while taken < count:
                first = taken
                for at in range(self.find(&bits[start], bits.shape[0] - start, lowest, found)):
                    indices[taken] = found[at]
                    taken += place[found[at] >> STRIP_BITS] > 0
                for at in range(first, taken):
                    bin = indices[at] >> STRIP_BITS
                    indices[at] = start + (indices[at] & (STRIP - 1))
                    within = (bits[indices[at]] - bins.origin) >> (bins.shift - finer) & mask
                    sub_bins[at] = (place[bin] - 1) << finer | (within if 0 < bin < bins.top else 0)
                start += STRIP
        return result[:, :count]
