"""Joining the first tables of finished studies."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.errors import InputError
from motifarena.results.folder import EVIDENCE, FAILURE_SCHEMA, Results
from motifarena.results.pairs import Block, block_of, write_pairs
from motifarena.results.tables import parquet_metadata, write_table

_MOTIF = ["collection", "motif"]
_EXPERIMENTS_AT_ONCE = 64


def merge_tables(studies: Sequence[Results], folder: Path) -> None:
    """Write the motifs, experiments, genes and pairs as one study of them all would have."""
    settings, motifs = _settings(studies), _motifs(studies)
    experiments, genes = _experiments(studies), _genes(studies)
    by_assay = {
        "pairs": pl.concat(study.pairs() for study in studies),
        EVIDENCE: pl.concat(study.evidence() for study in studies),
    }

    def blocks(pairs: pl.LazyFrame, assay: str, metrics: Sequence[str]) -> Iterator[Block]:
        scored = experiments.filter(assay=assay, status="ok")["experiment"].to_list()
        for start in range(0, len(scored), _EXPERIMENTS_AT_ONCE):
            names = scored[start : start + _EXPERIMENTS_AT_ONCE]
            rows = pairs.filter(pl.col("experiment").is_in(names), assay=assay).collect()
            yield block_of(rows, names, metrics, motifs)

    assays = experiments["assay"].unique(maintain_order=True)
    for (name, pairs), assay in product(by_assay.items(), assays):
        present = pairs.filter(assay=assay).select(pl.col("metric").unique(maintain_order=True))
        metrics = present.collect()["metric"].to_list()
        if not metrics and name == EVIDENCE:  # Release 0.1 measured none.
            continue
        metadata = parquet_metadata(settings)
        write_pairs(folder, assay, blocks(pairs, assay, metrics), metrics, motifs, metadata, name)
    failures = [s.table("model_failures") for s in studies if s.has("model_failures")]
    failed = pl.concat([pl.DataFrame(schema=FAILURE_SCHEMA), *failures]).sort(*_MOTIF, "experiment")
    tables = {
        "motifs": motifs,
        "experiments": experiments,
        "genes": genes,
        "model_failures": failed,
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.parquet", settings)


def _settings(studies: Sequence[Results]) -> dict[str, Any]:
    """An assay's section matters only in the studies that have that assay."""
    agreed: dict[str, tuple[Any, Path]] = {}
    for study in studies:
        for key in (
            "pseudocount",
            "seed",
            *study.settings.keys() & {"held_out"},
            *study.table("experiments")["assay"].unique().sort(),
        ):
            value, first = agreed.setdefault(key, (study.settings[key], study.folder))
            if value != study.settings[key]:
                raise InputError(f"was made with another `{key}` than {first}", study.folder)
    merged = {"experiments": ",".join(study.settings["experiments"] for study in studies)}
    return studies[0].settings | {key: value for key, (value, _) in agreed.items()} | merged


def _motifs(studies: Sequence[Results]) -> pl.DataFrame:
    """The matrices must be the same. Any other model has values where a study has scored it."""
    tables, has_matrix = (
        [study.table("motifs") for study in studies],
        pl.col("length").is_not_null(),
    )
    matrices = tables[0].filter(has_matrix)
    for study, table in zip(studies[1:], tables[1:], strict=True):
        ours, theirs = matrices.sort(_MOTIF), table.filter(has_matrix).sort(_MOTIF)
        for columns, what in ((["matrix"], "motifs"), (["genes", "family"], "genes or families")):
            if not ours.select(*_MOTIF, *columns).equals(theirs.select(*_MOTIF, *columns)):
                raise InputError(f"has other {what} than {studies[0].folder}", study.folder)
    genes = pl.col("genes").list.explode().drop_nulls().unique().sort()
    models = pl.concat(
        table.filter(~has_matrix).select(*_MOTIF, "name", "kind", "genes", "family")
        for table in tables
    )
    family = pl.when(pl.col("family").n_unique() == 1).then(pl.col("family").first())
    models = models.group_by(*_MOTIF, "name", "kind").agg(genes, family).sort(_MOTIF)
    for collection, _ in models.select(_MOTIF).filter(pl.struct(_MOTIF).is_duplicated()).rows():
        raise InputError(f"the studies have different models under the name {collection}")
    return pl.concat([matrices, models], how="diagonal")


def _experiments(studies: Sequence[Results]) -> pl.DataFrame:
    seen: dict[str, Path] = {}
    tables = [study.table("experiments") for study in studies]
    for study, table in zip(studies, tables, strict=True):
        for name in table["experiment"]:
            if name in seen:
                raise InputError(f"the experiment {name!r} is in {seen[name]} too", study.folder)
            seen[name] = study.folder
    return pl.concat(tables, how="diagonal_relaxed").sort("assay", "experiment")


def _genes(studies: Sequence[Results]) -> pl.DataFrame:
    genes = pl.concat(study.table("genes") for study in studies).unique().sort("gene", "family")
    named = genes.drop_nulls("family")
    for gene in named.filter(pl.col("gene").is_duplicated())["gene"]:
        raise InputError(f"the studies give {gene} different families")
    return genes.unique("gene", keep="last", maintain_order=True)
