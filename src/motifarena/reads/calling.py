"""Calling peaks with MACS3, and keeping those that the replicates agree on."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.intervals import IntervalSet, Spans, merge
from motifarena.genomics.read_ends import USUAL_FRAGMENT, ReadEnds, read_ends
from motifarena.genomics.sequences import UNKNOWN
from motifarena.io.alignments import open_alignments
from motifarena.io.read_files import libraries_of
from motifarena.reads.filtering import FILTERED
from motifarena.reads.steps import Counts, counts_in, run_program, step
from motifarena.study.job import PEAKS, Job

_NARROW_PEAK = dict.fromkeys(
    ["sequence", "start", "end", "name", "score", "strand", "signal", "p", "q", "summit"], pl.String
) | {"start": pl.Int64, "end": pl.Int64}


@step
def call_peaks(job: Job) -> Counts:
    """Of the pooled replicates, where more than half of them have a peak by themselves."""
    genome = Genome(job.genome())
    replicates, inputs = (
        [job.results / name for name in job.settings[role]] for role in ("replicates", "inputs")
    )
    for files, libraries in zip(job.settings["files"], (replicates, inputs), strict=True):
        if len(libraries_of(files)) < len(libraries):
            raise InputError("its mates were made after the run was planned: run again", files[0])
    reads = [read_ends([folder / FILTERED], genome) for folder in replicates]
    lengths = [each.fragment_length() for each in reads]
    fragment = int(np.median([length for length in lengths if length] or [USUAL_FRAGMENT]))
    is_paired = all(counts_in(folder)["paired"] for folder in job.folders)
    options = ["--format", "BAMPE" if is_paired else "BAM", "--nomodel", "--extsize", fragment]
    options += ["--tsize", _read_length(replicates[0] / FILTERED)]
    options += ["--gsize", _known_bases(genome), "--qvalue", job.settings["qvalue"]]
    options += ["--control", *(folder / FILTERED for folder in inputs)] if inputs else []

    peaks = pooled = _macs3(job, replicates, options)
    alone = [_macs3(job, [each], options) for each in replicates] if replicates[1:] else [pooled]
    if len(pooled):
        places = pooled["sequence"], pooled["start"].to_numpy(), pooled["end"].to_numpy()
        votes = [IntervalSet(each).overlaps(*places) for each in alone if len(each)]
        peaks = pooled.filter(np.sum([np.zeros(len(pooled)), *votes], axis=0) > len(alone) / 2)
    peaks.write_csv(job.output / PEAKS, separator="\t", include_header=False)
    found = [
        {
            "fragment": length,
            "peaks": len(own),
            "in_peaks": _share_in(peaks, ends, fragment, genome),
        }
        for length, own, ends in zip(lengths, alone, reads, strict=True)
    ]
    libraries = [
        counts_in(folder) | {"role": "ChIP"} | own
        for folder, own in zip(replicates, found, strict=True)
    ] + [counts_in(folder) | {"role": "input"} for folder in inputs]
    return {"peaks_used": len(peaks), "libraries": libraries}


def _macs3(job: Job, libraries: list[Path], options: Sequence[object]) -> pl.DataFrame:
    with TemporaryDirectory(dir=job.output) as scratch:
        files = [folder / FILTERED for folder in libraries]
        where = ["--name", "macs3", "--outdir", scratch, "--tempdir", scratch]
        words = ["callpeak", "--treatment", *files, "--keep-dup", "all", *options, *where]
        if message := run_program(job, "MACS3", "macs3", *words):
            raise InputError(f"MACS3 could call no peaks: {message.splitlines()[-1]}")
        return pl.read_csv(
            Path(scratch, "macs3_peaks.narrowPeak").read_bytes(),
            separator="\t",
            has_header=False,
            schema=_NARROW_PEAK,
            raise_if_empty=False,
        )


def _read_length(bam: Path) -> int:
    """MACS3 would count bases, and those of a CRAM file have not been kept."""
    with open_alignments(bam) as file:
        return int(np.median([read.infer_query_length() or 0 for read in islice(file, 1000)]))


def _known_bases(genome: Genome) -> int:
    return sum(
        int((genome.fetch(name, 0, n) != UNKNOWN).sum()) for name, n in genome.lengths.items()
    )


def _share_in(peaks: pl.DataFrame, reads: ReadEnds, fragment: int, genome: Genome) -> float:
    """Of the reads, by the middles of their fragments."""
    origins = np.array([genome.origins[name] for name in peaks["sequence"]], np.int64)
    spans, _ = merge(Spans(origins + peaks["start"].to_numpy(), origins + peaks["end"].to_numpy()))
    middles = reads.plus + fragment // 2, reads.minus - fragment // 2
    inside = (each.searchsorted(spans.ends) - each.searchsorted(spans.starts) for each in middles)
    return sum(int(each.sum()) for each in inside) / reads.kept
