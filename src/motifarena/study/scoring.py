"""The steps that lead from motif files to shards."""

from pathlib import Path

import numpy as np
import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared, load_summary
from motifarena.models.pwm import Pwms
from motifarena.results.folder import PAIR_SCHEMA, motif_table, motifs_of, read_parquet
from motifarena.results.tables import write_table
from motifarena.study.job import Job
from motifarena.study.preparing import prepared_path


def read_collection(job: Job) -> None:
    """Every tile loads the table in a few milliseconds."""
    from motifarena.io.motifs.read import read_motifs

    motifs = read_motifs(job.settings["source"], job.settings["collection"])
    write_table(motif_table(motifs), job.output, job.settings)


def annotate(job: Job, *collections: Path) -> None:
    """The table of all motifs, with their genes, families and properties."""
    from motifarena.models.properties import gc_content, information_content
    from motifarena.study.annotations import read_annotations

    annotations = read_annotations(**job.settings)
    table = pl.concat(map(read_parquet, collections))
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
        "dinucleotides",
        pl.Series("kind", [motif.kind for motif in motifs]),
    )
    write_table(table, job.output, job.settings)


def score(job: Job, collection: Path, batch: Path) -> None:
    """Measure a tile: one collection on one batch."""
    assay, table = ASSAYS[job.settings["assay"]], read_parquet(collection)
    settings = assay.settings.model_validate(job.settings["protocol"])
    paths = {name: prepared_path(batch, name) for name in job.settings["names"]}
    names = [name for name, path in paths.items() if load_summary(path).status == "ok"]
    models = Pwms(motifs_of(table), job.settings["pseudocount"], job.threads, scanned=job.sites)
    data = (load_prepared(paths[name]).data for name in names)
    measures = assay.measure_with_evidence(models, data, settings)
    metrics = assay.scored_metrics(settings)
    values = np.array([[each[metric] for metric in metrics] for each in measures])
    values = values.reshape(-1, 2, len(table))
    shard = (
        pl.DataFrame({"experiment": names}, {"experiment": pl.String})
        .join(pl.DataFrame({"metric": metrics}), how="cross", maintain_order="left_right")
        .join(table.select("collection", "motif"), how="cross", maintain_order="left_right")
        .with_columns(value=values[:, 0].ravel(), se=values[:, 1].ravel())
        .fill_nan(None)
    )
    write_table(shard.select(*PAIR_SCHEMA), job.output, job.settings)
