# distutils: extra_compile_args = -funroll-loops
"""Counting scores into bins, and walking down the bins to an AUC.

Non-negative floats sort as their bits do, so a bin is a score's leading bits. Scores that share
a bin count as tied. `counts` are always (2, bins): positives, then controls, lowest bin first.
"""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

cdef enum:
    FEW_TIES = 1024

ctypedef fused key_t:
    uint32_t
    uint64_t

cdef extern from * nogil:
    """
    #define LOOP "bins_loop.h"
    #include "backends.h"
    #define find_bins(backend, ...) DISPATCH(backend, find_bins, __VA_ARGS__)
    """
    enum: STRIP_BITS, STRIP

    ctypedef struct Bins:
        int32_t origin, shift, top
        const int32_t *set_bits

    int find_bins(
        int backend, const Bins *bins, const int32_t *bits, int count, int32_t lowest,
        int32_t *found,
    )

cdef int32_t[:, ::1] SET_BITS = np.argsort(
    ~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable"
).astype(np.int32)

ctypedef struct RankSums:
    int64_t positives, controls
    int64_t twice_wins, ties
    double squares  # of twice the number of the other side's that beat a sequence
    int64_t last_positives, last_controls  # in the bin where the count ends


cdef inline void add_bin(RankSums *sums, int64_t p, int64_t c) noexcept nogil:
    cdef int64_t twice_above = 2 * sums.positives + p, twice_controls = 2 * sums.controls + c
    sums.twice_wins += c * twice_above
    sums.ties += p * c
    sums.squares += (
        <double>(c * twice_above) * twice_above + <double>(p * twice_controls) * twice_controls
    )
    sums.positives += p
    sums.controls += c


cdef inline void add_alone(RankSums *sums, int64_t is_control) noexcept nogil:
    """`add_bin` for one sequence, at half the cost. Sorted scores seldom share a bin."""
    cdef int64_t twice_wins = (2 * sums.positives) & -is_control
    cdef int64_t twice_beaten = twice_wins | ((2 * sums.controls) & (is_control - 1))
    sums.twice_wins += twice_wins
    sums.squares += twice_beaten * twice_beaten
    sums.positives += 1 - is_control
    sums.controls += is_control


cdef inline void add_kept(
    RankSums *sums, int64_t p, int64_t c, int64_t positives, int64_t controls
) noexcept nogil:
    """`add_bin`, up to either side's number."""
    p, c = min(p, positives - sums.positives), min(c, controls - sums.controls)
    add_bin(sums, p, c)
    if sums.positives == positives or sums.controls == controls:
        sums.last_positives, sums.last_controls = p, c


cdef inline double spread(double total, double count, double floor, double size) noexcept nogil:
    """What turns a sum of squared wins into that of their deviations, over a whole side.

    `count` of its `size` have `total` wins. The rest are as good as one that wins `floor`.
    """
    cdef double excess = total - count * floor
    return floor * (count * floor - 2 * total) - excess * excess / size


cdef void conclude(
    RankSums sums, const int64_t *sizes, const int64_t *kept, double *out
) noexcept nogil:
    """Write the AUC, its standard error and its share of ties.

    A count ends where one side runs out, which settles all remaining pairs.
    The error is DeLong's, extended to cut-offs that the sample sets: see docs/methods.md.
    """
    cdef double positives = sums.positives, controls = sums.controls, pairs = kept[0] * kept[1]
    cdef double wins = 0.5 * sums.twice_wins, losses = positives * controls - wins
    # A sequence that drops below its side's cut-off lets in another, which has its ties there.
    cdef double tied_controls = sums.last_controls if sums.positives == kept[0] else 0
    cdef double tied_positives = sums.last_positives if sums.controls == kept[1] else 0
    cdef double variance = (
        sums.squares / 4 + (controls - positives) * (wins - losses)
        + spread(wins, positives, tied_controls / 2, sizes[0])
        + spread(losses, controls, tied_positives / 2, sizes[1])
    )
    out[0] = (wins + positives * (kept[1] - controls)) / pairs
    out[1] = sqrt(max(variance, 0)) / pairs
    out[2] = sums.ties / pairs


cdef inline int64_t facing_below(
    const uint32_t *p, const uint32_t *c, Py_ssize_t bin
) noexcept nogil:
    return <int64_t>p[bin] * c[bin - 1] + <int64_t>c[bin] * p[bin - 1]


def walk(const uint32_t[:, ::1] counts, const int64_t[::1] sizes, const int64_t[:, ::1] kept):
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


