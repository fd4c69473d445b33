"""Motif discovery: accuracy and CPU time beside STREME's, and cost at ten times the size."""

import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.assays.contrast import measure_contrast
from motifarena.discovery.discover import discover
from motifarena.genomics.genome import Genome
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.io.peaks import read_peaks
from motifarena.models.pwm import Pwms

GENOME = "chipseq/GRCh37_20_X.fa.gz"


def halves(data, name, genome):
    """Of the best 2,000 peaks, the odd ranks as STREME got them, and the even ones to test on."""
    peaks = read_peaks(data / "chipseq" / f"{name}.narrowPeak.gz").table.head(2000)

    def contrast(first, before, width):
        half = peaks.gather_every(2, first)
        starts = half["centre"].to_numpy() - before
        windows = (genome.windows(half["sequence"], starts + shift, width) for shift in (0, 500))
        return Contrast(*map(Sequences.from_rows, windows))

    return contrast(0, 100, 200), contrast(1, 124, 250)


def first_motif_auc(train, test):
    first = discover(train.positives, train.controls, motifs=1, threads=1)[0]
    return measure_contrast(Pwms([first.motif], threads=1), test)["auc"].value[0]


def write_fasta(path, sequences):
    path.write_text("".join(f">{n}\n{text}\n" for n, text in enumerate(sequences.strings())))
    return path


def time_discover(job, folder, *arguments, against=""):
    cost = time_command("discover", *arguments, "--cores", 1, "-o", folder / "found.meme")
    row(f"`discover`, {job}", f"{cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB", against)


def time_fasta(job, folder, contrast, against=""):
    positives = write_fasta(folder / "positives.fa", contrast.positives)
    controls = write_fasta(folder / "controls.fa", contrast.controls)
    time_discover(job, folder, positives, "--control", controls, against=against)


def main():
    streme = pl.read_csv(SHARED / "expected/streme.tsv", separator="\t")
    genome = Genome(SHARED / GENOME)
    splits = {name: halves(SHARED, name, genome) for name in streme["experiment"]}
    aucs = np.array([first_motif_auc(*split) for split in splits.values()])
    wins = (aucs > streme["test_auc"].to_numpy()).sum()
    row(
        "Mean test AUC of the first motif, 20 peak lists",
        f"{aucs.mean():.3f}, better on {wins}",
        f"STREME {streme['test_auc'].mean():.3f}",
    )
    trains = {name: train for name, (train, _) in splits.items()}
    recorded = "STREME, one motif, recorded on another machine:"
    for motifs in (1, 3):
        cpu = {
            name: time_call(
                lambda t=train, n=motifs: discover(t.positives, t.controls, motifs=n, threads=1), 1
            ).cpu
            for name, train in trains.items()
        }
        row(
            f"`discover()`, up to {motifs} of a list's motifs: mean and most",
            f"{np.mean(list(cpu.values())):.2f} and {max(cpu.values()):.2f} CPU s",
            f"{recorded} {streme['cpu_seconds'].mean():.1f} and {streme['cpu_seconds'].max():.1f}",
        )

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        floor = f"`--version`: {time_command('--version').cpu:.2f} CPU s"
        time_fasta("119 peaks as FASTA", folder, trains["EP300_GM12878"], floor)
        time_fasta("the slowest list as FASTA", folder, trains[max(cpu, key=cpu.get)], floor)
        pooled = Contrast(
            concatenate([train.positives for train in trains.values()]),
            concatenate([train.controls for train in trains.values()]),
        )
        time_fasta(f"{len(pooled.positives):,} peaks as FASTA", folder, pooled)
        peaks = SHARED / "chipseq/CTCF_GM12878.narrowPeak.gz"
        time_discover("2,000 peaks on an indexed genome", folder, peaks, "-g", SHARED / GENOME)
        reads = SHARED / "selex/GATA3_TGTCGT20NGA_AC_*.fastq.gz"
        library = SHARED / "selex/ZeroCycle_ES0_TGTCGT20NGA_0.txt.gz"
        time_discover("586,000 SELEX reads", folder, reads, "--control", library)
        probes = SHARED / "pbm/Gata3_1024.3_v1_deBruijn.txt.gz"
        time_discover("an array of 42,000 probes", folder, probes)


if __name__ == "__main__":
    main()
