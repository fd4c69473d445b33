"""From real reads to motifs, with the real cutadapt, BWA, samtools and MACS3."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pysam
import pytest

from motifarena.genomics.intervals import IntervalSet
from motifarena.genomics.sequences import decode, reverse_complement
from motifarena.io.fasta import iter_fasta
from motifarena.io.intervals import read_intervals
from motifarena.io.read_files import libraries_of
from motifarena.refinement.api import refine
from motifarena.results.folder import Results
from motifarena.study.check import check_study


def test_names_tell_mates_lanes_and_replicates():
    lanes = [[f"a_S1_L00{lane}_R{mate}_001.fastq.gz" for mate in "12"] for lane in "12"]
    pair, singles = (
        ["b_rep1_1.fq", "b_rep1_2.fq"],
        ["c_1.bam", "c_2.bam", "d_rep_1.fq", "d_rep_2.fq"],
    )
    found = libraries_of([*singles, *pair, *lanes[1], *lanes[0]])
    assert found == [lanes, [pair], *([[file]] for file in singles)]


def write_fastq(path, records):
    Path(path).write_bytes(b"".join(records))


def records_of(path, count):
    lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)[: 4 * count]
    return [b"".join(lines[at : at + 4]) for at in range(0, len(lines), 4)]


def write_sheet(rows):
    header = "experiment assay gene path control genome"
    Path("sheet.tsv").write_text("\n".join([header, *rows]).replace(" ", "\t"))


def test_real_reads_lead_to_motifs_and_faulty_ones_fail_alone(new_lab, shared, browse):
    os.symlink(shared / "reads", "in")
    chip = records_of(shared / "reads/Trl_chip.fastq.gz", 10**6)
    write_fastq("rep1.fq", chip[::2])
    write_fastq("rep2.fq", chip[1::2])
    write_fastq("odd_R1.fq", chip[:50])
    write_fastq("odd_R2.fq", chip[50:100])
    write_fastq("bacterial.fq", records_of(shared / "reads/ecoli_chip_R1.fastq.gz", 500))
    Path("cut.fq.gz").write_bytes(Path("in/Trl_input.fastq.gz").read_bytes()[:200_000])
    Path("cut.bam").write_bytes(Path("in/Trl_input.bam").read_bytes()[:200_000])
    pysam.AlignmentFile("other.bam", "wb", text="@SQ\tSN:chr2L\tLN:999\n").close()
    faults = {
        "odd_R?.fq": "not the mates",
        "bacterial.fq": "another organism",
        "cut.fq.gz": "truncated",
        "cut.bam": "truncated",
        "other.bam": "another assembly",
    }
    write_sheet(
        [
            "fastq chipseq Trl rep?.fq in/Trl_input.fastq.gz fly",
            "bam chipseq Trl in/Trl_chip.bam in/Trl_input.fastq.gz fly",
            "paired chipseq lrp in/ecoli_chip_R?.fastq.gz in/ecoli_input_R?.fastq.gz coli",
            "density density Trl in/Trl_chip.bam in/Trl_input.bam fly",
            "input density  in/Trl_input.bam  fly",
            *(f"fault{number} chipseq Trl {path}  fly" for number, path in enumerate(faults)),
        ]
    )
    new_lab.configure(
        motifs={"insects": "jaspar:2024/CORE/insects"},
        experiments="sheet.tsv",
        genomes={"fly": "in/dm6_2Mb.fa.gz", "coli": str(shared / "sites/ecoli_K12.fa.gz")},
        chipseq={"min_peaks": 10},
        batch_sizes={"density": 1},
        refinement={"genes": ["Trl"]},
        **dict.fromkeys(["motif_genes", "families", "gene_aliases"]),
    )
    assert any("another assembly" in str(each) for each in check_study("config.yaml").problems)
    jobs = new_lab.run(fails=True).jobs
    # Two replicates, one shared input, two paired libraries and three faulty ones.
    assert (jobs["map_reads"], jobs["index_for_bwa"], jobs["find_best_sites"]) == (8, 2, 1)

    results = Results("results")
    messages = dict(results.table("experiments")["experiment", "message"].rows())
    for number, cause in enumerate(faults.values()):
        assert cause in messages[f"fault{number}"]
    best = results.table("best_per_experiment").join(
        results.table("motifs"), ["collection", "motif"]
    )
    for name in ("fastq", "bam", "density"):
        matrix = best.filter(experiment=name)["matrix"][0].to_numpy()
        consensus = "".join("ACGT"[base] for base in matrix.argmax(axis=1))
        assert "GAGAG" in consensus or "CTCTC" in consensus
    quality = results.table("reads/quality")
    assert quality.filter(experiment="fastq", role="ChIP")["reads"].sum() == len(chip)
    paired = quality.filter(experiment="paired", role="ChIP").row(0, named=True)
    assert paired["paired"]
    assert paired["mapping_rate"] > 0.9
    peaks = pl.read_csv("results/reads/peaks/paired.narrowPeak", separator="\t", has_header=False)
    assert len(peaks) == paired["peaks_used"] > 100

    profile = results.table("reads/profiles").filter(experiment="density")
    summits = dict(profile.sort("density").group_by("strand").last()["strand", "offset"].rows())
    assert summits["same"] < summits["opposite"]
    assert "Duplicates" in browse("results/report.html", "#reads").inner_text("main")
    assert "map_reads" not in new_lab.run("--dry-run").stdout
    (refined,) = results.table("refinement/genes").iter_rows(named=True)
    assert list(refine("Trl").experiments) == refined["experiments"]


@pytest.mark.parametrize("control", ["peaks.bed", "chip.fq"])
def test_a_control_that_is_no_input_stops_the_plan(new_lab, control):
    Path("chip.fq").touch()
    Path("peaks.bed").touch()
    write_sheet([f"e chipseq X chip.fq {control} "])
    with pytest.raises(ValueError, match=r"must be FASTQ|is both"):
        assert new_lab.plan(experiments="sheet.tsv").peaks


def test_ctcf_reads_give_the_peaks_of_their_known_places(new_lab, shared):
    """On 12 Mb of chromosome 20, since BWA takes minutes to index both contigs."""
    size, reads = 12_000_000, shared / "reads"
    _, codes = next(iter_fasta(shared / "chipseq/GRCh37_20_X.fa.gz"))
    Path("part.fa").write_text(f">20\n{decode(codes[:size])}\n")
    for name in ("chip", "input"):
        rows = read_intervals(reads / f"CTCF_{name}.bed.gz").filter(sequence="chr20")
        rows = rows.filter(pl.col("end") < size).with_columns(name=pl.lit("."), score=0)
        rows = rows.select("sequence", "start", "end", "name", "score", "strand")
        rows.write_csv(f"{name}.bed", separator="\t", include_header=False)
        # Reads from the rest of the contigs would map to this part's repeats.
        places = [codes[start:end] for start, end in rows["start", "end"].rows()]
        own = {decode(each).encode() for each in (*places, *map(reverse_complement, places))}
        records = records_of(reads / f"CTCF_{name}.fastq.gz", 10**6)
        write_fastq(f"{name}.fq", [each for each in records if each.split()[1] in own])
    write_sheet(["e chipseq CTCF chip.fq input.fq "])
    new_lab.configure(
        motifs={"jaspar": str(shared / "motifs/jaspar.meme.gz")},
        experiments="sheet.tsv",
        genomes={"part": "part.fa"},
        chipseq={"min_peaks": 10},
        **dict.fromkeys(["motif_genes", "families", "gene_aliases"]),
    )
    new_lab.run("results/library.parquet", "results/reads/quality.parquet")
    assert Results("results").table("library")["motif"].to_list() == ["MA0139.1"]

    macs3 = [Path(sys.executable).with_name("macs3"), "callpeak", "--nomodel", "-g", str(size)]
    subprocess.run([*macs3, "-t", "chip.bed", "-c", "input.bed"], check=True, capture_output=True)
    ours = read_intervals("results/reads/peaks/e.narrowPeak")
    places = (ours[column].to_numpy() for column in ("sequence", "start", "end"))
    assert IntervalSet(read_intervals("NA_peaks.narrowPeak")).overlaps(*places).mean() >= 0.9
