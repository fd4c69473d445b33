"""The step that turns shards into the tables of pairs, experiments, motifs and genes."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_summary
from motifarena.genomics.prepared import Summary
from motifarena.results.folder import EVIDENCE, FAILURE_SCHEMA, PAIR_SCHEMA, motifs_of, read_parquet
from motifarena.results.pairs import Block, block_of, write_pairs
from motifarena.results.tables import parquet_metadata, write_table
from motifarena.study.annotations import Annotations, read_annotations
from motifarena.study.config import Config
from motifarena.study.job import Job
from motifarena.study.preparing import prepared_path

_EXPERIMENTS: dict[str, Any] = {
    **dict.fromkeys(["experiment", "assay"], pl.String),
    "genes": pl.List(pl.String),
    **dict.fromkeys(["metric", "status", "message"], pl.String),
    "best_value": pl.Float64,
    "passing": pl.Boolean,
    **dict.fromkeys(["read", "used", "dropped", "n_controls"], pl.Int64),
    **dict.fromkeys(["control_kind", "ranked_by", "read_as"], pl.String),
    **dict.fromkeys(["path", "genome", "control"], pl.String),
}


def run(job: Job, motif_table: Path) -> None:
    used, folder = job.settings["config"], job.output / job.settings["folder"]
    config = Config.model_validate(used)
    annotations = read_annotations(config.motif_genes, config.families, config.gene_aliases)
    motifs = read_parquet(motif_table).filter(
        pl.col("collection").is_in(job.settings["collections"])
    )
    # A motif's family is that of its genes by now, which still gives each gene its own.
    families = annotations.gene_families(motifs_of(motifs))
    failures = pl.DataFrame(schema=FAILURE_SCHEMA)
    model_pairs = pl.DataFrame(schema=PAIR_SCHEMA)
    if tiles := [tile for batch in job.settings["model_tiles"] for tile in batch]:
        from motifarena.study.contestants import failure_table, model_rows

        shards = pl.concat(read_parquet(job.results / f"{tile}.parquet") for tile in tiles)
        served = {experiment.name: experiment.genes for experiment in job.experiments}
        models = model_rows(shards, job.settings["genes"], served, annotations, families)
        motifs = pl.concat([motifs, models], how="diagonal")
        failures = failure_table(shards, job.settings["genes"], job.settings["untested"])
        model_pairs = shards.select(*PAIR_SCHEMA)
    summaries = {
        name: load_summary(prepared_path(job.results / batch, name))
        for _, names, batch, _ in job.settings["batches"]
        for name in names
    }

    def blocks(assay: str, metrics: Sequence[str]) -> Iterator[Block]:
        for own, batch, _, shards in job.settings["batches"]:
            if own == assay and (names := [n for n in batch if summaries[n].status == "ok"]):
                pairs = pl.concat(read_parquet(job.results / f"{each}.parquet") for each in shards)
                yield block_of(pairs.vstack(model_pairs), names, metrics, motifs)

    best: dict[str, float] = {}
    for assay in dict.fromkeys(assay for assay, *_ in job.settings["batches"]):
        metrics, metadata = config.protocol(assay).all_metrics, parquet_metadata(used)
        best |= write_pairs(folder, assay, blocks(assay, metrics), metrics, motifs, metadata)
        metrics = ASSAYS[assay].evidence_metrics(config.protocol(assay))
        write_pairs(folder, assay, blocks(assay, metrics), metrics, motifs, metadata, EVIDENCE)
    experiments = _experiment_table(job, config, summaries, best, annotations)
    genes = _gene_table(motifs, experiments, families)
    tables = {
        "motifs": motifs,
        "experiments": experiments,
        "genes": genes,
        "model_failures": failures,
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.parquet", used)


def _experiment_table(
    job: Job,
    config: Config,
    summaries: Mapping[str, Summary],
    best: Mapping[str, float],
    annotations: Annotations,
) -> pl.DataFrame:
    rows = []
    for experiment in job.experiments:
        name = experiment.name
        settings, summary = config.protocol(experiment.assay), summaries[name]
        value = best.get(name, np.nan)
        ours = {
            "experiment": name,
            "assay": experiment.assay,
            "genes": annotations.resolve(experiment.genes),
            "metric": settings.all_metrics[0],
            "best_value": None if np.isnan(value) else value,
            "passing": settings.for_experiment(experiment).passes(value, summary),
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
    motifs: pl.DataFrame, experiments: pl.DataFrame, families: Mapping[str, str]
) -> pl.DataFrame:
    lists = motifs["genes"].to_list() + experiments["genes"].to_list()
    genes = sorted({gene for each in lists for gene in each})
    table = {"gene": genes, "family": [families.get(gene) for gene in genes]}
    return pl.DataFrame(table, dict.fromkeys(table, pl.String))
