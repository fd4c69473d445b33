"""The winners in words, for the end of a run and for `show`."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from motifarena.results.folder import Results

LISTED = 25
"""The most genes to name in one list."""


def headlines(best_per_gene: pl.LazyFrame) -> pl.DataFrame:
    """One row a gene: its winner over all assays, on its passing experiments if it has any."""
    overall = best_per_gene.filter(assay="all").sort("gene", "subset")
    return overall.unique("gene", keep="last", maintain_order=True).collect()


def describe_winner(row: Mapping[str, Any]) -> str:
    """A row of `headlines`, with a warning where the winner is not to be taken at face value."""
    text = _describe_motif(row, "")
    if row["relation"] == "other":
        text += ", UNRELATED"
    if row["family_motif"]:
        whose = "of its own family" if row["family"] else "of its own"
        text += f"; best {whose}: {_describe_motif(row, 'family_')}"
    return text if row["subset"] == "passing" else f"{text}; NO EXPERIMENT PASSES"


def _describe_motif(row: Mapping[str, Any], prefix: str) -> str:
    genes = "::".join(row[f"{prefix}motif_genes"])
    details = ", ".join(filter(None, [row[f"{prefix}collection"], genes]))
    return f"{row[f'{prefix}motif']} ({details})"


def describe_winners(results: Results) -> str:
    """A few lines: each gene's best motif or, in a large study, counts and the unrelated ones."""
    genes = headlines(results.scan("best_per_gene"))
    if genes.is_empty():
        return "No gene has a scored experiment, so none has a best motif."
    if len(genes) <= LISTED:
        return "\n".join(["Best motif for each gene:", *_list_winners(genes)])
    passing = genes.filter(subset="passing")
    counts = passing["relation"].value_counts().sort("count", "relation", descending=True)
    lines = [f"{len(passing):,} of {len(genes):,} genes have an experiment that passes."]
    if len(passing):
        origins = ", ".join(f"{relation} {count:,}" for relation, count in counts.rows())
        lines.append(f"Their best motifs, by relation to the gene: {origins}.")
    unrelated = passing.filter(relation="other").sort(pl.col("family_motif").is_null(), "gene")
    if len(unrelated):
        lines += ["Winners from an unrelated family:", *_list_winners(unrelated.head(LISTED))]
    if len(unrelated) > LISTED:
        lines.append(f"  ... and {len(unrelated) - LISTED:,} more in best_per_gene.tsv")
    return "\n".join(lines)


def _list_winners(genes: pl.DataFrame) -> list[str]:
    width = max(map(len, genes["gene"]))
    return [f"  {row['gene']:{width}}  {describe_winner(row)}" for row in genes.to_dicts()]
