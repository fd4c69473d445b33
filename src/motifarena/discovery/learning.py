"""The stage's first job: motifs from each training part, and the held-out parts stored."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_summary, save_prepared
from motifarena.de_novo.search import Discovery, find_motifs
from motifarena.discovery.loci import PEAK_WIDTH, agreeing
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary, size_of
from motifarena.io.peaks import read_peaks
from motifarena.io.sources import expand
from motifarena.models.fitting.training_set import MIN_SEQUENCES, training_set_of
from motifarena.parallel import thread_map
from motifarena.results.folder import motif_table
from motifarena.results.tables import write_table
from motifarena.study.job import Job
from motifarena.study.parts import split_experiment
from motifarena.study.preparing import prepared_path
from motifarena.study.stages.discovery import DiscoverySettings

COLLECTION = "discovered"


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


def run(job: Job, batch: Path) -> None:
    """Write a batch's outcomes, its significant motifs if it has any, and its held-out parts."""
    results = thread_map(partial(_learn, job, batch), job.experiments, job.threads)
    write_table(pl.DataFrame([outcome for outcome, _ in results]), job.output / "outcomes.parquet")
    if found := [(outcome.experiment, each) for outcome, listed in results for each in listed]:
        write_table(_motif_table(found), job.output / "motifs.parquet")


def _learn(job: Job, batch: Path, experiment: Experiment) -> tuple[Outcome, list[Discovery]]:
    name, assay, prepared = experiment.name, experiment.assay, prepared_path(batch, experiment.name)
    settings, summary = _settings(job), load_summary(prepared)
    if summary.status != "ok":
        return Outcome(name, assay, message=summary.status), []
    if name in settings.agree_with and not summary.ranked_by:
        raise InputError(f"discovery.agree_with names {name}, which is not a list of peaks")
    choose = None
    if second_list := settings.agree_with.get(name):
        choose = partial(agreeing, others=read_peaks(expand(second_list), cache=job.cache).table)
    learnt, held_out, split_by = split_experiment(
        job, experiment, batch, width=PEAK_WIDTH, choose=choose
    )
    outcome = Outcome(name, assay, size_of(learnt), size_of(held_out), split_by)
    if learnt is None or held_out is None or outcome.held_out < MIN_SEQUENCES:
        return outcome._replace(message="too little data to both learn and test"), []
    path = prepared_path(job.output, name)
    save_prepared(Prepared(held_out, Summary("ok")), path)
    outcome = outcome._replace(file=path.name)
    protocol = ASSAYS[assay].settings.model_validate(job.settings["protocol"])
    try:
        found = find_motifs(
            training_set_of(learnt, protocol.top_fraction),
            **settings.model_dump(include={"motifs", "max_width", "pvalue"}),
            seed=job.settings["seed"],
            threads=1,
        )
    except InputError as error:
        return outcome._replace(message=str(error)), []
    found = [each for each in found if each.significant]
    return outcome._replace(message="" if found else "no significant motif"), found


def _settings(job: Job) -> DiscoverySettings:
    return DiscoverySettings.model_validate(job.settings["discovery"])


def _motif_table(found: list[tuple[str, Discovery]]) -> pl.DataFrame:
    motifs = [
        replace(each.motif, id=f"{experiment}.{each.motif.id}", collection=COLLECTION)
        for experiment, each in found
    ]
    return motif_table(motifs).with_columns(
        learnt_from=pl.Series([experiment for experiment, _ in found]),
        pvalue=pl.Series([each.pvalue for _, each in found]),
    )
