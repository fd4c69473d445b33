"""Finding every problem of a study before it is run."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.genomics.genome import index_genome
from motifarena.genomics.prepared import Summary
from motifarena.io import sources
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import read_motifs
from motifarena.parallel import Progress, thread_map
from motifarena.study.annotations import read_annotations
from motifarena.study.config_file import ConfigFile
from motifarena.study.launch import run_study
from motifarena.study.sheet import without_genes
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.survey import ANNOTATION_KEYS, Survey, take_survey
from motifarena.study.work import Work
from motifarena.wording import first_few


@dataclass
class Findings:
    problems: list[InputError] = field(default_factory=list)
    """Each would stop the run or fail an experiment."""
    notes: list[str] = field(default_factory=list)
    """Experiments that would be skipped, or read in a way worth knowing."""
    unmatched: dict[str, list[str]] = field(default_factory=dict)
    """The experiments that have genes with no motif, and those genes."""
    motifs: int = 0
    experiments: int = 0

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(error)


def check_study(
    config: StrPath,
    *,
    quick: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Read all that a run would. With `quick`, genomes and experiments need only exist."""
    file = ConfigFile.read(config)
    settings, problems = file.inspect()
    findings = Findings(problems)
    if settings is None:
        return findings
    survey, sheet, problems = take_survey(settings, file)
    findings.problems += problems
    _match_genes(survey, findings)
    if not findings.problems and any(getattr(settings, stage) for stage in FURTHER_STAGES):
        findings.problems += _plan_stages(config)
    if not quick:
        for name, summary in _try_experiments(survey, findings, threads, progress).items():
            if summary.status == "failed":
                cause = f"{name}: {summary.message}"
                findings.problems.append(InputError(cause, settings.experiments, sheet.lines[name]))
            elif summary.message:
                verb = " will be skipped" if summary.status == "skipped" else ""
                findings.notes.append(f"{name}{verb}: {summary.message}")
    return findings


def _match_genes(survey: Survey, findings: Findings) -> None:
    """Read the motifs and the annotations, and find the genes that no motif stands for."""
    motifs = []
    for name, source in survey.config.motifs.items():
        if survey.has(source):
            with findings.noting():
                motifs += read_motifs(source, name)
    findings.motifs, findings.experiments = len(motifs), len(survey.rows)
    tables = [getattr(survey.config, key) or () for key in ANNOTATION_KEYS]
    found = [table if survey.has(table) else () for table in tables]
    annotations = read_annotations(*found, problems=findings.problems)
    known = {gene for motif in motifs for gene in annotations.genes_of(motif)}
    ids = {motif.id for motif in motifs}
    if motifs and (strays := sorted({motif for _, motif in annotations.motif_genes} - ids)):
        findings.notes.append(f"motif_genes: no collection has {first_few(strays, 5)}")
    if blank := [name for name, experiment in survey.experiments.items() if not experiment.genes]:
        findings.notes.append(without_genes(blank))
    for name, experiment in survey.experiments.items():
        genes = [gene for gene in annotations.resolve(experiment.genes) if gene not in known]
        if motifs and genes:
            findings.unmatched[name] = genes


def _plan_stages(config: StrPath) -> list[InputError]:
    """The further stages look for their own files as their rules are read."""
    messages: list[str] = []
    outcome = run_study(config, 1, ["--dry-run"], tell=messages.append)
    return [] if outcome.succeeded else [InputError(messages[-1].removeprefix("error: "))]


def _try_experiments(
    survey: Survey, findings: Findings, threads: int | None, progress: Progress | None
) -> dict[str, Summary]:
    config, genomes = survey.config, {}
    with tempfile.TemporaryDirectory() as scratch:
        indexes = Work(config.results).cache
        cache = indexes if indexes.is_dir() else Path(scratch)
        for name, source in config.genomes.items():
            if survey.has(source):
                with findings.noting():
                    [path] = sources.expand(source)
                    index_genome(path, cache)
                    genomes[name] = path

        def prepare(experiment: Experiment) -> Summary:
            resources = Resources(config.seed, genomes.get(experiment.genome), cache)
            settings = config.protocol(experiment.assay)
            try:
                sources.expand(survey.urls.get(experiment.name, ()))
                return ASSAYS[experiment.assay].prepare(experiment, settings, resources).summary
            except InputError as error:
                return Summary("failed", str(error))

        # The fault of a genome is not repeated for each of its experiments.
        ready = [each for each in survey.experiments.values() if each.genome in {"", *genomes}]
        summaries = thread_map(prepare, ready, threads, progress)
    return {each.name: summary for each, summary in zip(ready, summaries, strict=True)}
