"""`refine`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from motifarena.cli.console import RESULTS, Results, check_writable, given, say, show_table
from motifarena.errors import InputError

if TYPE_CHECKING:
    from motifarena.refinement.gene import Refinement

app = typer.Typer()


@app.command()
def refine(
    gene: Annotated[str, typer.Argument(metavar="GENE", help="A gene of the study, in any case.")],
    results: Results = RESULTS,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A new folder for the models; else only gains are shown."),
    ] = None,
    start: Annotated[
        str | None, Option(help="A file with one motif to begin with; else the study's choice.")
    ] = None,
    ensemble_motifs: Annotated[
        int | None, Option(help="The most other motifs in the ensemble [20].")
    ] = None,
) -> None:
    """Fit a gene's motif again to all its experiments, and test it on held-out data."""
    import polars as pl

    from motifarena.io.files import refuse_used_folder
    from motifarena.refinement import api

    if output:
        refuse_used_folder(output)
        check_writable(output if output.exists() else output.parent)
    found = api.refine(gene, results, start=start, **given(ensemble_motifs=ensemble_motifs))
    if not found.start:
        raise InputError(f"{found.gene} cannot be refined: {found.message}")
    say(describe(found))
    if len(found.gains):
        show_table(found.gains.drop("after_se").with_columns(pl.selectors.float().round(4)))
    if output:
        api.write_refinement(found, output)
        say(f"Wrote the models and their tables to {output}")


def describe(found: "Refinement") -> str:
    from motifarena.models.properties import consensus
    from motifarena.wording import counted

    assert found.start
    lines = [f"{found.gene} starts from {found.start.id}, {consensus(found.start)}."]
    if found.matrix:
        outcome = "wins" if found.wins("matrix") else "does not win, so the start is kept"
        tested = counted(len(found.experiments), "experiment")
        lines.append(
            f"On the held-out part of {tested}, the refined matrix "
            f"{consensus(found.matrix.motif)} {outcome}."
        )
    if found.message:
        lines.append(f"Not all models could be fitted: {found.message}.")
    return "\n".join(lines)
