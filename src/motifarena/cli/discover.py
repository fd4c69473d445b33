"""`discover`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from motifarena.cli.console import (
    Columns,
    Control,
    ControlColumns,
    ControlFirstBase,
    ControlFormat,
    ControlSelect,
    Cores,
    FirstBase,
    Format,
    Genome,
    MotifOutput,
    Seed,
    Select,
    check_output,
    given,
    progress_bar,
    say,
    wrote,
)

if TYPE_CHECKING:
    from motifarena.de_novo.search import Discovery

app = typer.Typer()


@app.command()
def discover(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="FASTA, peaks, SELEX reads or PBM probes, pooled."),
    ],
    control: Control = None,
    output: MotifOutput = None,
    motifs: Annotated[
        int | None, Option("--motifs", "-n", help="The most motifs to find [3].")
    ] = None,
    max_width: Annotated[int | None, Option(help="The most columns of a motif [30].")] = None,
    pvalue: Annotated[float | None, Option(help="The threshold of significance [0.01].")] = None,
    assay: Annotated[
        str | None, Option("--assay", "-a", help="chipseq, selex or pbm; else told from the file.")
    ] = None,
    genome: Genome = None,
    agree_with: Annotated[
        str | None, Option(help="A second peak list: only the peaks that overlap it are used.")
    ] = None,
    top_peaks: Annotated[int | None, Option(min=1, help="ChIP-seq: peaks kept [2000].")] = None,
    select: Select = None,
    control_select: ControlSelect = None,
    format: Format = None,
    columns: Columns = None,
    first_base: FirstBase = None,
    control_format: ControlFormat = None,
    control_columns: ControlColumns = None,
    control_first_base: ControlFirstBase = None,
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Find new motifs in sequences or an experiment, best first."""
    from motifarena.de_novo import PVALUE
    from motifarena.discovery.discover import discover as find
    from motifarena.io.motifs.write import format_motifs, format_of, write_motifs
    from motifarena.io.sources import locate

    check_output(output, (), locate([*paths, *(control or []), genome or "", agree_with or ""]))
    written_as = format_of(output) if output else "meme"
    options = given(
        motifs=motifs,
        max_width=max_width,
        pvalue=pvalue,
        assay=assay,
        genome=genome,
        agree_with=agree_with,
        top_peaks=top_peaks,
        format=format,
        columns=columns,
        first_base=first_base,
        control_format=control_format,
        control_columns=control_columns,
        control_first_base=control_first_base,
        select=select,
        control_select=control_select,
    )
    with progress_bar("Finding motifs") as progress:
        found = find(paths, control or (), seed=seed, threads=cores, progress=progress, **options)
    say(describe(found, pvalue or PVALUE))
    listed = [each.motif for each in found if each.significant]
    if output:
        # Even with none, so that an earlier run's motifs are not taken for this one's.
        write_motifs(listed, output, written_as)
        wrote(len(listed), "motif", output)
    elif listed:
        print(format_motifs(listed, written_as), end="")


def describe(found: list["Discovery"], pvalue: float) -> str:
    if not any(each.significant for each in found):
        candidates = [
            f"The best candidate, {each.motif.id}, has p = {each.pvalue:.2g}." for each in found
        ]
        return " ".join([f"No significant motif at p ≤ {pvalue:g}.", *candidates])
    width = max(len(each.motif.id) for each in found)
    lines = [f"{'motif':<{width}}  {'sites':>6}  held-out AUC  p-value"]
    lines += [
        f"{motif.id:<{width}}  {motif.nsites:>6,.0f}  {auc:>12.3f}  {chance:>7.1e}"
        for motif, auc, chance, _ in found
    ]
    return "\n".join(lines)
