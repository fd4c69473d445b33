"""Allele-specific binding: whether a motif tells which of two alleles is bound more strongly."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from motifarena.assays.assay import Assay, ProtocolSettings, influences_of, measure_batches
from motifarena.assays.curves import Axes, Curve, linear_scores
from motifarena.assays.drafting import DraftFile, DraftRow
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.prepared import Prepared, Summary
from motifarena.genomics.sequences import Sequences, decode
from motifarena.io.read_files import is_sequenced
from motifarena.metrics.concordance import concordance
from motifarena.metrics.evidence import Evidence
from motifarena.metrics.measured import Measured, Measures, Scale
from motifarena.metrics.paired import Influences
from motifarena.models.model import Batch, Models

if TYPE_CHECKING:
    import polars as pl

    from motifarena.genomics.genome import Genome
    from motifarena.io.variants import Variant

_STRENGTH = re.compile(r"(?i)[._-]?(stronger|weaker)")

METRIC = "allele_concordance"
MAX_MISMATCHED = 0.1
"""The share of variants whose reference allele may differ from the genome."""
_WORD = 8
_BOTH_SCORES = Axes(
    "The two alleles' scores",
    "A point is a pair, with scores less their median. Above the line, the model is right.",
    "Score of the weaker allele",
    "Score of the stronger allele",
    is_scatter=True,
)
_AGREEMENT = Axes(
    "Agreement, from the largest difference in score down",
    "A good model is right where it is surest, at the left; the dotted line is chance.",
    "Pairs",
    "Share whose stronger allele scores higher",
    (0.5, 0.5),
)

Pair = tuple[str, str]
"""The stronger allele and the weaker, with their surroundings."""


class AlleleSettings(ProtocolSettings):
    landmarks = Scale(chance=0.5, good=0.65, passing=0.65, noun="a concordance")

    context: int = Field(50, ge=1, le=1000)
    """The bases of the genome that are scored on each side of a table's variant."""
    min_pairs: int = Field(20, ge=1)
    """An experiment with fewer pairs of different alleles is skipped."""

    @property
    def all_metrics(self) -> tuple[str, ...]:
        return (METRIC,)


@dataclass(frozen=True)
class AllelePairs:
    stronger: Sequences
    weaker: Sequences


class Alleles(Assay[AlleleSettings]):
    name, title, examples = "alleles", "Alleles", "variants"
    settings, data_type = AlleleSettings, AllelePairs
    related = "allele-specific binding"
    takes_genome, uses_seed = True, False
    is_all_held_out = True
    row_options = ("context", "min_pairs")
    evidence = Evidence(0.5, weak=0.57, strong=0.65, finding="tells which allele is bound")
    why_no_signal = (
        "Check that the stronger and the weaker alleles are not swapped. Otherwise few of the "
        "variants lie in the factor's sites, or it has no motif among these."
    )
    why_indirect = "The variants may act through that factor's sites."

    def read(
        self, experiment: Experiment, settings: AlleleSettings, resources: Resources
    ) -> Prepared:
        if experiment.controls:
            found, read_as = _from_fasta(experiment), "FASTA, paired in order with the control"
            total = len(found)
        else:
            tables = [_from_table(path, settings.context, resources) for path in experiment.paths]
            found = [pair for pairs, _ in tables for pair in pairs]
            total, read_as = sum(rows for _, rows in tables), "variants, with positions from 1"
        pairs = [pair for pair in found if pair[0] != pair[1]]
        if len(pairs) < settings.min_pairs:
            cause = f"only {len(pairs):,} pairs differ, where min_pairs is {settings.min_pairs:,}"
            return Prepared(None, Summary("skipped", cause, total))
        off = total - len(found)
        note = f"{off:,} variants do not match the genome, and are left out" if off else ""
        summary = Summary("ok", note, total, len(pairs), total - len(pairs), read_as=read_as)
        return Prepared(
            AllelePairs(*map(Sequences.from_strings, zip(*pairs, strict=True))), summary
        )

    def measure_models(
        self, models: Models, data: Iterable[AllelePairs], settings: AlleleSettings
    ) -> list[Measures]:
        return [{METRIC: _measure(models, pairs)} for pairs in data]

    def influences(self, models: Models, data: AllelePairs, settings: AlleleSettings) -> Influences:
        scoring = models.bind([data.stronger, data.weaker])
        return influences_of(models, scoring, len(data.stronger), _concordance)

    def curves(self, model: Models, data: AllelePairs, settings: AlleleSettings) -> list[Curve]:
        stronger, weaker = np.split(linear_scores(model.bind([data.stronger, data.weaker])), 2)
        scored = np.isfinite(stronger - weaker)
        differences = np.nan_to_num(stronger - weaker)
        agrees = (np.sign(differences[np.argsort(-np.abs(differences), kind="stable")]) + 1) / 2
        equality = weaker[scored].min(), weaker[scored].max()
        pairs = np.arange(1.0, len(agrees) + 1)
        return [
            Curve(_BOTH_SCORES._replace(chance=equality), weaker[scored], stronger[scored]),
            Curve(_AGREEMENT, pairs, agrees.cumsum() / pairs),
        ]

    def recognises(self, file: DraftFile) -> bool:
        """A table by its header, and FASTA by its name."""
        from motifarena.io.variants import names_alleles

        if is_sequenced(file.path):
            return False
        try:
            content, table = file.sniffed
        except InputError:
            return names_alleles(file.head(2000))
        if table:
            return names_alleles(" ".join(table.header))
        return content == "fasta" and bool(_STRENGTH.search(file.stem))

    def draft(self, file: DraftFile) -> list[DraftRow]:
        from motifarena.io.variants import read_variants

        if file.head(1) == ">":
            return []
        read_variants(file.path)  # One that lacks a column is left out, with that cause.
        return [DraftRow(file.stem, self.name, [file])]

    def draft_pooled(self, files: list[DraftFile], left_out: list[InputError]) -> list[DraftRow]:
        rows: dict[tuple[Path, str], DraftRow] = {}
        for file in files:
            name = _STRENGTH.sub("", file.stem) or self.name
            row = rows.setdefault((file.path.parent, name), DraftRow(name, self.name, []))
            (row.controls if "weaker" in file.stem.lower() else row.files).append(file)
        cause = "holds one allele of each pair: which file has the other, named stronger or weaker?"
        lone = [row for row in rows.values() if not (row.files and row.controls)]
        left_out += [InputError(cause, f.cell) for row in lone for f in row.files + row.controls]
        return [row for row in rows.values() if row.files and row.controls]

    def needs_genome(self, experiment: Experiment) -> bool:
        return not experiment.controls

    def methods(self, settings: Mapping[str, Any], experiments: "pl.DataFrame") -> str:
        return (
            "For allele-specific binding, pairs of alleles were ranked by the absolute difference "
            "of their log sum occupancies. Performance was the share of the rank sum held by the "
            "pairs whose more strongly bound allele scored higher."
        )


