"""Cutting adapters and poor ends from reads, with cutadapt."""

import json
import shutil
from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.records import record_marker
from motifarena.reads.steps import Counts, run_program, step
from motifarena.study.job import Job

MIN_QUALITY = 20
MIN_LENGTH = 20
TRIMMED = "reads.fastq.gz"
"""Mates follow each other."""

_UNMATCHED = ("improperly paired", "do not match", "does not match", "more reads in")


@step
def trim(job: Job) -> Counts:
    runs, reads, kept, bases = job.settings["runs"], 0, 0, 0
    if len(set(map(len, runs))) > 1:
        raise InputError("has no mate, though another lane has", min(runs, key=len)[0])
    lane, report = job.output / "lane.fastq.gz", job.output / "cutadapt.json"
    with (job.output / TRIMMED).open("wb") as pooled:
        for mates in runs:
            _cutadapt(job, mates, lane, report)
            counts = json.loads(report.read_bytes())
            reads += counts["read_counts"]["input"] * len(mates)
            kept += counts["read_counts"]["output"] * len(mates)
            bases += counts["basepair_counts"]["output"]
            with lane.open("rb") as stream:
                shutil.copyfileobj(stream, pooled)
            lane.unlink()
    if not kept:
        cause = f"none of its {reads:,} reads has {MIN_LENGTH} good bases beside the adapter"
        raise InputError(cause, runs[0][0])
    return {"reads": reads, "trimmed": kept, "length": bases / kept, "paired": len(runs[0]) == 2}


def _cutadapt(job: Job, mates: list[str], output: Path, report: Path) -> None:
    for file in mates:
        if record_marker(file) != "@":
            raise InputError("is not FASTQ", file)
    flags = ["-a", "-A"][: len(mates)]
    options = [word for each in job.settings["adapters"] for flag in flags for word in (flag, each)]
    options += ["--overlap", 5, "--quality-cutoff", MIN_QUALITY, "--minimum-length", MIN_LENGTH]
    options += ["--cores", job.threads, "--compression-level", 1, "--json", report, "-o", output]
    options += ["--interleaved"] * (len(mates) == 2)
    files = [Path(file).absolute() for file in mates]
    if not (message := run_program(job, "cutadapt", "cutadapt", *options, *files)):
        return
    last = message.splitlines()[-1].removeprefix("cutadapt: error: ")
    if any(words in message for words in _UNMATCHED):
        cause = f"its reads are not the mates of those in {mates[-1]}"
        raise InputError(f"{cause} (name replicates rep1 and rep2): {last}", mates[0])
    raise InputError(f"is truncated or corrupt: {last}", " or ".join(mates))
