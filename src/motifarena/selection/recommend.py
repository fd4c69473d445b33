"""The one answer for each gene: a motif with its grade and reason, or why there is none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from motifarena.arrays import Floats, Indices
from motifarena.assays.registry import ASSAYS
from motifarena.results.binding import Verdict
from motifarena.results.known_motifs import KnownMotifs
from motifarena.results.relations import FamilyRelations
from motifarena.results.values import PASSING, Ranking, Values
from motifarena.selection.evidence import Assessment, GeneEvidence
from motifarena.selection.frames import Part, tabulate
from motifarena.wording import counted, first_few

NEAR = 0.75
"""A motif with this share of the best evidence is supported well enough to compete."""

_NO_OWN_MOTIF = {
    Verdict.COMPOSITION: "only base composition shows in",
    Verdict.NO_SIGNAL: "there is no signal in",
}


class Recommendation(NamedTuple):
    column: int
    rows: Indices
    """The gene's experiments that have evidence."""
    candidates: Indices
    """The columns that it was chosen from."""
    shares: Floats
    """In each of `rows`, its share of the best credible motif's evidence."""
    grade: str
    reason: str


def recommend(
    values: Values, known: KnownMotifs, assessments: Sequence[Assessment]
) -> dict[str, Recommendation]:
    found = {}
    for gene, rows in values.gene_rows.items():
        cases = {row: case for row in rows.tolist() if (case := assessments[row].by_gene.get(gene))}
        if cases:
            found[gene] = _recommend(gene, cases, values, known, assessments)
    return found


def _recommend(
    gene: str,
    cases: dict[int, GeneEvidence],
    values: Values,
    known: KnownMotifs,
    assessments: Sequence[Assessment],
) -> Recommendation:
    columns, rows = np.flatnonzero(known.credible(gene)), np.array(list(cases))
    shares = np.array([case.share for case in cases.values()])
    share = shares.mean(axis=0) * np.any([case.counts for case in cases.values()], axis=0)
    log_rank = np.mean([case.log_rank for case in cases.values()], axis=0)
    places = np.flatnonzero(share >= NEAR * share.max())

    def sort_key(place: int) -> tuple[float, float, bool, float, bytes]:
        """A tie falls to the evidence and the matrix itself, so that no name decides it."""
        column = columns[place]
        return (
            round(log_rank[place], 9),
            -round(share[place], 3),
            gene not in known.genes[column],
            -round(known.bits[column], 9),
            known.motifs[column].frequencies.tobytes(),
        )

    place = min(places.tolist(), key=sort_key)
    column = int(columns[place])
    shown = [row for row, case in cases.items() if case.counts[place]]
    direct = [row for row in shown if cases[row].verdict is not Verdict.OFF_CENTRE]
    strong = sum(bool(cases[row].strong[place]) for row in direct)
    doubt = _doubt(gene, known, shown, values)
    if not any(assessments[row].is_measured for row in shown):
        doubt = "no evidence was measured beyond the ranking metric, so score the study again"
    grade = "A" if strong and len(direct) > 1 else "B" if strong or len(direct) > 1 else "C"

    total = len(values.gene_rows[gene])
    where = f"{len(direct or shown)} of {total} experiments" if total > 1 else "its one experiment"
    evidence = f"shows {'strong' if strong else 'weak'} direct binding in {where}"
    if not direct:
        evidence = f"is enriched, though not central, in {where}"
    elif 0 < strong < len(direct):
        evidence = f"shows direct binding in {where}, strongly in {strong}"
    whose = f"{gene}’s known motifs" if known.references(gene).are_own else "its family’s motifs"
    rivalry = f"performs best of {len(places):,} that do" if len(places) > 1 else "has no rival"
    reason = f"It is like {whose}, {evidence}, and {rivalry}"
    if any(assessments[row].n_saturated for row in shown):
        reason += ", with further evidence deciding where the AUC saturates"
    reason += f"; but {doubt}." if doubt else "."
    return Recommendation(
        column, rows, columns[places], shares[:, place], "C" if doubt else grade, reason
    )


def _doubt(gene: str, known: KnownMotifs, rows: list[int], values: Values) -> str:
    """Why a motif that is bound may still not be the gene's. Purified protein settles that."""
    if not all(ASSAYS[assay].in_vivo for assay in values.assays[rows]):
        return ""
    if not known.references(gene).are_own:
        return f"{gene} has no known motif here, so it may be a relative that is bound"
    if rival := known.disputed_by(gene):
        return f"{gene}’s known motif is better attested for {rival}, maybe a partner"
    return ""


def recommendations(
    values: Values,
    relatives: FamilyRelations,
    known: KnownMotifs,
    assessments: Sequence[Assessment],
    chosen: dict[str, Recommendation],
    genes: Sequence[str],
) -> pl.DataFrame:
    """A row for each of `genes`, with the paper's winner beside its answer."""

    def parts() -> Iterator[Part]:
        for gene in genes:
            rows = values.gene_rows.get(gene, np.empty(0, int))
            everything = Ranking(values, rows)
            winner = (everything.within(PASSING) or everything).best() if len(rows) else None
            part = {"gene": gene, "winner_column": winner, "n_experiments": 0}
            if answer := chosen.get(gene):
                yield part | {
                    "column": answer.column,
                    "grade": answer.grade,
                    "reason": answer.reason,
                    "relation": relatives.relations(gene)[answer.column],
                    "rank_score": Ranking(values, answer.rows).rank_score[answer.column],
                    "n_experiments": len(answer.rows),
                }
            else:
                yield part | {"reason": _why_none(gene, [assessments[r] for r in rows], known)}

    columns = """gene collection motif grade reason motif_genes relation rank_score n_experiments
        winner_collection winner_motif winner_motif_genes"""
    return tabulate(parts(), columns, values.motifs)


def _why_none(gene: str, assessments: list[Assessment], known: KnownMotifs) -> str:
    if not assessments:
        return "It has no scored experiment."
    leaders: Counter[str] = Counter()
    for each in assessments:
        if each.column is not None:
            owners = "::".join(known.owners(each.column))
            leaders[f"{owners}’s" if owners else known.motifs[each.column].id] += 1
    findings = []
    if leaders:
        where = counted(leaders.total(), "experiment")
        names = first_few((name for name, _ in leaders.most_common()), 5)
        findings.append(f"the leading motif in {where} is like {names}")
    verdicts = Counter(each.verdict for each in assessments)
    for verdict, words in _NO_OWN_MOTIF.items():
        if verdicts[verdict]:
            findings.append(f"{words} {counted(verdicts[verdict], 'experiment')}")
    if known.references(gene).are_own:
        return f"No motif like its own shows direct binding: {', and '.join(findings)}."
    return f"No usable motif of it is known here; {', and '.join(findings)}."
