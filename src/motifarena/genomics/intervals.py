"""Overlap of half-open intervals. Those that only abut do not overlap."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Integers, Mask
from motifarena.genomics.contigs import bare_name

_CONTIG_ROOM = 1 << 36
"""How far apart an `IntervalSet` lays the contigs: beyond any chromosome's length."""


class Spans(NamedTuple):
    """Intervals on one axis."""

    starts: Integers
    ends: Integers


def merge(spans: Spans) -> tuple[Spans, Integers]:
    """The unions of overlapping spans, in order, and which of them each span went into."""
    order = spans.starts.argsort(kind="stable")
    starts, reach = spans.starts[order], np.maximum.accumulate(spans.ends[order])
    opens = np.ones(len(order), bool)
    opens[1:] = starts[1:] >= reach[:-1]
    union = np.empty(len(order), np.int64)
    union[order] = opens.cumsum() - 1
    return Spans(starts[opens], reach[np.roll(opens, -1)]), union


def overlapping_pairs(spans: Spans, others: Spans) -> tuple[Integers, Integers, Integers]:
    """Each span and other that share bases, and how many. `others` are sorted by start."""
    first = np.maximum.accumulate(others.ends).searchsorted(spans.starts, "right")
    nearby = (others.starts.searchsorted(spans.ends) - first).clip(0)
    ours = np.repeat(np.arange(len(first)), nearby)
    theirs = np.arange(len(ours)) + (first + nearby - nearby.cumsum())[ours]
    ends = np.minimum(spans.ends[ours], others.ends[theirs])
    shared = ends - np.maximum(spans.starts[ours], others.starts[theirs])
    return ours[shared > 0], theirs[shared > 0], shared[shared > 0]


class IntervalSet:
    """The bases that a table's `sequence, start, end` cover, with or without `chr` in the names."""

    def __init__(self, table: pl.DataFrame) -> None:
        contigs = dict.fromkeys(map(bare_name, table["sequence"].unique(maintain_order=True)))
        self._numbers = {contig: number for number, contig in enumerate(contigs)}
        origins = self._origins(table["sequence"])
        spans = Spans(origins + table["start"].to_numpy(), origins + table["end"].to_numpy())
        self._unions, self.union_of_row = merge(spans)

    def overlaps(self, names: Iterable[str], starts: Integers, ends: Integers) -> Mask:
        """Whether each interval meets the set. The last axis of the positions goes with `names`."""
        origins = self._origins(names)
        passed = self._unions.ends.searchsorted(origins + starts, "right")
        return self._unions.starts.searchsorted(origins + ends) > passed

    def _origins(self, names: Iterable[str]) -> Integers:
        listed = list(names)
        numbers = {name: self._numbers.get(bare_name(name), -1) for name in set(listed)}
        return _CONTIG_ROOM * np.array([numbers[name] for name in listed], np.int64)
