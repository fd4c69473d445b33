"""Sequence logos. `static/logo.js` draws them all, from the short codes made here."""

from base64 import b64encode
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from motifarena.report.page import Block


def logo_code(matrix: ArrayLike) -> str:
    """Pack a (length, 4) matrix of counts or frequencies, at a byte a cell."""
    cells = np.asarray(matrix, dtype=np.float64).reshape(-1, 4)
    totals = cells.sum(axis=1, keepdims=True)
    shares = np.rint(255 * cells / np.where(totals > 0, totals, 1)).astype(np.uint8)
    return b64encode(shares.tobytes()).decode()


def logo(matrix: ArrayLike, *, title: str = "", note: str = "") -> Block:
    """A large logo with axes, which the reader can flip and save."""
    return {"kind": "logo", "code": logo_code(matrix), "title": title, "note": note}


def logo_column(matrices: pl.Series) -> pl.Series:
    """The codes of a table's `matrix` column; null for a model that has none."""
    cells, ends = (
        matrices.drop_nulls().explode().to_numpy(),
        matrices.list.len().fill_null(0).cum_sum(),
    )
    codes = [logo_code(cells[start:end]) or None for start, end in pairwise([0, *ends])]
    return pl.Series("logo", codes, pl.String)
