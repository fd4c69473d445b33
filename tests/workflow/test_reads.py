"""From real reads to motifs, with the real cutadapt, BWA, samtools and MACS3."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pysam
import pytest
from pybwa import BwaIndex

from motifarena import merge_studies
from motifarena.genomics.intervals import IntervalSet
from motifarena.genomics.sequences import decode, reverse_complement
from motifarena.io.fasta import iter_fasta
from motifarena.io.intervals import read_intervals
from motifarena.io.read_files import libraries_of
from motifarena.reads import calling, filtering, mapping, stage, trimming
from motifarena.reads.plan import plan_gathering
from motifarena.reads.steps import counts_in
from motifarena.results.folder import Results
from motifarena.selection.stage import write_analyses
from motifarena.study import preparing
from motifarena.study.check import check_study
from motifarena.study.running import run_job
from motifarena.study.stages.selection import SelectionSettings
from motifarena.study.tiles import plan_tiles

STEPS = {
    "genomes": preparing.index,
    "bwa": mapping.index,
    "trimmed": trimming.trim,
    "mapped": mapping.map_reads,
    "filtered": filtering.filter_reads,
    "peaks": calling.call_peaks,
}


def test_names_tell_mates_lanes_and_replicates():
    lanes = [[f"a_S1_L00{lane}_R{mate}_001.fastq.gz" for mate in "12"] for lane in "12"]
    pair, singles = (
        ["b_rep1_1.fq", "b_rep1_2.fq"],
        ["c_1.bam", "c_2.bam", "d_rep_1.fq", "d_rep_2.fq"],
    )
    found = libraries_of([*singles, *pair, *lanes[1], *lanes[0]])
    assert found == [lanes, [pair], *([[file]] for file in singles)]


@pytest.mark.parametrize(
    ("one", "other", "are_mates"),
    [
        ("HWI:8:1101:104:22 1:N:0:ACAGTG", "HWI:8:1101:104:22 2:N:0:ACAGTG", True),
        ("HWI:8:1101:104:22#0/1", "HWI:8:1101:104:22#0/2", True),
        ("SRR504956.1.1 length=4", "SRR504956.1.2 length=4", True),
        ("SRR504956.1 length=4", "SRR504956.1 length=4", True),
        ("SRR504956.1 length=4", "SRR504957.1 length=4", False),
        ("HWI:8:1101:104:22 1:N:0:ACAGTG", "HWI:8:1101:104:23 1:N:0:ACAGTG", False),
        ("1", "1", False),
    ],
)
def test_first_reads_tell_mates_with_unrelated_names(tmp_path, one, other, are_mates):
    files = [str(tmp_path / name) for name in ("ENCFF1.fq", "ENCFF2.fq")]
    for file, header, bases in zip(files, (one, other), ("ACGT", "GGAT"), strict=True):
        Path(file).write_text(f"@{header}\n{bases}\n+\nFFFF\n")
    assert libraries_of(files) == ([[files]] if are_mates else [[[file]] for file in files])


def write_fastq(path, records):
    Path(path).write_bytes(b"".join(records))


def records_of(path, count):
    lines = gzip.decompress(path.read_bytes()).splitlines(keepends=True)[: 4 * count]
    return [b"".join(lines[at : at + 4]) for at in range(0, len(lines), 4)]


def configure(lab, rows, genome, motifs="own.meme", **changes):
    lines = ["experiment assay gene path control min_peaks", *rows]
    Path("sheet.tsv").write_text("\n".join(lines).replace(" ", "\t"))
    changes |= {"motifs": {"jaspar": motifs}, "genomes": {"g": genome}, "experiments": "sheet.tsv"}
    changes |= dict.fromkeys(["motif_genes", "families", "gene_aliases"])
    lab.configure(**changes)


def build_from_reads(lab, **changes):
    """The real programs, without the start of a process for every job."""
    study = lab.plan(**changes)
    gathering, _ = plan_gathering(study, plan_tiles(study))
    study.finish_planning()
    for job in study.jobs.values():
        if step := STEPS.get(Path(job.name).parent.name):
            run_job(step, Path(job.settings_file), [], Path(job.path), 1)
    lab.build_here(**changes)
    run_job(stage.run, Path(gathering.settings_file), [], None, 1)
    return Results(study.results)


def test_the_flys_reads_lead_to_its_motif_in_one_run(new_lab, shared, browse):
    os.symlink(shared / "reads", "in")
    chip = records_of(shared / "reads/Trl_chip.fastq.gz", 10**6)
    write_fastq("rep1.fq", chip[::2])
    write_fastq("rep2.fq", chip[1::2])
    pysam.AlignmentFile("other.bam", "wb", text="@SQ\tSN:chr2L\tLN:999\n").close()
    rows = [
        "fastq chipseq Trl rep?.fq in/Trl_input.fastq.gz",
        "bam chipseq Trl in/Trl_chip.bam in/Trl_input.fastq.gz 10",
        "density density Trl in/Trl_chip.bam in/Trl_input.bam",
        "input density  in/Trl_input.bam ",
        "faulty chipseq Trl other.bam ",
    ]
    further = {"batch_sizes": {"density": 1}, "refinement": {"genes": ["Trl"]}}
    configure(new_lab, rows, "in/dm6_2Mb.fa.gz", "jaspar:2024/CORE/insects", **further)
    assert any("another assembly" in str(each) for each in check_study("config.yaml").problems)
    jobs = new_lab.run(fails=True).jobs
    # Two replicates, and one shared input.
    assert (jobs["map_reads"], jobs["index_for_bwa"], jobs["find_best_sites"]) == (3, 1, 1)

    results = Results("results")
    assert "another assembly" in results.table("experiments").filter(status="failed")["message"][0]
    best = results.table("best_per_experiment").join(
        results.table("motifs"), ["collection", "motif"]
    )
    for name in ("fastq", "bam", "density"):
        matrix = best.filter(experiment=name)["matrix"][0].to_numpy()
        consensus = "".join("ACGT"[base] for base in matrix.argmax(axis=1))
        assert "GAGAG" in consensus or "CTCTC" in consensus
    # Its few peaks are scored by default, since the genome is small.
    passing = dict(results.table("experiments")["experiment", "passing"].rows())
    assert (passing["fastq"], passing["bam"]) == (False, True)
    quality = results.table("reads/quality")
    assert quality.filter(experiment="fastq", role="ChIP")["reads"].sum() == len(chip)

    profile = results.table("reads/profiles").filter(experiment="density")
    summits = dict(profile.sort("density").group_by("strand").last()["strand", "offset"].rows())
    assert summits["same"] < summits["opposite"]
    assert "Duplicates" in browse("results/report.html", "#reads").inner_text("main")
    # So few peaks are not learnt from.
    assert results.table("refinement/genes")["experiments"].to_list() == [[]]

    write_fastq("rep2.fq", chip[3::2])
    again = dict(re.findall(r"(?m)^(\w+) +(\d+)$", new_lab.run("--dry-run").stdout))
    assert [again.get(rule) for rule in ("map_reads", "call_peaks", "index_for_bwa")] == [
        "1",
        "1",
        None,
    ]


def test_faulty_reads_fail_alone_and_cram_gives_the_peaks_of_bam(new_lab, shared):
    os.symlink(shared / "reads", "in")
    for name in ("fly.fa", "whole.fa"):
        Path(name).write_bytes(gzip.decompress(Path("in/dm6_2Mb.fa.gz").read_bytes()))
    BwaIndex.index(Path("fly.fa"))
    pysam.view("-o", "chip.cram", "-T", "whole.fa", "in/Trl_chip.bam", catch_stdout=False)
    os.remove("whole.fa")  # A CRAM file needs no reference.
    chip = records_of(shared / "reads/Trl_chip.fastq.gz", 100)
    write_fastq("odd_R1.fq", chip[:50])
    write_fastq("odd_R2.fq", chip[50:])
    write_fastq("bacterial.fq", records_of(shared / "reads/ecoli_chip_R1.fastq.gz", 500))
    Path("cut.fq.gz").write_bytes(Path("in/Trl_input.fastq.gz").read_bytes()[:200_000])
    Path("cut.bam").write_bytes(Path("in/Trl_input.bam").read_bytes()[:200_000])
    faults = {
        "odd_R?.fq": "not the mates",
        "bacterial.fq": "another organism",
        "cut.fq.gz": "truncated",
        "cut.bam": "truncated",
    }
    rows = [f"fault{number} chipseq Trl {path} " for number, path in enumerate(faults)]
    configure(
        new_lab, [*rows, "bam chipseq Trl in/Trl_chip.bam "], "fly.fa", chipseq={"min_peaks": 5000}
    )
    first = build_from_reads(new_lab)
    messages = dict(first.table("experiments")["experiment", "message"].rows())
    for number, cause in enumerate(faults.values()):
        assert cause in messages[f"fault{number}"]
    assert messages["bam"].endswith("min_peaks is 100")  # The share of 2 Mb.
    assert counts_in(next(Path("results/work/reads/bwa").glob("*/")))["is_given"]

    configure(new_lab, ["cram chipseq Trl chip.cram "], "fly.fa")
    merged = merge_studies([first.folder, build_from_reads(new_lab, results="b").folder], "merged")
    bam, cram = (Path(f"merged/reads/peaks/{n}.narrowPeak").read_text() for n in ("bam", "cram"))
    assert bam == cram != ""
    assert merged.table("reads/quality")["experiment"].to_list() == ["bam", "cram"]


def test_paired_reads_run_to_the_end(new_lab, shared):
    """On an eighth of the genome. The input's mates are named as ENCODE would name them."""
    _, codes = next(iter_fasta(shared / "sites/ecoli_K12.fa.gz"))
    Path("part.fa").write_text(f">1\n{decode(codes[:600_000])}\n")
    strands = (
        decode(each).encode() for each in (codes[:600_000], reverse_complement(codes[:600_000]))
    )
    words = {strand[at : at + 20] for strand in strands for at in range(len(strand))}
    names = {"chip": ["chip_R1.fq", "chip_R2.fq"], "input": ["ENCFF9.fq", "ENCFF4.fq"]}
    for role, files in names.items():
        mates = [records_of(shared / f"reads/ecoli_{role}_R{n}.fastq.gz", 10**6) for n in "12"]
        own = [pair for pair in zip(*mates, strict=True) if pair[0].split(b"\n")[1][5:25] in words]
        for file, records in zip(files, zip(*own, strict=True), strict=True):
            write_fastq(file, records)
    configure(new_lab, ["paired chipseq lrp chip_R?.fq ENCFF?.fq"], "part.fa")
    results = build_from_reads(new_lab)
    quality = results.table("reads/quality")
    assert quality["paired"].to_list() == [True, True]
    assert quality["mapping_rate"].min() > 0.9
    assert results.table("experiments")["status"].to_list() == ["ok"]
    peaks = read_intervals("results/reads/peaks/paired.narrowPeak")
    assert len(peaks) == quality["peaks_used"][0] > 100 / 8


