"""A job's settings file: the input that tells its command what to do, and Snakemake when.

It is written once, under a name that holds a digest of its content, so planning another config
disturbs nothing. It is written again only to make Snakemake redo a job whose files have changed.
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.io.checksums import if_unchanged
from motifarena.io.files import write_text
from motifarena.io.sources import locate
from motifarena.results.provenance import Provenance, record_name

if TYPE_CHECKING:
    from motifarena.genomics.genome import IndexedFasta

SETTINGS, PROVENANCE = ".settings.json", ".provenance.json"
PEAKS, REFUSED = "peaks.narrowPeak", "refused.txt"
"""In the folder of a job that calls peaks: the peaks, or else what is wrong with the reads."""
FAILED = "failed"
"""A file in a job's folder: a user's program has failed there, and is to be tried again."""


@dataclass
class Job:
    results: Path
    name: str
    """Its path in the results, less any suffix, such as `work/prepared/pbm/Max-5d41402abc`."""
    settings: dict[str, Any]
    files: list[str] = field(default_factory=list)
    """Those of the user's that it reads."""
    genomes: dict[str, list[str]] = field(default_factory=dict)
    """Each genome's FASTA file, and the name of the job that indexes it."""
    step: str = ""
    """Of a job that writes results, whose names are fixed. Any other writes under its own name."""
    after: list[str] = field(default_factory=list)
    """The records of the jobs whose files it reads."""
    is_forced: bool = False
    output: Path = field(default_factory=Path)
    """While it runs, where it should write."""
    threads: int = 1

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            stored = json.loads(Path(path).read_bytes())["job"]
            return cls(Path(path).parents[stored["name"].count("/")], **stored)
        except (ValueError, LookupError, TypeError):
            raise InputError(
                "is not a job's settings file in its place in the results", path
            ) from None

    @property
    def experiments(self) -> list[Experiment]:
        """One that starts from reads has the peaks that were called as its file."""
        listed, called = map(Experiment.from_row, self.settings["experiments"]), self.called
        return [
            replace(each, paths=(called[each.name] / PEAKS,), controls=())
            if each.name in called
            else each
            for each in listed
        ]

    @property
    def called(self) -> dict[str, Path]:
        """The folder of each of its experiments that starts from reads."""
        return {name: self.results / job for name, job in self.settings.get("called", {}).items()}

    @property
    def folders(self) -> list[Path]:
        """Those of the earlier steps from reads to peaks that it reads."""
        return [self.results / job for job in self.settings.get("folders", ())]

    def log(self, message: str) -> None:
        print(message, file=sys.stderr)

    @property
    def path(self) -> str:
        """Of a job that writes under its own name: its folder, or its file less the suffix."""
        return f"{self.results}/{self.name}"

    @property
    def settings_file(self) -> str:
        return self.path + SETTINGS

    @property
    def record_name(self) -> str:
        return record_name(self.step) if self.step else self.name + PROVENANCE

    @property
    def inputs(self) -> list[str]:
        """Snakemake would take braces for wildcards. The record still covers such a file."""
        return [file for file in self.files if "{" not in file]

    @property
    def indexes(self) -> list[str]:
        return [f"{self.results}/{name}" for _, name in self.genomes.values()]

    @property
    def sites(self) -> list[Path]:
        """The folders of the best sites that it reads."""
        return [self.results / name for name in self.settings.get("best_sites", ())]

    @property
    def cache(self) -> Path:
        return self.results / "work" / "indexes"

    def genome(self, name: str | None = None) -> "IndexedFasta":
        """No name means the job's only one."""
        from motifarena.genomics.genome import IndexedFasta

        fasta, index = self.genomes[name or next(iter(self.genomes))]
        return IndexedFasta(Path(fasta), self.results / index / "genome.fa.fai")

    def resources(self, experiment: Experiment) -> Resources:
        genome = self.genome(experiment.genome) if experiment.genome else None
        return Resources(self.settings["seed"] or 0, genome, self.cache)

    def files_read(self) -> Iterator[str]:
        """A rule of the user's may have made a folder where the plan saw only a name."""
        for file in self.files:
            yield from map(str, locate(Path(file))) if os.path.isdir(file) else [file]

    def write_settings(self) -> None:
        kept = "name", "settings", "files", "genomes", "step", "after"
        stored: dict[str, Any] = {"job": {key: getattr(self, key) for key in kept}}
        if cause := "it was asked for" if self.is_forced else self._outdated():
            # Snakemake passes over a small input that is newer but has the same content.
            stored |= {"outdated": cause, "noticed": time.time()}
        elif self._is_stored():
            return
        write_text(self.settings_file, json.dumps(stored))

    def _is_stored(self) -> bool:
        """The name's digest covers all but the files that a glob or folder holds."""
        try:
            return self.load(self.settings_file).files == self.files
        except (FileNotFoundError, InputError):
            return False

    def _outdated(self) -> str:
        """Why the job must be done again, if it has been done."""
        path = self.results / self.record_name
        record = Provenance.load(path)
        if record.settings != self.name:
            done = self.step or any(map(os.path.exists, (self.path, f"{self.path}.parquet")))
            return "it has not finished with these settings" if done else ""
        # When such a job fails, Snakemake puts its old files back with new times.
        for name in self.after if self.step else ():
            if record.after.get(name) != Provenance.load(self.results / name).content:
                return f"{name} has changed"
        if record.read.keys() != set(self.files_read()):
            return "it reads other files"
        return self._changed_file(record, path)

    def _changed_file(self, record: Provenance, path: Path) -> str:
        # Work files are large, and not for editing: only one that is cut short is looked for.
        for name, state in () if self.step else record.written.items():
            file = path.parent / name
            if file.exists() and file.stat().st_size != state.size:
                return f"{file} has changed"
        watched = [("", record.read), (str(self.results), record.written if self.step else {})]
        restamped = False
        for folder, states in watched:
            for name, earlier in states.items():
                if (present := if_unchanged(os.path.join(folder, name), earlier)) is None:
                    return f"{name} has changed"
                states[name], restamped = present, restamped or present != earlier
        if restamped:  # So that a copied file is read only once.
            record.save(path)
        return ""
