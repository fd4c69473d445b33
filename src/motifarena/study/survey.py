"""What a study's jobs are planned from: its config, its sheet, and where its files are."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.study.config import Config
from motifarena.study.config_file import ConfigFile
from motifarena.study.sheet import Sheet, inspect_sheet

ANNOTATION_KEYS = ("motif_genes", "families", "gene_aliases")


@dataclass
class Survey:
    """Taken once a run and stored, so that no cluster job reads the sheet or lists a folder."""

    config: Config
    missing_ok: bool = False
    """In a larger workflow, other rules may yet make the files."""
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Each experiment's fields as plain values, by name."""
    urls: dict[str, str] = field(default_factory=dict)
    """The URL of each file that is a download."""
    located: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        survey = cls(**stored)
        survey.config = Config.model_validate(stored["config"])
        return survey

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"config": self.config.as_dict()}

    def files(self, source: sources.Source) -> list[str]:
        """Those of one of the config's sources. A release of JASPAR has none."""
        parts = sources.file_parts(source)
        for part in parts:
            if part not in self.located:
                paths = sources.locate([part], missing_ok=self.missing_ok)
                if sources.is_url(part):
                    self.urls[str(paths[0])] = part
                self.located[part] = self._readable(paths)
        return list(dict.fromkeys(file for part in parts for file in self.located[part]))

    def has(self, source: sources.Source) -> bool:
        """Whether the survey found the files of one of the config's sources."""
        parts = sources.file_parts(source)
        return bool(sources.split(source)) and all(part in self.located for part in parts)

    def all_files(self) -> set[str]:
        lists = [*self.located.values(), *map(files_in_row, self.rows.values())]
        return {file for files in lists for file in files}

    def add(self, experiment: Experiment) -> None:
        genome = ASSAYS[experiment.assay].genome_of(experiment, self.config.genomes)
        self.rows[experiment.name] = vars(experiment) | {
            "genome": genome,
            "paths": self._readable(experiment.paths),
            "controls": self._readable(experiment.controls),
        }

    def _readable(self, paths: Iterable[Path]) -> list[str]:
        files = list(map(str, paths))
        for file in files:
            if not (os.access(file, os.R_OK) or self.missing_ok or file in self.urls):
                raise InputError("is a broken link, or may not be read", file)
        return files


def files_in_row(row: dict[str, Any]) -> list[str]:
    return [*row["paths"], *row["controls"]]


def take_survey(
    config: Config, file: ConfigFile, *, missing_ok: bool = False
) -> tuple[Survey, Sheet, list[InputError]]:
    """Read the sheet and find each file, without opening any; also gives every problem."""
    survey, problems = Survey(config, missing_ok), []
    for key, source in _named_sources(config):
        try:
            if len(survey.files(source)) != 1 and key[0] in {"genomes", "experiments"}:
                survey.located.pop(str(source), None)
                raise InputError("must be one file", str(source))
        except InputError as error:
            problems.append(file.error(f"{'.'.join(key)}: {error}", *key))
    for path in (Path(config.results), *Path(config.results).parents):
        if path.is_file():
            problems.append(InputError("is a file, and `results` needs a folder", path))
    if not survey.has(config.experiments):
        return survey, Sheet(), problems
    [path] = sources.expand(config.experiments)
    sheet = inspect_sheet(path, config.genomes, missing_ok=missing_ok)
    problems += sheet.problems
    survey.urls |= {str(download): url for download, url in sheet.urls.items()}
    for experiment in sorted(sheet.experiments, key=lambda each: (each.assay, each.name)):
        try:
            survey.add(experiment)
        except InputError as error:
            line = sheet.lines[experiment.name]
            problems.append(InputError(str(error), config.experiments, line))
    return survey, sheet, problems


def _named_sources(config: Config) -> Iterable[tuple[tuple[str, ...], sources.Source]]:
    yield from ((("motifs", name), source) for name, source in config.motifs.items())
    yield from ((("models", name), entry.sources) for name, entry in config.models.items())
    yield from ((("genomes", name), source) for name, source in config.genomes.items())
    yield from (((key,), getattr(config, key) or ()) for key in (*ANNOTATION_KEYS, "experiments"))