@pytest.mark.parametrize("control", ["peaks.bed", "chip.fq"])
def test_a_control_that_is_no_input_stops_the_plan(new_lab, control):
    Path("chip.fq").touch()
    Path("peaks.bed").touch()
    configure(new_lab, [f"e chipseq X chip.fq {control}"], "example/genome.fa")
    with pytest.raises(ValueError, match=r"must be FASTQ|is both"):
        assert new_lab.plan().peaks


def test_ctcf_reads_give_the_peaks_of_their_known_places(new_lab, shared):
    """On 6 Mb of chromosome 20, since BWA takes minutes to index both contigs."""
    first, size, reads = 44_000_000, 6_000_000, shared / "reads"
    _, codes = next(iter_fasta(shared / "chipseq/GRCh37_20_X.fa.gz"))
    codes = codes[first : first + size]
    Path("part.fa").write_text(f">20\n{decode(codes)}\n")
    for name in ("chip", "input"):
        rows = read_intervals(reads / f"CTCF_{name}.bed.gz").filter(sequence="chr20")
        rows = rows.with_columns(pl.col("start", "end") - first)
        rows = rows.filter(pl.col("start") >= 0, pl.col("end") < size).with_columns(
            name=pl.lit("."), score=0
        )
        rows = rows.select("sequence", "start", "end", "name", "score", "strand")
        rows.write_csv(f"{name}.bed", separator="\t", include_header=False)
        # Reads from the rest of the contigs would map to this part's repeats.
        places = [codes[start:end] for start, end in rows["start", "end"].rows()]
        own = {decode(each).encode() for each in (*places, *map(reverse_complement, places))}
        records = records_of(reads / f"CTCF_{name}.fastq.gz", 10**6)
        write_fastq(f"{name}.fq", [each for each in records if each.split()[1] in own])
    motifs = str(shared / "motifs/jaspar.meme.gz")
    configure(new_lab, ["e chipseq CTCF chip.fq input.fq"], "part.fa", motifs)
    results = build_from_reads(new_lab)
    write_analyses(results, results.folder, SelectionSettings())
    assert Results("results").table("library")["motif"].to_list() == ["MA0139.1"]

    macs3 = [Path(sys.executable).with_name("macs3"), "callpeak", "--nomodel", "-g", str(size)]
    subprocess.run([*macs3, "-t", "chip.bed", "-c", "input.bed"], check=True, capture_output=True)
    ours = read_intervals("results/reads/peaks/e.narrowPeak")
    places = (ours[column].to_numpy() for column in ("sequence", "start", "end"))
    assert IntervalSet(read_intervals("NA_peaks.narrowPeak")).overlaps(*places).mean() >= 0.9
