"""Measuring models on probes: how well their scores follow the brightness."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import methodcaller
from typing import Any

import numpy as np

from motifarena.arrays import Floats, Integers
from motifarena.assays.curves import Axes, Curve, linear_scores, roc_and_precision
from motifarena.genomics.composition import dinucleotide_counts
from motifarena.genomics.prepared import Intensities
from motifarena.genomics.sequences import UNKNOWN, Sequences, concatenate
from motifarena.kernels.occupancy import Scores
from motifarena.metrics import correlation, roc
from motifarena.metrics.measured import Measured, Measures
from motifarena.models.model import Batch, Models, Scoring

_KMER = 8
_BRIGHT_DEVIATIONS, _FEWEST_BRIGHT = 4, 50


def measure_arrays(
    models: Models, arrays: Sequence[Intensities], further: Collection[str] = ()
) -> list[Measures]:
    """`pearson` and `further` metrics for each array. A probe that they share is scored once."""
    if not arrays:
        return []
    probes, rows = _distinct_probes([array.probes for array in arrays])
    scoring = models.bind([probes])
    placed = [_Array(array, own) for array, own in zip(arrays, rows, strict=True)]
    found = {name: np.full((len(arrays), 2, len(models)), np.nan) for name in ("pearson", *further)}
    _pearson(scoring, placed, found["pearson"], found.get("partial_r"))
    for name in _FURTHER.keys() & further:
        _further(scoring, placed, found[name], *_FURTHER[name])
    return [
        {name: Measured(*values[index]) for name, values in found.items()}
        for index in range(len(arrays))
    ]


def array_curves(model: Models, array: Intensities) -> list[Curve]:
    """One model's scores against the intensities, and how well it finds the brightest probes."""
    scores = linear_scores(model.bind([array.probes]))
    scored = np.isfinite(scores)
    note = "A point is a probe. A matrix's score is its log occupancy."
    axes = Axes(
        "Intensity against score", note, "Score, less the median", "Log intensity", is_scatter=True
    )
    curves = [Curve(axes, scores[scored], array.log_intensities[scored])]
    order, bright = _brightest(array.log_intensities)
    if bright < len(order):
        ordered = np.where(scored, scores, -np.inf)[order]
        rates = roc.curves(ordered[:bright], ordered[bright:])
        curves += roc_and_precision(rates, f"of the {bright:,} brightest probes")
    return curves


def _brightest(log_intensities: Floats) -> tuple[Integers, int]:
    """The probes from the brightest down, and how many of them count as bright."""
    intensities = np.exp(log_intensities - log_intensities.max())
    over = intensities > intensities.mean() + _BRIGHT_DEVIATIONS * intensities.std()
    return np.argsort(-intensities, kind="stable"), max(_FEWEST_BRIGHT, int(over.sum()))


class _Array:
    """One array's measures. Each takes (models, distinct probes) scores and gives (2, models)."""

    def __init__(self, array: Intensities, rows: Integers) -> None:
        self.probes, self.rows = array.probes, rows
        self.log_intensities = array.log_intensities
        self.standard = correlation.standardised(array.log_intensities)

    def pearson(self, batch: Batch, scores: Scores) -> Floats:
        return correlation.pearson(batch.linear(scores[:, self.rows]), self.log_intensities)

    def partial_r(self, batch: Batch, scores: Scores) -> Floats:
        return self.given_composition.of(batch.linear(scores[:, self.rows]))

    @cached_property
    def given_composition(self) -> correlation.PartialPearson:
        return correlation.PartialPearson(self.log_intensities, dinucleotide_counts(self.probes))

    def spearman(self, batch: Batch, scores: Scores) -> Floats:
        return correlation.spearman(scores[:, self.rows], self.log_intensities)

    def pearson_8mer(self, batch: Batch, scores: Scores) -> Floats:
        logs = batch.linear(scores[:, self.rows]).T
        # From the highest, so that a flat motif's means are zeros and not rounding errors.
        means = (self._kmer_means @ (logs - np.fmax.reduce(logs))).T
        found = correlation.pearson(means, self._kmer_means @ self.log_intensities)
        found[1] = np.nan  # 8-mers share probes, so the usual error does not hold
        return found

    def auc_brightest(self, batch: Batch, scores: Scores) -> Floats:
        order, bright = _brightest(self.log_intensities)
        if bright >= len(self.rows):
            return np.full((2, len(scores)), np.nan)
        return np.asarray(roc.aucs(scores.take(self.rows[order], axis=1), bright)[0])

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


_Score = Callable[[Batch], Scores | None]
_Measure = Callable[[_Array, Batch, Scores], Floats]
_FURTHER: dict[str, tuple[_Score, _Measure]] = {
    "spearman": (methodcaller("scores"), _Array.spearman),
    "pearson_8mer": (methodcaller("scores"), _Array.pearson_8mer),
    "auc_brightest": (methodcaller("scores"), _Array.auc_brightest),
    "pearson_best_hit": (methodcaller("best_hits"), _Array.pearson),
}


def _pearson(
    scoring: Scoring, arrays: Sequence[_Array], found: Floats, partial_r: Floats | None
) -> None:
    """Fill (arrays, 2, models). Each array settles its own doubts, so none depends on another."""
    doubtful = np.zeros((len(arrays), found.shape[2]), bool)

    def approximately(batch: Batch) -> None:
        if (single := batch.approximation()) is None:
            doubtful[:, batch.indices] = True
            return
        fast = correlation.ApproximatePearson(single.score(np.ones_like(single.usable)))
        for array, values, doubt in zip(arrays, found, doubtful, strict=True):
            values[:, batch.indices], trusted = fast.against(array.rows, array.standard)
            doubt[batch.indices] = ~(trusted & single.usable)
        if partial_r is not None:
            for array, values in zip(arrays, partial_r, strict=True):
                values[:, batch.indices] = fast.partially(array.rows, array.given_composition)

    def exactly(batch: Batch) -> None:
        scores = batch.scores()
        for index, (array, again) in enumerate(
            zip(arrays, doubtful[:, batch.indices], strict=True)
        ):
            found[index][:, batch.indices[again]] = array.pearson(batch, scores[again])
            if partial_r is not None and batch.window <= array.probes.lengths.max():
                partial_r[index][:, batch.indices[again]] = array.partial_r(batch, scores[again])

    scoring.each(approximately, at_once=correlation.ApproximatePearson.AT_ONCE, approximate=True)
    scoring.each(exactly, among=np.flatnonzero(doubtful.any(axis=0)).tolist())


def _further(
    scoring: Scoring, arrays: Sequence[_Array], found: Floats, score: _Score, measure: _Measure
) -> None:
    def work(batch: Batch) -> None:
        if (scores := score(batch)) is None:
            return
        for array, values in zip(arrays, found, strict=True):
            if batch.window <= array.probes.lengths.max():
                values[:, batch.indices] = measure(array, batch, scores)

    scoring.each(work)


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
