"""`show`, `versus`, `query` and `report`: questions to a finished study."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from motifarena.cli.console import (
    PAGE,
    RESULTS,
    TABLE,
    Results,
    TableOutput,
    check_output,
    deliver,
    say,
    show_table,
)

app = typer.Typer()


@app.command()
def show(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A gene, motif or experiment, in any case.")
    ],
    results: Results = RESULTS,
    output: TableOutput = None,
) -> None:
    """Show a gene's recommended motif, an experiment's verdict, or what a motif predicts."""
    import polars as pl

    from motifarena.selection.lookup import look_up

    check_output(output, TABLE, _files_of_study(results))
    answers = look_up(name, results)
    if output:
        deliver(next(iter(answers[0].tables.values())), output)
        return
    for number, answer in enumerate(answers):
        print("\n" * (number > 0) + "\n".join(answer.lines))
        for title, table in answer.tables.items():
            if len(table):
                print(f"\n{title}")
                genes = pl.selectors.list().list.join(",").replace("", None)
                show_table(table.with_columns(genes, pl.col(pl.Float64).round(4)))


@app.command()
def versus(
    a: Annotated[str, typer.Argument(metavar="A", help="A collection, or a motif's ID.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    gene: Annotated[
        list[str] | None, typer.Option(help="Only on this gene's experiments; may be repeated.")
    ] = None,
    results: Results = RESULTS,
    output: TableOutput = None,
) -> None:
    """Compare two motifs, or two collections gene by gene, with paired intervals."""
    import polars as pl

    from motifarena.selection.versus import versus

    check_output(output, TABLE, _files_of_study(results))
    found = versus(a, b, results, genes=gene or ())
    if found.held_out:
        say("A model was trained on this study's data, so only the held-out part counts.")
    if unpaired := len(found.genes.filter(paired=False)):
        say(
            f"No paired error is to be had for {unpaired:,} of the rows. Their intervals are the "
            "widest that it could give, and may hide a real difference."
        )
    if output:
        deliver(found.genes, output)
        return
    rounded = pl.col(pl.Float64).round(4)
    print(f"A is {found.a} and B is {found.b}. Differences are A less B, with 95% intervals.\n")
    show_table(found.genes.drop("metric", "se").with_columns(rounded))
    if found.genes["gene"].n_unique() > 1:
        print("\nOver the genes that both cover")
        show_table(found.assays.with_columns(rounded))


@app.command()
def query(
    sql: Annotated[
        str, typer.Argument(metavar="SQL", help="A query; `SHOW TABLES` lists the tables.")
    ],
    results: Results = RESULTS,
    output: TableOutput = None,
) -> None:
    """Run SQL over the result tables."""
    from motifarena.selection.query import flatten, query

    # The query may read files of its own, with read_csv('...').
    check_output(output, TABLE, chain(sql.split("'")[1::2], _files_of_study(results)))
    table = query(sql, results)
    as_parquet = output and output.suffix.lower() == ".parquet"
    deliver(table if as_parquet else flatten(table), output, {"query": sql})


@app.command()
def report(
    results: Results = RESULTS,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="An .html file; else report.html in the results."),
    ] = None,
) -> None:
    """Write the HTML report from the result tables."""
    from motifarena.report.build import write_report

    check_output(output, PAGE, _files_of_study(results))
    say(f"Wrote the report to {write_report(results, output)}")


def _files_of_study(results: Path) -> Iterator[Path]:
    """What the study read and wrote, and a command's output must not replace."""
    from motifarena.results import folder, inputs

    for pattern in (
        "**/*.parquet",
        "best_per_*.tsv",
        "recommendations.tsv",
        "*/*.tsv",
        "*/report.html",
    ):
        yield from results.glob(pattern)
    yield from inputs.inputs_of(folder.Results(results))
