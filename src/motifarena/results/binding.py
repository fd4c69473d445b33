"""What one experiment shows: which motifs are bound, and whether the gene's own is among them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from motifarena.arrays import Floats, Indices, Mask
from motifarena.assays.assay import Assay
from motifarena.assays.registry import scale_of
from motifarena.metrics.evidence import Evidence, critical_z
from motifarena.metrics.measured import Measured, Measures
from motifarena.metrics.names import metric_name
from motifarena.models.similarity.alike import cross_reaction
from motifarena.results.known_motifs import MIN_BITS, KnownMotifs

CONFIRMING_Z = 1.96
"""For a second test of a motif that has passed the first, which needs no correction."""
LEAST_SHARE, SHARE_PER_BIT = 0.4, 0.15
"""A bound motif lends others a share of its evidence, which grows with their `cross_reaction`."""
OWN_SHARE = 0.65
"""With this share of the best evidence, a gene's own motif counts however much it cross-reacts."""
VARIANT = 2 / 3
"""A motif that scores this well on another's sites, beside that one itself, is a variant of it."""
LEADING = 0.9
"""Without a centre, only a motif with this share of the best enrichment is taken to be bound."""
MOST_GROUPS, TESTED_MEMBERS = 5, 5


class Verdict(StrEnum):
    DIRECT = "direct"
    WEAK = "weak"
    OFF_CENTRE = "off-centre"
    AT_ODDS = "at odds"
    PARTNER = "partner"
    UNASSIGNED = "unassigned"
    COMPOSITION = "composition"
    NO_SIGNAL = "no signal"


class Support(NamedTuple):
    """Every motif's evidence by one metric."""

    evidence: Evidence
    measured: Measured
    lead: Floats
    """Over chance; zero for a motif whose value does not count."""

    @property
    def strong(self) -> Mask:
        return self.lead >= self.evidence.strong - self.evidence.chance

    def only(self, wanted: Mask) -> "Support":
        return self._replace(lead=np.where(wanted, self.lead, 0))

    def describe(self, column: int) -> str:
        value, z = self.measured.value[column], self.evidence.z(self.measured)[column]
        errors = f"z = {z:.0f}" if z < 100 else "z > 100"
        name = metric_name(self.evidence.metric)
        return f"{self.evidence.finding} ({name} {value:.2f}, {errors})"


class Finding(NamedTuple):
    verdict: Verdict
    support: Support
    """Of the gene's credible motifs if it `is_bound`, and otherwise of the others."""
    column: int | None = None
    """The motif that the verdict rests on."""

    @property
    def is_bound(self) -> bool:
        return self.verdict in (Verdict.DIRECT, Verdict.WEAK, Verdict.OFF_CENTRE)


