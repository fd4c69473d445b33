"""Questions to a finished study."""

from pathlib import Path
from typing import Annotated

import typer

from motifarena.cli.console import Results, TableOutput, deliver, say, show_table

app = typer.Typer()

USUAL_FOLDER = Path("results")


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="A gene, motif or experiment, in any case.")],
    results: Results = USUAL_FOLDER,
    output: TableOutput = None,
) -> None:
    """Show the best motifs of a gene or experiment, or what a motif predicts."""
    import polars as pl

    from motifarena.selection.lookup import look_up

    _protect(results, output)
    answers = look_up(name, results)
    if output:
        deliver(next(iter(answers[0].tables.values())), output)
        return
    for number, answer in enumerate(answers):
        print("\n" * (number > 0) + "\n".join(answer.lines))
        for title, table in answer.tables.items():
            if len(table):
                print(f"\n{title}")
                genes = pl.selectors.list().list.join(",")
                show_table(table.with_columns(genes, pl.col(pl.Float64).round(4)))


@app.command()
def query(
    sql: Annotated[str, typer.Argument(help="A query; `SHOW TABLES` lists the tables.")],
    results: Results = USUAL_FOLDER,
    output: TableOutput = None,
) -> None:
    """Run SQL over the result tables."""
    from motifarena.selection.query import flatten, query

    _protect(results, output)
    table = query(sql, results)
    as_parquet = output and output.suffix.lower() == ".parquet"
    deliver(table if as_parquet else flatten(table), output, {"query": sql})


@app.command()
def report(
    results: Results = USUAL_FOLDER,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Else report.html in the results.")
    ] = None,
) -> None:
    """Write the HTML report from the result tables."""
    from motifarena.report.build import write_report

    _protect(results, output)
    say(f"Wrote {write_report(results, output)}")


def _protect(results: Path, output: Path | None) -> None:
    """A command's output must not replace what the study wrote."""
    if output:
        from motifarena.files import refuse_overwrite

        patterns = "**/*.parquet", "best_per_*.tsv", "*.meme"
        refuse_overwrite(output, (path for pattern in patterns for path in results.glob(pattern)))
