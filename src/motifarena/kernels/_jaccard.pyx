"""The probability that one random word passes two motifs' thresholds, at their best placement.

A letter's loss is how far its weight falls below its position's best. A word passes when its
losses add up to no more than the motif's budget. The exact probability costs a dynamic programme
per placement, so each placement first gets a cheap upper bound, and most are never computed.
"""

import numpy as np

from libc.math cimport exp, log
from libc.stdint cimport int16_t, int64_t
from libc.string cimport memcpy


cdef extern from *:
    """
    #define LOOP "jaccard_loop.h"
    #include "backends.h"
    #define pass_both(backend, ...) DISPATCH(backend, pass_both, __VA_ARGS__)
    """
    enum:
        WIDEST_VECTOR

    ctypedef struct Window:
        int size
        const int *losses
        const double *before
        const double *after

    double pass_both(int, Window, Window, int, const double *, double *, Py_ssize_t) nogil


cdef double TIE = 1e-12
# Any slope gives a valid bound; one a little steeper than the tail's own gives the tightest.
cdef double STEEPER = 1.15

ctypedef struct Words:
    # The words that one motif accepts on one strand.
    int length
    int budget
    double tail
    const int *losses  # (length, 4), capped at budget + 1
    const double *before  # (length + 1, budget + 1): P(the positions before i lose b)
    const double *after  # (length + 1, budget + 1): P(those from i on lose at most budget - b)
    const double *decay  # (length, 4): sqrt(background) × exp(-slope × loss)
    const double *ceiling  # (length + 1, length + 1): see fill_ceiling


cdef class WordSets:
    """Motifs as the sets of words that they accept, on both strands."""

    cdef Words *words
    cdef list arrays
    cdef double[4] background
    cdef int longest, largest_budget
    cdef readonly object tails

    def __init__(self, list losses, background, double pvalue, bint upper):
        """`losses` holds a (length, 4) array of C ints per motif."""
        cdef unsigned char[::1] storage = np.zeros(2 * len(losses) * sizeof(Words), np.uint8)
        self.words, self.arrays, self.background = <Words *>&storage[0], [storage], background
        self.tails, self.longest = np.zeros(len(losses)), max(map(len, losses))
        for index, matrix in enumerate(losses):
            budget, tail, slope = self.threshold(matrix, pvalue, upper)
            self.tails[index], self.largest_budget = tail, max(self.largest_budget, budget)
            self.words[2 * index] = self.describe(matrix, budget, tail, slope)
            self.words[2 * index + 1] = self.describe(matrix[::-1, ::-1], budget, tail, slope)

    cdef tuple threshold(self, matrix, double pvalue, bint upper):
        """The budget, the tail that it attains, and how fast the log tail rises there."""
        cdef const int[:, ::1] losses = matrix
        cdef double[::1] tails = np.zeros(matrix.max(axis=1).sum() + 1)
        cdef int size = tails.shape[0], budget = 0, further, position, loss
        tails[0] = 1
        for position in range(losses.shape[0]):
            add_losses(&tails[0], size, &losses[position, 0], self.background)
        for loss in range(1, size):
            tails[loss] += tails[loss - 1]
        while budget < size - 1 and (
            tails[budget] < pvalue if upper else tails[budget + 1] <= pvalue
        ):
            budget += 1
        if not upper and tails[budget] > pvalue:
            return 0, 0.0, 0.0
        further = budget
        while further < size - 1 and tails[further] < 4 * tails[budget]:
            further += 1
        slope = log(tails[further] / tails[budget]) / max(further - budget, 1)
        return budget, tails[budget], STEEPER * slope

    cdef Words describe(self, matrix, int budget, double tail, double slope):
        cdef int length = len(matrix), size = budget + 1, position, letter, loss
        cdef const int[:, ::1] losses = np.minimum(matrix, size, order="C")
        cdef double[:, ::1] before = np.zeros((length + WIDEST_VECTOR, size))
        cdef double[:, ::1] after = np.ones((length + 1, size))
        cdef double[:, ::1] decay = np.zeros((length, 4))
        cdef double[:, ::1] ceiling = np.zeros((length + 1, length + 1))
        cdef double[::1] rest = np.ones(size)
        self.arrays.append((losses, before, after, decay, ceiling))
        before[0, 0] = 1
        for position in range(length):
            memcpy(&before[position + 1, 0], &before[position, 0], size * sizeof(double))
            add_losses(&before[position + 1, 0], size, &losses[position, 0], self.background)
            add_losses(&rest[0], size, &losses[length - 1 - position, 0], self.background)
            for loss in range(size):
                after[length - 1 - position, loss] = rest[budget - loss]
            for letter in range(4):
                loss = losses[position, letter]
                if loss <= budget:
                    decay[position, letter] = self.background[letter] ** 0.5 * exp(-slope * loss)
        self.fill_ceiling(ceiling, losses, before, slope)
        return Words(
            length, budget, tail,
            &losses[0, 0], &before[0, 0], &after[0, 0], &decay[0, 0], &ceiling[0, 0],
        )

    cdef fill_ceiling(
        self, double[:, ::1] ceiling, const int[:, ::1] losses, double[:, ::1] before, double slope
    ):
        """ceiling[start, end] is the least c for which a word that loses b in that window passes
        with probability at most c × exp(-slope × b), whatever b."""
        cdef int length = losses.shape[0], size = before.shape[1], start, end, loss
        cdef double[::1] flanks = np.empty(size), growth = np.exp(slope * np.arange(size))
        cdef double passing, highest
        for start in range(length):
            memcpy(&flanks[0], &before[start, 0], size * sizeof(double))
            for end in range(length, start, -1):
                passing = highest = 0
                for loss in range(size):
                    passing += flanks[loss]
                    highest = max(highest, passing * growth[size - 1 - loss])
                ceiling[start, end] = highest
                add_losses(&flanks[0], size, &losses[end - 1, 0], self.background)