class Binding:
    """One experiment. `measures` hold its ranking `metric` and its evidence, by `known`'s columns.

    Where no evidence was measured, the ranking metric stands in.
    """

    def __init__(
        self, assay: Assay[Any], metric: str, measures: Measures, known: KnownMotifs
    ) -> None:
        self.assay, self.metric, self.measures, self.known = assay, metric, measures, known
        self.performance = self._support(Evidence.of_scale(scale_of(metric)))
        self.direct, self.enriched = self.performance, None
        self.is_measured = not assay.evidence or (assay.evidence.metric or metric) in measures
        if assay.evidence and self.is_measured:
            self.direct = self._support(assay.evidence)
        if assay.enrichment and self.is_measured:
            self.enriched = self._support(assay.enrichment).only(known.informative)
            self.direct = self.direct.only(self._confirmed(self.enriched))
        self.direct = self.direct.only(known.informative)

    def finding(self, genes: Sequence[str]) -> Finding:
        credible = self.credible(genes)
        # A relative's motif is a guess, which holds only if no other motif does better.
        is_guess = not any(self.known.references(gene).are_own for gene in genes)
        direct, enriched = self.direct, self.enriched
        own = direct.only(credible & self._stands_out(direct, credible, is_guess))
        if (best := _best(own)) is not None:
            return Finding(Verdict.DIRECT if own.strong[best] else Verdict.WEAK, own, best)
        if enriched and (near := self._enriched_own(enriched, credible, is_guess)):
            return near
        # Purified protein has no partners: there, and without a centre, a slight lead is a bias.
        others = direct if self.assay.in_vivo else direct.only(direct.strong)
        if enriched and not others.lead.any():
            others = enriched.only(enriched.strong)
        if (best := _best(others.only(~credible))) is not None:
            verdict = Verdict.PARTNER if self._is_partner(best, genes) else Verdict.UNASSIGNED
            return Finding(verdict, others, best)
        predicted = direct.evidence.metric != self.metric and self.performance.lead.any()
        is_composition = predicted and not self._is_too_small()
        return Finding(Verdict.COMPOSITION if is_composition else Verdict.NO_SIGNAL, direct)

    def _is_too_small(self) -> bool:
        """For strong evidence to be significant."""
        evidence, (_, errors), _ = self.direct
        needed = errors * critical_z(len(errors))
        return bool((needed > evidence.strong - evidence.chance).mean() > 0.5)

    def credible(self, genes: Sequence[str]) -> Mask:
        masks = [np.zeros_like(self.known.informative), *map(self.known.credible, genes)]
        return np.asarray(np.any(masks, axis=0))

    def partners(self, finding: Finding, genes: Sequence[str]) -> list[Indices]:
        """The groups of bound motifs that are not the genes' own."""
        if not self.assay.in_vivo or not self.is_measured:
            return []
        own, groups = self.credible(genes), self._groups()
        if finding.is_bound and finding.column is not None and groups:
            firsts = np.array([group[0] for group in groups])
            own[firsts] |= self._are_variants(finding.column, firsts)
        cause = None if finding.is_bound else finding.column
        return [group for group in groups if cause == group[0] or not own[group].any()]

    def _groups(self) -> list[Indices]:
        """Groups of similar motifs whose evidence no stronger group explains, each best first."""
        lead = self.direct.lead
        groups: list[Indices] = []
        left = np.argsort(-lead, kind="stable")[: np.count_nonzero(lead)]
        while len(left) and len(groups) < MOST_GROUPS:
            first = int(left[0])
            is_member = np.isin(left, [first, *self.known.look_alikes.of(first)])
            groups.append(left[is_member])
            left = left[~is_member & (lead[left] > LEAST_SHARE * lead[first])]
            bits = [self._cross_reaction(member, left) for member in groups[-1][:TESTED_MEMBERS]]
            stands = lead[left] > _lent(np.max(bits, axis=0)) * lead[first]
            if self.enriched:  # No motif lends more enrichment than it has.
                enrichment = self.enriched.measured.value
                stands |= enrichment[left] > enrichment[groups[-1]].max()
            left = left[stands & ~self._are_variants(first, left)]
        return groups

    def _support(self, evidence: Evidence, tried: int = 0) -> Support:
        evidence = evidence._replace(metric=evidence.metric or self.metric)
        values, _ = measured = self.measures[evidence.metric]
        counts = evidence.z(measured) > critical_z(tried or len(values))
        counts &= values >= evidence.weak
        return Support(evidence, measured, np.where(counts, values - evidence.chance, 0))

    def _confirmed(self, enriched: Support) -> Mask:
        """Composition too can vary along a window, so a central motif must also be enriched."""
        evidence, measured, _ = enriched
        is_enriched = measured.value >= (evidence.chance + evidence.weak) / 2
        is_present = self.performance.measured.value > self.performance.evidence.chance
        return (evidence.z(measured) > CONFIRMING_Z) & (
            self.direct.strong | is_enriched & is_present
        )

    def _stands_out(self, support: Support, credible: Mask, is_guess: bool) -> Mask:
        """The motifs with more evidence than the best that is not `credible` would lend them."""
        lead, rival = support.lead, _best(support.only(~credible))
        if rival is None:
            return lead > 0
        shares = np.full(len(lead), 1.0 if is_guess else LEAST_SHARE)
        if self.assay.in_vivo and not is_guess:
            doubtful = np.flatnonzero(credible & (lead > 0) & (lead < OWN_SHARE * lead[rival]))
            shares[doubtful] = _lent(self._cross_reaction(rival, doubtful))
        return np.asarray(lead >= shares * lead[rival])

    def _cross_reaction(self, source: int, columns: Indices) -> Floats:
        motifs = self.known.motifs
        return cross_reaction(motifs[source], [motifs[column] for column in columns.tolist()])

    def _are_variants(self, source: int, columns: Indices) -> Mask:
        bits = self._cross_reaction(source, np.append(source, columns))
        return np.asarray(bits[1:] >= VARIANT * bits[0])

    def _enriched_own(self, enriched: Support, credible: Mask, is_guess: bool) -> Finding | None:
        """The gene's motif is among the most enriched, and no central motif rivals it there."""
        rivals = enriched.lead[~credible & (self.direct.lead > 0)].max(initial=0)
        least = max((1 if is_guess else LEADING) * enriched.lead.max(), rivals)
        own = enriched.only(credible)
        if not is_guess and credible.any():
            # One whose AUC is significant among all motifs need now be so only among the gene's.
            retested = self._support(enriched.evidence, tried=int(credible.sum()))
            own = retested.only(credible & (self.performance.lead + enriched.lead > 0))
        own = own.only(own.lead >= least)
        if (best := _best(own)) is None:
            return None
        # With few peaks, sites may well be central without that being significant.
        seems_central = self.direct.measured.value[best] >= self.direct.evidence.strong
        return Finding(Verdict.WEAK if seems_central else Verdict.OFF_CENTRE, own, best)

    def _is_partner(self, column: int, genes: Sequence[str]) -> bool:
        """It may be the gene's own if it is a relative's, or no known motif or family says no."""
        known, owners = self.known, self.known.owners(column)
        is_relatives = any(known.relatives(gene).intersection(owners) for gene in genes)
        if not self.assay.in_vivo or not genes or is_relatives:
            return False
        if any(known.references(gene).are_own for gene in genes):
            return True
        families = {known.family_of.get(gene) for gene in genes} - {None}
        return bool(owners) and families.isdisjoint(map(known.family_of.get, owners))

    def explain(self, finding: Finding, genes: Sequence[str]) -> str:
        """A verdict's cause, and what to do about it."""
        verdict, support, column = finding
        if column is None:
            return self._explain_absence(verdict)
        sentences = [f"{self.known.label(column)} {support.describe(column)}."]
        whose = "::".join(genes)
        if verdict is Verdict.OFF_CENTRE:
            sentences.append(self._explain_position(column))
        elif not genes:
            sentences.append("No gene is named, so it may be the protein’s own or a partner’s.")
        elif not finding.is_bound and any(self.known.references(g).are_own for g in genes):
            sentences += [f"No motif like {whose}’s stands out.", self.assay.why_indirect]
        elif not finding.is_bound:
            sentences.append(f"{whose} has no known motif here, so this may be its own.")
            sentences += [self.assay.why_indirect] * (verdict is Verdict.PARTNER)
        if not self.is_measured:
            sentences.append("It was scored with no evidence of direct binding: score it again.")
        return " ".join(filter(None, sentences))

    def _explain_position(self, column: int) -> str:
        if self.direct.evidence.z(self.direct.measured)[column] < -critical_z(1):
            offset = self.measures["site_offset"].value[column]
            return (
                f"Its sites are densest at {offset:+.0f} bases from the centre: check the summits."
            )
        return "Its sites are not central: the peaks may lack summits, or it may be a partner’s."

    def _explain_absence(self, verdict: Verdict) -> str:
        values = self.performance.measured.value
        if np.isnan(values).all():
            return "No motif has a value: all may be longer than the sequences."
        best = f"the best {metric_name(self.metric)} is {np.nanmax(values):.2f}"
        if self._is_too_small():
            return f"There are too few sequences to rule binding in or out: {best}."
        if verdict is Verdict.COMPOSITION:
            sharp = f"No motif of at least {MIN_BITS} bits"
            return f"{sharp} stands out from base composition, though {best}."
        return f"No motif shows binding: {best}. {self.assay.why_no_signal}".rstrip()


def _lent(bits: Floats) -> Floats:
    return (SHARE_PER_BIT * bits).clip(LEAST_SHARE, 1)


def _best(support: Support) -> int | None:
    return int(support.lead.argmax()) if support.lead.any() else None
