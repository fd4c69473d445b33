"""Refining one gene of a finished study, with no workflow."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.models.motif import Motif
from motifarena.refinement.gene import Refinement
from motifarena.refinement.plan import gene_settings
from motifarena.refinement.stage import refine_by_settings, starts_of
from motifarena.refinement.tables import write_gene, write_study
from motifarena.results.folder import Results
from motifarena.study.last_run import read_last_run
from motifarena.study.scored import Scored
from motifarena.study.stages.refinement import RefinementSettings
from motifarena.study.survey import Survey


def refine(
    gene: str, results: StrPath = "results", *, start: MotifSource | None = None, **keys: Any
) -> Refinement:
    """Fit a gene's models to the training part of its experiments, and test them on the rest.

    It begins with the study's motif for the gene, or else with the one motif in `start`. `keys`
    replace those of the config's `refinement` section.
    """
    study = Results(results)
    study.check_finished()
    if not (last_run := read_last_run(study.folder)):
        raise InputError("does not say where its experiments are: run its study again", results)
    survey = Survey.from_dict(last_run["survey"])
    starts = {name.upper(): each for name, each in starts_of(study).items()}
    if gene.upper() not in starts:
        raise InputError(f"has no scored peaks, reads or probes of the gene {gene!r}", results)
    chosen, config = starts[gene.upper()], survey.config
    rows = list(map(Scored(study.folder).experiment, chosen["names"]))
    settings = RefinementSettings.checked(**dict(config.refinement or {}) | keys)
    used = chosen | gene_settings(config, {row.assay for row in rows}, settings)
    return refine_by_settings(
        used,
        rows,
        study.table("motifs"),
        partial(_resources, survey),
        None if start is None else _only_matrix(start),
    )


def write_refinement(found: Refinement, folder: StrPath) -> None:
    """Write for one gene the files that the stage writes for all."""
    library = [replace(found.start, name=found.gene)] if found.start else []
    with TemporaryDirectory() as scratch:
        write_gene(found, Path(scratch))
        write_study([Path(scratch)], library, Path(folder), {})


def _resources(survey: Survey, experiment: Experiment) -> Resources:
    genome = experiment.genome and survey.files(survey.config.genomes[experiment.genome])[0]
    return Resources(survey.config.seed, genome or None)


def _only_matrix(source: MotifSource) -> Motif:
    motifs = as_motifs(source)
    if [motif.kind for motif in motifs] != ["pwm"]:
        raise InputError("the start must be one matrix of bases, in a file of its own")
    return motifs[0]
