"""The job that turns shards into the tables of pairs, experiments, motifs and genes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from motifarena.assays.store import load_summary
from motifarena.genomics.prepared import Summary
from motifarena.io.files import atomic
from motifarena.results.folder import motifs_of, read_parquet
from motifarena.results.tables import parquet_metadata
from motifarena.study.annotations import Annotations, read_annotations
from motifarena.study.job import Job

_LABELS = ["experiment", "collection", "motif", "metric"]
_PAIRS = pa.schema(
    dict.fromkeys(_LABELS, pa.dictionary(pa.int32(), pa.string()))
    | dict.fromkeys(["value", "se"], pa.float64())
)
_EXPERIMENTS: dict[str, Any] = {
    **dict.fromkeys(["experiment", "assay"], pl.String),
    "genes": pl.List(pl.String),
    **dict.fromkeys(["metric", "status", "message"], pl.String),
    "best_value": pl.Float64,
    "passing": pl.Boolean,
    **dict.fromkeys(["read", "used", "dropped", "n_controls"], pl.Int64),
    **dict.fromkeys(["control_kind", "ranked_by", "path", "genome", "control"], pl.String),
}


class Band(NamedTuple):
    """The scored experiments of one batch, and their shard for each collection."""

    names: list[str]
    shards: list[Path]


def run(job: Job) -> list[Path]:
    config = job.config
    metadata = parquet_metadata(config.benchmark_settings())
    annotations = read_annotations(config.motif_genes, config.families, config.gene_aliases)
    motifs = read_parquet(*job.files("motifs"))
    summaries = {name: load_summary(job.prepared_path(name)) for name in job.experiments}
    paths: list[Path] = []
    # The tables must agree with each other, so none replaces an earlier one until all are whole.
    with ExitStack() as replacements:

        def new(name: str) -> Path:
            paths.append(job.folder / f"{name}.parquet")
            return replacements.enter_context(atomic(paths[-1]))

        best: dict[str, float] = {}
        for assay, bands in _bands(job, summaries).items():
            metrics = config.protocol(assay).all_metrics
            best |= write_pairs(new(f"pairs/assay={assay}/pairs"), bands, motifs, metrics, metadata)
        experiments = _experiment_table(job, summaries, best, annotations)
        genes = _gene_table(motifs, experiments, annotations)
        for name, table in {"motifs": motifs, "experiments": experiments, "genes": genes}.items():
            table.write_parquet(new(name), metadata=metadata)
    return paths


def _bands(job: Job, summaries: Mapping[str, Summary]) -> dict[str, list[Band]]:
    shards = iter(job.files("score"))
    bands = defaultdict(list)
    for assay, batch in (call.argument for call in job.calls.values() if call.step == "prepare"):
        names = [name for name in batch if summaries[name].status == "ok"]
        band = Band(names, list(islice(shards, len(job.config.motifs))))
        if names:
            bands[assay].append(band)
    return bands


def write_pairs(
    path: Path,
    bands: Sequence[Band],
    motifs: pl.DataFrame,
    metrics: Sequence[str],
    metadata: dict[str, str],
) -> dict[str, float]:
    """Write one assay's pairs, a band at a time, and give each experiment's best value."""
    labels = {
        column: motifs[column].to_arrow().cast(pa.string()).dictionary_encode()
        for column in ("collection", "motif")
    }
    best: dict[str, float] = {}
    # Without Arrow's own schema, readers see the dictionaries of labels as plain text.
    options = {"use_dictionary": _LABELS, "compression": "zstd", "store_schema": False}
    with path.open("wb") as stream, pq.ParquetWriter(stream, _PAIRS, **options) as writer:
        for names, shards in bands:
            shape = len(names), len(metrics), -1
            tables = [pq.ParquetFile(shard).read(["value", "se"]) for shard in shards]
            value, se = (
                np.concatenate([each[column].to_numpy().reshape(shape) for each in tables], axis=2)
                for column in ("value", "se")
            )
            experiment, metric, motif = np.indices(value.shape, np.int32).reshape(3, -1)
            columns = [
                pa.DictionaryArray.from_arrays(experiment, names),
                labels["collection"].take(motif),
                labels["motif"].take(motif),
                pa.DictionaryArray.from_arrays(metric, metrics),
                *(pa.array(each.ravel(), mask=np.isnan(each.ravel())) for each in (value, se)),
            ]
            writer.write_batch(pa.record_batch(columns, schema=_PAIRS), row_group_size=value.size)
            best.update(zip(names, np.fmax.reduce(value[:, 0], axis=1).tolist(), strict=True))
        writer.add_key_value_metadata(metadata)
    return best


def _experiment_table(
    job: Job, summaries: Mapping[str, Summary], best: Mapping[str, float], annotations: Annotations
) -> pl.DataFrame:
    rows = []
    for name, experiment in job.experiments.items():
        settings, summary = job.config.protocol(experiment.assay), summaries[name]
        value = best.get(name, np.nan)
        ours = {
            "experiment": name,
            "assay": experiment.assay,
            "genes": annotations.resolve(experiment.genes),
            "metric": settings.all_metrics[0],
            "best_value": None if np.isnan(value) else value,
            "passing": value > settings.passing,
            **summary._asdict(),
            "read": summary.n_read,
            "used": summary.n_used,
            "dropped": summary.n_dropped,
            "path": ",".join(map(str, experiment.paths)),
            "genome": experiment.genome,
            "control": ",".join(map(str, experiment.controls)),
        }
        row = {column: ours[column] for column in _EXPERIMENTS}
        for column, cell in experiment.extra.items():
            row[f"sheet_{column}" if column in _EXPERIMENTS else column] = cell
        rows.append({column: None if cell == "" else cell for column, cell in row.items()})
    return pl.DataFrame(rows, dict.fromkeys(rows[0], pl.String) | _EXPERIMENTS)


def _gene_table(
    motifs: pl.DataFrame, experiments: pl.DataFrame, annotations: Annotations
) -> pl.DataFrame:
    # A motif's family is that of its genes by now, which still gives each gene its own.
    families = annotations.gene_families(motifs_of(motifs))
    lists = motifs["genes"].to_list() + experiments["genes"].to_list()
    genes = sorted({gene for each in lists for gene in each})
    table = {"gene": genes, "family": [families.get(gene) for gene in genes]}
    return pl.DataFrame(table, dict.fromkeys(table, pl.String))
