"""Where the best motifs come from, and which families' motifs predict which families' genes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.results.logranks import log_ranks
from motifarena.results.relations import NO_FAMILY, FamilyRelations, Relations
from motifarena.results.values import ALL, ALL_COLLECTIONS, PASSING, Ranking, Values, lowest
from motifarena.selection.frames import Part, tabulate


def origins(values: Values, relatives: FamilyRelations, firsts: Indices) -> pl.DataFrame:
    """How many winners are of the same gene, the same family or another (Figs. 3 and 7).

    Identical matrices have equal `firsts`. The one that is closest to the gene counts.
    """

    def closest(relations: Relations, span: slice, best: int) -> int:
        copies = relations[span][firsts[span] == firsts[span][best]]
        return int(copies.min())

    spans = _collection_spans(values.motifs)
    counts: Counter[tuple[str, str, str, str, int]] = Counter()
    for experiment, ranking in values.by_experiment():
        relations = relatives.relations(*experiment["genes"])
        for collection, span in spans.items():
            if (best := lowest(ranking.log_rank[0, span], ranking.measured[span])) is not None:
                for subset in (ALL, PASSING) if experiment["passing"] else (ALL,):
                    key = "experiment", experiment["assay"], subset, collection
                    counts[*key, closest(relations, span, best)] += 1
    for gene, whole in values.by_gene():
        relations = relatives.relations(gene)
        for collection, span in spans.items():
            alone = whole.log_rank if span == slice(None) else log_ranks(whole.value[:, span])
            for assay, subset, ranking in whole.parts():
                scores = alone[np.searchsorted(whole.rows, ranking.rows)].sum(axis=0)
                if (best := lowest(scores, ranking.measured[span])) is not None:
                    counts["gene", assay, subset, collection, closest(relations, span, best)] += 1
    return _counted(counts, "level assay subset collection relation count")


def _collection_spans(motifs: pl.DataFrame) -> dict[str, slice]:
    """The columns of all collections together and, if there are several, of each."""
    spans, start = {ALL_COLLECTIONS: slice(None)}, 0
    for length, collection in motifs["collection"].rle().struct.unnest().rows():
        if length < len(motifs):
            spans[collection] = slice(start, start + length)
        start += length
    return spans


def _counted(counts: Counter[Any], columns: str) -> pl.DataFrame:
    rows = ((*key, count) for key, count in sorted(counts.items()))
    return tabulate((dict(zip(columns.split(), row, strict=True)) for row in rows), columns)


def family_performance(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    """The mean value of each family's motifs on each family's experiments (Fig. 2)."""
    family_rows = defaultdict(list)
    for row, (assay, genes) in enumerate(values.experiments.select("assay", "genes").rows()):
        for family in relatives.families(genes):
            family_rows[assay, family].append(row)
    families = sorted(relatives.family_columns)
    members = [relatives.family_columns[family] for family in families]
    columns = np.array([column for own in members for column in own], np.intp)
    owners = np.repeat(np.arange(len(families)), np.array([len(own) for own in members], int))

    def by_family(per_motif: Floats) -> Floats:
        return np.bincount(owners, per_motif[columns], len(families)).astype(float)

    def parts() -> Iterator[Part]:
        for (assay, family), rows in sorted(family_rows.items()):
            sums, counts = np.zeros((2, len(values.motifs)))
            for block in Ranking(values, np.array(rows)).blocks():
                sums += np.nansum(block, axis=0)
                counts += np.isfinite(block).sum(axis=0)
            present = np.flatnonzero(by_family(counts))
            yield {
                "assay": assay,
                "metric": values.metrics[rows[0]],
                "motif_family": np.array(families, str)[present],
                "gene_family": family,
                "value": by_family(sums)[present] / by_family(counts)[present],
                "n_motifs": by_family(counts.clip(max=1))[present],
                "n_experiments": len(rows),
            }

    return tabulate(parts(), "assay metric motif_family gene_family value n_motifs n_experiments")


def family_flows(values: Values, relatives: FamilyRelations) -> pl.DataFrame:
    """Family to family, the pairs of a gene and its best or good motifs by mean (Figs. 5, 6)."""
    families, codes = np.unique(
        values.motifs["family"].fill_null(NO_FAMILY).to_numpy(), return_inverse=True
    )
    counts: Counter[tuple[str, str, str, str]] = Counter()
    for gene, whole in values.by_gene() if relatives.family_of else ():
        family = relatives.family_of.get(gene, NO_FAMILY)
        for assay, ranking in whole.by_assay.items():
            if (best := lowest(-ranking.mean, ~np.isnan(ranking.mean))) is not None:
                counts["best", assay, families[codes[best]], family] += 1
            good = np.bincount(codes[ranking.mean >= ranking.scale.good])
            for code in np.flatnonzero(good):
                counts["good", assay, families[code], family] += int(good[code])
    return _counted(counts, "kind assay motif_family gene_family count")
