"""The table of pairs: a value for each experiment, metric and motif, stored in that order."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from motifarena.arrays import Floats
from motifarena.io.files import atomic
from motifarena.results.folder import IS_MATRIX

_LABELS = ["experiment", "collection", "motif", "metric"]
_SCHEMA = pa.schema(
    dict.fromkeys(_LABELS, pa.dictionary(pa.int32(), pa.string()))
    | dict.fromkeys(["value", "se"], pa.float64())
)


class Block(NamedTuple):
    """Some experiments' values and standard errors, as (experiments, metrics, motifs)."""

    names: list[str]
    value: Floats
    se: Floats


def block_of(
    pairs: pl.DataFrame, names: list[str], metrics: Sequence[str], motifs: pl.DataFrame
) -> Block:
    """Rows in any order, each placed by its labels. A pair that is missing is null."""
    axes = [
        pl.DataFrame({"experiment": names}, {"experiment": pl.String}),
        pl.DataFrame({"metric": metrics}, {"metric": pl.String}),
        motifs.select("collection", "motif"),
    ]
    placed = pairs.lazy()
    for number, axis in enumerate(axes):
        placed = placed.join(axis.lazy().with_row_index(str(number)), axis.columns)
    rows = placed.select("0", "1", "2", "value", "se").collect()
    places = tuple(rows[axis].to_numpy() for axis in "012")
    value, se = np.full((2, *map(len, axes)), np.nan)
    value[places], se[places] = rows["value"].to_numpy(), rows["se"].to_numpy()
    return Block(names, value, se)


def write_pairs(
    folder: Path,
    assay: str,
    blocks: Iterable[Block],
    metrics: Sequence[str],
    motifs: pl.DataFrame,
    metadata: dict[str, str],
    table: str = "pairs",
) -> dict[str, float]:
    """Write one assay's pairs, a block at a time. Gives each experiment's best matrix's value."""
    labels = {
        column: motifs[column].to_arrow().cast(pa.string()).dictionary_encode()
        for column in ("collection", "motif")
    }
    best: dict[str, float] = {}
    matrices = motifs.select(IS_MATRIX).to_series().to_numpy()
    # Without Arrow's own schema, readers see the dictionaries of labels as plain text.
    options = {"use_dictionary": _LABELS, "compression": "zstd", "store_schema": False}
    with (
        atomic(folder / f"{table}/assay={assay}/{table}.parquet") as path,
        path.open("wb") as stream,
        pq.ParquetWriter(stream, _SCHEMA, **options) as writer,
    ):
        for names, value, se in blocks:
            experiment, metric, motif = np.indices(value.shape, np.int32).reshape(3, -1)
            columns = [
                pa.DictionaryArray.from_arrays(experiment, names),
                labels["collection"].take(motif),
                labels["motif"].take(motif),
                pa.DictionaryArray.from_arrays(metric, metrics),
                *(pa.array(each.ravel(), mask=np.isnan(each.ravel())) for each in (value, se)),
            ]
            writer.write_batch(pa.record_batch(columns, schema=_SCHEMA), row_group_size=value.size)
            best.update(
                zip(names, np.fmax.reduce(value[:, 0, matrices], axis=1).tolist(), strict=True)
            )
        writer.add_key_value_metadata(metadata)
    return best
