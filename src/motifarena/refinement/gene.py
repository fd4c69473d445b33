"""One gene, from its starting motif to its tested models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from motifarena.models.ensemble import Ensemble
from motifarena.models.motif import PSEUDOCOUNT, Motif
from motifarena.refinement.ensembles import EnsembleFitter, input_table
from motifarena.refinement.gains import gain_table, held_out_gains, wins
from motifarena.refinement.matrices import Aligned, Credible, MatrixFitter
from motifarena.refinement.parts import SplitExperiment

OWN_MOTIFS = 5
"""The most known motifs of its own that join the start and the two fitted ones in an ensemble."""


@dataclass(frozen=True)
class Refinement:
    """A gene's models. One that could not be fitted is None."""

    gene: str
    start: Motif | None
    experiments: Sequence[str] = ()
    """Those that were learnt from and tested on."""
    message: str = ""
    """Why a model is missing."""
    matrix: Aligned | None = None
    dinucleotide: Aligned | None = None
    ensemble: Ensemble | None = None
    gains: pl.DataFrame = field(default_factory=gain_table)
    ensemble_motifs: pl.DataFrame = field(default_factory=input_table)

    def wins(self, model: str) -> bool:
        """Whether the `matrix`, `dinucleotide` or `ensemble` beats the start on held-out data."""
        return wins(self.gains, model)

    @property
    def best_matrix(self) -> Motif | None:
        """The one to use, named by the gene: the refined matrix if it wins, or else the start."""
        best = self.matrix.motif if self.matrix and self.wins("matrix") else self.start
        return best and replace(best, name=self.gene)


def refine_gene(
    gene: str,
    start: Motif,
    experiments: Sequence[SplitExperiment],
    *,
    is_credible: Credible,
    own: Sequence[Motif],
    collections: Sequence[Motif],
    ensemble_motifs: int,
    split: Mapping[str, Any],
    pseudocount: float = PSEUDOCOUNT,
) -> Refinement:
    """`own` are the motifs of the `collections` that are credibly the gene's.

    `split` has the `held_out` share and the `seed` by which the experiments were divided.
    """
    rng = np.random.default_rng(split["seed"])
    fitter = MatrixFitter(gene, start, experiments, is_credible, rng)
    matrix = fitter.matrix()
    dinucleotide = matrix and fitter.dinucleotide(matrix)
    fitted = {"matrix": matrix, "dinucleotide": dinucleotide}
    matrices = {model: each.motif for model, each in fitted.items() if each}
    strayed = "dinucleotide PWM" if matrix else "matrix"
    message = "" if dinucleotide else f"the data pull the {strayed} away from the gene's motif"

    ensembles, inputs = {}, input_table()
    if peaks := [each for each in experiments if each.has_peaks]:
        combiner = EnsembleFitter(gene, peaks, {**split, "by": peaks[0].split_by}, rng)
        ours = [start, *matrices.values()]
        ours += combiner.choose(ours, own, OWN_MOTIFS)
        others = combiner.choose(ours, collections, ensemble_motifs)
        ensembles["own_ensemble"] = combiner.fit(ours, composition=False)
        ensembles["ensemble"] = combiner.fit(ours + others, composition=True)
        inputs = combiner.inputs(ensembles["ensemble"], [*ours, *own])

    gains = held_out_gains(start, matrices, ensembles, experiments, pseudocount)
    names, ensemble = [each.name for each in experiments], ensembles.get("ensemble")
    return Refinement(gene, start, names, message, matrix, dinucleotide, ensemble, gains, inputs)
