"""PWMs, of bases or of dinucleotides, as models: a sequence scores its sum occupancy."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from motifarena.arrays import Floats, Indices, Integers, Mask
from motifarena.errors import InputError
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.io.fasta import read_fasta
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.kernels.occupancy import SCALE, Scorer, Scores, Statistic, beyond_single
from motifarena.kernels.reads import ReadScorer
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.model import Approximation, Batch, Models, Scoring
from motifarena.models.motif import MAX_LENGTH, PSEUDOCOUNT, Matrix, Motif
from motifarena.models.scanning.weights import hocomoco_weights
from motifarena.parallel import Progress, thread_map

if TYPE_CHECKING:
    from motifarena.genomics.genome import IndexedFasta

_SCORES_PER_TASK = 2**23  # with fewer, Python's share of the time shows


@dataclass(frozen=True)
class Pwms(Models):
    motifs: Sequence[Motif]
    pseudocount: float = PSEUDOCOUNT
    threads: int | None = None
    progress: Progress | None = None
    scanned: Sequence[Path] = ()
    """Folders that may hold their best sites already."""
    found_sites: dict[tuple["IndexedFasta", int, Motif], Integers] = field(default_factory=dict)
    """The best sites that scans have found. Models that share it scan for a motif once."""

    def __post_init__(self) -> None:
        if (longest := max(map(len, self.motifs), default=0)) > MAX_LENGTH:
            raise InputError(f"a motif has {longest} positions; the limit is {MAX_LENGTH}")

    def __len__(self) -> int:
        return len(self.motifs)

    def bind(self, sets: Sequence[Sequences], flank5: str = "", flank3: str = "") -> Scoring:
        if flank5 or flank3:
            return _Scoring(self, ReadScorer.of_sets(sets, flank5, flank3))
        return _Scoring(self, Scorer(sets[0] if len(sets) == 1 else concatenate(sets)))

    def best_sites(self, genome: "IndexedFasta", count: int) -> Integers:
        from motifarena.genomics.genome import Genome
        from motifarena.models.scanning.best_sites import best_sites, load_sites

        if (stored := load_sites(self.motifs, genome, self.scanned)) is not None:
            return stored
        keys = [(genome, count, motif) for motif in self.motifs]
        if not all(key in self.found_sites for key in keys):
            sites = best_sites(self.motifs, Genome(genome), count, self.threads, self.progress)
            self.found_sites.update(zip(keys, sites, strict=True))
        return np.array([self.found_sites[key] for key in keys])

    def weights(self, indices: Iterable[int]) -> Matrix:
        """Of motifs of one kind and length: factors whose product is 1 in the best window."""
        motifs = [self.motifs[index] for index in indices]
        if paired := [motif.factors for motif in motifs if isinstance(motif, DinucleotidePwm)]:
            return np.array(paired)
        padded = np.array([motif.frequencies for motif in motifs]) + self.pseudocount
        weights: Matrix = padded / padded.max(axis=2, keepdims=True)
        return weights

    def best_windows(self, indices: Indices) -> Floats:
        """What `weights` leaves out: the best window's probability, or its exp(score)."""
        motifs = [self.motifs[index] for index in indices]
        if paired := [motif.best_score for motif in motifs if isinstance(motif, DinucleotidePwm)]:
            return np.exp(paired)
        return np.asarray(1 / self.weights(indices).sum(axis=2).prod(axis=1))


