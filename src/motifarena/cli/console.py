"""What every command shares: common options and checks, progress, messages and table output."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from motifarena.errors import InputError
from motifarena.wording import counted

if TYPE_CHECKING:
    from motifarena.io.files import StrPath
    from motifarena.parallel import Progress
    from motifarena.results.tables import Table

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
MotifOutput = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="A .meme, .jaspar, .transfac or .homer file; else the terminal."
    ),
]
SiteOutput = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", help="A .tsv, .parquet, .bed[.gz] or .gff[.gz] file; else the terminal."
    ),
]
Report = Annotated[Path | None, typer.Option(help="Also plot into this .html file.")]
Fasta = Annotated[str, typer.Argument(metavar="FASTA", help="A genome, or any other sequences.")]
Genome = Annotated[str | None, typer.Option("--genome", "-g", help="The FASTA that peaks lie on.")]
Control = Annotated[
    list[str] | None, typer.Option(help="Control sequences, or SELEX's input library. Repeatable.")
]
Select = Annotated[
    str | None, typer.Option(help="The experiment, column or cycles, if a file holds several.")
]
ControlSelect = Annotated[str | None, typer.Option(help="The same for the control.")]
Format = Annotated[
    str | None,
    typer.Option(help="Such as narrowPeak, bed, gff or macs, if it is not told from the file."),
]
Columns = Annotated[
    str | None, typer.Option(help="What columns hold, such as score=7,summit=none.")
]
FirstBase = Annotated[
    int | None, typer.Option(min=0, max=1, help="Whether starts count from 0 or from 1.")
]
ControlFormat = Annotated[str | None, typer.Option(help="As --format, for the control.")]
ControlColumns = Annotated[str | None, typer.Option(help="As --columns, for the control.")]
ControlFirstBase = Annotated[
    int | None, typer.Option(min=0, max=1, help="As --first-base, for the control.")
]
Cores = Annotated[
    int | None, typer.Option("--cores", "-c", min=1, help="Cores to use; all by default.")
]
Seed = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
Results = Annotated[Path, typer.Option("--results", "-r", help="A study's results folder.")]

RESULTS = Path("results")
TABLE = (".tsv", ".parquet")
SITES = (".tsv", ".parquet", ".bed", ".bed.gz", ".gff", ".gff.gz", ".gff3", ".gff3.gz")
PAGE = (".html", ".htm")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The function behind the command has the others' defaults."""
    return {name: value for name, value in options.items() if value is not None}


def items(values: list[str] | None) -> list[str] | None:
    """Those of an option that may be repeated, or hold several between commas."""
    return values and ",".join(values).lower().replace(",", " ").split()


def as_stated(
    path: Path, format: str | None, columns: str | None, first_base: int | None
) -> "StrPath":
    """A file of intervals, with what its command's options say of it."""
    from motifarena.io.interval_layout import Stated, stated_file

    return stated_file(path, Stated(format or "", columns or "", first_base))


def check_output(
    path: Path | None, suffixes: Sequence[str], inputs: Iterable["StrPath | None"]
) -> None:
    """Refuse an output before the work, so that a slip costs neither the work nor an input."""
    if path is None:
        return
    from motifarena.io.files import checked_suffix, refuse_overwrite

    if path.exists() and not path.is_file():
        raise InputError("is not an ordinary file; choose another name for the output", path)
    refuse_overwrite(path, inputs)
    if suffixes:
        checked_suffix(path, suffixes)
    check_writable(path.parent)


def check_writable(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError("no such folder for the output: make it first", folder)
    if not os.access(folder, os.W_OK):
        raise InputError("the output's folder may not be written to", folder)


def say(message: str) -> None:
    """Tell the user something, on standard error so that tables can be piped."""
    print(message, file=sys.stderr)


def wrote(number: int, noun: str, path: Path) -> None:
    say(f"Wrote {counted(number, noun)} to {path}")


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

    from motifarena.results.tables import as_text, chunks_of

    if not sys.stdout.isatty():
        for number, chunk in enumerate(chunks_of(table)):
            sys.stdout.write(as_text(chunk).write_csv(separator="\t", include_header=number == 0))
        return
    table = pl.concat(chunks_of(table))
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
    from motifarena.results.tables import write_table

    wrote(write_table(table, output, settings), "row", output)
