"""What the rules need to know of a study: its jobs' settings files, and the results' names."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from motifarena import __version__
from motifarena.errors import InputError
from motifarena.results.provenance import record_name
from motifarena.results.publishing import owned_files, refuse_foreign
from motifarena.study.digests import labelled
from motifarena.study.job import Job
from motifarena.study.peak_calling import needs_peaks, plan_peaks
from motifarena.study.survey import Survey, files_in_row


class Study:
    def __init__(
        self, survey: Survey, *, redo: Sequence[str] = (), is_submitted: bool = False
    ) -> None:
        if unknown := [name for name in redo if name not in survey.rows]:
            raise InputError(f"redo: the sheet has no experiment {unknown[0]!r}")
        self.redo = set(redo)
        self.survey, self.config = survey, survey.config
        self.is_submitted = is_submitted
        """On a cluster's node, where the run has planned and checked everything already."""
        self.results = Path(self.config.results)
        self.jobs: dict[str, Job] = {}
        self.steps: list[str] = []
        """Of the jobs that write results."""
        self.outputs: list[str] = []
        """The names of the results, so far."""

    @cached_property
    def peaks(self) -> dict[str, Job]:
        """The job that calls the peaks of each experiment that starts from reads."""
        rows = self.survey.rows
        names = (name for name, row in rows.items() if needs_peaks(row["assay"], row["paths"]))
        return {name: plan_peaks(self, name) for name in names}

    def job(
        self,
        folder: str,
        label: str,
        settings: dict[str, Any],
        *,
        files: Iterable[str] = (),
        genomes: Iterable[str] = (),
        after: Sequence[Job | str] = (),
    ) -> Job:
        """Plan a job that writes for later ones, `after` some jobs or named steps.

        Other settings, or other jobs before it, give it another name.
        """
        indexes = {name: self._index(name) for name in sorted(set(genomes))}
        found = {name: [job.files[0], job.name] for name, job in indexes.items()}
        records = [
            record_name(each) if isinstance(each, str) else each.record_name
            for each in (*after, *indexes.values())
        ]
        name = f"work/{folder}/{labelled(label, settings, records)}"
        job = Job(self.results, name, settings, list(dict.fromkeys(files)), found, after=records)
        return self.jobs.setdefault(name, job)

    def job_on(
        self,
        names: Sequence[str],
        folder: str,
        settings: dict[str, Any],
        files: Iterable[str] = (),
        after: Sequence[Job] = (),
        label: str = "",
    ) -> Job:
        """Plan a job that reads some experiments' files, whatever their genes and notes."""
        blank: dict[str, Any] = {"genes": [], "extra": {}}
        rows = [self.survey.rows[name] | blank for name in names]
        called = {name: self.peaks[name] for name in names if name in self.peaks}
        if called:
            settings = settings | {"called": {name: job.name for name, job in called.items()}}
        direct = [row for row in rows if row["name"] not in called]
        job = self.job(
            folder,
            label or (PurePosixPath(after[0].name).name if after else names[0][:60]),
            settings | {"experiments": rows},
            files=[*(file for row in direct for file in files_in_row(row)), *files],
            genomes=[row["genome"] for row in rows if row["genome"]],
            after=[*after, *called.values()],
        )
        job.is_forced = not self.redo.isdisjoint(names)
        return job

    def step(
        self,
        name: str,
        settings: dict[str, Any] | None = None,
        *,
        after: Sequence[Job | str] = ("tables",),
        **reads: Iterable[str],
    ) -> Job:
        """Plan a job that writes results. These are made anew by each release."""
        settings = {**(settings or {}), "release": __version__}
        job = self.job("results", name, settings, after=after, **reads)
        job.step = name
        if name not in self.steps:
            self.steps.append(name)
        return job

    def sections(self, *keys: str) -> dict[str, Any]:
        return self.config.model_dump(mode="json", include=set(keys))

    def names_by_assay(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name, row in self.survey.rows.items():
            names[row["assay"]].append(name)
        return names

    def genome(self, name: str | None) -> str:
        """A stage's genome; no name means the only one."""
        genomes = self.config.genomes
        if not name and len(genomes) == 1:
            return next(iter(genomes))
        if name not in genomes:
            raise InputError(f"name one of the config's genomes ({', '.join(genomes) or 'none'})")
        return name

    def declare(self, *names: str) -> list[str]:
        """The paths of some results, noted so that no file of the user's is lost to them."""
        self.outputs += names
        return [str(self.results / name) for name in names]

    def finish_planning(self) -> None:
        if not self.is_submitted:
            self._check_outputs()
        self.write_settings(self.jobs.values())

    def write_settings(self, jobs: Iterable[Job]) -> None:
        for job in () if self.is_submitted else jobs:
            job.write_settings()

    def _check_outputs(self) -> None:
        """Stop a run that would destroy one of its inputs, or any other file of the user's."""
        owned = owned_files(self.results)
        replaced = {_identity(self.results / name) for name in (*owned, *self.outputs)} - {None}
        for file in sorted(self.survey.all_files()) if replaced else ():
            if _identity(file) in replaced:
                raise InputError("this run would overwrite it: copy it out of the results", file)
        refuse_foreign(self.results, self.outputs, owned)

    def _index(self, genome: str) -> Job:
        files = self.survey.files(self.config.genomes[genome])
        return self.job("genomes", genome, {"fasta": files[0]}, files=files)


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino
