import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from motifarena.cli.console import Cores, Seed, progress_bar, say
from motifarena.discovery import MAX_WIDTH, MOTIFS, PVALUE

if TYPE_CHECKING:
    from motifarena.discovery.search import Discovery

app = typer.Typer()


@app.command()
def discover(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="FASTA, peaks, SELEX reads or PBM probes, pooled."),
    ],
    control: Annotated[
        list[str] | None, Option(help="Control sequences, or SELEX's input library.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", help="A .meme, .jaspar, .transfac or .homer file; else MEME text."
        ),
    ] = None,
    motifs: Annotated[int, Option("--motifs", "-n", help="The most motifs to find.")] = MOTIFS,
    max_width: Annotated[int, Option(help="The most columns of a motif.")] = MAX_WIDTH,
    pvalue: Annotated[float, Option(help="The threshold of significance.")] = PVALUE,
    assay: Annotated[
        str, Option("--assay", "-a", help="chipseq, selex or pbm; else told from the file.")
    ] = "",
    genome: Annotated[str, Option("--genome", "-g", help="The FASTA that peaks lie on.")] = "",
    agree_with: Annotated[
        str, Option(help="A second peak list: only the peaks that overlap it are used.")
    ] = "",
    top_peaks: Annotated[int | None, Option(min=1, help="How many peaks are used [2000].")] = None,
    select: Annotated[
        str, Option(help="The experiment, column or cycles, if a file holds several.")
    ] = "",
    control_select: Annotated[str, Option(help="The same for the control.")] = "",
    seed: Seed = 0,
    cores: Cores = None,
) -> None:
    """Find new motifs in sequences or an experiment, best first."""
    from motifarena.discovery.discover import discover as find
    from motifarena.files import refuse_overwrite
    from motifarena.motifs.write import format_motifs, format_of, write_motifs
    from motifarena.sources import locate

    if output:
        refuse_overwrite(output, locate([*paths, *(control or []), genome, agree_with]))
        format_of(output)
    experiment: dict[str, Any] = {
        "assay": assay,
        "genome": genome,
        "agree_with": agree_with,
        "top_peaks": top_peaks,
        "select": select,
        "control_select": control_select,
    }
    with progress_bar("Finding motifs") as progress:
        found = find(
            paths,
            control or (),
            motifs=motifs,
            max_width=max_width,
            pvalue=pvalue,
            seed=seed,
            threads=cores,
            progress=progress,
            **{key: value for key, value in experiment.items() if value},
        )
    say(describe(found, pvalue))
    listed = [each.motif for each in found]
    if output:
        write_motifs(listed, output)
        say(f"Wrote {len(listed)} motif{'s' * (len(listed) != 1)} to {output}")
    else:
        sys.stdout.write(format_motifs(listed))


def describe(found: list["Discovery"], pvalue: float) -> str:
    if not any(each.significant for each in found):
        candidates = [
            f"The best candidate (p = {each.pvalue:.2g}) is written with the name not_significant."
            for each in found
        ]
        return " ".join([f"No significant motif at p ≤ {pvalue:g}.", *candidates])
    width = max(len(each.motif.id) for each in found)
    lines = [f"{'motif':<{width}}  {'sites':>6}  held-out AUC  p-value"]
    lines += [
        f"{motif.id:<{width}}  {motif.nsites:>6,.0f}  {auc:>12.3f}  {chance:>7.1e}"
        for motif, auc, chance, _ in found
    ]
    return "\n".join(lines)
