"""The motif libraries: a motif for every gene, and the fewest that do nearly as well."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices, Mask
from motifarena.models.motif import Motif
from motifarena.results.relations import FamilyRelations, Relation, is_related
from motifarena.results.values import PASSING, Ranking, Values
from motifarena.selection.frames import Part, tabulate
from motifarena.selection.recommend import Recommendation

MAX_NODES = 1000
"""Bounds the search for the smallest library. A limit in seconds would not be repeatable."""


class Choice(NamedTuple):
    gene: str
    ranking: Ranking
    column: int
    allowed: Mask
    """The motifs that may stand in for it."""


class _Substitutes(NamedTuple):
    """Motifs that could serve a gene, and how much AUC or r it would lose by each."""

    columns: Indices
    losses: Floats


def choices(
    values: Values, relatives: FamilyRelations, rule: str, recommended: Mapping[str, Recommendation]
) -> Iterator[Choice]:
    """Each gene's motif under a `library_rule`."""
    if rule == "evidence":
        for gene, answer in recommended.items():
            allowed = np.isin(np.arange(len(values.motifs)), answer.candidates)
            yield Choice(gene, Ranking(values, answer.rows), answer.column, allowed)
        return
    for gene, ranking in values.by_gene(PASSING):
        column, relations = ranking.best(), relatives.relations(gene)
        assert column is not None, "an experiment passes by some motif's value"
        unrelated, related = relations == Relation.OTHER, is_related(relations)
        if rule == "family" and unrelated[column] and (own := ranking.best(related)) is not None:
            column = own
        yield Choice(gene, ranking, column, ~(unrelated & (rule == "family" and related[column])))


def library(
    values: Values, relatives: FamilyRelations, chosen: Iterable[Choice], answers: pl.DataFrame
) -> pl.DataFrame:
    """Only a recommended motif has a grade and a reason in `answers`."""
    parts = (
        {
            "gene": gene,
            "column": column,
            "relation": relatives.relations(gene)[column],
            "rank_score": ranking.rank_score[column],
            "n_experiments": len(ranking),
        }
        for gene, ranking, column, _ in chosen
    )
    columns = "gene collection motif motif_genes relation rank_score n_experiments"
    key, winners = ["gene", "collection", "motif"], ["winner_collection", "winner_motif"]
    return (
        tabulate(parts, columns, values.motifs)
        .join(answers.select(*key, "grade", "reason"), key, "left", maintain_order="left")
        .join(answers.select("gene", *winners), "gene", maintain_order="left")
        .with_columns(
            replaced=(pl.col("motif") != pl.col("winner_motif"))
            | (pl.col("collection") != pl.col("winner_collection"))
        )
    )


def smallest_library(
    values: Values, chosen: Iterable[Choice], margins: Sequence[float]
) -> pl.DataFrame:
    """For each margin, the fewest motifs by which no gene loses more than that in any assay."""
    substitutes = {choice.gene: _substitutes(choice, max(margins)) for choice in chosen}

    def parts(margin: float) -> Iterator[Part]:
        allowed = [columns[losses <= margin] for columns, losses in substitutes.values()]
        kept = np.zeros(len(values.motifs), bool)
        kept[_fewest(allowed, _total_losses(substitutes, margin, len(kept)))] = True
        for gene, (columns, losses) in substitutes.items():
            place = np.where(kept[columns], losses, np.inf).argmin()
            yield {"margin": margin, "gene": gene, "column": columns[place], "loss": losses[place]}

    rows = (part for margin in dict.fromkeys(margins) for part in parts(margin))
    return tabulate(rows, "margin gene collection motif loss", values.motifs)


def _substitutes(choice: Choice, margin: float) -> _Substitutes:
    ranking, column = choice.ranking, choice.column
    comparable = ranking.select(~np.isnan(ranking.value[:, column]))
    losses = np.max([part.mean[column] - part.mean for part in comparable.by_assay.values()], 0)
    near = (losses <= margin) & choice.allowed
    return _Substitutes(np.flatnonzero(near), losses[near])


def _total_losses(substitutes: dict[str, _Substitutes], margin: float, n_motifs: int) -> Floats:
    totals = np.zeros(n_motifs)
    for columns, losses in substitutes.values():
        totals[columns] += np.where(losses <= margin, losses, 0)
    return totals


def _fewest(allowed: list[Indices], losses: Floats) -> Indices:
    """The fewest columns that include one of each set in `allowed`: a set cover."""
    served: dict[int, list[int]] = {}
    for gene, columns in enumerate(allowed):
        for column in columns.tolist():
            served.setdefault(column, []).append(gene)
    # Of motifs that serve the same genes, only the one that loses least is worth having.
    candidates: dict[tuple[int, ...], int] = {}
    for column in sorted(served, key=lambda column: (losses[column], column)):
        candidates.setdefault(tuple(served[column]), column)
    columns = np.array(list(candidates.values()), np.intp)
    if sum(map(len, candidates)) == len(allowed):  # Each gene has one candidate: no choice is left.
        return columns
    return columns[_solve_cover(list(candidates))]


def _solve_cover(sets: list[tuple[int, ...]]) -> Indices:
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csc_array

    members, ones = np.concatenate(sets), np.ones(len(sets))
    covers = csc_array((np.ones(len(members)), members, np.cumsum([0, *map(len, sets)])))
    solution = milp(
        ones,
        integrality=ones,
        bounds=(0, 1),
        constraints=LinearConstraint(covers, lb=1),
        options={"node_limit": MAX_NODES},
    )
    return np.flatnonzero(solution.x > 0.5)


def library_motifs(table: pl.DataFrame, motifs: Sequence[Motif]) -> list[Motif]:
    """Each motif of a library once, named by the genes that it serves."""
    by_key = {(motif.collection, motif.id): motif for motif in motifs}
    served = table.group_by("collection", "motif", maintain_order=True).agg("gene")
    uses = Counter(served["motif"])
    return [
        replace(
            by_key[collection, name],
            id=name if uses[name] == 1 else f"{collection}:{name}",
            name=",".join(genes),
        )
        for collection, name, genes in served.rows()
    ]
