"""What motifs are learnt from, whatever the assay."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from motifarena.discovery.growth import MIN_WIDTH
from motifarena.discovery.pool import Pool
from motifarena.errors import InputError
from motifarena.motifs.motif import Matrix
from motifarena.protocols.prepared import Intensities
from motifarena.sequences.encoding import UNKNOWN, Sequences

MAX_BASES = 1_000_000
"""Larger sets are sampled. A matrix has some fifty numbers: more would only take longer."""
MIN_SEQUENCES = 12
MAX_LENGTH = 50_000
TESTED = 3
"""One sequence in this many is kept for the test of significance."""
BRIGHTEST = 0.02
"""The share of an array's probes that count as bound."""


@dataclass(frozen=True)
class Evidence:
    positives: Sequences
    controls: Sequences | None = None
    top_fraction: float = 1.0
    """The best share of each set, whose AUC is the objective."""
    array: Intensities | None = None
    """Where there is one, the correlation with its intensities is the objective instead."""

    @classmethod
    def of_array(cls, array: Intensities) -> Self:
        """The brightest probes, against an even spread of the others."""
        if not np.ptp(array.log_intensities):
            raise InputError("every probe has the same intensity")
        order = np.argsort(-array.log_intensities, kind="stable")
        bright = max(round(BRIGHTEST * len(order)), min(100, len(order) // 4))
        others = order[bright :: max(1, len(order) // (5 * bright + 1))]
        return cls(array.probes.take(order[:bright]), array.probes.take(others), array=array)

    def sample(self, rng: np.random.Generator) -> "Evidence":
        """Distinct sequences in random order, up to `MAX_BASES` in each set."""
        positives = _sample(self.positives, "sequences", rng)
        controls = None if self.controls is None else _sample(self.controls, "controls", rng)
        return replace(self, positives=positives, controls=controls)

    def map(self, change: Callable[[Sequences], Sequences]) -> "Evidence":
        controls = None if self.controls is None else change(self.controls)
        return replace(self, positives=change(self.positives), controls=controls)


def split(evidence: Evidence) -> tuple[Evidence, Evidence]:
    """The part to learn from, and the part to test on."""
    return (
        evidence.map(lambda each: _slice(each, len(each) // TESTED, len(each))),
        evidence.map(lambda each: _slice(each, 0, len(each) // TESTED)),
    )


def erase_sites(evidence: Evidence, matrix: Matrix, rng: np.random.Generator) -> Evidence:
    """Mask a motif's sites with random bases. Unknown ones would leave a short read no window."""
    odds = 4 * matrix
    threshold = min(100.0, float(np.sqrt(odds.max(axis=1).prod())))

    def erase(sequences: Sequences) -> Sequences:
        pool = Pool(sequences)
        pool.weigh(odds)
        _, starts, _ = pool.windows_over(np.full(len(pool), threshold))
        places = (starts[:, None] + np.arange(len(odds))).ravel()
        codes = sequences.codes.copy()
        codes[places] = rng.integers(4, size=len(places))
        return Sequences(codes, sequences.offsets)

    array = evidence.array and replace(evidence.array, probes=erase(evidence.array.probes))
    return replace(evidence.map(erase), array=array)


def _slice(sequences: Sequences, first: int, end: int) -> Sequences:
    offsets = sequences.offsets[first : end + 1]
    return Sequences(sequences.codes[offsets[0] : offsets[-1]], offsets - offsets[0])


def _sample(sequences: Sequences, what: str, rng: np.random.Generator) -> Sequences:
    lengths = sequences.lengths
    if lengths.max(initial=0) > MAX_LENGTH:
        raise InputError(
            f"one of the {what} has {lengths.max():,} bases, and the limit is {MAX_LENGTH:,}: "
            "give the bound regions, not whole chromosomes"
        )
    order = rng.permutation(np.flatnonzero(lengths >= MIN_WIDTH))
    drawn = Sequences(sequences.codes, sequences.offsets).take(
        order[np.cumsum(lengths[order]) <= MAX_BASES]
    )
    # A copy among the tested sequences of one that was learnt from would pass for evidence.
    text = drawn.codes.tobytes()
    distinct = dict.fromkeys(text[start:end] for start, end in pairwise(drawn.offsets.tolist()))
    usable = [each for each in distinct if len(each) - each.count(UNKNOWN) >= MIN_WIDTH]
    if len(usable) < MIN_SEQUENCES:
        raise InputError(
            f"discovery needs {MIN_SEQUENCES} distinct {what} with at least {MIN_WIDTH} bases of "
            f"A, C, G or T, and there are {len(usable)}"
        )
    offsets = np.cumsum([0, *map(len, usable)], dtype=np.int64)
    return Sequences(np.frombuffer(b"".join(usable), np.uint8), offsets)
