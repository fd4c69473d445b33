"""Turning what the analyses compute into tables. A column has one type, whatever its table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from motifarena.results.relations import Relation

Part = Mapping[str, Any]
"""Some rows of a table: arrays of one length, and single cells that stand for all of them."""

_COUNTS = "row position count length n_experiments n_motifs n_tied n_chosen_on"
_NUMBERS = """value se z rank rank_score mean_value best_value family_value family_rank_score loss
    margin evidence site_offset pearson spearman information_content gc_content x y"""
_FLAGS = "passing as_good paired is_copy is_best replaced indirect disagrees"
_TYPES: dict[str, pl.DataType] = {
    **dict.fromkeys(_COUNTS.split(), pl.Int64()),
    **dict.fromkeys(_NUMBERS.split(), pl.Float64()),
    **dict.fromkeys(_FLAGS.split(), pl.Boolean()),
    **dict.fromkeys(["genes", "points_to", "at_odds_with"], pl.List(pl.String)),
}
_MOTIF_FIELDS = {
    "collection": "collection",
    "motif": "motif",
    "motif_genes": "genes",
    "motif_family": "family",
}


def tabulate(
    parts: Iterable[Part], columns: str, motifs: pl.DataFrame | None = None
) -> pl.DataFrame:
    """One table with the `columns` named, separated by spaces. NaN and absent cells are null.

    A `relation` is given as its number. With `motifs`, a part's `column` is a motif's index, and
    gives collection, motif, motif_genes and motif_family. So does `family_column` for
    family_collection, family_motif and so on, `winner_column` and `evidence_column`.
    """
    parts = list(parts)
    lengths = [next(map(len, filter(_is_array, part.values())), 1) for part in parts]
    part_of_row = np.repeat(np.arange(len(parts)), np.array(lengths, int))

    def gather(name: str, dtype: pl.DataType) -> pl.Series:
        cells: list[Any] = [part.get(name) for part in parts]
        if cells and _is_array(cells[0]):
            return pl.Series(np.concatenate(cells)).cast(dtype)
        return pl.Series(cells, dtype=dtype).gather(part_of_row)

    def column(name: str) -> pl.Series:
        if name == "relation":
            labels = pl.Series([relation.label for relation in Relation])
            return labels.gather(gather(name, pl.UInt32()))
        for prefix in ("", "family_", "winner_", "evidence_"):
            field = _MOTIF_FIELDS.get(name.removeprefix(prefix))
            if field and motifs is not None:
                return motifs[field].gather(gather(f"{prefix}column", pl.UInt32()))
        return gather(name, _TYPES.get(name, pl.String()))

    return pl.DataFrame({name: column(name) for name in columns.split()}).fill_nan(None)


def _is_array(cell: Any) -> bool:
    return isinstance(cell, np.ndarray)
