"""Finding the motif that aligns a factor's sites: in a study's results, or in a user's file."""

import polars as pl

from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.io.motifs.names import named_genes
from motifarena.io.motifs.read import read_motifs
from motifarena.models.motif import Motif
from motifarena.results.folder import Results, motifs_of
from motifarena.results.summary import answers


def best_motif(results: Results, gene: str) -> Motif:
    """The gene's recommended motif or, failing that, the one that ranks first on its data."""
    best = (
        answers(results)
        .filter(pl.col("gene").str.to_uppercase() == gene.upper())
        .select(pl.coalesce(name, f"winner_{name}") for name in ("collection", "motif"))
        .drop_nulls()
    )
    if best.is_empty():
        cause = f"has no best motif for {gene}" if gene else "has a best motif for each gene"
        raise InputError(
            f"{cause}: set the factor to one of its genes, or give a motif", results.folder
        )
    return motif_named(results, *best.row(0))


def motif_named(results: Results, collection: str, motif: str) -> Motif:
    return motifs_of(results.scan("motifs").filter(collection=collection, motif=motif).collect())[0]


def one_motif(source: StrPath, factor: str) -> Motif:
    """The only motif of a source, or the only one that is named after the factor."""
    motifs = read_motifs(source)
    if len(motifs) == 1:
        return motifs[0]
    wanted = factor.upper()
    own = [m for m in motifs if wanted == m.id.upper() or [wanted] == [*named_genes(m.name, m.id)]]
    if len(own) != 1:
        found = f"{len(own)} of them for {factor}" if factor else "and no factor is given"
        cause = f"holds {len(motifs):,} motifs, {found}: set the factor to one motif's gene or ID"
        raise InputError(cause, source)
    return own[0]