def _concordance(batch: Batch) -> Influences:
    """An allele with no window to score gives no difference."""
    stronger, weaker = np.hsplit(batch.linear(batch.scores()), 2)
    return concordance(np.nan_to_num(stronger - weaker))


def _measure(models: Models, pairs: AllelePairs) -> Measured:
    def metric(batch: Batch) -> Any:
        found = _concordance(batch)
        # A few pairs that all agree have no spread, and are still no certainty.
        return found.value, np.linalg.norm(found.terms, axis=1).clip(min=1 / len(pairs.stronger))

    return measure_batches(models, models.bind([pairs.stronger, pairs.weaker]), metric)


def _from_fasta(experiment: Experiment) -> list[Pair]:
    from motifarena.io.fasta import read_fasta

    stronger, weaker = (
        [text for path in paths for text in read_fasta(path).strings()]
        for paths in (experiment.positive_paths, experiment.controls)
    )
    path, control = experiment.paths[0], experiment.controls[0]
    if len(stronger) != len(weaker):
        cause = f"has {len(stronger):,} sequences and {control} has {len(weaker):,}"
        raise InputError(f"{cause}: each allele needs its partner, in the same order", path)
    pairs = list(zip(stronger, weaker, strict=True))
    if (unlike := sum(not _are_alleles(*pair) for pair in pairs)) > len(pairs) / 2:
        cause = f"{unlike:,} of its {len(pairs):,} sequences are unlike their partners in {control}"
        raise InputError(f"{cause}: the two files must be in the same order", path)
    return pairs


def _are_alleles(one: str, other: str) -> bool:
    """Whether they share a word near either end. Unrelated sequences rarely do."""
    size = min(_WORD, len(one) // 3)
    return one[:size] in other[: 3 * size] or one[len(one) - size :] in other[-3 * size :]


def _from_table(path: Path, context: int, resources: Resources) -> tuple[list[Pair], int]:
    """The pairs of the variants that match the genome, and the number of all."""
    from motifarena.genomics.assembly import check_assembly
    from motifarena.genomics.genome import Genome
    from motifarena.io.records import record_marker
    from motifarena.io.variants import read_variants

    if record_marker(path):
        raise InputError("holds sequences, so give the weaker alleles as its control", path)
    variants = read_variants(path)
    if resources.genome is None:
        raise InputError("holds variants, so it needs a genome", path)
    genome, contigs = Genome(resources.genome, resources.cache), [each.contig for each in variants]
    starts, ends = np.array([(each.start, each.start + len(each.ref)) for each in variants]).T
    held = genome.holds(contigs, starts, ends)
    check_assembly(genome, contigs, held, path, "variants")
    placed = [variant for variant, is_held in zip(variants, held, strict=True) if is_held]
    found = {variant: _pair(variant, genome, context) for variant in placed}
    wrong = [variant for variant, pair in found.items() if pair is None]
    if len(wrong) > MAX_MISMATCHED * len(placed):
        later = (_pair(each._replace(start=each.start + 1), genome, 0) for each in wrong)
        counts_from_0 = sum(map(bool, later)) > 0.9 * len(wrong)
        why = "positions must count from 1" if counts_from_0 else "is it of another assembly?"
        cause = f"ref {wrong[0].ref} is not what {genome.path} has there, as in {len(wrong):,}"
        raise InputError(f"{cause} of {len(placed):,} rows: {why}", path, wrong[0].line)
    return [pair for pair in found.values() if pair], len(variants)


def _pair(variant: "Variant", genome: "Genome", context: int) -> Pair | None:
    """None where the genome does not have the reference allele."""
    end = context + len(variant.ref)
    ref = decode(genome.padded(variant.contig, variant.start - context, end + context))
    if ref[context:end] != variant.ref:
        return None
    alt = ref[:context] + variant.alt + ref[end:]
    return (ref, alt) if variant.prefers_ref else (alt, ref)
