"""What a study's jobs are planned from: its config, its sheet, and the state of its files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.study.config import Config
from motifarena.study.config_file import ConfigFile
from motifarena.study.digests import digest
from motifarena.study.overwrites import overwrites
from motifarena.study.sheet import Sheet, inspect_sheet

ANNOTATION_KEYS = ("motif_genes", "families", "gene_aliases")


@dataclass
class Survey:
    """Taken once a run and stored, so that no job reads the sheet or lists a folder again."""

    config: Config
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each experiment's fields as plain values, by name."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of each experiment's data: its files, its genome, and the cells that say how to read them."""
    urls: dict[str, list[str]] = field(default_factory=dict)
    """Of each experiment that has any."""
    fingerprints: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        rest = {name: value for name, value in stored.items() if name != "config"}
        return cls(Config.model_validate(stored["config"]), **rest)

    def as_dict(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return fields | {"config": self.config.as_dict()}

    @cached_property
    def experiments(self) -> dict[str, Experiment]:
        return {name: self.experiment(name) for name in self.rows}

    def experiment(self, name: str) -> Experiment:
        plain = Experiment(**self.rows[name])
        paths, controls = tuple(map(Path, plain.paths)), tuple(map(Path, plain.controls))
        return replace(plain, paths=paths, controls=controls, genes=tuple(plain.genes))

    def genome_path(self, name: str | None) -> Path | None:
        """Of the genome `name`; no name means the only one."""
        genomes = self.config.genomes
        only = next(iter(genomes)) if len(genomes) == 1 else ""
        source = genomes.get(name or only)
        return sources.locate(source)[0] if source else None

    def fingerprint(self, source: sources.Source) -> str:
        """Changes whenever a file of `source` does. A missing file is an error."""
        key = digest(source)
        if key not in self.fingerprints:
            self.fingerprints[key] = digest([_state_of(part) for part in sources.split(source)])
        return self.fingerprints[key]

    def has(self, source: sources.Source) -> bool:
        """Whether the survey found the files of one of the config's sources."""
        return bool(self.fingerprints.get(digest(source)))

    def add(self, experiment: Experiment, urls: dict[Path, str]) -> None:
        paths, controls = (
            [urls.get(path) or _file_state(path) for path in sorted(files)]
            for files in (experiment.paths, experiment.controls)
        )
        genome = self.config.genomes.get(experiment.genome, ())
        cells = experiment.flank5, experiment.flank3, experiment.select, experiment.control_select
        name = experiment.name
        self.digests[name] = digest(
            name, paths, controls, cells, experiment.options, self.fingerprint(genome)
        )
        self.rows[name] = vars(experiment) | {
            "paths": list(map(str, experiment.paths)),
            "controls": list(map(str, experiment.controls)),
        }
        if found := [urls[path] for path in experiment.paths + experiment.controls if path in urls]:
            self.urls[name] = found


def take_survey(config: Config, file: ConfigFile) -> tuple[Survey, Sheet, list[InputError]]:
    """Read the sheet and look at each file, without opening any; also gives every problem."""
    survey, problems = Survey(config), []
    for key, source in _named_sources(config):
        try:
            survey.fingerprint(source)
            if key[0] in {"genomes", "experiments"} and len(sources.locate(source)) != 1:
                raise InputError("must be one file", str(source))
        except InputError as error:
            problems.append(file.error(f"{'.'.join(key)}: {error}", *key))
            survey.fingerprints[digest(source)] = ""
    found = [source for _, source in _named_sources(config) if survey.has(source)]
    problems += overwrites(config, (path for each in found for path in sources.files_of(each)))
    if not survey.has(config.experiments):
        return survey, Sheet(), problems
    sheet = inspect_sheet(sources.expand(config.experiments)[0], config.genomes)
    problems += sheet.problems
    for experiment in sorted(sheet.experiments, key=lambda each: (each.assay, each.name)):
        try:
            survey.add(_with_genome(experiment, config), sheet.urls)
        except InputError as error:
            problems.append(
                InputError(str(error), config.experiments, sheet.lines[experiment.name])
            )
    return survey, sheet, problems


def _named_sources(config: Config) -> Iterable[tuple[tuple[str, ...], sources.Source]]:
    yield from ((("motifs", name), source) for name, source in config.motifs.items())
    yield from ((("genomes", name), source) for name, source in config.genomes.items())
    yield from (((key,), getattr(config, key) or ()) for key in (*ANNOTATION_KEYS, "experiments"))


def _with_genome(experiment: Experiment, config: Config) -> Experiment:
    genome = ASSAYS[experiment.assay].genome_of(experiment, config.genomes)
    return replace(experiment, genome=genome)


def _state_of(source: str) -> Any:
    if sources.is_release(source):
        return source, version("pyjaspar")
    if sources.is_url(source):
        return source
    return [_file_state(path) for path in sources.locate([source])]


def _file_state(path: Path) -> tuple[str, int, int]:
    if not os.access(path, os.R_OK):
        raise InputError("is a broken link, or may not be read", path)
    status = path.stat()
    return str(path), status.st_size, status.st_mtime_ns
