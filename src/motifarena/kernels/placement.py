"""Lays motifs out for the search of best placements, and runs it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.arrays import Floats, Integers
from motifarena.kernels import _placement
from motifarena.kernels.backends import active_backend, aligned_empty

Placements = NDArray[np.int16]
"""Twice the offset, plus 1 if the second motif is reversed."""

# An orthogonal basis, so dot products are kept. Centred frequencies add up to zero, so they need
# only three of its axes unless a position is empty: a quarter less work.
BASIS = np.array([[1, -1, -1, 1], [1, 1, -1, -1], [1, -1, 1, -1], [1, 1, 1, 1]]).T / 2


class Stack(NamedTuple):
    """Matrices end to end: the i-th is `cells[starts[i]:starts[i + 1]]`."""

    cells: Floats
    starts: Integers

    @classmethod
    def of(cls, matrices: Sequence[Floats]) -> "Stack":
        starts = np.cumsum([0, *map(len, matrices)])
        return cls(np.ascontiguousarray(np.concatenate(matrices), np.float64), starts)

    @property
    def lengths(self) -> Integers:
        return np.diff(self.starts)


class Placer:
    """Places targets against queries. Both are stacks of frequencies, zero where empty."""

    def __init__(self, queries: Stack, targets: Stack, strands: int, min_overlap: int) -> None:
        has_empty = not (queries.cells.any(axis=1).all() and targets.cells.any(axis=1).all())
        channels = 4 if has_empty else 3
        self.strands, self.min_overlap = strands, min_overlap
        self.target_count = len(targets.lengths)
        self.queries = query_profiles(queries, channels)
        self.blocks, self.members = target_blocks(targets, channels)

    def place(self, first_query: int, first_targets: Integers) -> tuple[Floats, Placements]:
        """Ncor and placement for consecutive queries, each against the targets from its first."""
        size = int((self.target_count - first_targets).sum())
        ncor, placements = np.empty(size), np.empty(size, np.int16)
        _placement.place_band(
            self.queries,
            self.blocks,
            self.members,
            first_query,
            first_targets,
            self.target_count,
            self.strands,
            self.min_overlap,
            active_backend().number,
            ncor,
            placements,
        )
        return ncor, placements


def profile(frequencies: Floats, channels: int) -> tuple[Floats, Floats]:
    """(..., length, channels) coordinates and (..., length + 1, 2) running sums."""
    coordinates = ((frequencies - 0.25)[..., None] * BASIS).sum(axis=-2)
    terms = np.stack([(coordinates[..., :channels] ** 2).sum(axis=-1), coordinates[..., 3]], -1)
    sums = np.concatenate([np.zeros_like(terms[..., :1, :]), terms.cumsum(axis=-2)], axis=-2)
    return coordinates[..., :channels], sums


def by_length(stack: Stack) -> list[tuple[Integers, Integers]]:
    """For each length: the motifs that have it, and their (motifs, length) rows of the stack."""
    lengths = stack.lengths
    groups = [(np.flatnonzero(lengths == length), length) for length in np.unique(lengths)]
    return [(motifs, stack.starts[motifs, None] + np.arange(length)) for motifs, length in groups]


def query_profiles(stack: Stack, channels: int) -> _placement.Profiles:
    coordinates = np.empty((len(stack.cells), channels))
    sums = np.zeros((len(stack.cells) + len(stack.lengths), 2))
    for motifs, rows in by_length(stack):
        coordinates[rows], running = profile(stack.cells[rows], channels)
        sums[rows + motifs[:, None] + 1] = running[:, 1:]
    return _placement.Profiles(coordinates, sums, stack.starts)


def target_blocks(stack: Stack, channels: int) -> tuple[_placement.Profiles, Integers]:
    """Blocks of motifs of one length, and (blocks, lanes) their members. Spare lanes repeat one."""
    members, lengths, coordinates, sums = [], [], [], []
    for motifs, rows in by_length(stack):
        lanes = np.arange(-len(motifs) % _placement.LANES + len(motifs)).clip(max=len(motifs) - 1)
        lanes = lanes.reshape(-1, _placement.LANES)
        forward = stack.cells[rows[lanes]]
        cells, running = profile(np.stack([forward, forward[..., ::-1, ::-1]], axis=1), channels)
        coordinates.append(lanes_last(cells))
        sums.append(lanes_last(running))
        members.append(motifs[lanes])
        lengths += [rows.shape[1]] * len(lanes)
    blocks = _placement.Profiles(joined(coordinates), joined(sums), np.cumsum([0, *lengths]))
    return blocks, np.concatenate(members)


def lanes_last(values: Floats) -> Floats:
    """(blocks, strands, lanes, positions, channels) as one row per block and position."""
    moved = values.transpose(0, 3, 4, 1, 2)
    return moved.reshape(moved.shape[0] * moved.shape[1], -1)


def joined(parts: list[Floats]) -> Floats:
    whole = aligned_empty((sum(map(len, parts)), parts[0].shape[1]), np.float64).view(np.float64)
    return np.concatenate(parts, out=whole)
