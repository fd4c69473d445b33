"""Finding every problem of a study before it is run."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome, index_genome
from motifarena.genomics.prepared import Summary
from motifarena.genomics.read_ends import check_header
from motifarena.io import sources
from motifarena.io.files import StrPath
from motifarena.io.motifs.read import read_motifs
from motifarena.io.read_files import is_aligned, is_fastq, libraries_of
from motifarena.io.records import record_marker
from motifarena.io.scores import read_scores
from motifarena.models.files import load_model
from motifarena.parallel import Progress, thread_map
from motifarena.study.annotations import read_annotations
from motifarena.study.config import Config
from motifarena.study.config_file import ConfigFile
from motifarena.study.launch import run_study
from motifarena.study.peak_calling import needs_peaks
from motifarena.study.roster import Roster, roster_of
from motifarena.study.sheet import without_genes
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.survey import ANNOTATION_KEYS, Survey, files_in_row, take_survey
from motifarena.wording import first_few


@dataclass
class CheckResult:
    problems: list[InputError] = field(default_factory=list)
    """Each would stop the run or fail an experiment."""
    notes: list[str] = field(default_factory=list)
    """Experiments that would be skipped, or read in a way worth knowing."""
    read_as: dict[str, list[str]] = field(default_factory=dict)
    """Each way in which files were read, and the motif files or experiments that were read so."""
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
) -> CheckResult:
    """Read all that a run would. With `quick`, genomes and experiments need only exist."""
    file = ConfigFile.read(config)
    settings, problems = file.inspect()
    checked = CheckResult(problems)
    if settings is None:
        return checked
    survey, sheet, problems = take_survey(settings, file)
    checked.problems += problems
    _match_genes(survey, checked)
    if not checked.problems:
        checked.problems += _plan(config, settings)
    if not quick:
        for name, summary in _try_experiments(survey, checked, threads, progress).items():
            if summary.read_as:
                checked.read_as.setdefault(summary.read_as, []).append(name)
            if summary.status == "failed":
                cause = f"{name}: {summary.message}"
                checked.problems.append(InputError(cause, settings.experiments, sheet.lines[name]))
            elif summary.message:
                verb = " will be skipped" if summary.status == "skipped" else ""
                checked.notes.append(f"{name}{verb}: {summary.message}")
    return checked


def _match_genes(survey: Survey, checked: CheckResult) -> None:
    """Read the motifs and the annotations, and find the genes that no motif stands for."""
    motifs, roster = [], Roster({}, {})
    with checked.noting():
        roster = roster_of(survey)
    for name, entry in roster.collections.items():
        if entry.files and survey.has(entry.files):
            with checked.noting():
                motifs += read_motifs(entry.files, name, read_as=checked.read_as)
    for entry in roster.models.values():
        if (source := entry.files or entry.scores) and survey.has(source):
            for path in sources.expand(source):
                with checked.noting():
                    (load_model if entry.files else read_scores)(path)
    checked.motifs, checked.experiments = len(motifs), len(survey.rows)
    tables = [getattr(survey.config, key) or () for key in ANNOTATION_KEYS]
    found = [table if survey.has(table) else () for table in tables]
    annotations = read_annotations(*found, problems=checked.problems)
    known = {gene for motif in motifs for gene in annotations.genes_of(motif)}
    ids = {motif.id for motif in motifs}
    if motifs and (strays := sorted({motif for _, motif in annotations.motif_genes} - ids)):
        checked.notes.append(f"motif_genes: no collection has {first_few(strays, 5)}")
    experiments = {name: Experiment.from_row(row) for name, row in survey.rows.items()}
    if blank := [name for name, experiment in experiments.items() if not experiment.genes]:
        checked.notes.append(without_genes(blank))
    for name, experiment in experiments.items():
        genes = [gene for gene in annotations.resolve(experiment.genes) if gene not in known]
        if motifs and genes:
            checked.unmatched[name] = genes


def _plan(path: StrPath, config: Config) -> list[InputError]:
    """The rules look for the further stages' files, and for files that a result would replace."""
    has_results = Path(config.results).exists()
    if not has_results and not any(getattr(config, stage) for stage in FURTHER_STAGES):
        return []
    messages: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        elsewhere = [] if has_results else ["--config", f"results={scratch}"]
        outcome = run_study(path, 1, ["--list-rules", *elsewhere], tell=messages.append)
    return [] if outcome.succeeded else [InputError(messages[-1].removeprefix("error: "))]


def _try_experiments(
    survey: Survey, checked: CheckResult, threads: int | None, progress: Progress | None
) -> dict[str, Summary]:
    config, genomes = survey.config, {}
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch)
        for name, source in config.genomes.items():
            if survey.has(source):
                with checked.noting():
                    [path] = sources.expand(source)
                    index_genome(path, cache)
                    genomes[name] = path

        def prepare(experiment: Experiment) -> Summary:
            resources = Resources(config.seed, genomes.get(experiment.genome), cache)
            settings = config.protocol(experiment.assay)
            try:
                files = files_in_row(survey.rows[experiment.name])
                sources.expand([survey.urls[file] for file in files if file in survey.urls])
                if needs_peaks(experiment.assay, experiment.paths):
                    return _try_reads(experiment, resources)
                return ASSAYS[experiment.assay].prepare(experiment, settings, resources).summary
            except InputError as error:
                return Summary("failed", str(error))

        # The fault of a genome is not repeated for each of its experiments.
        ready = [
            Experiment.from_row(row)
            for row in survey.rows.values()
            if row["genome"] in {"", *genomes}
        ]
        summaries = thread_map(prepare, ready, threads, progress)
    return {each.name: summary for each, summary in zip(ready, summaries, strict=True)}


def _try_reads(experiment: Experiment, resources: Resources) -> Summary:
    """Mapping takes hours, so only the start of each file is looked at."""
    for file in (*experiment.paths, *experiment.controls):
        if is_aligned(file) and resources.genome:
            check_header(file, Genome(resources.genome, resources.cache))
        elif not is_fastq(file) or record_marker(file) != "@":
            raise InputError("is not FASTQ, BAM or CRAM, as the other files are", file)
    replicates = libraries_of(map(str, experiment.positive_paths))
    layouts = [
        "aligned" if is_aligned(mates[0]) else "paired" if mates[1:] else "single-end"
        for mates, *_ in replicates
    ]
    return Summary("ok", read_as=f"reads to call peaks from; replicates: {', '.join(layouts)}")
