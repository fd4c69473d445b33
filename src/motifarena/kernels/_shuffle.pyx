"""Shuffles within each sequence of a set, and fingerprints of reads."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

import numpy as np

cdef enum:
    LETTERS = 5

cdef uint64_t UNKNOWN_BITS = 0x0404040404040404ULL


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """The finaliser of SplitMix64."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)


cdef inline int64_t below(uint64_t* state, int64_t bound) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return ((mix(state[0]) >> 32) * <uint64_t>bound) >> 32


cdef inline void permute(uint8_t* codes, int64_t length, uint64_t* state) noexcept nogil:
    cdef int64_t i, j
    for i in range(length - 1, 0, -1):
        j = below(state, i + 1)
        codes[i], codes[j] = codes[j], codes[i]


cdef void rewalk(uint8_t* codes, int64_t length, uint8_t* edges, uint64_t* state) noexcept nogil:
    """Draw a uniform Euler path through the sequence's dinucleotides (Kandel et al. 1996)."""
    cdef int64_t[LETTERS] degree, first, cursor, exit_edge
    cdef bint[LETTERS] in_tree
    cdef int64_t i, last
    cdef int letter, at

    memset(degree, 0, sizeof(degree))
    for i in range(length - 1):
        degree[codes[i]] += 1
    for letter in range(LETTERS):
        first[letter] = first[letter - 1] + degree[letter - 1] if letter else 0
        cursor[letter] = first[letter]
        in_tree[letter] = degree[letter] == 0 or letter == codes[length - 1]
    for i in range(length - 1):
        edges[cursor[codes[i]]] = codes[i + 1]
        cursor[codes[i]] += 1

    # The last exits from the letters must form a tree that leads to the final letter.
    # Wilson's loop-erased walks draw one uniformly.
    for letter in range(LETTERS):
        at = letter
        while not in_tree[at]:
            exit_edge[at] = first[at] + below(state, degree[at])
            at = edges[exit_edge[at]]
        at = letter
        while not in_tree[at]:
            in_tree[at] = True
            degree[at] -= 1
            last = first[at] + degree[at]
            edges[exit_edge[at]], edges[last] = edges[last], edges[exit_edge[at]]
            at = edges[last]

    for letter in range(LETTERS):
        permute(edges + first[letter], degree[letter], state)
    for i in range(length - 1):
        codes[i + 1] = edges[first[codes[i]]]
        first[codes[i]] += 1


def shuffle_bases(uint8_t[::1] codes, const int64_t[::1] offsets, uint64_t seed):
    """In place."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(offsets.shape[0] - 1):
            permute(&codes[offsets[i]], offsets[i + 1] - offsets[i], &seed)


def shuffle_dinucleotides(uint8_t[::1] codes, const int64_t[::1] offsets, uint64_t seed):
    """In place."""
    cdef uint8_t[::1] edges = np.empty(np.diff(offsets).max(initial=1), np.uint8)
    cdef Py_ssize_t i
    with nogil:
        for i in range(offsets.shape[0] - 1):
            if offsets[i + 1] > offsets[i]:
                rewalk(&codes[offsets[i]], offsets[i + 1] - offsets[i], &edges[0], &seed)


def fingerprint(
    const uint8_t[::1] codes, const int64_t[::1] offsets, int64_t length, uint64_t seed,
    uint64_t ceiling,
):
    """Hash the reads of `length` bases that have no unknown letter.

    Returns the hashes up to `ceiling` and their reads as rows.
    """
    cdef Py_ssize_t i, j, count = offsets.shape[0] - 1, kept = 0
    hashes = np.empty(count, np.uint64)
    rows = np.empty((min(count, codes.shape[0] // length), length), np.uint8)
    cdef uint64_t[::1] hash_view = hashes
    cdef uint8_t[:, ::1] row_view = rows
    cdef const uint8_t* read
    cdef uint64_t value, word, seen
    with nogil:
        for i in range(count):
            if offsets[i + 1] - offsets[i] != length:
                continue
            read, value, seen, word = &codes[offsets[i]], seed, 0, 0
            for j in range(0, length, 8):
                if length >= 8:
                    memcpy(&word, read + min(j, length - 8), 8)
                else:
                    memcpy(&word, read, length)
                seen |= word
                value = mix(value ^ word)
            if value <= ceiling and not seen & UNKNOWN_BITS:
                hash_view[kept] = value
                memcpy(&row_view[kept, 0], read, length)
                kept += 1
    return hashes[:kept].copy(), rows[:kept].copy()
