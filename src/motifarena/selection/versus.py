"""Two motifs, or two collections, gene by gene."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.errors import InputError
from motifarena.io.files import StrPath
from motifarena.metrics.paired import Difference, mean_interval
from motifarena.results.differences import PairedErrors, stored_differences
from motifarena.results.folder import Results
from motifarena.results.identical import first_copies
from motifarena.results.values import Ranking, Values, load_values
from motifarena.selection.cross_validation import (
    LeaveOneOut,
    collections_by_gene,
    leave_one_out,
    own_columns,
)
from motifarena.selection.frames import Part
from motifarena.selection.rescoring import Pairs, Rescorer
from motifarena.study.scored import Scored

_ESTIMATE = dict.fromkeys(["value_a", "value_b", "difference", "low", "high"], pl.Float64())
_GENES = pl.Schema(
    dict.fromkeys(["gene", "assay", "metric"], pl.String())
    | {"n_experiments": pl.Int64(), **_ESTIMATE}
    | {"se": pl.Float64(), "paired": pl.Boolean(), "better": pl.String()}
)
_ASSAYS = pl.Schema(
    dict.fromkeys(["assay", "metric"], pl.String())
    | dict.fromkeys(["n_genes", "only_a", "only_b", "a_better", "b_better"], pl.Int64())
    | {**_ESTIMATE, "better": pl.String()}
)


class Versus(NamedTuple):
    """Differences are A less B. `better` names the side whose lead excludes zero."""

    a: str
    b: str
    genes: pl.DataFrame
    """By gene and assay, with the error from sampling the sequences."""
    assays: pl.DataFrame
    """Over the genes that both cover, with the error from how genes differ."""
    held_out: bool
    """Whether a trained model confined the comparison to the held-out part."""


class _Side(NamedTuple):
    label: str
    column: int | None
    """None for a collection."""


class _GeneComparison(NamedTuple):
    gene: str
    ranking: Ranking
    sides: list[LeaveOneOut | None]


def versus(
    a: str, b: str, results: StrPath = "results", *, genes: str | Sequence[str] = ()
) -> Versus:
    """Compare two collections, or two motifs (`ID` or `collection:ID`), on each gene's experiments.

    By default the genes are all of the study's for collections, and their own for motifs.
    """
    study = whole = Results(results)
    if whole.held_out and not all(_named(whole.table("motifs"), name) for name in (a, b)):
        study = whole.held_out
    values = load_values(study, every_kind=True)
    sides = [_side(values.motifs, name) for name in (a, b)]
    if (sides[0].column is None) != (sides[1].column is None):
        raise InputError("name two collections or two motifs, not one of each")
    firsts = first_copies(study, values.motifs)
    comparisons = list(_comparisons(values, firsts, sides, _genes(values, sides, genes)))
    errors = _errors(whole, study, values, firsts, comparisons)
    labels = [side.label for side in sides]
    rows = [row for compared in comparisons for row in _gene_rows(compared, errors, labels)]
    table = pl.DataFrame(rows, _GENES).fill_nan(None)
    by_assay = pl.DataFrame(list(_assay_rows(table, labels)), _ASSAYS).fill_nan(None)
    return Versus(labels[0], labels[1], table, by_assay, held_out=study is not whole)


def _named(motifs: pl.DataFrame, name: str) -> list[_Side]:
    """What the name means, in its own letter case if anything has that."""
    labels = motifs.select("collection", "motif").rows()
    known = [(each, _Side(each, None)) for each in motifs["collection"].unique()]
    for column, (collection, motif) in enumerate(labels):
        side = _Side(f"{collection}:{motif}", column)
        known += [(motif, side), (side.label, side)]
    found = [side for text, side in known if text == name]
    found = found or [side for text, side in known if text.casefold() == name.strip().casefold()]
    return [side for side in found if side.column is None] or found


def _side(motifs: pl.DataFrame, name: str) -> _Side:
    if not (found := _named(motifs, name)):
        listed = ", ".join(motifs["collection"].unique().sort())
        raise InputError(f"{name!r} is no motif's ID, nor one of the collections {listed}")
    if len(found) > 1:
        raise InputError(f"{name!r} could be {' or '.join(side.label for side in found)}")
    return found[0]


def _genes(values: Values, sides: list[_Side], asked: str | Sequence[str]) -> set[str]:
    studied = {gene.casefold(): gene for gene in values.gene_rows}
    names = [asked] if isinstance(asked, str) else asked
    if unknown := [name for name in names if name.casefold() not in studied]:
        raise InputError(f"the study has no scored experiment of {unknown[0]!r}")
    if names or sides[0].column is None:
        return {studied[name.casefold()] for name in names or studied}
    columns = {side.column for side in sides}
    own = {gene for gene, each in own_columns(values).items() if columns.intersection(each)}
    if own.isdisjoint(values.gene_rows):
        raise InputError("the study has no experiment of either motif's gene: name one with --gene")
    return own


def _comparisons(
    values: Values, firsts: Indices, sides: list[_Side], genes: set[str]
) -> Iterator[_GeneComparison]:
    for gene, ranking, by_collection in collections_by_gene(values, firsts):
        if gene in genes:
            both = [
                by_collection.get(label)
                if column is None
                else leave_one_out(ranking, firsts[[column]])
                for label, column in sides
            ]
            yield _GeneComparison(gene, ranking, both)


def _contrasts(compared: _GeneComparison) -> Iterator[tuple[int, Indices, Floats]]:
    """Each experiment that both sides have a value on: its row, and the weights of A less B."""
    a, b = compared.sides
    if a is None or b is None:
        return
    columns, places = np.unique(np.append(a.columns, b.columns), return_inverse=True)
    for row, ours, theirs in zip(compared.ranking.rows.tolist(), a.weights, b.weights, strict=True):
        if ours.any() and theirs.any():
            weights = np.bincount(places, np.append(ours, -theirs)).astype(float)
            yield row, columns[weights != 0], weights[weights != 0]


def _errors(
    whole: Results,
    study: Results,
    values: Values,
    firsts: Indices,
    comparisons: list[_GeneComparison],
) -> PairedErrors:
    """The stored ones, and those that are missing if the prepared experiments are still there."""
    stored = stored_differences(study)
    known = PairedErrors(values, stored, firsts)
    missing: dict[int, Pairs] = defaultdict(set)
    for row, columns, _ in (each for compared in comparisons for each in _contrasts(compared)):
        for column in columns.tolist():
            paired = known.by_experiment(np.array([row]), column, columns).paired[0]
            missing[row] |= {(column, other) for other in columns[~paired].tolist()}
    if not any(missing.values()):
        return known
    try:
        scored = Scored(whole.folder, held_out=study is not whole)
        fresh = Rescorer(study, values, scored).differences(missing, threads=None)
    except (InputError, FileNotFoundError):
        return known  # Merged, cleaned, or of a release that kept other files.
    return PairedErrors(values, pl.concat([stored, fresh]), firsts)


def _variance(
    errors: PairedErrors, row: int, columns: Indices, weights: Floats
) -> tuple[float, bool]:
    """Of a sum whose weights add up to zero, and whether it is paired or else an upper bound."""
    rows = np.array([row])
    found = [errors.by_experiment(rows, column, columns) for column in columns.tolist()]
    if not all(each.paired.all() for each in found):
        return float(abs(weights) @ errors.values.se[rows][0, columns]) ** 2, False
    squares = np.array([each.se[0] ** 2 for each in found]).reshape(len(columns), len(columns))
    return max(0.0, float(-weights @ squares @ weights / 2)), True


def _gene_rows(
    compared: _GeneComparison, errors: PairedErrors, labels: list[str]
) -> Iterator[Part]:
    whole = compared.ranking
    none = np.full(len(whole), np.nan)
    found = np.array([side.values(whole) if side else none for side in compared.sides])
    variances = {each[0]: _variance(errors, *each) for each in _contrasts(compared)}
    for assay, ranking in whole.by_assay.items():
        shared = [row for row in ranking.rows.tolist() if row in variances]
        own = found[:, np.isin(whole.rows, shared or ranking.rows)]
        a, b = own.mean(axis=1).tolist()
        row: dict[str, Any] = {"gene": compared.gene, "assay": assay, "metric": ranking.metric}
        row |= {"n_experiments": own.shape[1], "value_a": a, "value_b": b}
        if shared:
            each, paired = zip(*(variances[at] for at in shared), strict=True)
            difference = Difference(a - b, math.sqrt(sum(each)) / len(shared))
            row |= _estimate(a - b, *difference.interval(), labels)
            row |= {"se": difference.se, "paired": all(paired)}
        if not np.isnan([a, b]).all():
            yield row


def _assay_rows(genes: pl.DataFrame, labels: list[str]) -> Iterator[Part]:
    for (assay, metric), rows in genes.sort("assay").group_by(
        "assay", "metric", maintain_order=True
    ):
        shared = rows.drop_nulls("difference")
        yield {
            "assay": assay,
            "metric": metric,
            "n_genes": len(shared),
            "only_a": rows["value_b"].null_count(),
            "only_b": rows["value_a"].null_count(),
            "a_better": (shared["low"] > 0).sum(),
            "b_better": (shared["high"] < 0).sum(),
            "value_a": shared["value_a"].mean(),
            "value_b": shared["value_b"].mean(),
            **_estimate(*mean_interval(shared["difference"].to_numpy()), labels),
        }


def _estimate(difference: float, low: float, high: float, labels: list[str]) -> Part:
    better = labels[0] if low > 0 else labels[1] if high < 0 else None
    return {"difference": difference, "low": low, "high": high, "better": better}
