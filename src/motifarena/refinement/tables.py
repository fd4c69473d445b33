"""Refined models as files: those of one gene, and those of a study."""

import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from motifarena.io.files import atomic
from motifarena.io.motifs.write import write_motifs
from motifarena.models.dinucleotide import DinucleotidePwm
from motifarena.models.motif import Motif
from motifarena.refinement.gene import Refinement
from motifarena.refinement.matrices import COLLECTION
from motifarena.results.folder import read_parquet
from motifarena.results.tables import write_table
from motifarena.study.stages.refinement import REFINEMENT_TABLES

_MATRIX = pl.List(pl.Array(pl.Float64, 4))
_GENES = pl.Schema(
    dict.fromkeys(("gene", "collection", "motif"), pl.String())
    | {"experiments": pl.List(pl.String())}
    | dict.fromkeys(("matrix_wins", "dinucleotide_wins", "ensemble_wins"), pl.Boolean())
    | dict.fromkeys(("message", "ensemble"), pl.String())
    | {"start": _MATRIX, "matrix": _MATRIX, "offset": pl.Int32()}
    | {"dinucleotide": pl.List(pl.Array(pl.Float64, 16))}
)


def tables_of(found: Refinement) -> dict[str, pl.DataFrame]:
    start, matrix = found.start, found.matrix
    row = {
        "gene": found.gene,
        "collection": start and start.collection,
        "motif": start and start.id,
        "experiments": list(found.experiments),
        **{f"{model}_wins": found.wins(model) for model in ("matrix", "dinucleotide", "ensemble")},
        "message": found.message,
        "ensemble": found.ensemble and ensemble_file(found.gene),
        "start": start and start.frequencies.tolist(),
        "matrix": matrix and matrix.motif.frequencies.tolist(),
        "offset": matrix and matrix.offset,
        "dinucleotide": found.dinucleotide
        and DinucleotidePwm.from_motif(found.dinucleotide.motif).weights.tolist(),
    }
    gene = pl.lit(found.gene).alias("gene")
    return {
        "genes": pl.DataFrame([row], _GENES),
        "gains": found.gains.select(gene, pl.all()),
        "ensemble_motifs": found.ensemble_motifs.select(gene, pl.all()),
    }


def ensemble_file(gene: str) -> str:
    """A character that a file's name cannot safely hold is written as in a URL."""
    safe = re.sub(r"[^\w.-]|^\.", lambda found: f"%{ord(found[0]):02X}", gene)
    return f"ensembles/{safe}.npz"


def write_gene(found: Refinement, folder: Path) -> None:
    """Its tables and its ensemble, for `write_study`."""
    for name, table in tables_of(found).items():
        write_table(table, folder / f"{name}.parquet")
    if found.ensemble:
        found.ensemble.save(folder / ensemble_file(found.gene))


def write_study(
    genes: Sequence[Path], library: Sequence[Motif], folder: Path, settings: Mapping[str, Any]
) -> None:
    """Join what `write_gene` wrote. `library` is named by genes, as `library.meme` is."""
    empty = tables_of(Refinement("", None))
    tables = {
        name: pl.concat(
            [empty[name].clear(), *(read_parquet(x / f"{name}.parquet") for x in genes)]
        )
        for name in REFINEMENT_TABLES
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.parquet", settings)
    write_table(tables["gains"], folder / "gains.tsv")
    for gene, file in zip(genes, tables["genes"]["ensemble"], strict=True):
        if file:
            with atomic(folder / file) as copy:
                shutil.copyfile(gene / file, copy)
    matrices = _best_matrices(tables["genes"], library)
    write_motifs(matrices, folder / "refined.meme")
    write_motifs(_best_dinucleotides(tables["genes"], matrices), folder / "refined.dpwm")


def _best_matrices(genes: pl.DataFrame, library: Sequence[Motif]) -> list[Motif]:
    """The library, less the genes that now have a motif of their own, and then those motifs."""
    own = {}
    for row in genes.drop_nulls("start").iter_rows(named=True):
        gene = row["gene"]
        if row["matrix_wins"]:
            own[gene] = Motif(f"{gene}.refined", np.array(row["matrix"]), gene)
        elif row["collection"] == COLLECTION:
            own[gene] = Motif(row["motif"], np.array(row["start"]), gene)
    kept = (
        replace(motif, name=",".join(gene for gene in motif.name.split(",") if gene not in own))
        for motif in library
    )
    return sorted([*(motif for motif in kept if motif.name), *own.values()], key=lambda m: m.name)


def _best_dinucleotides(genes: pl.DataFrame, matrices: Sequence[Motif]) -> list[Motif]:
    """One for each gene, under its name. Where none won, it is the gene's matrix in that form."""
    weights = {
        gene: DinucleotidePwm.from_motif(motif).weights
        for motif in matrices
        for gene in motif.name.split(",")
    }
    for gene, cells in genes.filter("dinucleotide_wins")["gene", "dinucleotide"].rows():
        weights[gene] = np.array(cells)
    return [DinucleotidePwm.of(gene, weights[gene]) for gene in sorted(weights)]
