"""Which matrices are credibly a gene's, going by the motifs and families that a study knows."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from motifarena.arrays import Integers, Mask
from motifarena.models.motif import Motif
from motifarena.models.properties import information_content
from motifarena.models.similarity.alike import LookAlikes, alike
from motifarena.results.folder import Results, motifs_of

MIN_BITS = 5
"""With fewer, a motif matches every few dozen bases, and cannot find sites."""
USUAL = 0.75
"""A gene's usual motifs have this share of the most look-alikes that any has among its own."""
TYPICAL = 0.1
"""A motif is typical of a family if this share of its other genes have one like it."""
# Each finger of these reads its own bases, so the family says nothing about the motif.
_C2H2 = re.compile(r"(?i)C2H2|(?<!type )zinc.finger|^ZN?F$")


class References(NamedTuple):
    """The known motifs that a gene's is expected to look like."""

    columns: list[int]
    are_own: bool
    """Or else they are its relatives'."""


class KnownMotifs:
    """A column is a place in `motifs`."""

    def __init__(
        self, motifs: Sequence[Motif], genes: Sequence[Sequence[str]], family_of: Mapping[str, str]
    ) -> None:
        self.motifs, self.genes, self.family_of = motifs, genes, family_of
        self.bits = np.array([information_content(motif) for motif in motifs])
        self.informative: Mask = self.bits >= MIN_BITS
        labelled = defaultdict(list)
        for column in np.flatnonzero(self.informative).tolist():
            for gene in genes[column]:
                labelled[gene].append(column)
        # A dimer's motif is partly the partner's, so it stands in only where there is no other.
        self._own = {
            gene: [column for column in columns if len(genes[column]) == 1] or columns
            for gene, columns in labelled.items()
        }
        self._members = defaultdict(list)
        for gene in self._own:
            self._members[family_of.get(gene)].append(gene)
        self.references, self.credible = cache(self._references), cache(self._credible)
        self._genes_like = cache(self._count_genes_like)

    @classmethod
    def of(cls, results: Results, order: pl.DataFrame | None = None) -> Self:
        """A study's matrices: as in its table, or in the `order` of some collections and motifs."""
        table, key = results.matrices(), ["collection", "motif"]
        if order is not None:
            table = order.select(key).join(table, key, maintain_order="left")
        families = dict(results.table("genes").select("gene", "family").drop_nulls().rows())
        return cls(motifs_of(table), table["genes"].to_list(), families)

    @cached_property
    def look_alikes(self) -> LookAlikes:
        return LookAlikes(self.motifs, self.motifs)

    def _credible(self, gene: str) -> Mask:
        """Those that can find sites, and are like the gene's usual motifs or its own variants."""
        references, are_own = self.references(gene)
        usual, needed = self._usual(gene)
        found = self._votes(usual) >= needed
        if are_own:
            votes = self._votes(references)[references]
            found[references] |= 2 * votes >= votes.max()
        found[self.borrowed(gene)] = False
        return found & self.informative

    def is_credible(self, motif: Motif, gene: str) -> bool:
        """As `credible`, for a new matrix."""
        usual, needed = self._usual(gene)
        votes = int(alike([motif], [self.motifs[column] for column in usual]).sum())
        return votes >= needed and information_content(motif) >= MIN_BITS

    def _usual(self, gene: str) -> tuple[list[int], float]:
        """The references that the family and most others back, and how many a motif must be like.

        One look-alike among several references is no proof: it may be an odd one.
        """
        references, relatives = self.references(gene).columns, self.relatives(gene)
        references = [c for c in references if self._is_typical(c, relatives)] or references
        votes = self._votes(references)
        least = USUAL * votes[references].max(initial=0)
        usual = [column for column in references if votes[column] >= least]
        return usual, float(self._votes(usual)[usual].max(initial=1) / 2)

    def _votes(self, columns: list[int]) -> Integers:
        """How many of these motifs each of all is like."""
        votes = np.zeros(len(self.motifs), int)
        for column in columns:
            votes[np.union1d(column, self.look_alikes.of(column))] += 1
        return votes

    def resembles(self, motif: Motif) -> list[str]:
        """The genes of the known motif that a new matrix is most like, if it is like any."""
        nearest = LookAlikes([motif], self.motifs).of(0).tolist() if self.motifs else []
        return self._first_genes(nearest)

    def owners(self, column: int) -> list[str]:
        """Whose motif it is: its genes', unless it is borrowed or has none."""
        genes = list(self.genes[column])
        if len(genes) == 1 and column in self.borrowed(genes[0]):
            return self.rivals(column, genes[0])[:1]
        return genes or self._first_genes(self.look_alikes.of(column).tolist())

    def label(self, column: int) -> str:
        """`MA0139.1 (CTCF)`, or `motif_1 (like CTCF)`."""
        name, owners = self.motifs[column].id, self.owners(column)
        like = "" if owners == list(self.genes[column]) else "like "
        return f"{name} ({like}{'::'.join(owners)})" if owners else name

    def borrowed(self, gene: str) -> list[int]:
        """The gene's own motifs that seem to be a partner's, learnt from indirect peaks.

        Such a motif has `rivals`, and is unlike most of the gene's. With no relatives to ask, the
        rivals may be its paralogues, so then the gene's commonest motif is safe too.
        """
        counts = {column: self._genes_like(column)[gene] for column in self._own.get(gene, [])}
        safe = np.inf if self.relatives(gene) else max(2, USUAL * max(counts.values(), default=0))
        odd = [c for c, count in counts.items() if count < safe and not self._is_majority(c, gene)]
        found = [column for column in odd if self.rivals(column, gene)]
        return found if len(found) < len(counts) else []

    def disputed_by(self, gene: str) -> str | None:
        """An unrelated gene for which all the gene's own references are better attested.

        Several motifs that agree are doubted only if the gene's family has another.
        """
        references, relatives = self.references(gene).columns, self.relatives(gene)
        theirs = (column for relative in relatives for column in self._own[relative])
        if len(references) > 1 and not any(self._is_typical(c, relatives) for c in theirs):
            return None
        claims = [
            [
                rival
                for rival in self.rivals(column, gene)
                if len(self.references(rival).columns) > 1
            ]
            for column in references
        ]
        return claims[0][0] if claims and all(claims) else None

    def rivals(self, column: int, gene: str) -> list[str]:
        """Unrelated genes with as good a claim to a motif that the gene's family does not back."""
        counts, relatives = self._genes_like(column), self.relatives(gene)
        if self._is_typical(column, relatives):
            return []
        claims = sorted(counts.keys() - relatives - {gene}, key=lambda each: (-counts[each], each))
        return [g for g in claims if counts[g] >= counts[gene] and self._is_majority(column, g)]

    def _is_majority(self, column: int, gene: str) -> bool:
        return 2 * self._genes_like(column)[gene] > len(self._own[gene])

    def _references(self, gene: str) -> References:
        borrowed = self.borrowed(gene)
        if own := [column for column in self._own.get(gene, []) if column not in borrowed]:
            return References(own, are_own=True)
        relatives = self.relatives(gene)
        theirs = (column for relative in sorted(relatives) for column in self._own[relative])
        return References([c for c in theirs if self._is_typical(c, relatives)], are_own=False)

    def relatives(self, gene: str) -> set[str]:
        """The others of its family that have a motif, where family predicts specificity."""
        family = self.family_of.get(gene)
        return set(self._members[family]) - {gene} if family and not _C2H2.search(family) else set()

    def _is_typical(self, column: int, relatives: set[str]) -> bool:
        sharing = len(relatives & self._genes_like(column).keys())
        return sharing >= max(1, TYPICAL * len(relatives), min(2, len(relatives) - 1))

    def _count_genes_like(self, column: int) -> Counter[str]:
        """How many motifs like this one each gene has."""
        similar = {column, *self.look_alikes.of(column).tolist()}
        return Counter(g for at in similar for g in self.genes[at] if at in self._own.get(g, ()))

    def _first_genes(self, columns: list[int]) -> list[str]:
        return next((list(self.genes[column]) for column in columns if self.genes[column]), [])