cdef void add_losses(
    double *chances, int size, const int *losses, const double *background
) noexcept nogil:
    """Extend a distribution of total losses by one position, in place."""
    cdef int total, letter
    cdef double chance
    for total in range(size - 1, -1, -1):
        chance = 0
        for letter in range(4):
            if losses[letter] <= total:
                chance += background[letter] * chances[total - losses[letter]]
        chances[total] = chance


ctypedef struct Workspace:
    int backend
    int strands
    const double *background
    double *table
    Py_ssize_t stride
    double *bounds


def jaccard_pairs(
    WordSets query_sets,
    WordSets target_sets,
    const int64_t[::1] queries,
    const int64_t[::1] targets,
    int strands,
    int backend,
    double[::1] similarities,
    int16_t[::1] placements,
):
    """Fill in each pair's similarity, NaN if a motif accepts no word, and its placement."""
    cdef int margin = max(query_sets.largest_budget, target_sets.largest_budget) + WIDEST_VECTOR
    cdef double[:, ::1] table = np.zeros((2 * margin, 2 * margin))
    cdef double[::1] bounds = np.empty(2 * (query_sets.longest + target_sets.longest))
    cdef Workspace work = Workspace(
        backend, strands, &query_sets.background[0], &table[margin, margin], 2 * margin, &bounds[0]
    )
    cdef const Words *ours
    cdef const Words *theirs
    cdef double both, undefined = np.nan
    # Target by target, a band's few queries stay in cache.
    cdef const int64_t[::1] order = np.argsort(targets, kind="stable")
    cdef Py_ssize_t step, pair
    with nogil:
        for step in range(order.shape[0]):
            pair = order[step]
            ours = &query_sets.words[2 * queries[pair]]
            theirs = &target_sets.words[2 * targets[pair]]
            if ours.tail == 0 or theirs.tail == 0:
                similarities[pair], placements[pair] = undefined, 0
                continue
            both = best_intersection(ours, theirs, &work, &placements[pair])
            similarities[pair] = min(both / (ours.tail + theirs.tail - both), 1.0)


cdef double best_intersection(
    const Words *ours, const Words *theirs, Workspace *work, int16_t *placement
) noexcept nogil:
    """Try placements from the highest bound down, until no bound can beat the best."""
    cdef int count = 2 * (ours.length + theirs.length), slot, top, winner = 0
    cdef double both, highest, best = ours.tail * theirs.tail  # side by side, they are independent
    cdef double *bounds = work.bounds
    bounds[0] = bounds[1] = 0
    for slot in range(2, count):
        bounds[slot] = 0
        if slot & 1 < work.strands:
            bounds[slot] = upper_bound(ours, &theirs[slot & 1], (slot >> 1) - theirs.length)
    while True:
        top, highest = 0, 0
        for slot in range(count):
            if bounds[slot] > highest:
                top, highest = slot, bounds[slot]
        if highest <= best * (1 - TIE):
            placement[0] = winner - 2 * theirs.length
            return best
        bounds[top] = 0
        both = intersection(ours, &theirs[top & 1], (top >> 1) - theirs.length, work)
        if both > best * (1 - TIE if top < winner else 1 + TIE):
            best, winner = both, top


cdef inline double upper_bound(const Words *ours, const Words *theirs, int offset) noexcept nogil:
    """With both chances of passing under exponential ceilings, the positions factorise."""
    cdef int start = max(offset, 0), end = min(ours.length, theirs.length + offset), position
    cdef double bound = (
        ours.ceiling[start * (ours.length + 1) + end]
        * theirs.ceiling[(start - offset) * (theirs.length + 1) + end - offset]
    )
    cdef const double *x
    cdef const double *y
    for position in range(start, end):
        x, y = &ours.decay[4 * position], &theirs.decay[4 * (position - offset)]
        bound *= (x[0] * y[0] + x[2] * y[2]) + (x[1] * y[1] + x[3] * y[3])
    return bound


cdef inline double intersection(
    const Words *ours, const Words *theirs, int offset, Workspace *work
) noexcept nogil:
    """The exact probability. Positions outside the overlap come from the stored distributions."""
    cdef int start = max(offset, 0), end = min(ours.length, theirs.length + offset)
    return pass_both(
        work.backend, window(ours, start, end), window(theirs, start - offset, end - offset),
        end - start, work.background, work.table, work.stride,
    )


cdef inline Window window(const Words *words, int start, int end) noexcept nogil:
    cdef int size = words.budget + 1
    return Window(
        size, words.losses + 4 * start, words.before + start * size, words.after + end * size
    )