def splice(const uint32_t[:, ::1] counts, const int64_t[::1] chosen, const uint32_t[:, ::1] finer):
    """`counts` with the ascending `chosen` bins replaced by `finer` ones of the same scores.

    Empty bins are left out.
    """
    result = np.empty((2, counts.shape[1] + finer.shape[1]), np.uint32)
    cdef uint32_t[:, ::1] out = result
    cdef Py_ssize_t bin, passed = 0, taken = 0, size = 0
    cdef int64_t owed = 0
    with nogil:
        for bin in range(counts.shape[1]):
            if passed == chosen.shape[0] or bin != chosen[passed]:
                out[0, size], out[1, size] = counts[0, bin], counts[1, bin]
                size += (counts[0, bin] | counts[1, bin]) > 0
                continue
            passed += 1
            owed += <int64_t>counts[0, bin] + counts[1, bin]
            while owed > 0 and taken < finer.shape[1]:
                out[0, size], out[1, size] = finer[0, taken], finer[1, taken]
                size += (finer[0, taken] | finer[1, taken]) > 0
                owed -= <int64_t>finer[0, taken] + finer[1, taken]
                taken += 1
    return result[:, :size].copy()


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
    const uint32_t[:, ::1] counts, const int64_t[::1] kept, double allowed, double share
):
    """The bins to split if over `allowed` pairs are in doubt, to leave that `share` of as many.

    Only the best `kept` of each side count. Also gives how many of those the bins hold, and how
    many pairs stay tied.
    """
    cdef Py_ssize_t side, bin, top = counts.shape[1] - 1, size = 0
    cdef Py_ssize_t[2] cut
    cdef int64_t[2] left
    for side in range(2):
        cut[side], left[side] = top, kept[side]
        while counts[side, cut[side]] < left[side]:
            left[side] -= counts[side, cut[side]]
            cut[side] -= 1
    # Below either cut-off there are no pairs, but a neighbour or two may be chosen.
    cdef Py_ssize_t first = max(0, max(cut[0], cut[1]) - 2), span = top + 1 - first
    cdef uint32_t[:, ::1] best = np.array(counts[:, first:], order="C")
    for side in range(2):
        if cut[side] >= first:
            best[side, : cut[side] - first] = 0
            best[side, cut[side] - first] = left[side]

    cdef const uint32_t *p = &best[0, 0]
    cdef const uint32_t *c = &best[1, 0]
    result, held = np.empty(span, np.int64), np.zeros(2, np.int64)
    cdef int64_t[::1] out = result, within = held
    cdef int64_t ties, total = 0, fewest = INT64_MAX
    for bin in range(span):
        out[size] = ties = <int64_t>p[bin] * c[bin]
        size += ties > 0
        total += ties
    if total > allowed:
        fewest = fewest_to_split(out[:size], share * allowed)

    # Near-ties that an edge parts by class show no ties. One run may use the spare tenth.
    cdef int64_t most_facing = <int64_t>(allowed / 20)
    cdef Py_ssize_t beside, unchosen = 0
    size = 0
    for bin in range(span):
        ties = <int64_t>p[bin] * c[bin]
        if ties >= fewest or (bin > 0 and facing_below(p, c, bin) > most_facing):
            total -= ties
            # Rounding pushes some near-ties into the bins on either side.
            for beside in range(max(bin - 1, unchosen), min(bin + 2, span)):
                out[size] = first + beside
                within[0] += p[beside]
                within[1] += c[beside]
                size += 1
            unchosen = bin + 2
    return result[:size], held, total


def bin_keys(const key_t[:, :] bits, Py_ssize_t positives, key_t floor, int shift):
    """For each score, its bin of 2**shift values, and then a bit that is 1 for a control."""
    result = np.empty((bits.shape[0], bits.shape[1]), f"u{sizeof(key_t)}")
    cdef key_t[:, ::1] keys = result
    cdef key_t half = (<key_t>1 << shift) >> 1  # puts the perfect match in mid-bin
    cdef Py_ssize_t motif, at, count = bits.shape[1]
    cdef const key_t *row
    cdef key_t *out
    with nogil:
        for motif in range(bits.shape[0]):
            row, out = &bits[motif, 0], &keys[motif, 0]
            for at in range(count):
                out[at] = (max(row[at], floor) + half) >> shift << 1
            for at in range(positives, count):
                out[at] |= 1
    return result


