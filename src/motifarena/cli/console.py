"""What every command shares: its common options, progress, messages and table output."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from motifarena.parallel import Progress
    from motifarena.tables import Table

Motifs = Annotated[
    str,
    typer.Argument(
        metavar="MOTIFS", help="A motif file, folder, glob or URL, or jaspar:2024/CORE/vertebrates."
    ),
]
TableOutput = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .tsv or .parquet file; else the terminal."),
]
Cores = Annotated[
    int | None, typer.Option("--cores", "-c", min=1, help="Cores to use; all by default.")
]
Seed = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
Results = Annotated[Path, typer.Option("--results", "-r", help="A study's results folder.")]


def say(message: str) -> None:
    """Tell the user something, on standard error so that tables can be piped."""
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Iterator["Progress | None"]:
    """Yield a callback that draws a bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    with Bars(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task(description, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)


def show_table(table: "Table", rows: int = 40) -> None:
    """Print a table: aligned and cut to `rows` on a terminal, whole as TSV into a pipe."""
    import polars as pl

    from motifarena.tables import as_text, pieces_of

    if not sys.stdout.isatty():
        for number, piece in enumerate(pieces_of(table)):
            sys.stdout.write(as_text(piece).write_csv(separator="\t", include_header=number == 0))
        return
    table = pl.concat(pieces_of(table))
    with pl.Config(
        tbl_formatting="NOTHING",
        tbl_hide_dataframe_shape=True,
        tbl_hide_column_data_types=True,
        tbl_rows=rows,
        tbl_cols=-1,
        tbl_width_chars=-1,
        fmt_str_lengths=60,
    ):
        print(table.head(rows))
    if len(table) > rows:
        say(f"... and {len(table) - rows:,} more rows: use -o FILE or a pipe to get them all")


def deliver(table: "Table", output: Path | None, settings: Mapping[str, Any] | None = None) -> None:
    """Send a command's table to `output`, or else to the terminal."""
    if output is None:
        show_table(table)
        return
    from motifarena.tables import write_table

    rows = write_table(table, output, settings)
    say(f"Wrote {rows:,} rows to {output}")
