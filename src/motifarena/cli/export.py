"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from motifarena.cli.console import RESULTS, Results, progress_bar, wrote

app = typer.Typer()


@app.command()
def export(
    experiments: Annotated[
        list[str] | None, typer.Argument(metavar="[EXPERIMENT...]", help="Else all of them.")
    ] = None,
    results: Results = RESULTS,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder.")] = Path("export"),
) -> None:
    """Write a study's sequences and its training part, to train and score a model elsewhere."""
    from motifarena.study.export import export_sequences

    with progress_bar("Exporting") as progress:
        table = export_sequences(results, output, experiments=experiments or (), progress=progress)
    wrote(len(table), "experiment", output)
