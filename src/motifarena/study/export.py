"""Writing out a study's sequences, to train and score models elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.assays.alleles import AllelePairs
from motifarena.assays.registry import ASSAYS
from motifarena.errors import InputError
from motifarena.genomics.prepared import Contrast
from motifarena.genomics.sequences import Sequences
from motifarena.genomics.splits import HeldOutRegions
from motifarena.io.files import StrPath, file_names, refuse_used_folder
from motifarena.models.external import blinded, identified, write_fasta
from motifarena.models.function import with_flanks
from motifarena.parallel import Progress
from motifarena.results.folder import Results
from motifarena.results.tables import write_table
from motifarena.study.config import Config
from motifarena.study.last_run import read_last_run
from motifarena.study.parts import Parts, split_experiment, split_settings
from motifarena.study.scored import Scored

_LISTED = pl.Schema(
    {"experiment": str, "folder": str, "sequences": int, "held_out": int, "training": int}
    | {"flank5": str, "flank3": str}
)
_PLACE = r"^(?<chrom>.+):(?<start>\d+)-(?<end>\d+)$"


def export_sequences(
    results: StrPath,
    output: StrPath,
    *,
    experiments: Sequence[str] = (),
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Write a folder for each experiment of a study that has run, and the table that lists them.

    `sequences.fa` has all that is scored, `held_out.fa` the held-out part of it, and
    `training.tsv` the training part with its labels.
    """
    study, folder = Results(results), Path(output)
    refuse_used_folder(folder)
    scored = study.table("experiments").filter(status="ok").select("experiment", "assay", "genes")
    for name in sorted(set(experiments) - set(scored["experiment"])):
        raise InputError(f"has no scored experiment {name!r}", study.folder)
    folders = dict(zip(scored["experiment"], file_names(scored["experiment"]), strict=True))
    wanted = set(experiments or folders)
    # A model may learn from one experiment and be tested on any other.
    every = (parts.held_out for *_, parts in _experiments(study.folder, _on_a_genome(scored)))
    held_out = HeldOutRegions(
        Contrast(each.stronger, each.weaker) if isinstance(each, AllelePairs) else each
        for each in filter(None, every)
    )
    rows = []
    for name, assay, whole, parts in _experiments(study.folder, wanted):
        if (sequences := ASSAYS[assay].sequences(whole)) is None:
            continue
        own = folder / folders[name]
        row: dict[str, Any] = {"experiment": name, "folder": own.name}
        row["sequences"] = _write(sequences, own / "sequences.fa")
        if parts.held_out and (tested := ASSAYS[assay].sequences(parts.held_out)):
            row["held_out"] = _write(tested, own / "held_out.fa")
        if parts.held_out and parts.training:
            is_genomic = ASSAYS[assay].takes_genome
            training = held_out.removed_from(parts.training) if is_genomic else parts.training
            row["training"] = write_table(_labelled(training), own / "training.tsv")
        rows.append(row | {key: getattr(whole, key, "") or None for key in ("flank5", "flank3")})
        if progress:
            progress(len(rows), len(wanted))
    table = scored.join(pl.DataFrame(rows, _LISTED), "experiment", maintain_order="left")
    write_table(table, folder / "experiments.tsv")
    return table


def _on_a_genome(experiments: pl.DataFrame) -> set[str]:
    return {name for name, assay, _ in experiments.rows() if ASSAYS[assay].takes_genome}


def _experiments(results: Path, names: set[str]) -> Iterator[tuple[str, str, Any, Parts]]:
    """Each one's name, assay, data and parts, from the very files that were scored."""
    scored, last = Scored(results), read_last_run(results)
    if not last:
        raise InputError("lacks the work files of its study: run the study again", results)
    config = Config.model_validate(last["survey"]["config"])
    for name in sorted(names):
        job, experiment = scored.preparing(name), scored.experiment(name)
        job = replace(job, settings=job.settings | split_settings(config, experiment.assay))
        parts = split_experiment(job, experiment, Path(job.path))
        yield name, experiment.assay, scored.data(name), parts


def _write(sequences: Sequences, path: Path) -> int:
    write_fasta(listed := blinded(identified(sequences)), path)
    return len(listed)


def _labelled(data: Any) -> pl.DataFrame:
    """Peaks and reads have a `label`, probes a `log_intensity`, and peaks their coordinates."""
    if not isinstance(data, Contrast):
        return identified(data.probes).with_columns(log_intensity=data.log_intensities).sort("id")
    tables = []
    for label, sequences in ((1, data.positives), (0, data.controls)):
        places = pl.Series(sequences.names, dtype=pl.String).str.extract_groups(_PLACE)
        table = identified(with_flanks(sequences, data.flank5, data.flank3))
        tables.append(
            table.with_columns(*places.struct.unnest() if len(places) else (), label=label)
        )
    return pl.concat(tables, how="diagonal").sort("id", "label", maintain_order=True)
