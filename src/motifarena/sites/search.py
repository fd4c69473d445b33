"""What a search for single sites and a search for clusters have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from motifarena.io.motifs.names import named_genes
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.io.tracks import Layout
from motifarena.models.motif import Motif
from motifarena.models.scanning.background import (
    Background,
    BackgroundSpec,
    describe,
    read_background,
)
from motifarena.models.scanning.scanner import Scanner
from motifarena.models.scanning.weights import Weights
from motifarena.sites.chunks import Chunk


class Search(ABC):
    def __init__(
        self,
        motifs: MotifSource,
        pvalue: float,
        background: BackgroundSpec,
        weights_of: Callable[[Sequence[Motif], Background], list[Weights]],
        best_word_pvalue: float = 0,
    ) -> None:
        self.motifs, self.pvalue = as_motifs(motifs), pvalue
        self.best_word_pvalue = best_word_pvalue
        self.background = read_background(background)
        weights = weights_of(self.motifs, self.background)
        self.scanner = Scanner(weights, self.background, pvalue, best_word_pvalue)
        self.labels = pl.DataFrame(
            [(motif.collection, motif.id, motif.name) for motif in self.motifs],
            ["collection", "motif", "name"],
            orient="row",
        )

    @property
    def track_names(self) -> pl.Series:
        """What a genome browser shows of each motif: `MAX|MA0058.4`, or else its ID."""
        genes = ["::".join(named_genes(motif.name, motif.id)) for motif in self.motifs]
        return pl.Series(
            f"{gene}|{motif.id}" if gene not in {"", motif.id.upper()} else motif.id
            for gene, motif in zip(genes, self.motifs, strict=True)
        )

    @property
    def unreachable(self) -> pl.DataFrame:
        """The motifs whose best site falls short of the threshold, with its `pvalue`."""
        lowest = self.labels.with_columns(pvalue=self.scanner.lowest_pvalues)
        return lowest.filter(pl.col("pvalue") > max(self.pvalue, self.best_word_pvalue))

    def settings(self) -> dict[str, Any]:
        """What every output states about itself."""
        return {
            "background": describe(self.background),
            "pvalue": self.pvalue,
            **({"best_word_pvalue": self.best_word_pvalue} if self.best_word_pvalue else {}),
            "unreachable": [
                f"{' '.join(filter(None, (motif, name)))} (lowest p-value {lowest:.3g})"
                for _, motif, name, lowest in self.unreachable.iter_rows()
            ],
        }

    @abstractmethod
    def frames(
        self, chunks: Iterable[Chunk], layout: Layout, threads: int | None, scratch: Path | None
    ) -> Iterator[pl.DataFrame]:
        """The rows in `layout`'s columns, in one or more frames of bounded size."""
