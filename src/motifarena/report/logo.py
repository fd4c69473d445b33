"""Motifs as a page holds them: whole, so that whatever draws a logo can also save its matrix."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from motifarena.report.page import Block

_DESCRIBED_BY = ("collection", "name", "nsites", "has_counts", "kind")


def logo_motif(matrix: ArrayLike, id: str = "", name: str = "") -> dict[str, Any]:
    """Of a (length, 4) matrix of counts or frequencies. A saved file has the `id` and `name`."""
    cells = np.asarray(matrix, dtype=np.float64).reshape(-1, 4)
    return {"id": id, "name": name, "matrix": cells.tolist()}


def logo(matrix: ArrayLike, *, title: str = "", note: str = "") -> Block:
    """A large logo with axes, which the reader can flip and save."""
    return {"kind": "logo", "motif": logo_motif(matrix, title), "title": title, "note": note}


def logo_column(motifs: pl.DataFrame) -> pl.Series:
    """From the columns `motif` and `matrix`; null for a model that has no matrix."""
    described = [name for name in _DESCRIBED_BY if name in motifs]
    whole = pl.struct("matrix", *described, id="motif")
    return motifs.select(logo=pl.when(pl.col("matrix").list.len() > 0).then(whole)).to_series()
