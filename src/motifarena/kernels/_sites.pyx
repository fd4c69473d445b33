"""The scalar loops behind site p-values, matched sequences and clusters of sites."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.string cimport memset

import numpy as np


def loss_distribution(const int64_t[:, ::1] losses, const double[::1] background):
    """The chance of each total loss, for a window of independent bases and (width, 4) losses."""
    cdef const int64_t[::1] worst = np.max(losses, axis=1)
    buffers = np.zeros((2, np.sum(worst) + 1))
    cdef double[:, ::1] both = buffers
    cdef double *before
    cdef double *after
    cdef double chance
    cdef int64_t column, base, loss, size = 1
    both[0, 0] = 1
    for column in range(losses.shape[0]):
        before = &both[column % 2, 0]
        both[1 - column % 2, :size] = 0
        for base in range(4):
            after, chance = &both[1 - column % 2, losses[column, base]], background[base]
            for loss in range(size):
                after[loss] += chance * before[loss]
        size += worst[column]
    return buffers[losses.shape[0] % 2]


def markov_loss_distribution(const int64_t[:, :, ::1] losses, const double[:, ::1] pairs):
    """Likewise, where a base's (width, 4, 4) loss and its chance depend on the base before.

    `pairs` holds the (4, 4) frequencies of the dinucleotides.
    """
    cdef const int64_t[::1] worst = np.max(losses, axis=(1, 2))
    cdef const double[::1] bases = np.sum(pairs, axis=1)
    buffers = np.zeros((2, 4, np.sum(worst) + 1))
    cdef double[:, :, ::1] both = buffers
    cdef double *before
    cdef double *after
    cdef double chance
    cdef int64_t column, last, base, loss, size = 1
    both[0, :, 0] = bases
    with nogil:
        for column in range(losses.shape[0]):
            for base in range(4):
                memset(&both[1 - column % 2, base, 0], 0, size * sizeof(double))
                for last in range(4):
                    before = &both[column % 2, last, 0]
                    after = &both[1 - column % 2, base, losses[column, last, base]]
                    chance = pairs[last, base] / bases[last]
                    for loss in range(size):
                        after[loss] += chance * before[loss]
            size += worst[column]
    return buffers[losses.shape[0] % 2].sum(axis=0)


def spell(
    const uint8_t[::1] codes, const int64_t[::1] starts, const int64_t[::1] widths,
    const uint8_t[::1] reverse,
):
    """The letters of windows without unknown bases, one a line, each on its own strand."""
    text = np.full(np.sum(widths) + len(widths), ord("\n"), np.uint8)
    cdef uint8_t[::1] letters = text
    cdef const char *forward = b"ACGT"
    cdef const char *complement = b"TGCA"
    cdef int64_t i, place, width, at = 0
    with nogil:
        for i in range(starts.shape[0]):
            width = widths[i]
            if reverse[i]:
                for place in range(width):
                    letters[at + place] = complement[codes[starts[i] + width - 1 - place]]
            else:
                for place in range(width):
                    letters[at + place] = forward[codes[starts[i] + place]]
            at += width + 1
    return text.tobytes()


def best_chains(
    const int64_t[::1] starts, const int64_t[::1] ends, const double[::1] gains,
    double gap_cost, double opening_cost,
):
    """Choose hits, sorted by start, that do not overlap and have the greatest total gain.

    Each chosen hit either opens a chain or pays for a gap, of a base or more, to the one before.
    Returns for every hit 0 if it is left out, 1 if it opens a chain, 2 if it extends one.
    """
    cdef int64_t count = len(starts), i, hit, start, stoppable = 0, extensible = 0
    roles = np.zeros(count, np.uint8)
    cdef uint8_t[::1] role = roles, extends = np.empty(count, np.uint8)
    cdef int64_t[::1] previous = np.empty(count, np.int64)
    cdef const int64_t[::1] by_end = np.argsort(ends, kind="stable")
    cdef double[::1] totals = np.empty(count)
    # Among the hits that have ended: the best to stop at, and the best to extend.
    cdef int64_t stop = -1, tip = -1, tip_end = 0
    cdef double stop_total = 0, tip_total = -INFINITY, extended
    with nogil:
        for i in range(count + 1):
            start = starts[i] if i < count else INT64_MAX
            while stoppable < count and ends[by_end[stoppable]] <= start:
                hit = by_end[stoppable]
                stoppable += 1
                if totals[hit] > stop_total:
                    stop, stop_total = hit, totals[hit]
            while extensible < count and ends[by_end[extensible]] < start:
                hit = by_end[extensible]
                extensible += 1
                if totals[hit] > tip_total - gap_cost * (ends[hit] - tip_end):
                    tip, tip_total, tip_end = hit, totals[hit], ends[hit]
            if i < count:
                extended = tip_total - gap_cost * (start - tip_end)
                extends[i] = extended >= stop_total - opening_cost
                previous[i] = tip if extends[i] else stop
                totals[i] = gains[i] + max(extended, stop_total - opening_cost)
        while stop >= 0:
            role[stop] = 1 + extends[stop]
            stop = previous[stop]
    return roles


def gc_fractions(const uint8_t[::1] codes, const int64_t[::1] starts, const int64_t[::1] ends):
    """The share of C and G among the known bases of each stretch."""
    fractions = np.empty(len(starts))
    cdef double[::1] fraction = fractions
    cdef int64_t i, place
    cdef int strong, known
    with nogil:
        for i in range(starts.shape[0]):
            strong = known = 0
            for place in range(starts[i], ends[i]):
                strong += <uint8_t>(codes[place] - 1) < 2
                known += codes[place] < 4
            fraction[i] = strong / <double>known
    return fractions
