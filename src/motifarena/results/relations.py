"""How each motif is related to a gene."""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

Relations = NDArray[np.int8]

NO_FAMILY = "unknown"
"""Stands for the family of a motif or gene that has none."""


class Relation(IntEnum):
    """Closest first. `OTHER` needs both families to be known."""

    SAME_GENE = 0
    SAME_FAMILY = 1
    OTHER = 2
    UNKNOWN = 3

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


class FamilyRelations:
    """From `motifs` (genes, family) and `genes` (gene, family). A dimer belongs to both genes."""

    def __init__(self, motifs: pl.DataFrame, genes: pl.DataFrame) -> None:
        self.family_of: dict[str, str] = dict(genes.select("gene", "family").drop_nulls().rows())
        self.gene_columns: defaultdict[str, list[int]] = defaultdict(list)
        self.family_columns: defaultdict[str, list[int]] = defaultdict(list)
        has_family = motifs["family"].is_not_null().to_numpy()
        self._unrelated = np.where(has_family, Relation.OTHER, Relation.UNKNOWN).astype(np.int8)
        for column, (own_genes, families) in enumerate(motifs.select("genes", "family").rows()):
            for gene in own_genes:
                self.gene_columns[gene].append(column)
            for family in families.split("::") if families else ():
                self.family_columns[family].append(column)

    def families(self, genes: Iterable[str]) -> list[str]:
        return sorted({self.family_of[gene] for gene in genes if gene in self.family_of})

    def relations(self, *genes: str) -> Relations:
        """Each motif's closest relation to any of `genes`."""
        families = self.families(genes)
        relations = self._unrelated.copy()
        if not families:
            relations[:] = Relation.UNKNOWN
        for family in families:
            relations[self.family_columns.get(family, [])] = Relation.SAME_FAMILY
        for gene in genes:
            relations[self.gene_columns.get(gene, [])] = Relation.SAME_GENE
        return relations


def is_related(relations: Relations) -> NDArray[np.bool_]:
    """The motifs of the gene itself or of its family."""
    return relations <= Relation.SAME_FAMILY
