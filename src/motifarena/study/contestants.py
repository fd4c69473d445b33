"""The steps that lead from models that are no matrices to shards, and their rows in the tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.experiment import Experiment
from motifarena.assays.registry import ASSAYS
from motifarena.assays.store import load_prepared, load_summary
from motifarena.errors import InputError
from motifarena.io import sources
from motifarena.io.files import write_text
from motifarena.io.motifs.names import named_genes
from motifarena.io.scores import read_scores
from motifarena.models.contestants import Contestant, failing, stored_contestants
from motifarena.models.external import Command, Imported, blinded, identified
from motifarena.models.function import Functions
from motifarena.results.folder import FAILURE_SCHEMA, NOT_SCORED, PAIR_SCHEMA, read_parquet
from motifarena.results.tables import write_table
from motifarena.study.annotations import Annotations
from motifarena.study.job import FAILED, Job
from motifarena.study.preparing import prepared_path

_SHARD = PAIR_SCHEMA | dict.fromkeys(("kind", "name", "message"), pl.String())
_MOTIF = ["collection", "motif"]


def run_program(job: Job, batch: Path) -> None:
    """Store a function's or command's scores for each experiment, or else why it has none."""
    settings = job.settings
    for name, data in _scored(batch, settings["genes"]):
        gene = "::".join(settings["genes"][name])
        context = {"experiment": name, "gene": gene, "threads": str(job.threads)}
        if settings["function"]:
            program = Command.calling(
                settings["function"], context, "python" if settings["conda"] else ""
            )
        else:
            program = Command(settings["command"], context)
        path = prepared_path(job.output, name)
        if (sequences := ASSAYS[settings["assay"]].sequences(data)) is None:
            continue
        try:
            scores = program.scored(blinded(identified(sequences)))
            write_table(scores, path.with_suffix(".parquet"))
        except InputError as error:
            write_text(path.with_suffix(".error"), str(error))
            write_text(job.output / FAILED, "")
            job.log("\n".join([f"{name}: {error}", *getattr(error, "__notes__", ())]))


def score(job: Job, batch: Path) -> None:
    """Measure one entry of `models` on one batch. What fails has a `message` and no values."""
    assay, entry, rows = ASSAYS[job.settings["assay"]], Entry(job), []
    settings = assay.settings.model_validate(job.settings["protocol"])
    for name, data in _scored(batch, job.settings["names"]):
        if assay.sequences(data) is None:
            labels = {"experiment": name, "collection": entry.name, "motif": entry.name}
            rows.append(labels | {"message": f"{NOT_SCORED}{assay.name} measures only matrices"})
            continue
        for each in entry.contestants(name):
            labels = {"experiment": name, "collection": entry.name, "motif": each.id}
            labels |= {"kind": each.kind, "name": each.name}
            if _may_have_seen(each, name, job, batch):
                cause = "it has learnt from regions that were split otherwise, and may hold these"
                rows.append(labels | {"message": NOT_SCORED + cause})
                continue
            try:
                (measured,) = assay.measure_models(Functions([each.function]), [data], settings)
            except InputError as error:
                rows.append(labels | {"message": str(error)})
                continue
            for metric, (value, se) in measured.items():
                rows.append(labels | {"metric": metric, "value": value[0], "se": se[0]})
    write_table(pl.DataFrame(rows, _SHARD).fill_nan(None), job.output, job.settings)


def _may_have_seen(model: Contestant, name: str, job: Job, batch: Path) -> bool:
    """A model that has learnt from regions is tested only on those that were split alike."""
    assay, theirs = ASSAYS[job.settings["assay"]], getattr(model.function, "split", None) or {}
    if not (job.settings["split"] and assay.takes_genome and assay.can_split and "by" in theirs):
        return False
    experiment = Experiment(name, assay.name, (), genome=job.settings["genomes"][name])
    return bool(
        theirs["by"] != assay.split_by(experiment, load_summary(prepared_path(batch, name)))
    )


def _scored(batch: Path, names: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for name in names:
        if load_summary(path := prepared_path(batch, name)).status == "ok":
            yield name, load_prepared(path).data


class Entry:
    """The contestants of a job that scores one entry of `models`."""

    def __init__(self, job: Job) -> None:
        self.job, self.name, self.kind = job, job.settings["model"], job.settings["kind"]

    def contestants(self, experiment: str) -> list[Contestant]:
        """None for an experiment that it does not score. One that is faulty fails when called."""
        if experiment not in self.job.settings["names"]:
            return []
        if self.kind == "files":
            return self._stored
        try:
            table = self._imported(experiment) if self.kind == "scores" else self._made(experiment)
        except InputError as error:
            return [Contestant(self.name, self.kind, failing(str(error)))]
        return [] if table is None else [Contestant(self.name, self.kind, Imported(table))]

    def _made(self, experiment: str) -> pl.DataFrame:
        path = prepared_path(self.job.results / self.job.settings["scores"], experiment)
        if (error := path.with_suffix(".error")).exists():
            raise InputError(error.read_text(encoding="utf-8"))
        return read_parquet(path.with_suffix(".parquet"))

    def _imported(self, experiment: str) -> pl.DataFrame | None:
        """A table that names experiments stands for those alone."""
        own = self._table.filter(pl.col("experiment").fill_null(experiment) == experiment)
        return own if len(own) else None

    @cached_property
    def _table(self) -> pl.DataFrame:
        return pl.concat(map(read_scores, sources.locate(self.job.files)))

    @cached_property
    def _stored(self) -> list[Contestant]:
        found = stored_contestants(sources.locate(self.job.files), lenient=True)
        ours = self.job.settings["split"]
        causes = (ours and _leak(getattr(each.function, "split", None), ours) for each in found)
        return [
            each._replace(function=failing(cause)) if cause else each
            for each, cause in zip(found, causes, strict=True)
        ]


def _leak(theirs: Mapping[str, Any] | None, ours: Mapping[str, Any]) -> str:
    """With one seed, a larger share holds out all that a smaller one does."""
    if not theirs or (theirs["seed"] == ours["seed"] and theirs["held_out"] >= ours["held_out"]):
        return ""
    return (
        f"it was trained with held_out {theirs['held_out']} and seed {theirs['seed']}, and so on "
        "data that this study holds out: if it is from other experiments, say `trained: false`"
    )


def failure_table(
    shards: pl.DataFrame, entries: Iterable[str], untested: Iterable[tuple[str, str]]
) -> pl.DataFrame:
    cause = "it scores nothing: does it name the experiments as the sheet does?"
    idle: list[tuple[str, str, str | None, str]] = [
        (name, name, None, cause) for name in entries if name not in shards["collection"]
    ]
    cause = f"{NOT_SCORED}it is trained, and the experiment has no held-out part"
    idle += [(name, name, experiment, cause) for name, experiment in untested]
    failures = shards.drop_nulls("message").select(*FAILURE_SCHEMA)
    return failures.vstack(pl.DataFrame(idle, FAILURE_SCHEMA, orient="row")).sort(
        *_MOTIF, "experiment"
    )


def model_rows(
    shards: pl.DataFrame,
    genes: Mapping[str, Sequence[str]],
    experiments: Mapping[str, Sequence[str]],
    annotations: Annotations,
    families: Mapping[str, str],
) -> pl.DataFrame:
    """For the table of motifs. `genes` are those that the config gives each entry."""
    rows = []
    groups = (
        shards.drop_nulls("kind")
        .group_by(*_MOTIF, "name", "kind")
        .agg(pl.col("experiment").unique().sort())
    )
    for collection, motif, name, kind, scored in groups.sort(_MOTIF).rows():
        served = sorted(gene for each in scored for gene in experiments[each])
        own = sorted(annotations.resolve(genes.get(collection) or named_genes(name) or served))
        family = families.get(own[0]) if len(own) == 1 else None
        rows.append((collection, motif, name, own, family, kind))
    schema: dict[str, Any] = dict.fromkeys((*_MOTIF, "name", "genes", "family", "kind"), pl.String)
    return pl.DataFrame(rows, schema | {"genes": pl.List(pl.String)}, orient="row")
