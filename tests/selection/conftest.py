"""Small results folders with made-up values."""

import numpy as np
import polars as pl
import pytest

from benchmarks.folders import write_folder
from motifarena import Motif
from motifarena.selection.ranks import USUAL_METRICS
from motifarena.selection.stage import write_analyses, write_ranking
from motifarena.study.annotations import Annotations
from motifarena.study.stages.selection import SelectionSettings

NULL = np.nan

FAMILIES = {
    "SRF": "MADS",
    "MEF2A": "MADS",
    "ELK1": "Ets",
    "ETS1": "Ets",
    "CTCF": "ZF",
    "MAX": "ZIP",
}
MOTIFS = {"one": ["ELK1", "SRF", "MEF2A", "CTCF"], "two": ["ELK1", "ETS1", "MAX"]}
# The order of the values is that of the motifs above.
EXPERIMENTS = [
    ("CTCF_a", "chipseq", ["CTCF"], [0.5, 0.5, 0.5, 0.95, 0.5, 0.5, 0.6]),
    ("CTCF_shifted", "chipseq", ["CTCF"], [0.5, 0.53, 0.5, 0.49, 0.5, 0.5, 0.5]),
    ("ELK1_a", "chipseq", ["ELK1"], [0.9, 0.6, 0.5, 0.5, 0.9, 0.895, 0.5]),
    ("ETS1_a", "chipseq", ["ETS1"], [0.86, 0.6, 0.5, 0.5, 0.8, 0.9, 0.5]),
    ("MAX_a", "chipseq", ["MAX"], [0.5, 0.5, 0.5, 0.55, 0.5, 0.5, 0.9]),
    ("MAX_b", "chipseq", ["MAX"], [0.5, 0.5, 0.5, 0.55, 0.5, 0.5, 0.8]),
    ("RAD21_a", "chipseq", ["RAD21"], [0.5, 0.5, 0.5, 0.9, 0.5, 0.5, 0.6]),
    ("SRF_a", "chipseq", ["SRF"], [0.85, 0.78, 0.6, 0.5, 0.8, 0.8, 0.5]),
    ("MAX_array", "pbm", ["MAX"], [0.0, 0.1, 0.0, 0.05, 0.0, 0.0, 0.6]),
    ("MAX_swapped", "selex", ["MAX"], [0.9, 0.5, 0.5, NULL, 0.8, 0.8, 0.54]),
]
UNSCORED = [
    ("ELK1_corrupt", "selex", ["ELK1"], "failed", "the file is truncated"),
    ("MEF2A_few", "chipseq", ["MEF2A"], "skipped", "only 20 peaks"),
]


def build(folder, motifs, families, experiments, unscored=(), **settings):
    """`motifs` lists each collection's names; the ID of the motif named `SRF` is `srf`."""
    rng = np.random.default_rng(0)
    motifs = [
        Motif(name.lower(), rng.dirichlet([0.3] * 4, rng.integers(6, 15)), name, collection=key)
        for key, names in motifs.items()
        for name in names
    ]
    measured = (
        (name, assay, genes, {"further": np.zeros(len(motifs)), USUAL_METRICS[assay]: values})
        for name, assay, genes, listed in experiments
        for values in [np.array(listed, float)]
    )
    results = write_folder(folder, motifs, Annotations(families=families), measured, unscored)
    write_ranking(results, results.folder)
    write_analyses(results, results.folder, SelectionSettings(**settings))
    return results


@pytest.fixture(scope="session")
def build_study():
    return build


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """A study in which each experiment tells one story."""
    return build(tmp_path_factory.mktemp("told"), MOTIFS, FAMILIES, EXPERIMENTS, UNSCORED)


@pytest.fixture
def retold(tmp_path):
    """The same study with other families or settings."""
    return lambda families=FAMILIES, **settings: build(
        tmp_path, MOTIFS, families, EXPERIMENTS, UNSCORED, **settings
    )


@pytest.fixture(scope="session")
def random_study(tmp_path_factory):
    """Random values, with dimers, genes of no family, and experiments on two genes."""
    rng = np.random.default_rng(1)
    genes = [f"G{number}" for number in range(16)]
    families = {gene: f"F{number % 3}" for number, gene in enumerate(genes[:13])}
    motifs = {"a": [*genes[::-1], "G0::G1"], "b": genes[:9], "c": genes[:5]}
    experiments = [
        (
            f"{assay}{number:02}",
            assay,
            rng.choice(genes, 1 + (number % 7 == 0), replace=False).tolist(),
            chance + rng.uniform(-0.1, rng.choice([0.2, 0.45, 0.45]), 31),
        )
        for assay, chance in (("chipseq", 0.5), ("pbm", 0.0), ("selex", 0.5))
        for number in range(30)
    ]
    return build(tmp_path_factory.mktemp("random"), motifs, families, experiments)


@pytest.fixture(scope="session")
def long_table(random_study):
    """For plain references: the random study with a row for each gene, experiment and motif."""
    experiments = random_study.table("experiments").select(
        "experiment", "metric", "passing", gene="genes"
    )
    motifs = random_study.table("motifs").select(
        "collection", "motif", motif_genes="genes", motif_family="family"
    )
    is_related = pl.col("motif_family").str.split("::").list.contains(pl.col("family"))
    relation = (
        pl.when(pl.col("motif_genes").list.contains(pl.col("gene")))
        .then(pl.lit("same gene"))
        .when(is_related & pl.col("family").is_not_null())
        .then(pl.lit("same family"))
        .when(pl.col("family").is_null() | pl.col("motif_family").is_null())
        .then(pl.lit("unknown"))
        .otherwise(pl.lit("other"))
    )
    return (
        random_study.pairs()
        .collect()
        .join(experiments, on=["experiment", "metric"])
        .with_columns(rank=pl.col("value").rank(descending=True).over("experiment"))
        .explode("gene")
        .join(motifs, on=["collection", "motif"])
        .join(random_study.table("genes"), on="gene")
        .with_columns(relation=relation)
        .sort("collection", "motif")
    )
