"""`sheet`."""

from pathlib import Path
from typing import Annotated

import typer

from motifarena.cli.console import check_output, deliver, progress_bar, say
from motifarena.errors import InputError

app = typer.Typer()


@app.command()
def sheet(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILES...", help="Peaks, reads or probes: files, folders or globs."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A new .tsv file; else the terminal.")
    ] = None,
) -> None:
    """Draft a sheet of experiments from files' contents and names."""
    from motifarena.study.draft import draft_sheet

    check_output(output, [".tsv"], ())
    if output and output.exists():
        raise InputError("exists, and may hold your edits: remove it or use another name", output)
    with progress_bar("Reading files") as progress:
        table, left_out = draft_sheet(files, progress)
    for reason in left_out:
        say(f"warning: left out {reason}")
    if blank := table["gene"].null_count():
        say(f"Fill in the gene of {blank:,} of the {len(table):,} experiments")
    deliver(table, output)
