"""Keeping the reads that map to one place, once each, with samtools."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pysam
from pysam.utils import SamtoolsError

from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.read_ends import check_header
from motifarena.io.alignments import UNUSABLE, WITHOUT_BASES, open_alignments
from motifarena.reads.mapping import MAPPED
from motifarena.reads.steps import Counts, counts_in, step
from motifarena.study.job import Job

FILTERED = "reads.bam"


@step
def filter_reads(job: Job) -> Counts:
    genome, named = Genome(job.genome()), job.settings["reads"][0]
    source = job.folders[0] / MAPPED if job.folders else Path(named)
    check_header(source, genome)
    with open_alignments(source) as file:
        contigs = {name: own for name in file.references if (own := genome.resolve(name))}
        found = _flagstat(source)
    is_paired, threads = found["paired in sequencing"] > 0, f"-@{job.threads - 1}"
    with TemporaryDirectory(dir=job.output) as scratch:
        regions, bam = Path(scratch, "genome.bed"), Path(scratch, "0.bam")
        regions.write_text("".join(f"{n}\t0\t{genome.lengths[o]}\n" for n, o in contigs.items()))
        _samtools(
            "view",
            *("-1", "-q", job.settings["min_mapq"], "-F", int(UNUSABLE), "-L", regions),
            *("-f", int(pysam.FPROPER_PAIR) * is_paired, "--remove-flags", "DUP"),
            *("--input-fmt-option", WITHOUT_BASES, "-o", bam, source.absolute()),
        )

        def then(command: str, *words: object) -> None:
            """Replace the BAM file by what a command makes of it."""
            result = Path(scratch, "next.bam")
            files = ["-o", result, bam] if command in {"sort", "view"} else [bam, result]
            _samtools(command, *words, threads, "--output-fmt", "bam,level=1", *files)
            result.replace(bam)

        if is_paired:
            then("sort", "-n")
            then("fixmate", "-m")
            then("view", "-f", int(pysam.FPROPER_PAIR))  # Drops those that have lost their mates.
        then("sort")
        unique = _flagstat(bam)["primary"]
        then("markdup", "-r")
        _rename_contigs(bam, contigs, job.output / FILTERED)
    if not (kept := _flagstat(job.output / FILTERED)["primary"]):
        what = "pair of reads" if is_paired else "read"
        quality = f"a quality of {job.settings['min_mapq']} or more"
        raise InputError(f"has no {what} that is mapped to {genome.path} with {quality}", named)
    earlier = counts_in(job.folders[0]) if job.folders else {}
    return {
        "files": ", ".join(Path(file).name for file in job.settings["reads"]),
        "paired": is_paired,
        "reads": earlier.get("reads", found["primary"]),
        "mapping_rate": found["primary mapped"] / found["primary"],
        "duplicates": 1 - kept / unique,
        "kept": kept,
    }


def _samtools(command: str, *words: object) -> None:
    try:
        getattr(pysam, command)(*map(str, words), catch_stdout=False)
    except SamtoolsError as error:
        raise OSError(f"samtools {command} failed: {error}") from None


def _flagstat(path: Path) -> dict[str, int]:
    report = json.loads(str(pysam.flagstat("-O", "json", str(path.absolute()))))
    return dict(report["QC-passed reads"])


def _rename_contigs(bam: Path, names: dict[str, str], output: Path) -> None:
    """To the genome's names: MACS3 would find no input on `chr1` for reads on `1`."""
    if all(name == own for name, own in names.items()):
        bam.replace(output)
        return
    with pysam.AlignmentFile(str(bam)) as file:
        text = re.sub(r"(?<=\tSN:)\S+", lambda name: names.get(name[0], name[0]), str(file.header))
    bam.with_suffix(".sam").write_text(text)
    pysam.reheader(str(bam.with_suffix(".sam")), str(bam), save_stdout=str(output))
