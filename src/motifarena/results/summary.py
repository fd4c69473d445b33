"""Each gene's answer and the verdicts in words, for the end of a run and for `show`."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from motifarena.results.folder import Results
from motifarena.wording import first_few

LISTED = 25
"""The most genes to name in one list."""
SOUND_VERDICTS = ("direct", "weak", "ok")
"""Those that need no second look. The last is release 0.1's."""

_NO_EVIDENCE = (
    "These results hold no evidence of direct binding, so ranks alone chose: run the study again."
)


def headlines(best_per_gene: pl.LazyFrame) -> pl.DataFrame:
    """One row a gene: its winner over all assays, on its passing experiments if it has any."""
    overall = best_per_gene.filter(assay="all").sort("gene", "subset")
    return overall.unique("gene", keep="last", maintain_order=True).collect()


def answers(results: Results) -> pl.DataFrame:
    """The table `recommendations`. For results of release 0.1, their library with no grades."""
    if results.has("recommendations"):
        return results.table("recommendations")
    genes = results.table("experiments").select(gene=pl.col("genes").explode()).drop_nulls()
    library = results.table("library").drop("replaced", "winner_collection", "winner_motif")
    winners = headlines(results.scan("best_per_gene")).select(
        "gene", pl.col("collection", "motif", "motif_genes").name.prefix("winner_")
    )
    return (
        genes.unique()
        .join(library, "gene", "left")
        .join(winners, "gene", "left")
        .with_columns(grade=pl.lit(None, pl.String), reason=pl.lit(_NO_EVIDENCE))
        .sort("gene")
    )


def describe_motif(row: Mapping[str, Any], prefix: str = "") -> str:
    genes = "::".join(row[f"{prefix}motif_genes"])
    details = ", ".join(filter(None, [row[f"{prefix}collection"], genes]))
    return f"{row[f'{prefix}motif']} ({details})"


def other_winner(answer: Mapping[str, Any]) -> str:
    """The paper's winner, if it is not the recommended motif."""
    winner = answer["winner_collection"], answer["winner_motif"]
    is_other = winner not in [(None, None), (answer["collection"], answer["motif"])]
    return describe_motif(answer, "winner_") if is_other else ""


def describe_answers(results: Results) -> str:
    """A few lines: each gene's answer or, in a large study, counts and the genes with none."""
    genes = answers(results)
    if genes.is_empty():
        return "The sheet names no gene, so no motif is recommended."
    if len(genes) <= LISTED:
        width = max(map(len, genes["gene"]))
        rows = (f"  {row['gene']:{width}}  {_briefly(row)}" for row in genes.to_dicts())
        return "\n".join(["Recommended motif of each gene, graded A to C:", *rows])
    counts = genes["grade"].drop_nulls().value_counts().sort("grade").rows()
    grades = "".join(f"; grade {grade}: {count:,}" for grade, count in counts)
    lines = [
        f"{genes['motif'].count():,} of {len(genes):,} genes have a recommended motif{grades}."
    ]
    if len(without := genes.filter(pl.col("motif").is_null())):
        lines.append(f"None for {first_few(without['gene'], LISTED)}.")
    return "\n".join([*lines, "recommendations.tsv gives each answer with its reason."])


def _briefly(answer: Mapping[str, Any]) -> str:
    if answer["motif"] is None:
        return f"-  none. {answer['reason']}"
    winner = other_winner(answer)
    text = f"{answer['grade'] or '-'}  {describe_motif(answer)}"
    return f"{text}; by rank alone: {winner}" if winner else text


def describe_verdicts(results: Results) -> list[str]:
    """A line for each kind of doubt about scored experiments."""
    quality = results.table("experiment_quality")
    doubted = quality.filter(~pl.col("verdict").is_in([*SOUND_VERDICTS, "error", "skipped"]))
    named = doubted.group_by("verdict").agg("experiment").sort("verdict")
    lines = [f"Verdict “{verdict}”: {first_few(names)}." for verdict, names in named.rows()]
    return [*lines, "`motifarena show EXPERIMENT` says why."] if lines else []
