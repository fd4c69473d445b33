"""The compiled half of windows.py, which explains the method."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy, memset

import numpy as np

from motifarena.kernels.backends import aligned_empty

cdef extern from *:
    """
    #define LOOP "windows_loop.h"
    #include "backends.h"
    #define pack_words(backend, ...) DISPATCH(backend, pack_words, __VA_ARGS__)
    #define sift(backend, ...) DISPATCH(backend, sift, __VA_ARGS__)
    """
    ctypedef struct Survivors:
        uint64_t lanes
        int64_t step
    void pack_words(int backend, const uint8_t *codes, size_t count, uint8_t *words) nogil
    size_t sift(
        int backend, const uint8_t *table, size_t depth, const uint8_t *words, size_t steps,
        Survivors *survivors
    ) nogil
    int lowest_bit "__builtin_ctzll"(uint64_t bits) nogil

cdef enum:
    UNKNOWN = 4
    FAILED = 128  # the loss, in a table's units, that is just over the budget
    LEVELS = 24  # the resolution at which pass rates are estimated
    RESCORING_COST = 4000  # of one window, in table entries read
    ROUND = 2048  # steps sifted before their survivors are rescored
    # A hit's key, from its highest bits: start in the span, matrix, loss.
    LOSS_BITS = 24
    MATRIX_BITS = 20

MAX_LOSS = (1 << LOSS_BITS) - 1
MAX_SPAN = 1 << (64 - LOSS_BITS - MATRIX_BITS)


cdef struct Matrix:
    const int32_t *losses  # (width, 5): what each letter falls short of its column's best
    const int32_t *pairs  # (width, 16): what a base and the next lose beyond that; or NULL
    int32_t width
    int32_t budget


cdef struct Lane:
    int32_t matrix
    int32_t shift  # where the window starts, counted from the first base that the lane reads
    int32_t depth  # how many words of four bases it reads


cdef struct Span:
    const uint8_t *codes
    int64_t size  # of `codes`, which run on past the span
    int64_t length
    uint64_t *keys
    int64_t hits


cdef void add_column(float *within, const int32_t *losses, float scale) noexcept nogil:
    """Update `within[x]`, the chance that random bases have lost at most x levels."""
    cdef float before[LEVELS]
    cdef int base, level, loss
    memcpy(before, within, sizeof(before))
    memset(within, 0, sizeof(before))
    for base in range(4):
        loss = <int>min(losses[base] * scale + 0.5, LEVELS)
        for level in range(loss, LEVELS):
            within[level] += <float>0.25 * before[level - loss]


cdef Lane plan_lane(Matrix matrix, int32_t index, int phase) noexcept nogil:
    """Choose the run of words that costs least: its reading, plus rescoring what it lets by."""
    cdef Lane best = Lane(index, phase, 1)
    cdef float within[LEVELS]
    cdef float cost, least = 1e30, scale = (LEVELS - 0.5) / (matrix.budget + 0.5)
    cdef int skipped, shift, depth, column, level
    for skipped in range((matrix.width + phase + 3) // 4):
        shift = phase - 4 * skipped
        for level in range(LEVELS):
            within[level] = 1
        for depth in range(1, (matrix.width + shift + 3) // 4 + 1):
            for column in range(4 * depth - 4 - shift, 4 * depth - shift):
                if 0 <= column < matrix.width:
                    add_column(within, matrix.losses + 5 * column, scale)
            cost = depth + RESCORING_COST * within[LEVELS - 1]
            if cost < least:
                best, least = Lane(index, shift, depth), cost
    return best


cdef void fill_word(Matrix matrix, int column, uint8_t *entries, size_t stride) noexcept nogil:
    """Write the loss of all 256 words at `column`, rounded down so that no hit is sifted out."""
    cdef int32_t pairs[3][16]  # of the two bases from each place on
    cdef int place, word, loss
    cdef int64_t scale = (<int64_t>FAILED << 32) // (matrix.budget + 1)
    memset(pairs, 0, sizeof(pairs))
    for place in range(max(0, -column), min(4, matrix.width - column)):
        for word in range(16):
            pairs[place & 2][word] += matrix.losses[
                5 * (column + place) + (word >> 2 * (place % 2) & 3)
            ]
        if matrix.pairs and place < 3:
            for word in range(16):
                pairs[place][word] += matrix.pairs[
                    16 * (column + place) + 4 * (word & 3) + (word >> 2)
                ]
    for word in range(256):
        loss = pairs[0][word & 15] + pairs[1][word >> 2 & 15] + pairs[2][word >> 4]
        entries[word * stride] = min(loss * scale >> 32, FAILED)


cdef void pack(int backend, const uint8_t *codes, int64_t size, uint8_t[::1] words) noexcept nogil:
    """Fill zeroed `words`, as far as the codes go."""
    cdef int64_t place, whole = min(size // 4, words.shape[0] - 1)
    pack_words(backend, codes, whole, &words[0])
    for place in range(min(size - 4 * whole, 4)):
        words[whole] |= (codes[4 * whole + place] & 3) << 2 * place


@cython.final
cdef class Sieve:
    """Tables for a set of matrices. They are only read afterwards, so threads can share them."""

    cdef const int32_t[:, ::1] losses, pairs
    cdef const int64_t[::1] bounds, pair_starts
    cdef const int32_t[::1] budgets
    cdef Lane[::1] lanes
    cdef uint8_t[::1] tables
    cdef int backend, vector, groups, reach

    def __init__(self, losses, bounds, pairs, pair_starts, budgets, backend):
        """Matrix i is `losses[bounds[i]:bounds[i + 1]]`; with a negative budget it is left out.

        Unless `pair_starts[i]` is negative, it also has as many rows of `pairs` from there on.
        """
        self.pairs, self.pair_starts = pairs, pair_starts
        self.losses, self.bounds, self.budgets = losses, bounds, budgets
        self.backend, self.vector = backend.number, backend.vector_bytes
        self.reach = np.diff(bounds).max(initial=0) + 8
        self.plan(np.flatnonzero(budgets >= 0))
        self.fill()

    cdef inline Matrix matrix(self, int32_t index) noexcept nogil:
        cdef int64_t first = self.bounds[index], pair = self.pair_starts[index]
        cdef const int32_t *pairs = &self.pairs[pair, 0] if pair >= 0 else NULL
        cdef int32_t width = self.bounds[index + 1] - first
        return Matrix(&self.losses[first, 0], pairs, width, self.budgets[index])

    cdef plan(self, const int64_t[::1] matrices):
        """Four lanes a matrix, deepest first: the first lane of a vector sets its depth."""
        cdef Py_ssize_t i
        lanes = np.empty(4 * len(matrices), [(name, "i4") for name in ("matrix", "shift", "depth")])
        self.lanes = lanes
        for i in range(len(self.lanes)):
            self.lanes[i] = plan_lane(self.matrix(matrices[i // 4]), matrices[i // 4], i % 4)
        self.lanes = lanes[np.argsort(-lanes["depth"], kind="stable")]

    cdef fill(self):
        """For each vector of lanes, a (256, depth, lanes) table. Spare lanes always fail."""
        cdef Py_ssize_t group, i, word, depth, used = 0
        cdef Lane lane
        depths = np.asarray(self.lanes)["depth"][::self.vector]
        self.groups = len(depths)
        self.tables = aligned_empty((256 * depths.sum() * self.vector,), np.uint8)
        self.tables[:] = FAILED
        for group, depth in enumerate(depths):
            for i in range(min(self.vector, len(self.lanes) - group * self.vector)):
                lane = self.lanes[group * self.vector + i]
                for word in range(depth):
                    fill_word(
                        self.matrix(lane.matrix), 4 * word - lane.shift,
                        &self.tables[used + word * self.vector + i], depth * self.vector,
                    )
            used += 256 * depth * self.vector

    def search(self, const uint8_t[::1] codes, int64_t begin, int64_t end, int64_t limit):
        """Sorted keys of the hits that start in [begin, end), or None if there are over `limit`."""
        cdef int64_t steps = (end - begin + self.reach) // 16 * 4 + 4
        cdef uint8_t[::1] words = np.zeros(steps + self.reach, np.uint8)
        keys = np.empty(limit + ROUND * self.vector + 1, np.uint64)
        cdef uint64_t[::1] room = keys
        cdef Span span = Span(&codes[begin], len(codes) - begin, end - begin, &room[0], 0)
        with nogil:
            pack(self.backend, span.codes, span.size, words)
            self.sift_span(&span, &words[0], steps, limit)
        return None if span.hits > limit else np.sort(keys[:span.hits])

    cdef void sift_span(
        self, Span *span, const uint8_t *words, int64_t steps, int64_t limit
    ) noexcept nogil:
        cdef Survivors survivors[ROUND + 1]
        cdef const uint8_t *table = &self.tables[0]
        cdef const Lane *lanes
        cdef int64_t group, done, i
        for group in range(self.groups):
            lanes, done = &self.lanes[group * self.vector], 0
            while done < steps and span.hits <= limit:
                for i in range(sift(
                    self.backend, table, lanes.depth, words + done, min(steps - done, ROUND),
                    survivors,
                )):
                    self.rescore(span, lanes, survivors[i].lanes, done + survivors[i].step)
                done += ROUND
            table += 256 * lanes.depth * self.vector

    cdef inline void rescore(
        self, Span *span, const Lane *lanes, uint64_t passed, int64_t step
    ) noexcept nogil:
        cdef Lane lane
        cdef Matrix matrix
        cdef int64_t start, column, loss
        cdef const uint8_t *bases
        while passed:
            lane = lanes[lowest_bit(passed)]
            passed &= passed - 1
            matrix, start, loss = self.matrix(lane.matrix), 4 * step + lane.shift, 0
            if 0 <= start < span.length and start + matrix.width <= span.size:
                bases = span.codes + start
                for column in range(matrix.width):
                    loss += matrix.losses[5 * column + bases[column]]
                if matrix.pairs and loss <= matrix.budget:
                    for column in range(matrix.width - 1):
                        loss += matrix.pairs[16 * column + 4 * bases[column] + bases[column + 1]]
                span.keys[span.hits] = (
                    (<uint64_t>start << MATRIX_BITS | lane.matrix) << LOSS_BITS | loss
                )
                span.hits += loss <= matrix.budget


def unpack(
    const uint64_t[::1] keys, int64_t begin, const int64_t[::1] offsets,
    const int64_t[::1] widths, const int64_t[::1] best_scores,
):
    """Sequence, start, matrix and score of each key whose window lies within one sequence."""
    columns = [np.empty(len(keys), kind) for kind in (np.int64, np.int64, np.int32, np.int32)]
    cdef int64_t[::1] sequences = columns[0], starts = columns[1]
    cdef int32_t[::1] matrices = columns[2], scores = columns[3]
    cdef int64_t i, start, matrix, count = 0
    cdef int64_t sequence = np.searchsorted(offsets, begin, "right") - 1
    with nogil:
        for i in range(keys.shape[0]):
            start = begin + (keys[i] >> LOSS_BITS + MATRIX_BITS)
            matrix = keys[i] >> LOSS_BITS & (1 << MATRIX_BITS) - 1
            while offsets[sequence + 1] <= start:
                sequence += 1
            sequences[count], starts[count] = sequence, start - offsets[sequence]
            matrices[count] = matrix
            scores[count] = best_scores[matrix] - <int64_t>(keys[i] & (1 << LOSS_BITS) - 1)
            count += start + widths[matrix] <= offsets[sequence + 1]
    return [column[:count] for column in columns]


def count_windows(const uint8_t[::1] codes, const int64_t[::1] offsets, int64_t widest):
    """For each width up to `widest`, how many windows hold no unknown base."""
    runs = np.zeros(widest + 1, np.int64)
    cdef int64_t[::1] of_length = runs
    cdef int64_t i, start, end, stop, excess = 0
    cdef const uint8_t *unknown
    with nogil:
        for i in range(offsets.shape[0] - 1):
            start, end = offsets[i], offsets[i + 1]
            while start < end:
                unknown = <const uint8_t *>memchr(&codes[start], UNKNOWN, end - start)
                stop = unknown - &codes[0] if unknown else end
                of_length[min(stop - start, widest)] += 1
                excess += max(stop - start - widest, 0)
                start = stop
                while start < end and codes[start] == UNKNOWN:
                    start += 1
    return runs[::-1].cumsum().cumsum()[::-1] + excess
