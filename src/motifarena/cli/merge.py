"""`merge`."""

from pathlib import Path
from typing import Annotated

import typer

from motifarena.cli.console import Cores, say

app = typer.Typer()


@app.command()
def merge(
    studies: Annotated[
        list[Path], typer.Argument(metavar="RESULTS...", help="Two or more results folders.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A new results folder.")],
    cores: Cores = None,
) -> None:
    """Join finished studies of the same motifs and settings, without their inputs."""
    from motifarena.merge import merge_studies

    merge_studies(studies, output, threads=cores)
    say(f"The tables are in {output}/, and the report is {output / 'report.html'}")
