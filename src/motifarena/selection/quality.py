"""The verdict on every experiment, and its partners."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from motifarena.assays.registry import ASSAYS, scale_of
from motifarena.results.binding import Verdict
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.values import Values
from motifarena.selection.evidence import Assessment
from motifarena.selection.frames import Part, tabulate
from motifarena.selection.recommend import Recommendation
from motifarena.wording import first_few

MIN_AGREEMENT = 0.5

_BEST = ("value", "collection", "motif", "motif_genes", "relation")


def verdicts(
    values: Values,
    known: KnownMotifs,
    assessments: Sequence[Assessment],
    chosen: Mapping[str, Recommendation],
) -> pl.DataFrame:
    def parts() -> Iterator[Part]:
        for each, genes in zip(assessments, values.experiments["genes"].to_list(), strict=True):
            answers = [chosen[gene] for gene in genes if gene in chosen]
            others = sorted(
                {name for a in answers for name in _at_odds_with(each, a, values, known)}
            )
            is_foreign = each.column is not None and not each.by_gene
            note, is_partner = each.note, each.verdict is Verdict.PARTNER
            if others:
                note += f" It is at odds with {first_few(others, 5)}, where another motif is bound."
            metric, value, z = each.evidence
            yield {
                "experiment": values.names[each.row],
                "verdict": (Verdict.AT_ODDS if others and not is_partner else each.verdict).value,
                "indirect": is_partner,
                "disagrees": bool(others),
                "evidence_column": each.column,
                "evidence_metric": metric,
                "evidence": value,
                "z": z,
                "points_to": known.owners(each.column)
                if each.column is not None and is_foreign
                else [],
                "at_odds_with": others,
                "note": note,
            }

    columns = """experiment verdict indirect disagrees evidence_collection evidence_motif
        evidence_metric evidence z points_to at_odds_with note"""
    return tabulate(parts(), columns, values.motifs)


def _at_odds_with(
    each: Assessment, answer: Recommendation, values: Values, known: KnownMotifs
) -> list[str]:
    """If this experiment strongly shows another motif than the recommended: those that show it."""
    shares = dict(zip(answer.rows.tolist(), answer.shares, strict=True))
    if not each.is_strong or shares.get(each.row, 0) >= MIN_AGREEMENT:
        return []
    if each.column in known.look_alikes.of(answer.column):
        return []
    rows = [row for row, share in shares.items() if share >= MIN_AGREEMENT]
    # Binding through a partner in cells does not contradict binding directly in another assay.
    if each.verdict is Verdict.PARTNER or (
        each.by_gene and ASSAYS[values.assays[each.row]].in_vivo
    ):
        rows = [row for row in rows if values.assays[row] == values.assays[each.row]]
    return list(values.names[rows])


def experiment_quality(
    experiments: pl.DataFrame, verdicts: pl.DataFrame, best: pl.DataFrame, left_out: pl.DataFrame
) -> pl.DataFrame:
    """A row for each of the sheet's, from `experiments`, `best_per_experiment` and `left_out`."""
    chances = {metric: scale_of(metric).chance for metric in experiments["metric"].unique()}
    chance = pl.col("metric").replace_strict(chances, default=None, return_dtype=pl.Float64)
    lead_kept = (pl.col("value") - chance) / (pl.col("best_value") - chance)
    return (
        experiments.select("experiment", "assay", "genes", "metric", "status", "message")
        .join(verdicts, "experiment", "left")
        .join(best.select("experiment", *_BEST), "experiment", "left")
        .join(left_out.group_by("experiment").agg(agreement=lead_kept.max()), "experiment", "left")
        .with_columns(
            pl.col("verdict").fill_null(pl.col("status").replace({"failed": "error"})),
            pl.col("note").fill_null(pl.col("message")),
            pl.col("indirect", "disagrees").fill_null(False),
            pl.col("points_to", "at_odds_with").fill_null([]),
        )
        .sort("assay", "experiment")
        .select(
            "experiment", "assay", "genes", *verdicts.columns[1:], "metric", *_BEST, "agreement"
        )
    )


def partners(values: Values, assessments: Sequence[Assessment]) -> pl.DataFrame:
    parts = (
        {"experiment": values.names[each.row], "position": position, **partner}
        for each in assessments
        for position, partner in enumerate(each.partners, 1)
    )
    columns = "experiment position points_to collection motif n_motifs metric value z site_offset"
    return tabulate(parts, columns, values.motifs)
