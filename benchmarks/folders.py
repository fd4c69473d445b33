"""Results folders made without scoring: from the paper's own values, or from simulated ones.

python -m benchmarks.folders published FOLDER
python -m benchmarks.folders simulated FOLDER [TIMES_THE_PAPER'S_SIZE]
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from benchmarks.timing import SHARED
from motifarena.assays.registry import scale_of
from motifarena.io.motifs.read import read_motifs
from motifarena.models.properties import gc_content, information_content
from motifarena.results.folder import Results
from motifarena.results.tables import parquet_metadata, write_table
from motifarena.selection import stage
from motifarena.selection.ranks import USUAL_METRICS
from motifarena.study.annotations import read_annotations
from motifarena.study.stages.selection import SelectionSettings

PAPER_EXPERIMENTS = {"chipseq": 2017, "pbm": 597, "selex": 547}
PAPER_GENES = {"chipseq": 485, "pbm": 350, "selex": 402}
SAMPLE_SIZES = {"auc_top10": 100_000, "auc_top50": 500_000, "pearson": 40_000}


def write_folder(folder, motifs, annotations, experiments, unscored=()):
    """Write what the scoring stage would.

    `experiments` yields (experiment, assay, genes, {metric: one value a motif}), by assay and name.
    `unscored` holds (experiment, assay, genes, status, message).
    """
    folder, families = Path(folder), annotations.gene_families(motifs)
    table = _motif_table(motifs, annotations, families)
    rows = [*_write_pairs(folder, table.select("collection", "motif"), experiments)]
    rows += [(*row, None, False) for row in unscored]
    schema = {
        "experiment": pl.String,
        "assay": pl.String,
        "genes": pl.List(pl.String),
        "status": pl.String,
        "message": pl.String,
        "best_value": pl.Float64,
        "passing": bool,
    }
    sheet = pl.DataFrame(rows, schema, orient="row").with_columns(
        *(pl.lit(None, pl.Int64).alias(name) for name in ("read", "used", "dropped")),
        *(pl.lit(None, pl.String).alias(name) for name in ("path", "genome", "control")),
        metric=pl.col("assay").replace(USUAL_METRICS),
    )
    genes = sorted({gene for genes in (*table["genes"], *sheet["genes"]) for gene in genes})
    genes = {"gene": genes, "family": [families.get(gene) for gene in genes]}
    write_table(table, folder / "motifs.parquet")
    write_table(sheet.sort("assay", "experiment"), folder / "experiments.parquet")
    write_table(pl.DataFrame(genes, dict.fromkeys(genes, pl.String)), folder / "genes.parquet")
    return Results(folder)


def _motif_table(motifs, annotations, families):
    rows = [
        {
            "collection": motif.collection,
            "motif": motif.id,
            "name": motif.name,
            "genes": annotations.genes_of(motif),
            "family": annotations.family_of(motif, families) or None,
            "length": len(motif),
            "information_content": information_content(motif),
            "gc_content": gc_content(motif),
            "nsites": motif.nsites,
            "has_counts": motif.has_counts,
            "matrix": motif.matrix.tolist(),
        }
        for motif in motifs
    ]
    types = {"genes": pl.List(pl.String), "family": pl.String, "nsites": pl.Float64}
    table = pl.DataFrame(rows, schema_overrides=types)
    return table.cast({"length": pl.Int32, "matrix": pl.List(pl.Array(pl.Float64, 4))})


def _write_pairs(folder, names, experiments):
    writers = {}
    for experiment, assay, genes, measures in experiments:
        pairs = pl.concat(
            names.select(
                pl.lit(experiment).alias("experiment"),
                pl.all(),
                metric=pl.lit(metric),
                value=values,
                se=_approximate_se(metric, values),
            ).fill_nan(None)
            for metric, values in measures.items()
        ).to_arrow()
        if assay not in writers:
            path = folder / "pairs" / f"assay={assay}" / "pairs.parquet"
            path.parent.mkdir(parents=True, exist_ok=True)
            schema = pairs.schema.with_metadata(parquet_metadata())
            writers[assay] = pq.ParquetWriter(path, schema, use_dictionary=pairs.column_names[:4])
        writers[assay].write_table(pairs)
        metric = USUAL_METRICS[assay]
        best = np.fmax.reduce(measures[metric])
        yield experiment, assay, genes, "ok", None, best, bool(best > scale_of(metric).passing)
    for writer in writers.values():
        writer.close()


def _approximate_se(metric, values):
    """The paper gives no standard errors: these are of the usual size."""
    spread = 1 - values**2 if metric == "pearson" else np.sqrt(2 / 3 * values * (1 - values))
    return spread / np.sqrt(SAMPLE_SIZES.get(metric, 2000))


def paper_motifs(data, collections):
    motifs = [
        motif
        for name in collections
        for motif in read_motifs(data / "motifs" / f"{name}.meme.gz", name)
    ]
    tables = data / "motifs" / "motif_genes.tsv", data / "motifs" / "families_tfclass.tsv"
    return motifs, read_annotations(*tables)


def published(folder, data=SHARED):
    """The paper's ChIP-seq values for HOCOMOCO, and its SELEX values for that and JASPAR."""
    motifs, annotations = paper_motifs(data, ["hocomoco", "jaspar"])

    def experiments():
        for assay, pattern in (("chipseq", "chipseq_*.gz"), ("selex", "selex_top10_*.gz")):
            files = sorted((data / "published").glob(pattern))
            wide = pl.concat([pl.read_csv(path, separator="\t") for path in files], how="align")
            wide = wide.sort("experiment")
            sheet = pl.read_csv(data / f"published/{assay}_experiment_genes.tsv", separator="\t")
            named = pl.col("gene").filter(pl.col("gene") != "-")
            genes = dict(sheet.group_by("experiment").agg(named).rows())
            columns = (wide.get_column(motif.id, default=None) for motif in motifs)
            absent = np.full(len(wide), np.nan)
            matrix = np.column_stack([absent if values is None else values for values in columns])
            for name, values in zip(wide["experiment"], matrix, strict=True):
                yield name, assay, annotations.resolve(genes[name]), {USUAL_METRICS[assay]: values}

    return write_folder(folder, motifs, annotations, experiments())


