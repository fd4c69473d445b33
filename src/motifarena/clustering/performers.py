"""Each cluster's best performer in a study, beside its medoid and its family's best motif."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import polars as pl

from motifarena.arrays import Integers
from motifarena.clustering.cluster import Clustering
from motifarena.clustering.tables import PERFORMANCE_SCHEMA, Performers
from motifarena.errors import InputError
from motifarena.models.motif import Motif
from motifarena.results.folder import Results
from motifarena.results.relations import FamilyRelations
from motifarena.results.values import PASSING, Ranking, Values, load_values


def find_performers(clustering: Clustering, results: Results) -> Performers:
    """Rank each cluster's members on the passing experiments of all their genes."""
    values = load_values(results)
    relatives = FamilyRelations(values.motifs, results.table("genes"))
    columns = benchmark_columns(clustering.motifs, results, values)
    genes = values.motifs["genes"].to_list()
    family_bests = best_of_families(values, relatives)
    best, rows = {}, []
    for cluster in clustering.clusters:
        # In the order of their columns, so that ties fall as they do everywhere else.
        members = cluster.members[np.argsort(columns[cluster.members], kind="stable")]
        members = members[columns[members] >= 0]
        ranking = ranking_on(values, {gene for i in columns[members] for gene in genes[i]})
        if not ranking:
            continue
        log_ranks = ranking.log_rank[:, columns[members]]
        totals = log_ranks.sum(axis=0)
        winner = best[cluster.number] = int(members[totals.argmin()])
        # With no other experiment to go by, the choice would have been the medoid.
        others = (
            members[(totals - log_ranks).argmin(axis=1)] if len(ranking) > 1 else [cluster.medoid]
        )
        for row, held_out, measured in zip(ranking.rows, others, ranking.value, strict=True):
            family, family_motif, family_column = family_bests[row]
            chosen = [*columns[[cluster.medoid, winner, held_out]], family_column]
            names = (values.names[row], values.assays[row], values.metrics[row])
            scores = [measured[column] if column >= 0 else None for column in chosen]
            rows.append((cluster.number, *names, family, family_motif, *scores))
    return Performers(best, pl.DataFrame(rows, PERFORMANCE_SCHEMA, orient="row").fill_nan(None))


def ranking_on(values: Values, genes: Iterable[str]) -> Ranking:
    rows = {row for gene in genes for row in values.gene_rows.get(gene, ())}
    return Ranking(values, np.array(sorted(rows), np.intp)).within(PASSING)


def best_of_families(
    values: Values, relatives: FamilyRelations
) -> list[tuple[str | None, str | None, int]]:
    """For each experiment: its gene's family, and the ID and column of the family's motif that
    ranks best on all of the family's experiments."""
    genes_of = defaultdict(list)
    for gene, family in relatives.family_of.items():
        genes_of[family].append(gene)
    found: list[tuple[str | None, str | None, int]] = [(None, None, -1)] * len(values.names)
    for family, genes in sorted(genes_of.items()):
        if ranking := ranking_on(values, genes):
            own = np.isin(np.arange(len(values.motifs)), relatives.family_columns.get(family, []))
            if (column := ranking.best(own)) is not None:
                for row in ranking.rows:
                    found[row] = (family, values.motifs["motif"][column], column)
    return found


def benchmark_columns(motifs: list[Motif], results: Results, values: Values) -> Integers:
    """Each motif's column of `values`, or -1. It is known by its ID and its matrix, since the
    study may call its collection otherwise."""

    def key(motif: Motif) -> tuple[str, bytes]:
        return motif.id, motif.frequencies.round(4).tobytes()

    scored = {(motif.collection, motif.id): motif for motif in results.motifs()}
    names = values.motifs.select("collection", "motif").rows()
    known = {key(scored[name]): column for column, name in enumerate(names)}
    columns = np.array([known.get(key(motif), -1) for motif in motifs])
    if (columns < 0).all():
        raise InputError("this study scored none of these motifs", results.folder)
    return columns
