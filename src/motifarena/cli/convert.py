"""`convert`."""

from typing import Annotated

import typer

from motifarena.cli.console import MotifOutput, check_output, wrote

app = typer.Typer()


@app.command()
def convert(
    motifs: Annotated[
        list[str],
        typer.Argument(
            metavar="MOTIFS...",
            help="Motif files, folders, globs or URLs, or jaspar:2024/CORE/vertebrates.",
        ),
    ],
    output: MotifOutput = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", help="meme, jaspar, transfac, homer, dpwm or dpcm."),
    ] = None,
) -> None:
    """Write motifs of any format as MEME, JASPAR, TRANSFAC, HOMER or dinucleotide matrices."""
    from motifarena.io.motifs.read import read_motifs
    from motifarena.io.motifs.write import convert_motifs, format_motifs
    from motifarena.io.sources import files_of

    check_output(output, (), files_of(motifs))
    if output is None:
        print(format_motifs(read_motifs(motifs), format or "meme"), end="")
    else:
        wrote(len(convert_motifs(motifs, output, format)), "motif", output)
