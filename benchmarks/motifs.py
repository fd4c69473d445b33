"""Reading and writing motifs, and drafting and reading sheets."""

import gzip
import tempfile
import tracemalloc
from dataclasses import replace
from itertools import islice
from pathlib import Path

from Bio import motifs as biopython
from pyjaspar import jaspardb

from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena import read_motifs
from motifarena.io.motifs.write import format_motifs, write_motifs
from motifarena.results.tables import write_table
from motifarena.study.draft import draft_sheet
from motifarena.study.sheet import read_sheet

BIOPYTHON_NAMES = {"meme": "minimal", "jaspar": "jaspar", "transfac": "transfac"}


def peak_megabytes(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare(job, ours, peer, theirs):
    our_cpu, their_cpu = time_call(ours).cpu, time_call(theirs).cpu
    ratio = f"{max(our_cpu, their_cpu) / min(our_cpu, their_cpu):.1f}"
    verdict = f"we are {ratio} times {'faster' if our_cpu < their_cpu else 'slower'}"
    against = f"{peer}: {their_cpu * 1000:,.1f} ms; {verdict}"
    row(job, f"{our_cpu * 1000:,.1f} ms, {peak_megabytes(ours):.0f} MB", against)


def command(job, *arguments):
    cost, floor = time_command(*arguments), time_command("--version")
    row(job, f"{cost.cpu:.2f} s, {cost.megabytes:.0f} MB", f"`--version`: {floor.cpu:.2f} s")


def parse(path, format):
    with open(path) as stream:
        return biopython.parse(stream, BIOPYTHON_NAMES[format])


def copies(motifs, count):
    return [replace(motifs[at % len(motifs)], id=f"M{at}") for at in range(count)]


def motif_files(folder):
    jaspar = read_motifs("jaspar:2024")
    for format, count in [*((format, 5000) for format in BIOPYTHON_NAMES), ("jaspar", 10)]:
        path = folder / f"{count}.{format}"
        write_motifs(copies(jaspar, count), path)
        compare(
            f"`read_motifs`, {count:,} motifs as {format}",
            lambda path=path: read_motifs(path),
            "Biopython",
            lambda path=path, format=format: parse(path, format),
        )
    ours, theirs = copies(jaspar, 5000), parse(folder / "5000.jaspar", "jaspar")
    compare(
        "`format_motifs`, 5,000 motifs as jaspar",
        lambda: format_motifs(ours, "jaspar"),
        "Biopython",
        lambda: biopython.write(theirs, "jaspar"),
    )
    compare(
        "`read_motifs`, jaspar:2024/CORE/vertebrates",
        lambda: read_motifs("jaspar:2024/CORE/vertebrates"),
        "pyjaspar",
        lambda: jaspardb("JASPAR2024").fetch_motifs(collection="CORE", tax_group=["vertebrates"]),
    )
    write_motifs(copies(jaspar, 50_000), folder / "50000.jaspar")
    for count in (10, 5000, 50_000):
        source = folder / f"{count}.jaspar"
        command(f"`convert`, {count:,} motifs", "convert", source, "-o", folder / "out.meme")


def sheets(folder):
    """2,000 short copies of real files, beside the floor of decompressing the start of each."""
    samples = {
        "GSE{}.CTCF.K562.bed.gz": "chipseq/CTCF_GM12878.narrowPeak.gz",
        "TF{}_TGTCGT20NGA_AC_3.fastq.gz": "selex/GATA3_TGTCGT20NGA_AC_3.fastq.gz",
        "TF{}_TGTCGT20NGA_AC_4.fastq.gz": "selex/GATA3_TGTCGT20NGA_AC_4.fastq.gz",
        "Tf{}_v1_deBruijn.txt.gz": "pbm/Ets1_deBruijn.txt.gz",
    }
    folder.mkdir()
    for name, sample in samples.items():
        with gzip.open(SHARED / sample) as lines:
            start = gzip.compress(b"".join(islice(lines, 8000)))
        for number in range(500):
            (folder / name.format(number)).write_bytes(start)

    def open_each():
        for path in folder.iterdir():
            with gzip.open(path) as stream:
                stream.read(4096)

    compare("`draft_sheet`, 2,000 files", lambda: draft_sheet(folder), "opening each", open_each)
    sheet = folder.with_suffix(".tsv")
    write_table(draft_sheet(folder).sheet, sheet)
    compare(
        "`read_sheet`, 1,500 experiments",
        lambda: read_sheet(sheet),
        "finding each file",
        lambda: [path.stat() for path in folder.iterdir()],
    )
    command("`sheet`, 20 files", "sheet", SHARED / "chipseq" / "*Peak.gz")
    command("`sheet`, 2,000 files", "sheet", folder)


def main():
    with tempfile.TemporaryDirectory() as folder:
        motif_files(Path(folder))
        sheets(Path(folder) / "files")


if __name__ == "__main__":
    main()
