"""What motifs are learnt from, whatever the assay."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import UNKNOWN, Sequences, as_bytes
from motifarena.genomics.shared_words import overlaps_earlier
from motifarena.models.fitting import MIN_WIDTH
from motifarena.models.fitting.pool import Pool
from motifarena.models.motif import Matrix

MAX_BASES = 1_000_000
"""Larger sets are sampled. A matrix has some fifty numbers: more would only take longer."""
MIN_SEQUENCES = 12
MAX_LENGTH = 50_000
TESTED = 3
"""One sequence in this many is kept for the test of significance."""
BRIGHTEST = 0.02
"""The share of an array's probes that count as bound."""


@dataclass(frozen=True)
class TrainingSet:
    positives: Sequences
    controls: Sequences | None = None
    top_fraction: float = 1.0
    """The best share of each set, whose AUC is the objective."""
    array: Intensities | None = None
    """Where there is one, the correlation with its intensities is the objective instead."""

    def sample(self, rng: np.random.Generator) -> "TrainingSet":
        """Distinct sequences in random order, up to `MAX_BASES` in each set."""
        positives = _sample(self.positives, "sequences", rng)
        controls = None if self.controls is None else _sample(self.controls, "controls", rng)
        return replace(self, positives=positives, controls=controls)

    def map(self, change: Callable[[Sequences], Sequences]) -> "TrainingSet":
        controls = None if self.controls is None else change(self.controls)
        return replace(self, positives=change(self.positives), controls=controls)


def training_set_of(data: object, top_fraction: float) -> TrainingSet:
    """Of a prepared experiment. An array's positives are its brightest probes."""
    if isinstance(data, Contrast):
        return TrainingSet(data.positives, data.controls, top_fraction)
    if not isinstance(data, Intensities):
        raise InputError("motifs are learnt only from sequences with controls or intensities")
    order = np.argsort(-data.log_intensities, kind="stable")
    bright = max(round(BRIGHTEST * len(order)), min(100, len(order) // 4))
    others = order[bright :: max(1, len(order) // (5 * bright + 1))]
    return TrainingSet(data.probes.take(order[:bright]), data.probes.take(others), array=data)


def split(training_set: TrainingSet) -> tuple[TrainingSet, TrainingSet]:
    """The part to learn from, and the part to test on."""
    return (
        training_set.map(lambda each: _slice(each, len(each) // TESTED, len(each))),
        training_set.map(lambda each: _slice(each, 0, len(each) // TESTED)),
    )


def erase_sites(training_set: TrainingSet, matrix: Matrix, rng: np.random.Generator) -> TrainingSet:
    """Mask a motif's sites with random bases. Unknown ones would leave a short read no window."""
    odds = 4 * matrix
    threshold = min(100.0, float(np.sqrt(odds.max(axis=1).prod())))

    def erase(sequences: Sequences) -> Sequences:
        pool = Pool(sequences)
        pool.score(odds)
        _, starts, _ = pool.windows_over(np.full(len(pool), threshold))
        places = (starts[:, None] + np.arange(len(odds))).ravel()
        codes = sequences.codes.copy()
        codes[places] = rng.integers(4, size=len(places))
        return Sequences(codes, sequences.offsets)

    # A probe stays bright once its site is gone, so a further motif is not fitted to intensities.
    return replace(training_set.map(erase), array=None)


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
    # A tested sequence that repeats or overlaps one that was learnt from would pass for enrichment.
    distinct = dict.fromkeys(as_bytes(drawn.take(np.flatnonzero(~overlaps_earlier(drawn)))))
    usable = [each for each in distinct if len(each) - each.count(UNKNOWN) >= MIN_WIDTH]
    if len(usable) < MIN_SEQUENCES:
        raise InputError(
            f"discovery needs {MIN_SEQUENCES} distinct {what} with at least {MIN_WIDTH} bases of "
            f"A, C, G or T, and there are {len(usable)}"
        )
    offsets = np.cumsum([0, *map(len, usable)], dtype=np.int64)
    return Sequences(np.frombuffer(b"".join(usable), np.uint8), offsets)
