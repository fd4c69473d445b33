"""Indexing a genome and mapping reads to it, with BWA."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pysam

from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.reads.steps import Counts, counts_in, step
from motifarena.reads.trimming import TRIMMED
from motifarena.study.job import Job

MAPPED = "reads.bam"
LONG_READ = 70
"""From this length on, and for pairs, BWA's authors advise MEM over backtracking."""
MAX_FRAGMENT = 1000
_BATCH = 100_000


@step
def index(job: Job) -> Counts:
    """The user's own index is linked to, if it lists the genome's contigs."""
    from pybwa import BwaIndex

    genome, prefix, given = job.genome(), job.output / "genome", job.settings["given"]
    is_taken = bool(given) and _contigs(Path(given[0])) == Genome(genome).lengths
    if is_taken:
        for file in map(Path, given):
            prefix.with_suffix(file.suffix).symlink_to(file.resolve())
    else:
        # pybwa numbers the algorithms from 1 and BWA from 0, so its AUTO is one for short genomes.
        bwas_own_choice: Any = SimpleNamespace(value=0)
        BwaIndex.index(genome.plain, bwas_own_choice, prefix)
    prefix.with_suffix(".dict").write_text(
        "".join(f"@SQ\tSN:{name}\tLN:{n}\n" for name, n in Genome(genome).lengths.items())
    )
    return {"is_given": is_taken}


def _contigs(file: Path) -> dict[str, int]:
    """An `.ann` file has two lines for each: with its name second, and with its length second."""
    lines = file.with_suffix(".ann").read_text(errors="replace").splitlines()
    words = [[*line.split(), "", ""][1] for line in lines[1:]]
    return {name: int(n) for name, n in zip(words[::2], words[1::2], strict=False) if n.isdigit()}


@step
def map_reads(job: Job) -> Counts:
    from pybwa import BwaAln, BwaAlnOptions, BwaIndex, BwaMem, BwaMemOptions

    trimmed, indexed = job.folders
    counts, genome = counts_in(trimmed), BwaIndex(indexed / "genome")
    is_paired = counts["paired"]

    def align(reads: list[pysam.FastxRecord]) -> list[pysam.AlignedSegment]:
        if counts["length"] < LONG_READ and not is_paired:
            return BwaAln(index=genome).align(reads, BwaAlnOptions(threads=job.threads))
        options = BwaMemOptions(
            interleaved_paired_end=is_paired,
            minimum_score=min(30, int(0.7 * counts["length"])),  # 30 may be a whole read.
            threads=job.threads,
        )
        primary = [found[0] for found in BwaMem(index=genome).align(reads, options)]
        for mates in zip(primary[::2], primary[1::2], strict=True) if is_paired else ():
            _flag_mates(*mates)
        return primary

    seen = mapped = 0
    output = str(job.output / MAPPED)
    with pysam.AlignmentFile(output, "wb", header=genome.header, threads=job.threads) as bam:
        for reads in _batches(trimmed / TRIMMED, is_paired):
            for read in align(reads):
                bam.write(read)
                mapped += not read.is_unmapped
            seen += len(reads)
            if mapped < job.settings["min_mapped"] * seen:
                cause = f"only {mapped / seen:.1%} of the first {seen:,} reads map to the genome"
                raise InputError(
                    f"{cause}: are they of another organism?", job.settings["reads"][0]
                )
    return counts


def _flag_mates(first: pysam.AlignedSegment, second: pysam.AlignedSegment) -> None:
    """pybwa pairs reads, but leaves out the flags that say which is which and whether they fit."""
    forward = second if first.is_reverse else first
    is_proper = (
        not (first.is_unmapped or second.is_unmapped)
        and first.is_reverse != second.is_reverse
        and 0 < forward.template_length <= MAX_FRAGMENT
    )
    first.is_read1 = second.is_read2 = True
    first.is_proper_pair = second.is_proper_pair = is_proper


def _batches(path: Path, is_paired: bool) -> Iterator[list[pysam.FastxRecord]]:
    with pysam.FastxFile(str(path)) as file:
        while reads := list(islice(file, _BATCH)):
            # BWA needs one name for two mates, and cutadapt has seen to it that they are mates.
            for first, second in zip(reads[::2], reads[1::2], strict=True) if is_paired else ():
                second.name = first.name
            yield reads
