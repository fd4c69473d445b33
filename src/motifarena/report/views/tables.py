"""A study's tables, joined as several views need them."""

from collections.abc import Iterator
from functools import cache, cached_property

import polars as pl

from motifarena.assays.registry import ASSAYS
from motifarena.report.privacy import columns_without_paths
from motifarena.results.folder import IS_MATRIX, Results
from motifarena.results.summary import SOUND_VERDICTS, answers

MOTIF = ["collection", "motif"]
ASSAY_TITLES = {"all": "All assays"} | {name: one.title for name, one in ASSAYS.items()}


def by_assay(table: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each assay's title and rows, always in the same order."""
    for assay, title in ASSAY_TITLES.items():
        if len(rows := table.filter(assay=assay)):
            yield title, rows


def links(table: pl.DataFrame, page: str) -> pl.Series:
    """For a plot's points, the addresses of their pages: `gene`, `motif` or `experiment`."""
    names = MOTIF if page == "motif" else [page]
    return table.select(pl.concat_list(pl.lit(page), *names)).to_series()


def preferring_passing(table: pl.DataFrame) -> pl.DataFrame:
    """Rows on passing experiments, or on all where a gene's assay has none that passes."""
    is_passing = pl.col("subset") == "passing"
    return table.filter(is_passing == is_passing.any().over("gene", "assay"))


class ReportTables:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.table = cache(results.table)

    @cached_property
    def motifs(self) -> pl.DataFrame:
        """In place of the matrix, `logo` is the motif's number in the page's index."""
        number = pl.when(pl.col("matrix").list.len() > 0).then(pl.int_range(pl.len()))
        motifs = self.results.table("motifs").with_columns(logo=number)
        return motifs.drop("matrix", "dinucleotides", strict=False)

    def with_logos(self, table: pl.DataFrame) -> pl.DataFrame:
        logos = self.motifs.select(*MOTIF, "logo")
        return table.join(logos, MOTIF, "left", maintain_order="left")

    @cached_property
    def quality(self) -> pl.DataFrame:
        return columns_without_paths(self.table("experiment_quality"), ["note"])

    @cached_property
    def answers(self) -> pl.DataFrame:
        return answers(self.results)

    @cached_property
    def gene_experiments(self) -> pl.DataFrame:
        """gene, experiment, assay, metric, and whether the gene's own motif is `bound`."""
        bound = pl.col("verdict").is_in([*SOUND_VERDICTS, "off-centre"])
        experiments = self.quality.select(
            "experiment", "assay", "metric", bound=bound, gene="genes"
        )
        return experiments.explode("gene").drop_nulls("gene")

    @cached_property
    def winners(self) -> pl.DataFrame:
        """For each gene and assay, the winner and how many motifs are `as_good`."""
        keys = ["gene", "assay", "subset"]
        top = self.results.scan("top_motifs")
        distinct = top.filter(is_copy=False) if "is_copy" in top.collect_schema() else top
        equals = distinct.group_by(keys).agg(pl.col("as_good").sum())
        best = preferring_passing(self.table("best_per_gene"))
        return best.join(equals.collect(), keys, "left", maintain_order="left")

    @cached_property
    def gene_motifs(self) -> pl.DataFrame:
        """Each gene's matrices: those labelled with it (`is_own`), and the recommended one."""
        own = self.motifs.filter(IS_MATRIX).select(*MOTIF, gene="genes", is_own=True)
        chosen = self.answers.select(*MOTIF, "gene", is_own=False)
        both = pl.concat([own.explode("gene"), chosen]).drop_nulls()
        return both.unique(["gene", *MOTIF], keep="first")

    @cached_property
    def values(self) -> pl.DataFrame:
        """From the pairs: each experiment's top motifs, and its genes' `gene_motifs`."""
        keys = ["experiment", *MOTIF]
        chosen = self.gene_experiments.join(self.gene_motifs, "gene")
        wanted = pl.concat([chosen.select(keys), self.table("experiment_top_motifs").select(keys)])
        pairs = self.results.pairs().join(wanted.lazy(), keys, "semi")
        return pairs.drop("assay").collect(engine="streaming").sort(*keys, "metric")

    @cached_property
    def recommended_values(self) -> pl.DataFrame:
        """`gene_experiments`, with the `value` of the gene's recommended motif."""
        chosen = self.answers.select("gene", *MOTIF)
        rows = self.gene_experiments.join(chosen, "gene", "left", maintain_order="left")
        keys = ["experiment", *MOTIF, "metric"]
        return rows.join(self.values, keys, "left", maintain_order="left")
