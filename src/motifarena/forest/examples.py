"""Sites and their negatives, before any motif has been placed in them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from motifarena.arrays import Integers, Mask
from motifarena.genomics.sequences import UNKNOWN, Codes, reverse_complement
from motifarena.models.motif import Motif


@dataclass(frozen=True, eq=False)
class Examples:
    """Only `labels` tells a site from a negative: all else is alike for the two."""

    factor: str
    origin: str
    """What the sites and the negatives are, in words."""
    rows: Codes
    """(examples, length), each centred on its site."""
    reaches: Integers
    """How far from the middle of its row the motif is searched for."""
    labels: Mask
    groups: Integers
    """Overlapping sites and their negatives share a group, which no split divides."""
    width: int
    flank: int
    motif: Motif | None
    """What aligns the rows; without it, a motif is built from the training sites."""

    @cached_property
    def strands(self) -> Codes:
        """(examples, 2, length)."""
        return np.ascontiguousarray(np.stack([self.rows, reverse_complement(self.rows)], axis=1))

    def take(self, chosen: Mask) -> Self:
        return replace(
            self,
            rows=self.rows[chosen],
            reaches=self.reaches[chosen],
            labels=self.labels[chosen],
            groups=self.groups[chosen],
        )


def cut(codes: Codes, starts: Integers, length: int, bounds: tuple[Integers, Integers]) -> Codes:
    """(rows, length) stretches of `codes`, unknown wherever they pass their bounds."""
    places = starts[:, None] + np.arange(length)
    rows = codes.take(places, mode="clip")
    rows[(places < bounds[0][:, None]) | (places >= bounds[1][:, None])] = UNKNOWN
    return rows
