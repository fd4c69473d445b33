"""The workflow's jobs: the models of an experiment or of known sites, and their joint tables."""

import json
import logging
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import polars as pl

from motifarena.assays.chipseq import ChipseqSettings
from motifarena.errors import InputError
from motifarena.forest.inputs import (
    Source,
    TooFewSitesError,
    TrainingPart,
    factors_in,
    kind_of,
    read_examples,
)
from motifarena.forest.motifs import best_motif, motif_named
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import Sequences
from motifarena.genomics.splits import HeldOutRegions, SplitPart
from motifarena.io import sources
from motifarena.io.files import atomic, file_names, write_text
from motifarena.io.interval_layout import Stated, StatedFile
from motifarena.io.intervals import read_intervals
from motifarena.io.records import record_marker
from motifarena.models.motif import Motif
from motifarena.results.folder import Results, read_parquet
from motifarena.results.tables import write_table
from motifarena.study.job import Job
from motifarena.study.parts import split_files
from motifarena.study.stages.forest import FOREST_TABLES, ModelSettings

log = logging.getLogger(__name__)

_SKIPPED = "skipped.txt"

Dataset = tuple[str, Source, str]
"""Its name, its source and the kind of its sites."""


def choose_motifs(folder: Path, output: Path) -> None:
    """For each scored experiment, its factor and the motif that aligns its sites."""
    results, chosen = Results(folder), {}
    best = cache(partial(best_motif, results))
    winners = results.table("best_per_experiment")
    for name, genes, *winner in winners.select("experiment", "genes", "collection", "motif").rows():
        motif = best(genes[0]) if genes else motif_named(results, *winner)
        stored = {"id": motif.id, "matrix": motif.matrix.tolist(), "nsites": motif.nsites}
        stored |= {"name": motif.name, "has_counts": motif.has_counts}
        chosen[name] = {"factor": genes[0] if genes else name, "motif": stored}
    write_text(output, json.dumps(chosen))


def train(job: Job) -> None:
    from motifarena.forest.analysis import evaluate_examples

    tables = tuple(map(str, sources.expand(job.settings["model"]["tables"])))
    settings = ModelSettings.model_validate(job.settings["model"] | {"tables": tables})
    seed, is_known, skipped = job.settings["seed"], "sites" in job.settings, []
    if not is_known and not job.settings["start"]:
        write_text(job.output / _SKIPPED, f"{job.experiments[0].name}: it was not scored\n")
        return
    for number, (name, source, kind) in enumerate(_known(job) if is_known else _experiment(job)):
        try:
            examples = read_examples(source, kind, settings, seed)
        except InputError as error:
            # As in scoring, one unusable experiment does not stop a study.
            if is_known and not isinstance(error, TooFewSitesError):
                raise
            skipped.append(f"{name}: {error.cause}\n")
            continue
        found = evaluate_examples(examples, settings, seed, job.threads)
        split = source.training and source.training.split
        replace(found.model, split=split).save(job.output / f"{number:06}.model.npz")
        for key, table in found.tables.items():
            named = table.insert_column(0, pl.lit(name).alias("dataset"))
            write_table(named, job.output / f"{number:06}.{key}.parquet")
    write_text(job.output / _SKIPPED, "".join(skipped))


def gather(job: Job, *forests: Path) -> None:
    def parts(suffix: str) -> list[Path]:
        return [path for forest in forests for path in sorted(forest.glob(f"*{suffix}"))]

    for path in parts(_SKIPPED):
        for cause in path.read_text(encoding="utf-8").splitlines():
            log.warning("no forest for %s", cause)
    folder, models = job.output / "forest", parts(".model.npz")
    tables = dict.fromkeys(FOREST_TABLES, pl.DataFrame(schema={"dataset": pl.String}))
    if models:
        tables = {key: pl.concat(map(read_parquet, parts(f".{key}.parquet"))) for key in tables}
    files = [f"models/{stem}.npz" for stem in file_names(tables["models"]["dataset"])]
    for model, file in zip(models, files, strict=True):
        with atomic(folder / file) as copy:
            shutil.copyfile(model, copy)
    tables["models"] = tables["models"].with_columns(file=pl.Series(files, dtype=pl.String))
    used = job.settings["forest"] | {"seed": job.settings["seed"]}
    for key, table in tables.items():
        write_table(table, folder / f"{key}.parquet", used)
    write_table(tables["summary"], folder / "summary.tsv")


def _experiment(job: Job) -> Iterator[Dataset]:
    [experiment], start = job.experiments, job.settings["start"]
    motif = Motif(**start["motif"] | {"matrix": np.array(start["motif"]["matrix"])})
    own = job.settings["protocol"] | dict(experiment.options)
    stated = Stated(*(own[key] for key in Stated._fields))
    paths = [StatedFile(path, stated) for path in experiment.positive_paths]
    kind = "sequences" if record_marker(paths[0]) == ">" else "peaks"
    source = Source(paths, _genome(job), start["factor"], motif, experiment.select, job.cache)
    learnt, tested, split_by = split_files(experiment, job.settings, job.resources(experiment))
    training = TrainingPart(
        SplitPart(False, job.settings["held_out"], job.settings["seed"]),
        ChipseqSettings.model_validate(job.settings["protocol"]).block,
        split_by,
        learnt.positives if learnt else Sequences.from_strings([]),
        HeldOutRegions([tested] if tested else []),
    )
    yield experiment.name, source._replace(training=training), kind


def _genome(job: Job) -> Genome | None:
    return Genome(job.genome()) if job.genomes else None


def _known(job: Job) -> Iterator[Dataset]:
    path = sources.one_file([job.settings["sites"]])
    genome, kind = _genome(job), kind_of(path)
    named = factors_in(read_intervals(path)) if kind != "sequences" else []
    for factor in dict.fromkeys(job.settings["factors"]) or named or [path.name.split(".")[0]]:
        name = f"{factor} sites"
        yield name, Source([path], genome, factor, cache=job.cache), kind
