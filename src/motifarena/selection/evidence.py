"""One pass over a study's evidence, keeping the little that verdicts and recommendations need."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices, Mask
from motifarena.assays.registry import ASSAYS
from motifarena.metrics.measured import Measured
from motifarena.metrics.names import metric_name
from motifarena.results.binding import Binding, Finding, Verdict
from motifarena.results.folder import Results
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.pairs import block_of
from motifarena.results.values import Values, block_rows
from motifarena.selection.frames import Part

SATURATED = 0.9999
"""AUCs above this differ by a handful of sequences."""


class GeneEvidence(NamedTuple):
    """One experiment's case for one of its genes. Arrays are for the gene's credible motifs."""

    verdict: Verdict
    share: Floats
    """Of the best one's evidence."""
    counts: Mask
    strong: Mask
    log_rank: Floats
    """Among all motifs, by the metric that ranks and, where that saturates, by further evidence."""


class Assessment(NamedTuple):
    row: int
    verdict: Verdict
    note: str
    column: int | None
    evidence: tuple[str, float, float]
    """The metric that the verdict rests on, with that motif's value and z."""
    is_strong: bool
    is_measured: bool
    n_saturated: int
    by_gene: dict[str, GeneEvidence]
    """The genes whose motif is bound."""
    partners: list[Part]


def assess(results: Results, values: Values, known: KnownMotifs) -> list[Assessment]:
    """For each scored experiment, in order."""
    genes = values.experiments["genes"].to_list()
    bindings = _bindings(results, values, known)
    return sorted(_assess(row, binding, genes[row], values) for row, binding in bindings)


def _bindings(
    results: Results, values: Values, known: KnownMotifs
) -> Iterator[tuple[int, Binding]]:
    step = block_rows(len(values.motifs))
    for assay in dict.fromkeys(values.assays):
        table, rows = results.evidence().filter(assay=assay), np.flatnonzero(values.assays == assay)
        for some in np.split(rows, range(step, len(rows), step)):
            names = values.names[some].tolist()
            stored = table.filter(pl.col("experiment").is_in(names)).collect()
            metrics = stored["metric"].unique(maintain_order=True).to_list()
            _, value, se = block_of(stored, names, metrics, values.motifs)
            for row, *block in zip(some.tolist(), value, se, strict=True):
                ranking = Measured(values.value[np.array([row])][0], values.se[np.array([row])][0])
                measures = {values.metrics[row]: ranking} | {
                    metric: Measured(*pair)
                    for metric, *pair in zip(metrics, *block, strict=True)
                    if not np.isnan(pair[0]).all()
                }
                yield row, Binding(ASSAYS[assay], values.metrics[row], measures, known)


def _assess(row: int, binding: Binding, genes: list[str], values: Values) -> Assessment:
    verdict, support, column = finding = binding.finding(genes)
    saturated, by_gene = _saturated(binding), {}
    for gene in genes:
        own = finding if len(genes) == 1 else binding.finding([gene])
        if own.is_bound:
            by_gene[gene] = _gene_evidence(binding, own, binding.credible([gene]), saturated)
    note = binding.explain(finding, genes)
    if len(saturated):
        name = metric_name(binding.metric)
        note += f" The {name} saturates: {len(saturated):,} motifs exceed {SATURATED}."
    value, z = np.nan, np.nan
    if column is not None:
        value, z = support.measured.value[column], support.evidence.z(support.measured)[column]
    return Assessment(
        row,
        verdict,
        note,
        column,
        (support.evidence.metric, value, z),
        column is not None and bool(support.strong[column]),
        binding.is_measured,
        len(saturated),
        by_gene,
        list(_partners(binding, finding, genes)),
    )


def _saturated(binding: Binding) -> Indices:
    """The motifs at the ceiling of an AUC, if there are several."""
    columns = np.flatnonzero(binding.measures[binding.metric].value > SATURATED)
    return columns if len(columns) > 1 and binding.metric.startswith("auc") else columns[:0]


def _gene_evidence(
    binding: Binding, finding: Finding, credible: Mask, saturated: Indices
) -> GeneEvidence:
    performance, *further = (np.nan_to_num(m.value, nan=-np.inf) for m in binding.measures.values())
    if further:
        performance[saturated] = 2 + further[0][saturated].clip(min=0)
    ordered, own = np.sort(-performance), -performance[credible]
    ranks = (ordered.searchsorted(own, "left") + ordered.searchsorted(own, "right") + 1) / 2
    evidence, measured, lead = support = finding.support
    share = np.nan_to_num((measured.value[credible] - evidence.chance) / lead.max()).clip(0, 1)
    strong = support.strong[credible] & (finding.verdict is Verdict.DIRECT)
    return GeneEvidence(finding.verdict, share, lead[credible] > 0, strong, np.log(ranks))


def _partners(binding: Binding, finding: Finding, genes: list[str]) -> Iterator[Part]:
    evidence, measured, _ = binding.direct
    z, offsets = evidence.z(measured), binding.measures.get("site_offset")
    for group in binding.partners(finding, genes):
        first = int(group[0])
        yield {
            "column": first,
            "points_to": binding.known.owners(first),
            "n_motifs": len(group),
            "metric": evidence.metric,
            "value": measured.value[first],
            "z": z[first],
            "site_offset": offsets.value[first] if offsets else None,
        }
