"""The stage's later jobs: every motif on the held-out parts, and the tables that compare them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared
from motifarena.discovery.comparison import compare, held_out_pairings, with_paired_tests
from motifarena.io.motifs.write import write_motifs
from motifarena.metrics.paired import Difference
from motifarena.models.motif import Motif
from motifarena.models.pwm import Pwms
from motifarena.results.folder import PAIR_SCHEMA, Results, motifs_of, read_parquet
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.tables import write_table
from motifarena.study.job import Job

UNNAMED = "motif"
"""A name that no reader takes for a gene's, nor replaces with the ID."""

_PAIRS = PAIR_SCHEMA | {"learnt_from": pl.String()}
_NO_MOTIFS = pl.DataFrame(
    schema=dict.fromkeys(("collection", "motif", "name", "family"), pl.String())
    | {"length": pl.Int32(), "nsites": pl.Float64(), "has_counts": pl.Boolean()}
    | {"matrix": pl.List(pl.Array(float, 4)), "learnt_from": pl.String(), "pvalue": pl.Float64()}
)


def score(job: Job, motif_table: Path, discovered: Path) -> None:
    """Measure the collections' motifs on the held-out parts of one batch."""
    motifs, assay = motifs_of(read_parquet(motif_table)), job.settings["assay"]
    parts = _outcomes([discovered]).filter(pl.col("file") != "")
    used = {assay: job.settings["protocol"], "pseudocount": job.settings["pseudocount"]}
    pairs = _measure(motifs, parts, assay, used, job.threads)
    write_table(pl.concat([pl.DataFrame(schema=PAIR_SCHEMA), *pairs]), job.output)


def run(job: Job) -> None:
    results, discovered = (
        Results(job.results),
        [job.results / x for x in job.settings["discovered"]],
    )
    experiments = results.table("experiments").select("experiment", "genes", "metric")
    outcomes = experiments.join(_outcomes(discovered), on="experiment", maintain_order="left")
    found = _found(discovered, experiments, KnownMotifs.of(results))
    pairs = pl.concat(
        [
            pl.DataFrame(schema=_PAIRS),
            *(read_parquet(job.results / f"{name}.parquet") for name in job.settings["held_out"]),
            *_measure_found(job, found, outcomes),
        ],
        how="diagonal",
    )
    comparison = compare(outcomes, pairs, results.table("motifs"))
    contestants = pl.concat([results.table("motifs"), found], how="diagonal_relaxed")
    comparison = with_paired_tests(comparison, partial(_difference, job, contestants, outcomes))

    folder = job.output / "discovery"
    tables = {
        folder / "motifs.parquet": found,
        folder / "pairs.parquet": pairs,
        folder / "comparison.parquet": comparison,
        folder / "comparison.tsv": comparison,
    }
    for path, table in tables.items():
        write_table(table, path, job.settings["config"])
    write_motifs(_collection(found), folder / "discovered.meme")


def _outcomes(batches: Sequence[Path]) -> pl.DataFrame:
    return pl.concat(
        read_parquet(batch / "outcomes.parquet").with_columns(folder=pl.lit(str(batch)))
        for batch in batches
    )


def _found(batches: Sequence[Path], experiments: pl.DataFrame, known: KnownMotifs) -> pl.DataFrame:
    """A later study takes a motif's name for its genes, so it has only those that are credible."""
    paths = filter(Path.exists, (batch / "motifs.parquet" for batch in batches))
    found = pl.concat([_NO_MOTIFS, *map(read_parquet, paths)], how="diagonal")
    targets = dict(experiments.select("experiment", "genes").rows())
    motifs = motifs_of(found) if len(found) else []
    genes = [
        [gene for gene in targets[experiment] if known.is_credible(motif, gene)]
        for motif, experiment in zip(motifs, found["learnt_from"], strict=True)
    ]
    return found.with_columns(
        pl.Series("genes", genes, pl.List(pl.String)),
        pl.Series("name", ["::".join(each) or UNNAMED for each in genes], pl.String),
        pl.Series("resembles", list(map(known.resembles, motifs)), pl.List(pl.String)),
    )


def _difference(
    job: Job, motifs: pl.DataFrame, outcomes: pl.DataFrame, row: dict[str, Any], rival: str
) -> Difference | None:
    """An experiment's first motif less its `best` or `own` known one, on its held-out part."""
    config, assay = job.settings["config"], ASSAYS[row["assay"]]
    ours = motifs.filter(motif=row["discovered"], learnt_from=row["experiment"])
    theirs = motifs.filter(collection=row[f"{rival}_collection"], motif=row[f"{rival}_motif"])
    models = Pwms(motifs_of(ours.vstack(theirs.head(1))), config["pseudocount"], job.threads)
    path = Path(*outcomes.filter(experiment=row["experiment"])["folder", "file"].row(0))
    settings = assay.settings.model_validate(config[assay.name])
    influences = assay.influences(models, load_prepared(path).data, settings)
    return influences.minus(0, 1) if influences else None


def _collection(found: pl.DataFrame) -> list[Motif]:
    motifs = motifs_of(found) if len(found) else []
    return [replace(each, evalue=p) for each, p in zip(motifs, found["pvalue"], strict=True)]


def _measure_found(job: Job, found: pl.DataFrame, outcomes: pl.DataFrame) -> Iterator[pl.DataFrame]:
    paired = held_out_pairings(outcomes).join(found, on="learnt_from", maintain_order="right")
    for (name,), rows in paired.group_by("experiment", maintain_order=True):
        part = outcomes.filter(experiment=name)
        for pairs in _measure(
            motifs_of(rows), part, part["assay"][0], job.settings["config"], job.threads
        ):
            yield pairs.with_columns(rows["learnt_from"])


def _measure(
    motifs: Sequence[Motif], parts: pl.DataFrame, assay: str, config: dict[str, Any], threads: int
) -> Iterator[pl.DataFrame]:
    """A table for each part, in the metric that ranks."""
    settings = ASSAYS[assay].settings.model_validate(config[assay] | {"metrics": ()})
    metric = settings.all_metrics[0]
    data = (load_prepared(Path(*path)).data for path in parts["folder", "file"].rows())
    options: dict[str, Any] = {"pseudocount": config["pseudocount"], "threads": threads}
    measures = ASSAYS[assay].measure(motifs, data, settings, **options)
    names = {"collection": [m.collection for m in motifs], "motif": [m.id for m in motifs]}
    for experiment, measured in zip(parts["experiment"], measures, strict=True):
        columns = {"experiment": experiment, **names, "metric": metric}
        yield pl.DataFrame(columns | measured[metric]._asdict(), nan_to_null=True)
