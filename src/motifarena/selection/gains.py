"""How much each richer model of a gene gains over the matrix that the library gives it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from motifarena.results.folder import GAINS, IS_MATRIX, Results
from motifarena.results.gains import HELD_OUT_PART, WHOLE
from motifarena.results.tables import write_table
from motifarena.results.values import load_values
from motifarena.selection.rescoring import Rescorer
from motifarena.study.job import Job
from motifarena.study.scored import Scored

_MOTIF = ["collection", "motif"]
_MATRIX = [f"matrix_{column}" for column in _MOTIF]


def run(job: Job) -> None:
    results = Results(job.results)
    library = results.table("library").select("gene", *_MOTIF)
    tables = [
        _gains(
            results, Scored(job.results), results.table("motifs").filter(~IS_MATRIX), library, WHOLE
        )
    ]
    if job.settings["held_out"] and (part := results.held_out):
        trained = part.table("motifs").join(results.table("motifs"), _MOTIF, "anti")
        tables.append(
            _gains(part, Scored(job.results, held_out=True), trained, library, HELD_OUT_PART)
        )
    table = pl.concat(tables).sort("gene", "experiment", -pl.col("gain"), *_MOTIF)
    write_table(table, job.output / f"{GAINS}.parquet", results.settings)


def _gains(
    results: Results, scored: Scored, models: pl.DataFrame, library: pl.DataFrame, part: str
) -> pl.DataFrame:
    experiments = results.table("experiments").select("experiment", "assay", "metric", gene="genes")
    own = models.select(*_MOTIF, "kind", gene="genes").explode("gene")
    rows = (
        experiments.explode("gene")
        .join(own, "gene")
        .join(library.rename(dict(zip(_MOTIF, _MATRIX, strict=True))), "gene")
    )
    pairs, keys = results.pairs().drop("assay", "se").drop_nulls(), ["experiment", "metric"]
    rows = (
        rows.lazy()
        .join(pairs, [*keys, *_MOTIF])
        .join(
            pairs.rename({"value": "matrix_value"}),
            left_on=[*keys, *_MATRIX],
            right_on=[*keys, *_MOTIF],
        )
        .sort("experiment", "gene", *_MOTIF)
        .collect()
    )
    return rows.select(
        *("gene", "experiment", "assay", "metric"),
        pl.lit(part).alias("part"),
        *(*_MOTIF, "kind", "value", *_MATRIX, "matrix_value"),
        gain=pl.col("value") - pl.col("matrix_value"),
        se=pl.Series(list(_paired_errors(results, scored, rows)), dtype=pl.Float64).fill_nan(None),
    )


def _paired_errors(results: Results, scored: Scored, rows: pl.DataFrame) -> Iterator[float]:
    values = load_values(results, every_kind=True)
    rescorer = Rescorer(results, values, scored, runs_programs=True)
    column_of = {key: column for column, key in enumerate(values.motifs[_MOTIF].rows())}
    for (name,), pairs in rows.group_by("experiment", maintain_order=True):
        ours, theirs = ([column_of[key] for key in pairs[x].rows()] for x in (_MOTIF, _MATRIX))
        found = rescorer.errors(values.names.tolist().index(name), np.array(ours), np.array(theirs))
        yield from [np.nan] * len(pairs) if found is None else found.tolist()
