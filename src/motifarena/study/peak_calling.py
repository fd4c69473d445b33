"""The jobs that lead from sequenced reads to peaks. Each is named by its files and settings alone,
so an input that several experiments share is mapped once."""

import os
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.io.read_files import Mates, is_aligned, is_sequenced, libraries_of
from motifarena.results.versions import CALLING_VERSION
from motifarena.study.job import Job

if TYPE_CHECKING:
    from motifarena.study.plan import Study

BWA_SUFFIXES = (".amb", ".ann", ".bwt", ".pac", ".sa")


def needs_peaks(assay: str, paths: Sequence[Any]) -> bool:
    return "peaks" in ASSAYS[assay].contents and any(map(is_sequenced, paths))


def plan_peaks(study: "Study", name: str) -> Job:
    row = study.survey.rows[name]
    for file in (*row["paths"], *row["controls"]):
        if not is_sequenced(file):
            raise InputError(f"{name} starts from reads, so this must be FASTQ, BAM or CRAM", file)
    inputs = {os.path.realpath(file) for file in row["controls"]}
    own = [file for file in row["paths"] if os.path.realpath(file) not in inputs]
    if not own:
        raise InputError(f"is both the experiment {name} and its control", row["paths"][0])
    libraries = {
        role: [_filtering(study, runs, row["genome"]) for runs in libraries_of(files)]
        for role, files in {"replicates": own, "inputs": row["controls"]}.items()
    }
    settings: dict[str, Any] = {
        role: [job.name for job in jobs] for role, jobs in libraries.items()
    }
    settings["files"] = [own, row["controls"]]
    after = [job for jobs in libraries.values() for job in jobs]
    return _job(study, "peaks", name, settings, "qvalue", after=after, genomes=[row["genome"]])


def _filtering(study: "Study", runs: list[Mates], genome: str) -> Job:
    label = PurePath(runs[0][0]).name.split(".")[0]
    files = [file for mates in runs for file in mates]
    if is_aligned(files[0]):
        return _job(study, "filtered", label, {"reads": files}, "min_mapq", files, [genome])
    fasta = study.survey.files(study.config.genomes[genome])[0]
    theirs = [fasta + suffix for suffix in BWA_SUFFIXES]
    theirs = theirs if all(map(os.path.exists, theirs)) else []
    index = _job(study, "bwa", genome, {"given": theirs}, "", theirs, [genome])
    trimmed = _job(study, "trimmed", label, {"runs": runs}, "adapters", files)
    mapped = _job(study, "mapped", label, {"reads": files}, "min_mapped", after=[trimmed, index])
    return _job(study, "filtered", label, {"reads": files}, "min_mapq", (), [genome], [mapped])


def _job(
    study: "Study",
    folder: str,
    label: str,
    settings: dict[str, Any],
    key: str,
    files: Sequence[str] = (),
    genomes: Sequence[str] = (),
    after: Sequence[Job] = (),
) -> Job:
    """`key` is the one of the config's section that this step depends on."""
    settings = settings | study.config.reads.model_dump(mode="json", include={key})
    settings |= {"folders": [job.name for job in after], "version": CALLING_VERSION}
    return study.job(
        f"reads/{folder}", label[:60], settings, files=files, genomes=genomes, after=after
    )
