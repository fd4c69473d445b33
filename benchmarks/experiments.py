"""Reading and preparing experiments, and `evaluate`, on simulated files."""

import os
import tempfile
from pathlib import Path

import dnaio
import numpy as np
import polars as pl
import pysam
from Bio import SeqIO
from isal import igzip

from benchmarks.timing import row, time_call, time_command
from motifarena.assays.evaluate import evaluate, prepare_experiment
from motifarena.assays.store import load_prepared, save_prepared
from motifarena.genomics.genome import index_genome
from motifarena.genomics.prepared import Prepared
from motifarena.io.fasta import read_fasta
from motifarena.io.peaks import read_peaks

MILLION = 1_000_000
GENOME_BASES = 100 * MILLION
rng = np.random.default_rng(0)


def letters(alphabet, *shape):
    indices = rng.integers(len(alphabet), size=shape, dtype=np.uint8)
    return np.frombuffer(alphabet, np.uint8)[indices]


def records(count, *parts):
    """`count` rows of constant texts and (count, width) arrays, side by side."""
    columns = [
        np.tile(np.frombuffer(p, np.uint8), (count, 1)) if isinstance(p, bytes) else p
        for p in parts
    ]
    return np.hstack(columns).tobytes()


def write_reads(path, count):
    with igzip.open(path, "wb", compresslevel=1) as stream:
        for _ in range(count // 100_000):
            name, read = letters(b"0123456789", 100_000, 8), letters(b"ACGT", 100_000, 20)
            qualities = letters(b"HHHHHHGF", 100_000, 20)
            parts = b"@HISEQ:81M61ABXX:", name, b"\n", read, b"\n+\n", qualities, b"\n"
            stream.write(records(100_000, *parts))


def write_fasta(path, count):
    path.write_bytes(records(count, b">peak\n", letters(b"ACGT", count, 250), b"\n"))


def write_motifs(path, count):
    matrices = rng.dirichlet([0.3] * 4, (count, 12)).transpose(0, 2, 1) * 100
    rows = ["\n".join(" ".join(f"{n:.0f}" for n in base) for base in each) for each in matrices]
    path.write_text("".join(f">M{index}\n{text}\n" for index, text in enumerate(rows)))


def write_catalogue(path, count, experiments):
    start = np.sort(rng.integers(1000, GENOME_BASES - 2000, count))
    table = pl.DataFrame({"start": start, "id": rng.integers(experiments, size=count)})
    at = pl.col("start")
    table.select(
        pl.lit("chr1"),
        at,
        end=at + 300,
        name=pl.format("GSE{}.TF.cell", "id"),
        score=rng.exponential(10, count).round(3),
        strand=pl.lit("."),
        summit=at + 120,
        summit_end=at + 121,
        colour=pl.lit("0,0,0"),
    ).write_csv(path, separator="\t", include_header=False)


def command(job, *arguments, against=""):
    cost = time_command("evaluate", *arguments)
    row(f"`evaluate`, {job}", f"{cost.cpu:.2f} CPU s, {cost.megabytes:.0f} MB", against)


def compare(job, ours, peer_name, peer, repeats=1):
    cost, other = time_call(ours, repeats).cpu, time_call(peer, repeats).cpu
    row(job, f"{cost:.3f} CPU s", f"{cost / other:.2f} times {peer_name} ({other:.3f} s)")


def read_with_dnaio(path):
    with dnaio.open(path) as reads:
        for _ in reads:
            pass


def selex(folder):
    for millions in (1, 10):
        reads = folder / f"TF_TGTCGT20NGA_{millions}.fastq.gz"
        write_reads(reads, millions * MILLION)
        compare(
            f"Prepare SELEX from {millions} M gzipped reads",
            lambda reads=reads: prepare_experiment(reads, "selex"),
            "only reading them with dnaio",
            lambda reads=reads: read_with_dnaio(reads),
        )
        command(f"1 motif on {millions} M reads", folder / "1.pfm", "-a", "selex", reads)
    prepared, stored = prepare_experiment(reads, "selex"), folder / "prepared.npz"
    save_prepared(Prepared(prepared.data, prepared.summary), stored)
    seconds, megabytes = time_call(lambda: load_prepared(stored)).cpu, stored.stat().st_size / 1e6
    row("Load 2 M prepared reads", f"{seconds:.3f} CPU s", f"{megabytes:.0f} MB on disk")


def chipseq(folder):
    genome, lines = folder / "genome.fa.gz", GENOME_BASES // 50
    with igzip.open(genome, "wb", compresslevel=1) as stream:
        stream.write(b">1\n" + records(lines, letters(b"ACGT", lines, 50), b"\n"))
    compare(
        "Index a gzipped genome of 100 Mb, once",
        lambda: index_genome(genome),
        "reading it with pysam",
        lambda: list(pysam.FastxFile(str(genome))),
    )
    for count in (50_000, 500_000):
        peaks = folder / f"{count}.bed"
        write_catalogue(peaks, count, 1)
        compare(
            f"Prepare ChIP-seq from {count:,} peaks",
            lambda peaks=peaks: prepare_experiment(peaks, "chipseq", genome=genome),
            "splitting the lines in Python",
            lambda peaks=peaks: [line.split("\t") for line in peaks.read_text().splitlines()],
            repeats=2,
        )
        arguments = folder / "1000.pfm", "-a", "chipseq", peaks, "-g", genome
        command(f"1,000 motifs on {count:,} peaks", *arguments)

    catalogue = folder / "catalogue.bed"
    write_catalogue(catalogue, 5 * MILLION, 250)
    arguments = folder / "1.pfm", "-a", "chipseq", catalogue, "-g", genome
    command("first use of a catalogue of 5 M peaks", *arguments, "--select", "GSE1.TF.cell")
    compare(
        "Each further experiment of that catalogue",
        lambda: read_peaks(catalogue, "GSE2.TF.cell"),
        "filtering the file with Polars",
        lambda: (
            pl.scan_csv(catalogue, separator="\t", has_header=False)
            .filter(pl.nth(3) == "GSE2.TF.cell")
            .collect()
        ),
    )


def fasta(folder):
    for count in (2000, 200_000):
        bound, control = folder / "bound.fa", folder / "control.fa"
        write_fasta(bound, count)
        write_fasta(control, count)
        arguments = folder / "1.pfm", "-a", "chipseq", bound, "--control", control
        target = "target: under 1 s" if count == 2000 else ""
        command(f"1 motif on {count:,} + {count:,} FASTA sequences", *arguments, against=target)
    compare(
        "Read 200,000 FASTA sequences",
        lambda: read_fasta(bound),
        "Biopython",
        lambda: list(SeqIO.parse(bound, "fasta")),
    )


def pbm(folder):
    for count in (42_000, 420_000):
        array = folder / "array.txt"
        values, probes = letters(b"0123456789", count, 5), letters(b"ACGT", count, 60)
        array.write_bytes(records(count, values, b".5\t", probes, b"\n"))
        seconds = time_call(lambda array=array: evaluate(folder / "1.pfm", array, "pbm")).cpu
        row(f"`evaluate()`, 1 motif on {count:,} probes", f"{seconds:.3f} CPU s")
        command(f"1,000 motifs on {count:,} probes", folder / "1000.pfm", "-a", "pbm", array)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["MOTIFARENA_CACHE"] = str(folder / "cache")
        for count in (1, 1000):
            write_motifs(folder / f"{count}.pfm", count)
        for part in (fasta, selex, chipseq, pbm):
            part(folder)


if __name__ == "__main__":
    main()
