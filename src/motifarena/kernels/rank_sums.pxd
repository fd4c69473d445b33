"""The sums that give an AUC and its standard error, taken from the highest score down."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t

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


cdef inline void conclude(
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
