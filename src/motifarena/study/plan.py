"""The plan of jobs. Each is named by a digest of all that determines its output."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from motifarena import __version__
from motifarena.assays.experiment import Experiment
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.study.digests import cut_batches, digest
from motifarena.study.survey import Survey
from motifarena.study.work import Call, Work


class Batch(NamedTuple):
    assay: str
    names: list[str]


class Task(NamedTuple):
    """One of a step's jobs, before it is planned."""

    argument: Any = None
    """Plain values, which the job gets as `job.argument`."""
    after: Sequence["Step | str"] = ()
    """The steps, or the digests of single jobs, whose files it reads."""
    uses: Any = None
    """Whatever else determines its output."""


@dataclass
class Step:
    """The jobs of one rule, with what the rule's directives need."""

    study: "Study"
    name: str
    digests: list[str]
    publishes: bool

    @property
    def receipt(self) -> str:
        return self.study.work.receipt(self.name, "{digest}", self.publishes)

    @property
    def log(self) -> str:
        return self.study.work.log(self.name, "{digest}")

    def inputs(self, wildcards: Any) -> list[str]:
        return list(map(self.study.receipt, self.study.calls[wildcards.digest].after))

    def command(self, wildcards: Any, threads: int) -> list[str]:
        """Taking `threads` also tells Snakemake that a change here is no reason to rerun."""
        runner = [sys.executable, "-P", "-m", "motifarena.study.runner"]
        return [*runner, self.study.config.results, wildcards.digest, str(threads)]


class Study:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.config = survey.config
        self.work = Work(self.config.results)
        self.steps: dict[str, Step] = {}
        self.calls: dict[str, Call] = {}
        by_assay = defaultdict(list)
        for name, row in survey.rows.items():
            by_assay[row["assay"]].append(name)
        self.batches = [
            Batch(assay, batch)
            for assay, names in by_assay.items()
            for batch in cut_batches(names, getattr(self.config.batch_sizes, assay))
        ]
        self._batch_numbers = {
            name: number for number, batch in enumerate(self.batches) for name in batch.names
        }

    @property
    def experiments(self) -> dict[str, Experiment]:
        return self.survey.experiments

    @property
    def published(self) -> list[Step]:
        """The steps so far that write results."""
        return [step for step in self.steps.values() if step.publishes]

    @property
    def targets(self) -> list[str]:
        return [self.receipt(step.digests[0]) for step in self.published]

    def step(
        self, name: str, function: str, after: Sequence[Step | str] = (), uses: Any = None
    ) -> Step:
        """Plan one job that writes results. These are made anew by each release."""
        return self._add(name, function, [Task(None, after, (uses, __version__))], publishes=True)

    def scatter(self, name: str, function: str, tasks: Iterable[Task]) -> Step:
        """Plan jobs that write files for later steps. One runs only if such a step needs it."""
        return self._add(name, function, tasks, publishes=False)

    def receipt(self, job: str) -> str:
        call = self.calls[job]
        return self.work.receipt(call.step, job, call.publishes)

    def fingerprint(self, source: sources.Source) -> str:
        return self.survey.fingerprint(source)

    def prepare_job(self, experiment: str) -> str:
        return self.steps["prepare"].digests[self._batch_numbers[experiment]]

    def genome_job(self, name: str | None = None) -> str:
        """The job that indexes a genome; no name means the only one."""
        jobs = dict(zip(self.config.genomes, self.steps["genome"].digests, strict=True))
        if not name and len(jobs) == 1:
            return next(iter(jobs.values()))
        if name not in jobs:
            raise InputError(f"name one of the config's genomes ({', '.join(jobs) or 'none'})")
        return jobs[name]

    def _add(self, name: str, function: str, tasks: Iterable[Task], publishes: bool) -> Step:
        step = self.steps[name] = Step(self, name, [], publishes)
        for task in tasks:
            jobs = ([each] if isinstance(each, str) else each.digests for each in task.after)
            after = list(dict.fromkeys(job for each in jobs for job in each))
            step.digests.append(digest(name, task.argument, after, task.uses))
            self.calls[step.digests[-1]] = Call(name, function, task.argument, after, publishes)
        return step


def growing(amount: float) -> Callable[[Any, int], int]:
    """A rule's memory or run time, doubled at each retry."""
    return lambda wildcards, attempt: round(amount * 2 ** (attempt - 1))
