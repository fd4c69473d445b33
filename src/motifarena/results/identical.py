"""Matrices that several collections hold, or one holds twice, are one contestant."""

import numpy as np
import polars as pl

from motifarena.arrays import Indices
from motifarena.models.motif import Motif, reverse_complement
from motifarena.results.folder import Results, motifs_of

TOLERANCE = 1.1e-6
"""Of a frequency. MEME files give six decimals."""


def first_copies(results: Results, order: pl.DataFrame) -> Indices:
    """For some collections and motifs, the first of them with the same matrix, on either strand."""
    key = ["collection", "motif"]
    table = order.select(key).with_row_index().join(results.matrices(), key, maintain_order="left")
    firsts = np.arange(len(order))
    for rows in table.partition_by("length"):
        columns = rows["index"].to_numpy()
        for copies in _identical(motifs_of(rows)):
            firsts[columns[copies]] = columns[copies].min()
    return firsts


def _identical(motifs: list[Motif]) -> list[Indices]:
    """The groups among motifs of one length. Sorted by a weighted sum, copies are neighbours."""
    forward = np.array([motif.frequencies for motif in motifs])
    strands = np.stack([forward, reverse_complement(forward)]).reshape(2, len(motifs), -1)
    order = (strands @ np.sin(np.arange(strands.shape[2]) ** 2)).max(axis=0).argsort()
    gaps = abs(strands[:, order[1:]] - strands[0, order[:-1]]).max(axis=2).min(axis=0)
    return [run for run in np.split(order, np.flatnonzero(gaps > TOLERANCE) + 1) if len(run) > 1]
