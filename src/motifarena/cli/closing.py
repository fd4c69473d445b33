"""The workflow's last job: what was done, each gene's answer, and where the results are."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from motifarena.errors import InputError
from motifarena.results.folder import NOT_SCORED, Results
from motifarena.results.summary import describe_answers, describe_verdicts
from motifarena.study.sheet import without_genes
from motifarena.wording import counted, first_few

LISTED = 10


def summarise(folder: Path, logs: Sequence[Path]) -> None:
    results = Results(folder)
    experiments = results.table("experiments")
    scored = experiments.filter(status="ok")
    motifs = results.scan("motifs").select(pl.len()).collect().item()
    total = counted(len(experiments), "experiment")
    failures, is_untested = results.model_failures(), pl.col("message").str.starts_with(NOT_SCORED)
    lines = [
        f"Scored {counted(motifs, 'motif')} on {len(scored):,} of {total}.",
        *_remarks(experiments),
        *_failed_models(failures.filter(is_untested), "has no value"),
        *_warnings(logs),
        *describe_verdicts(results),
        describe_answers(results),
        *([f"Trained models are ranked in {held.folder}/."] if (held := results.held_out) else []),
        f"The tables are in {folder}/, and the report is {folder / 'report.html'}",
    ]
    print("\n".join(lines), flush=True)
    failed = experiments.filter(status="failed").select("experiment", "message").rows()
    faults = [f"experiment {name} failed: {cause}" for name, cause in failed]
    if faults := faults + _failed_models(failures.filter(~is_untested), "failed"):
        raise InputError("\n".join(faults))


def _failed_models(failures: pl.DataFrame, verb: str) -> list[str]:
    failures = failures.with_columns(pl.col("experiment").fill_null("every experiment"))
    models = failures.group_by("collection", "motif", maintain_order=True)
    return [
        f"model {'/'.join(dict.fromkeys(names))} {verb} on {first_few(experiments, 3)}: {cause}"
        for *names, experiments, cause in models.agg("experiment", pl.first("message")).rows()
    ]


def _warnings(logs: Sequence[Path]) -> list[str]:
    texts = (path.read_text(errors="replace") for path in logs if path.exists())
    return [line for text in texts for line in text.splitlines() if line.startswith("warning: ")]


def _remarks(experiments: pl.DataFrame) -> list[str]:
    lines = []
    remarked = experiments.filter(pl.col("status") != "failed").drop_nulls("message")
    for name, status, message in remarked.select("experiment", "status", "message")[:LISTED].rows():
        lines.append(f"{name}{' was skipped' if status == 'skipped' else ''}: {message}")
    if len(remarked) > LISTED:
        lines.append(f"experiments.parquet has {len(remarked) - LISTED:,} more such messages.")
    if len(blank := experiments.filter(pl.col("genes").list.len() == 0)):
        lines.append(without_genes(blank["experiment"]))
    return lines
