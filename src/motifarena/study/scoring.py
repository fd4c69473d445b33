"""The jobs that lead from motif files to shards."""

from pathlib import Path

import numpy as np
import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_summary
from motifarena.results.folder import PAIR_SCHEMA, motif_table, motifs_of, read_parquet
from motifarena.results.tables import write_table
from motifarena.study.job import Job


def collect(job: Job) -> list[Path]:
    """Read one collection into a table, which every tile loads in a few milliseconds."""
    from motifarena.io.motifs.read import read_motifs

    source = job.config.motifs[job.argument]
    return _written(job, motif_table(read_motifs(source, job.argument)), {"motifs": source})


def annotate(job: Job) -> list[Path]:
    """The table of all motifs, with their genes, families and properties."""
    from motifarena.models.properties import gc_content, information_content
    from motifarena.study.annotations import read_annotations

    config = job.config
    annotations = read_annotations(config.motif_genes, config.families, config.gene_aliases)
    table = pl.concat(map(read_parquet, job.files("collect")))
    motifs = motifs_of(table)
    families = annotations.gene_families(motifs)
    own_families = [annotations.family_of(motif, families) or None for motif in motifs]
    table = table.select(
        "collection",
        "motif",
        "name",
        pl.Series("genes", list(map(annotations.genes_of, motifs)), pl.List(pl.String)),
        pl.Series("family", own_families, pl.String),
        "length",
        pl.Series("information_content", list(map(information_content, motifs))),
        pl.Series("gc_content", list(map(gc_content, motifs))),
        "nsites",
        "has_counts",
        "matrix",
    )
    return _written(job, table, config.benchmark_settings())


def score(job: Job) -> list[Path]:
    """Measure a tile: one collection on one batch. Rows go by experiment, metric and motif."""
    assay, batch = job.argument
    settings, pseudocount = job.config.protocol(assay), job.config.pseudocount
    table = read_parquet(*job.files("collect"))
    names = [name for name in batch if load_summary(job.prepared_path(name)).status == "ok"]
    measures = ASSAYS[assay].measure(
        motifs_of(table),
        map(job.prepared, names),
        settings,
        pseudocount=pseudocount,
        threads=job.threads,
    )
    values = np.array([[each[metric] for metric in settings.all_metrics] for each in measures])
    values = values.reshape(-1, 2, len(table))
    shard = (
        pl.DataFrame({"experiment": names}, {"experiment": pl.String})
        .join(
            pl.DataFrame({"metric": settings.all_metrics}), how="cross", maintain_order="left_right"
        )
        .join(table.select("collection", "motif"), how="cross", maintain_order="left_right")
        .with_columns(value=values[:, 0].ravel(), se=values[:, 1].ravel())
        .fill_nan(None)
    )
    used = {assay: settings.model_dump(mode="json"), "pseudocount": pseudocount}
    return _written(job, shard.select(*PAIR_SCHEMA), used)


def _written(job: Job, table: pl.DataFrame, settings: dict[str, object]) -> list[Path]:
    write_table(table, job.scratch(".parquet"), settings)
    return [job.scratch(".parquet")]