def count_sorted(const uint64_t[::1] keys):
    """The counts of the bins that ascending double-precision keys occupy."""
    result = np.empty((2, keys.shape[0]), np.uint32)
    cdef uint32_t[:, ::1] counts = result
    cdef Py_ssize_t at, bin = 0
    cdef uint32_t size = 0, labelled = 0, same
    cdef uint64_t previous = keys[0]
    with nogil:
        for at in range(keys.shape[0]):
            same = (keys[at] ^ previous) < 2
            previous = keys[at]
            bin += 1 - same
            size, labelled = (size & -same) + 1, (labelled & -same) + (previous & 1)
            counts[0, bin], counts[1, bin] = size - labelled, labelled
    return result[:, : bin + 1].copy()


cdef RankSums sum_ranks(
    const key_t *lowest, const key_t *key, int64_t positives, int64_t controls, key_t reach
) noexcept nogil:
    """From `key` down, until either side's number is reached."""
    cdef RankSums sums = RankSums(0, 0, 0, 0, 0, 0, 0)
    cdef const key_t *first
    cdef int64_t c
    while sums.positives < positives and sums.controls < controls:
        if key > lowest and (key[0] >> 1) - ((key - 1)[0] >> 1) > reach:
            add_alone(&sums, key[0] & 1)
            key -= 1
            continue
        first, c, key = key, key[0] & 1, key - 1
        while key >= lowest and (key[1] >> 1) - (key[0] >> 1) <= reach:
            c += key[0] & 1
            key -= 1
        add_kept(&sums, first - key - c, c, positives, controls)
    return sums


def walk_sorted(
    const key_t[:, ::1] keys, const int64_t[::1] sizes, const int64_t[:, ::1] kept, key_t reach
):
    """`walk` for each motif's ascending keys, as (motifs, cut-offs, 3).

    Occupied bins at most `reach` apart count as one.
    """
    result = np.empty((keys.shape[0], kept.shape[0], 3))
    cdef double[:, :, ::1] out = result
    cdef Py_ssize_t motif, cut, last = keys.shape[1] - 1
    cdef RankSums sums
    with nogil:
        for motif in range(keys.shape[0]):
            for cut in range(kept.shape[0]):
                sums = sum_ranks(
                    &keys[motif, 0], &keys[motif, last], kept[cut, 0], kept[cut, 1], reach
                )
                conclude(sums, &sizes[0], &kept[cut, 0], &out[motif, cut, 0])
    return result


def walk_precision(const key_t[:, ::1] keys, const int64_t[::1] kept, key_t reach):
    """(motifs, 2): the average precision of ascending keys, and how far breaking ties may move it.

    Occupied bins at most `reach` apart count as one.
    """
    result = np.empty((keys.shape[0], 2))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t motif, at, first
    cdef int64_t positives, controls, p, c
    cdef double area, doubt
    cdef const key_t *key
    with nogil:
        for motif in range(keys.shape[0]):
            key, at = &keys[motif, 0], keys.shape[1] - 1
            positives = controls = area = doubt = 0
            while positives < kept[0]:
                first, c, at = at, key[at] & 1, at - 1
                while at >= 0 and (key[at + 1] >> 1) - (key[at] >> 1) <= reach:
                    c += key[at] & 1
                    at -= 1
                p, c = min(first - at - c, kept[0] - positives), min(c, kept[1] - controls)
                if first - at > 1 and p:
                    doubt += p * (
                        <double>(positives + p) / (positives + p + controls)
                        - (positives + 1.0) / (positives + 1 + controls + c)
                    )
                positives, controls = positives + p, controls + c
                area += <double>(p * positives) / (positives + controls)
            out[motif, 0], out[motif, 1] = area / kept[0], doubt / kept[0]
    return result


def parted_pairs(const key_t[:, ::1] keys, Py_ssize_t reach):
    """For each motif's ascending keys, the pairs in runs of near-ties that are not all equal."""
    result = np.zeros(keys.shape[0], np.int64)
    cdef int64_t[::1] pairs = result
    cdef Py_ssize_t motif, at, first, last = keys.shape[1] - 1
    cdef int64_t c
    cdef const key_t *key
    with nogil:
        for motif in range(keys.shape[0]):
            key, at = &keys[motif, 0], 0
            while at < last:
                if <key_t>((key[at + 1] >> 1) - (key[at] >> 1) - 1) >= <key_t>reach:
                    at += 1
                    continue
                while at > 0 and key[at - 1] >> 1 == key[at] >> 1:
                    at -= 1
                first, c = at, key[at] & 1
                while at < last and (key[at + 1] >> 1) - (key[at] >> 1) <= <key_t>reach:
                    at += 1
                    c += key[at] & 1
                pairs[motif] += c * (at + 1 - first - c)
    return result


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