def simulated(folder, scale=1.0, data=SHARED):
    """Simulated values for the paper's motifs, on `scale` times its experiments and genes.

    A motif does well where its gene's specificity, which is near its family's, matches the
    experiment's. One experiment in five fails, and one in ten shows another factor.
    """
    motifs, annotations = paper_motifs(data, ["cisbp", "hocomoco", "jaspar"])
    rng = np.random.default_rng(0)
    owners = [(annotations.genes_of(motif) or [motif.id])[0] for motif in motifs]
    known = sorted(set(owners))
    centres = {family: rng.normal(size=24) for family in sorted(set(annotations.families.values()))}
    specificity = {
        gene: centres.get(annotations.families.get(gene), 0) + rng.normal(0, 0.25, 24)
        for gene in known
    }
    profiles = np.array([specificity[gene] for gene in owners])
    profiles += rng.normal(size=profiles.shape) * rng.uniform(0, 0.4, (len(motifs), 1))
    profiles /= np.linalg.norm(profiles, axis=1, keepdims=True)
    extra = [f"SIMULATED{number}" for number in range(round(1000 * scale) - len(known))]
    specificity |= {gene: rng.choice(profiles) for gene in extra}

    def experiments():
        for assay, count in PAPER_EXPERIMENTS.items():
            genes = rng.choice(known + extra, round(PAPER_GENES[assay] * scale), replace=False)
            popularity = 1 / np.arange(10, len(genes) + 10)
            for number in range(round(count * scale)):
                gene = str(rng.choice(genes, p=popularity / popularity.sum()))
                bound = specificity[gene if rng.random() < 0.9 else rng.choice(known)]
                match = profiles @ bound / np.linalg.norm(bound)
                strength = rng.uniform(0.7, 2) if rng.random() < 0.8 else 0.1
                signal = np.tanh(strength * match**3 + rng.normal(0, 0.03, len(motifs)))
                measures = {USUAL_METRICS[assay]: signal if assay == "pbm" else (1 + signal) / 2}
                if assay == "selex":
                    measures["auc_top50"] = 0.5 + signal / 3
                yield f"simulated_{assay}_{number:05}", assay, [gene], measures

    return write_folder(folder, motifs, annotations, experiments())


def write_selection(results):
    """Every table of the selection stage, with its default settings."""
    stage.write_ranking(results, results.folder)
    stage.write_analyses(results, results.folder, SelectionSettings())
    stage.write_embedding(results, results.folder)


if __name__ == "__main__":
    kind, folder, *scale = sys.argv[1:]
    build = {"published": published, "simulated": simulated}[kind]
    write_selection(build(folder, *map(float, scale)))
