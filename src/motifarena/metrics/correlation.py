"""How well a motif predicts the brightness of probes: the measures of PBM."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from motifarena.arrays import Floats, Indices, Integers
from motifarena.genomics.prepared import Intensities
from motifarena.genomics.sequences import UNKNOWN, Sequences, concatenate
from motifarena.kernels._pearson import MOTIFS_AT_ONCE, correlate
from motifarena.kernels.auc import Cutoffs, exact_aucs
from motifarena.kernels.backends import aligned_empty
from motifarena.kernels.occupancy import (
    SINGLE_FLOOR,
    Scorer,
    Scores,
    Statistic,
    beyond_single,
)
from motifarena.metrics.measured import Measured
from motifarena.models.motif import PSEUDOCOUNT, Matrix, Motif
from motifarena.models.pwm import Contest
from motifarena.parallel import Progress

# Log occupancies that vary less than this are too close together for single precision.
_SINGLE_DEVIATION = 0.05
_KMER = 8
_BRIGHT_DEVIATIONS, _FEWEST_BRIGHT = 4, 50


def measure_arrays(
    motifs: Sequence[Motif],
    arrays: Sequence[Intensities],
    *,
    further: Collection[str] = (),
    pseudocount: float = PSEUDOCOUNT,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[dict[str, Measured]]:
    """`pearson` and `further` metrics for each array. A probe that they share is scored once."""
    if not arrays:
        return []
    contest = Contest(motifs, pseudocount, threads, progress)
    probes, rows = _distinct_probes([array.probes for array in arrays])
    scorer = Scorer(probes)
    placed = [_Array(array, own) for array, own in zip(arrays, rows, strict=True)]
    found = {"pearson": _pearson(contest, scorer, placed)}
    found |= {name: _further(contest, scorer, placed, *_FURTHER[name]) for name in further}
    return [
        {name: Measured(*values[index]) for name, values in found.items()}
        for index in range(len(arrays))
    ]


class _Array:
    """One array's measures. Each takes (motifs, distinct probes) scores and gives (2, motifs)."""

    def __init__(self, array: Intensities, rows: Integers) -> None:
        self.probes, self.rows = array.probes, rows
        self.log_intensities = array.log_intensities
        self.standard = _standardised(array.log_intensities)

    def pearson(self, scores: Scores) -> Floats:
        return _correlations(_logs(scores[:, self.rows]), self.log_intensities)

    def spearman(self, scores: Scores) -> Floats:
        from scipy.stats import rankdata

        ranks = rankdata(scores[:, self.rows], axis=1)
        return _correlations(ranks, rankdata(self.log_intensities))

    def pearson_8mer(self, scores: Scores) -> Floats:
        logs = _logs(scores[:, self.rows]).T
        # From the highest, so that a flat motif's means are zeros and not rounding errors.
        means = (self._kmer_means @ (logs - np.fmax.reduce(logs))).T
        found = _correlations(means, self._kmer_means @ self.log_intensities)
        found[1] = np.nan  # 8-mers share probes, so the usual error does not hold
        return found

    def auc_brightest(self, scores: Scores) -> Floats:
        intensities = np.exp(self.log_intensities - self.log_intensities.max())
        over = intensities > intensities.mean() + _BRIGHT_DEVIATIONS * intensities.std()
        bright = max(_FEWEST_BRIGHT, int(over.sum()))
        if bright >= len(self.rows):
            return np.full((2, len(scores)), np.nan)
        brightest_first = self.rows[np.argsort(-intensities, kind="stable")]
        cutoffs = Cutoffs.at([1], bright, len(self.rows) - bright)
        return exact_aucs(scores.take(brightest_first, axis=1), cutoffs)[:, 0, :2].T

    @cached_property
    def _kmer_means(self) -> Any:
        """The (8-mers, probes) matrix that averages an 8-mer's probes, on either strand."""
        from scipy.sparse import csr_array, diags_array

        codes = np.append(self.probes.codes, np.full(_KMER, UNKNOWN))
        windows = np.lib.stride_tricks.sliding_window_view(codes, _KMER)[:-1]
        probe = np.repeat(np.arange(len(self.probes)), self.probes.lengths)
        whole = np.arange(len(probe)) + _KMER <= self.probes.offsets[1:][probe]
        whole &= (windows < UNKNOWN).all(axis=1)
        windows, places = windows[whole], 4 ** np.arange(_KMER)
        kmers = np.minimum(windows @ places[::-1], (3 - windows) @ places)
        seen, kmer = np.unique(kmers, return_inverse=True)
        shape = len(seen), len(self.probes)
        holds = csr_array((np.ones(len(kmer), bool), (kmer, probe[whole])), shape=shape)
        return diags_array(1 / holds.sum(axis=1)) @ holds