class _Batch(Batch):
    """Motifs of one kind and length."""

    def __init__(self, pwms: Pwms, indices: Indices, scorer: Scorer | ReadScorer) -> None:
        self.indices, self.window = indices, len(pwms.motifs[indices[0]])
        self._motifs, self._weights, self._scorer = pwms.motifs, pwms.weights(indices), scorer

    def scores(self) -> Scores:
        return self._scorer.score(self._weights, np.float64)

    def scores_in_order(self) -> Scores:
        scorer, scores = self._scorer, self.scores()
        return scores.take(scorer.places, axis=1) if isinstance(scorer, ReadScorer) else scores

    def linear(self, scores: Scores) -> Floats:
        """A sequence with no window that counts has no logarithm."""
        return np.log(np.where(scores > 0, scores, np.nan), dtype=np.float64)

    def best_hits(self) -> Scores:
        return self._scorer.score(self._weights, np.float64, Statistic.BEST)

    def best_hit_pvalues(self, background: Floats) -> Floats:
        """Scores and p-values come from the same rounded log-odds, so that they agree exactly."""
        rounded = [hocomoco_weights(self._motifs[index]) for index in self.indices]
        factors = np.array([weights.factors() for weights in rounded])
        best = self._scorer.score(factors, np.float64, Statistic.BEST)
        with np.errstate(divide="ignore"):
            losses = np.log(SCALE[np.float64]) - np.log(best)
        pvalues = np.empty(best.shape)
        for row, loss, weights in zip(pvalues, losses, rounded, strict=True):
            tail = weights.tail(background)
            row[:] = tail[np.rint(loss * weights.scale).clip(0, len(tail) - 1).astype(np.intp)]
        return pvalues

    def best_starts(self, approximate: bool = False) -> Scores:
        precision = np.float32 if approximate else np.float64
        return self._scorer.score(self._weights, precision, Statistic.BEST_START)

    def approximation(self) -> Approximation:
        scorer, weights = self._scorer, self._weights

        def score(motifs: Mask) -> Scores:
            return scorer.score(weights[motifs], np.float32)

        def score_and_search(motifs: Mask, first: int, starts: bool) -> tuple[Scores, Scores]:
            assert isinstance(scorer, Scorer)
            return scorer.sums_and_best(weights[motifs], np.float32, first, starts)

        def rescore(statistic: Statistic, motifs: Indices, sequences: Indices | None) -> Scores:
            some = scorer if sequences is None else scorer.subset(sequences)
            return some.score(weights[motifs], np.float64, statistic)

        return Approximation(
            score,
            score_and_search if isinstance(scorer, Scorer) else None,
            partial(rescore, Statistic.SUM),
            partial(rescore, Statistic.BEST),
            usable=~beyond_single(weights),
            # Rounding errors grow with the number of windows that are summed.
            noise_bits=max(3, (scorer.longest // 16).bit_length()),
        )


@dataclass(frozen=True)
class _Scoring(Scoring):
    pwms: Pwms
    scorer: Scorer | ReadScorer

    def each(
        self,
        work: Callable[[Batch], object],
        *,
        among: Iterable[int] | None = None,
        at_once: int = 32,
        approximate: bool = False,
    ) -> None:
        pwms, scorer = self.pwms, self.scorer
        alike = defaultdict(list)
        for index in range(len(pwms)) if among is None else among:
            alike[len(pwms.motifs[index]), pwms.motifs[index].kind].append(index)
        block = scorer.motifs_per_block(np.float32 if approximate else np.float64)
        size = min(at_once, _SCORES_PER_TASK // max(1, scorer.count))
        size = max(1, size // block) * block
        tasks = [
            np.array(indices[start : start + size])
            for (length, _), indices in sorted(alike.items(), reverse=True)
            if length <= scorer.longest
            for start in range(0, len(indices), size)
        ]

        def run(indices: Indices) -> None:
            work(_Batch(pwms, indices, scorer))

        thread_map(run, tasks, pwms.threads, pwms.progress)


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
    For a dinucleotide PWM, exp(score) stands in place of the probability.
    """
    pwms, listed = Pwms(as_motifs(motifs), pseudocount, threads), _as_sequences(sequences)
    sums = np.full((len(pwms), len(listed)), np.nan)

    def work(batch: Batch) -> None:
        best_window = pwms.best_windows(batch.indices)[:, None]
        sums[batch.indices] = batch.scores() / SCALE[np.float64] * best_window

    pwms.bind([listed]).each(work)
    return sums


def _as_sequences(given: Sequences | StrPath | Iterable[str]) -> Sequences:
    if isinstance(given, Sequences):
        return given
    if isinstance(given, str) and given.replace("-", "").isalpha() and not os.path.isfile(given):
        return Sequences.from_strings([given])
    if isinstance(given, str | os.PathLike):
        return read_fasta(given)
    return Sequences.from_strings(given.values() if isinstance(given, Mapping) else given)
