"""An ensemble: a logistic regression on the scores of many motifs, which predicts peaks.

A feature is one motif's log occupancy, or the share of one dinucleotide, in a whole sequence or in
its middle. Each has one slope, and a further one among its highest values, where a site is present.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from motifarena.arrays import Floats
from motifarena.genomics.composition import dinucleotide_counts
from motifarena.genomics.sequences import Sequences, middles
from motifarena.io.files import StrPath
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.motif import MAX_LENGTH, Motif
from motifarena.models.pwm import occupancy
from motifarena.models.stored import Fields, load_stored, save_stored

FORMAT, FORMAT_VERSION = "motifarena ensemble", 1

# The meaning of a stored ensemble depends on all these.
MIDDLES = (100, 50)
"""The lengths of the central stretches that are scored beside the whole sequence."""
PSEUDOCOUNT = 0.01
KNOT, LOWEST, HIGHEST = 1, -4, 6
"""In standard deviations: where the second slope starts, and where a feature is cut off."""
# Each dinucleotide with its reverse complement: AA AC AG AT CA CC CG GA GC TA.
_PAIRS = [0, 1, 2, 3, 4, 5, 6, 8, 9, 12], [15, 11, 7, 3, 14, 10, 6, 13, 9, 12]

_SEQUENCES_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Call it on `Sequences` for the log-odds that each is centred on a peak."""

    kind: ClassVar[str] = "ensemble"

    factor: str
    motifs: Sequence[Motif]
    means: Floats
    """(inputs, regions) of the features. The inputs are the motifs, then any dinucleotides."""
    deviations: Floats
    slopes: Floats
    """(inputs, regions, 2)."""
    intercept: float
    split: Mapping[str, Any]
    """The `held_out` share, `seed` and `by` of the split on whose training part it was fitted."""

    def __call__(self, sequences: Sequences) -> Floats:
        cuts = range(_SEQUENCES_AT_ONCE, len(sequences), _SEQUENCES_AT_ONCE)
        parts = (sequences.take(rows) for rows in np.split(np.arange(len(sequences)), cuts))
        return np.concatenate([self.contributions(x).sum(axis=1) + self.intercept for x in parts])

    def contributions(self, sequences: Sequences) -> Floats:
        """(sequences, inputs) terms of the log-odds."""
        found = features(self.motifs, sequences, len(self.means) > len(self.motifs))
        expanded = basis(found, self.means, self.deviations)
        return np.asarray(np.einsum("sirk,irk->si", expanded, self.slopes))

    def save(self, path: StrPath) -> None:
        described = [{"id": m.id, "name": m.name, "collection": m.collection} for m in self.motifs]
        header = {"factor": self.factor, "motifs": described, "intercept": self.intercept}
        arrays = {"means": self.means, "deviations": self.deviations, "slopes": self.slopes}
        for index, motif in enumerate(self.motifs):
            cells = motif.weights if isinstance(motif, DinucleotidePwm) else motif.frequencies
            arrays[f"motif{index}"] = cells
        save_stored(path, FORMAT, FORMAT_VERSION, header | {"split": dict(self.split)}, arrays)


def load_ensemble(path: StrPath) -> Ensemble:
    """Read an ensemble that refinement has saved. The file holds no code."""
    return load_stored(path, {FORMAT: (FORMAT_VERSION, assemble)})


def assemble(header: Fields, arrays: Fields) -> Ensemble:
    def numbers(name: str) -> Floats:
        return np.asarray_chkfinite(arrays[name], np.float64)

    motifs = [_motif(numbers(f"motif{i}"), named) for i, named in enumerate(header["motifs"])]
    means, deviations, slopes = map(numbers, ("means", "deviations", "slopes"))
    shapes = [(len(motifs) + further, 1 + len(MIDDLES)) for further in (0, len(_PAIRS[0]))]
    agree = means.shape in shapes and (*deviations.shape, 2) == slopes.shape == (*means.shape, 2)
    if not motifs or not agree or deviations.min() <= 0:
        raise ValueError("the weights do not fit the motifs")
    intercept, split = float(np.asarray_chkfinite(header["intercept"])), dict(header["split"])
    return Ensemble(str(header["factor"]), motifs, means, deviations, slopes, intercept, split)


def _motif(cells: Floats, named: Fields) -> Motif:
    rows, columns = cells.shape
    if not 0 < rows <= MAX_LENGTH or not (columns == 16 or (columns == 4 and cells.min() >= 0)):
        raise ValueError("not a matrix")
    if columns == 16:
        return DinucleotidePwm.of(dinucleotides=cells, **named)
    return Motif(matrix=cells, **named)


def features(motifs: Sequence[Motif], sequences: Sequences, composition: bool) -> Floats:
    """(sequences, inputs, regions). None grows with a sequence's length; NaN if it has no site."""
    regions = []
    for region in (sequences, *(middles(sequences, length) for length in MIDDLES)):
        inputs = [log_occupancies(motifs, region)]
        if composition:
            counts = dinucleotide_counts(region)
            pairs = counts[:, _PAIRS[0]] + counts[:, _PAIRS[1]]
            inputs.append(np.sqrt(pairs / counts.sum(axis=1, keepdims=True).clip(min=1)))
        regions.append(np.hstack(inputs))
    return np.stack(regions, axis=2)


def log_occupancies(motifs: Sequence[Motif], sequences: Sequences) -> Floats:
    """(sequences, motifs), of the mean window."""
    sums = occupancy(motifs, sequences, pseudocount=PSEUDOCOUNT, threads=1).T
    windows = sequences.lengths[:, None] - [len(motif) - 1 for motif in motifs]
    return np.asarray(np.log(np.where(sums > 0, sums, np.nan) / windows.clip(min=1)))


def basis(found: Floats, means: Floats, deviations: Floats) -> Floats:
    """(sequences, inputs, regions, 2): each standardised feature, and its excess over the knot."""
    standard = np.nan_to_num((found - means) / deviations, nan=LOWEST).clip(LOWEST, HIGHEST)
    return np.stack([standard, np.maximum(standard - KNOT, 0)], axis=3)