_Measure = Callable[[_Array, Scores], Floats]
_FURTHER: dict[str, tuple[Statistic, _Measure]] = {
    "spearman": (Statistic.SUM, _Array.spearman),
    "pearson_8mer": (Statistic.SUM, _Array.pearson_8mer),
    "auc_brightest": (Statistic.SUM, _Array.auc_brightest),
    "pearson_best_hit": (Statistic.BEST, _Array.pearson),
}


def _pearson(contest: Contest, scorer: Scorer, arrays: Sequence[_Array]) -> Floats:
    """(arrays, 2, motifs). Doubt is settled per array, so no value depends on the other arrays."""
    found = np.full((len(arrays), 2, len(contest.motifs)), np.nan)
    doubtful = np.zeros((len(arrays), len(contest.motifs)), bool)

    def in_single(indices: Indices, weights: Matrix) -> None:
        scores = scorer.score(weights, np.float32)
        scores[scores < SINGLE_FLOOR] = np.nan
        logs, fragile = _side_by_side(np.log(scores, out=scores)), beyond_single(weights)
        for array, values, doubt in zip(arrays, found, doubtful, strict=True):
            moments = correlate(logs, array.rows, array.standard)[:, : len(indices)]
            values[:, indices] = moments[:2]
            doubt[indices] = fragile | ~(moments[2] > _SINGLE_DEVIATION)

    def in_double(indices: Indices, weights: Matrix) -> None:
        scores = scorer.score(weights, np.float64)
        for array, values, again in zip(arrays, found, doubtful[:, indices], strict=True):
            values[:, indices[again]] = array.pearson(scores[again])

    contest.in_tasks(in_single, scorer, np.float32, at_once=MOTIFS_AT_ONCE)
    contest.in_tasks(in_double, scorer, np.float64, np.flatnonzero(doubtful.any(axis=0)).tolist())
    return found


def _further(
    contest: Contest,
    scorer: Scorer,
    arrays: Sequence[_Array],
    statistic: Statistic,
    measure: _Measure,
) -> Floats:
    found = np.full((len(arrays), 2, len(contest.motifs)), np.nan)

    def work(indices: Indices, weights: Matrix) -> None:
        scores = scorer.score(weights, np.float64, statistic)
        for array, values in zip(arrays, found, strict=True):
            if weights.shape[1] <= array.probes.lengths.max():
                values[:, indices] = measure(array, scores)

    contest.in_tasks(work, scorer, np.float64)
    return found


def _correlations(x: Floats, y: Floats) -> Floats:
    """(2, motifs) r and its error, for each row of `x` over the columns where it is finite."""
    found, finite = np.full((2, len(x)), np.nan), np.isfinite(x)
    whole = finite.all(axis=1)
    together = np.split(np.flatnonzero(whole), range(MOTIFS_AT_ONCE, whole.sum(), MOTIFS_AT_ONCE))
    for motifs in filter(len, [*together, *np.flatnonzero(~whole)[:, None]]):
        rows = np.flatnonzero(finite[motifs[0]])
        if len(rows) > 2:
            moments = correlate(_side_by_side(x[motifs]), rows, _standardised(y[rows]))
            found[:, motifs] = moments[:2, : len(motifs)]
    return found


def _logs(scores: Scores) -> Floats:
    """A probe with no window that counts has no logarithm, and gets NaN."""
    return np.log(np.where(scores > 0, scores, np.nan), dtype=np.float64)


def _standardised(values: Floats) -> Floats:
    if values.min() == values.max():
        return np.full(len(values), np.nan)
    return np.asarray((values - values.mean()) / values.std())


def _side_by_side(rows: Scores) -> Scores:
    columns = aligned_empty((rows.shape[1], MOTIFS_AT_ONCE), rows.dtype)
    columns[:, : len(rows)], columns[:, len(rows) :] = rows.T, 0
    return columns


def _distinct_probes(sets: Sequence[Sequences]) -> tuple[Sequences, list[Integers]]:
    """Each probe once, and for each set the rows of its probes among them."""
    if len(sets) == 1:
        return sets[0], [np.arange(len(sets[0]))]
    import pyarrow as pa

    every = concatenate(sets)
    buffers = [None, pa.py_buffer(every.offsets), pa.py_buffer(every.codes)]
    encoded = pa.Array.from_buffers(pa.large_binary(), len(every), buffers).dictionary_encode()
    _, offsets, codes = encoded.dictionary.buffers()
    count = len(encoded.dictionary)
    bounds = np.frombuffer(offsets, np.int64, count + 1)
    distinct = Sequences(np.frombuffer(codes, np.uint8, bounds[-1]), bounds)
    rows = encoded.indices.to_numpy().astype(np.int64)
    return distinct, np.split(rows, np.cumsum([len(each) for each in sets])[:-1])
