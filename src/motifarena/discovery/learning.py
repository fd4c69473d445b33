"""The stage's first job: motifs from one side of each experiment, and the other side put by."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from motifarena.assays import chipseq
from motifarena.assays.store import load_summary, save_prepared
from motifarena.discovery.loci import PEAK_WIDTH, agreeing
from motifarena.discovery.search import Discovery, find_motifs
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast, Intensities, Prepared, Summary
from motifarena.genomics.splits import SplitPart
from motifarena.io.peaks import read_peaks
from motifarena.io.sources import expand
from motifarena.models.fitting.training_set import MIN_SEQUENCES, training_set_of
from motifarena.parallel import thread_map
from motifarena.results.folder import motif_table
from motifarena.results.tables import write_table
from motifarena.study.job import Job
from motifarena.study.stages.discovery import DiscoverySettings

COLLECTION = "discovered"

Data = Contrast | Intensities


class Outcome(NamedTuple):
    experiment: str
    assay: str
    learnt: int = 0
    held_out: int = 0
    split_by: str = ""
    """Two experiments of an assay hold out the same data only if this is the same."""
    file: str = ""
    """The name of the stored held-out part, if there is one."""
    message: str = ""


def run(job: Job) -> list[Path]:
    """Write a batch's outcomes, its significant motifs if it has any, and its held-out parts."""
    results = thread_map(partial(_learn, job), job.argument[1], job.threads)
    outcomes = [outcome for outcome, _ in results]
    tables = {job.scratch(".outcomes.parquet"): pl.DataFrame(outcomes)}
    if found := [(outcome.experiment, each) for outcome, listed in results for each in listed]:
        tables[job.scratch(".motifs.parquet")] = _motif_table(found)
    for path, table in tables.items():
        write_table(table, path)
    return [*tables, *(job.scratch("").with_name(each.file) for each in outcomes if each.file)]


def _learn(job: Job, name: str) -> tuple[Outcome, list[Discovery]]:
    assay, batch = job.argument
    settings, summary = _settings(job), load_summary(job.prepared_path(name))
    if summary.status != "ok":
        return Outcome(name, assay, message=summary.status), []
    if name in settings.agree_with and not summary.ranked_by:
        raise InputError(f"discovery.agree_with names {name}, which is not a list of peaks")
    learnt, held_out, split_by = (_split_peaks if summary.ranked_by else _split)(job, name)
    outcome = Outcome(name, assay, _size(learnt), _size(held_out), split_by)
    if learnt is None or held_out is None or outcome.held_out < MIN_SEQUENCES:
        return outcome._replace(message="too little data to both learn and judge"), []
    path = job.scratch(f".{batch.index(name)}.npz")
    save_prepared(Prepared(held_out, Summary("ok")), path)
    outcome = outcome._replace(file=path.name)
    try:
        found = find_motifs(
            training_set_of(learnt, job.config.protocol(assay)),
            **settings.model_dump(include={"motifs", "max_width", "pvalue"}),
            seed=job.config.seed,
            threads=1,
        )
    except InputError as error:
        return outcome._replace(message=str(error)), []
    found = [each for each in found if each.significant]
    return outcome._replace(message="" if found else "no significant motif"), found


def _split(job: Job, name: str) -> tuple[Data | None, Data | None, str]:
    """By sequence. Regions given as FASTA may overlap another experiment's without being equal."""
    data = job.prepared(name)
    learnt, held_out = (side.data(data) if data else None for side in _sides(job))
    return learnt, held_out, f"regions of {name}" if job.argument[0] == "chipseq" else "sequence"


def _split_peaks(job: Job, name: str) -> tuple[Data | None, Data | None, str]:
    """The peaks that the benchmark uses, by their loci."""
    experiment = job.survey.experiment(name)
    protocol = job.config.protocol(experiment.assay).for_experiment(experiment)
    assert isinstance(protocol, chipseq.ChipseqSettings)
    reach = max(protocol.width, PEAK_WIDTH) // 2 + 1 + max(map(abs, protocol.shifts))
    second_list = _settings(job).agree_with.get(name)

    def prepare(side: SplitPart) -> Data | None:
        def choose(peaks: pl.DataFrame) -> pl.DataFrame:
            peaks = side.peaks(peaks.head(protocol.top_peaks), reach)
            if side.is_held_out or not second_list:
                return peaks
            return agreeing(peaks, read_peaks(expand(second_list), cache=job.work.cache).table)

        width = protocol.width if side.is_held_out else PEAK_WIDTH
        # The whole list has passed these checks already.
        lenient = {"width": width, "min_peaks": 1, "max_dropped": 1, "metrics": ()}
        return (
            chipseq.ChipSeq()
            .read(
                experiment,
                protocol.model_copy(update=lenient),
                job.resources(experiment),
                choose=choose,
                choose_controls=partial(side.peaks, reach=reach),
            )
            .data
        )

    learnt, held_out = map(prepare, _sides(job))
    return learnt, held_out, f"loci of {experiment.genome}"


def _sides(job: Job) -> list[SplitPart]:
    return [SplitPart(held, _settings(job).held_out, job.config.seed) for held in (False, True)]


def _settings(job: Job) -> DiscoverySettings:
    return job.config.discovery or DiscoverySettings()


def _size(data: Data | None) -> int:
    if data is None:
        return 0
    return len(data.positives if isinstance(data, Contrast) else data.probes)


def _motif_table(found: list[tuple[str, Discovery]]) -> pl.DataFrame:
    motifs = [
        replace(each.motif, id=f"{experiment}.{each.motif.id}", collection=COLLECTION)
        for experiment, each in found
    ]
    return motif_table(motifs).with_columns(
        learnt_from=pl.Series([experiment for experiment, _ in found]),
        pvalue=pl.Series([each.pvalue for _, each in found]),
    )
