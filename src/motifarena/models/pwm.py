"""Sum occupancy, and the sharing out of motifs among threads that every protocol uses."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from motifarena.arrays import Floats, Indices
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences
from motifarena.io.fasta import read_fasta
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.kernels.occupancy import SCALE, Precision, Scorer
from motifarena.kernels.reads import ReadScorer
from motifarena.models.motif import MAX_LENGTH, PSEUDOCOUNT, Matrix, Motif
from motifarena.parallel import Progress, thread_map

_SCORES_PER_TASK = 2**23  # with fewer, Python's share of the time shows


@dataclass(frozen=True)
class Contest:
    """The motifs to be measured, and how to work through them."""

    motifs: Sequence[Motif]
    pseudocount: float = PSEUDOCOUNT
    threads: int | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if (longest := max(map(len, self.motifs), default=0)) > MAX_LENGTH:
            raise InputError(f"a motif has {longest} positions; the limit is {MAX_LENGTH}")

    def weights(self, indices: Iterable[int]) -> Matrix:
        """(motifs, length, 4) probabilities over each position's largest, which cancels out."""
        cells = np.array([self.motifs[index].frequencies for index in indices]) + self.pseudocount
        weights: Matrix = cells / cells.max(axis=2, keepdims=True)
        return weights

    def in_tasks(
        self,
        work: Callable[[Indices, Matrix], object],
        scorer: Scorer | ReadScorer,
        precision: Precision,
        among: Iterable[int] | None = None,
        at_once: int = 32,
    ) -> None:
        """Call `work(indices, weights)` on a few motifs of one length at a time, on threads.

        Motifs longer than every sequence are left out.
        """
        by_length = defaultdict(list)
        for index in range(len(self.motifs)) if among is None else among:
            by_length[len(self.motifs[index])].append(index)
        block = scorer.motifs_per_block(precision)
        size = min(at_once, _SCORES_PER_TASK // max(1, scorer.count))
        size = max(1, size // block) * block
        tasks = [
            np.array(indices[start : start + size])
            for length, indices in sorted(by_length.items(), reverse=True)
            if length <= scorer.longest
            for start in range(0, len(indices), size)
        ]
        thread_map(lambda task: work(task, self.weights(task)), tasks, self.threads, self.progress)


def occupancy(
    motifs: MotifSource,
    sequences: Sequences | StrPath | Iterable[str],
    *,
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
) -> Floats:
    """(motifs, sequences) sums, over all windows on both strands, of the window's probability.

    `sequences` are strings, a mapping of names to strings, or a FASTA file. A window with a letter
    other than ACGT adds nothing. A motif that is longer than every sequence gets NaN.
    """
    listed, scorer = as_motifs(motifs), Scorer(_as_sequences(sequences))
    sums = np.full((len(listed), scorer.count), np.nan)

    def work(indices: Indices, weights: Matrix) -> None:
        best_window = 1 / weights.sum(axis=2).prod(axis=1, keepdims=True)
        sums[indices] = scorer.score(weights, np.float64) * best_window / SCALE[np.float64]

    Contest(listed, pseudocount, threads).in_tasks(work, scorer, np.float64)
    return sums


def _as_sequences(given: Sequences | StrPath | Iterable[str]) -> Sequences:
    if isinstance(given, Sequences):
        return given
    if isinstance(given, str) and given.replace("-", "").isalpha() and not os.path.isfile(given):
        return Sequences.from_strings([given])
    if isinstance(given, str | os.PathLike):
        return read_fasta(given)
    return Sequences.from_strings(given.values() if isinstance(given, Mapping) else given)
