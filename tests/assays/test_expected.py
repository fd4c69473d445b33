"""The real experiments, against a double-precision reference and the paper's own values."""

import numpy as np
import polars as pl
import pytest

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS
from motifarena.io.motifs.read import read_motifs
from motifarena.io.sources import expand


@pytest.fixture(scope="module")
def measure(shared, tmp_path_factory):
    """Measures motifs on some experiments of an assay: `experiment, motif, metric, ours`."""
    sheet = pl.read_csv(shared / "experiments.tsv", separator="\t").fill_null("")
    genome = shared / "chipseq" / "GRCh37_20_X.fa.gz"
    resources = Resources(genome=genome, cache=tmp_path_factory.mktemp("cache"))

    def files(spec):
        return tuple(expand(spec.replace("../shared/data", str(shared)))) if spec else ()

    def run(motifs, assay, names):
        protocol = ASSAYS[assay]
        settings = protocol.settings()
        rows = sheet.filter(pl.col("experiment").is_in(names), assay=assay).rows(named=True)
        experiments = [
            Experiment(row["experiment"], assay, files(row["path"]), controls=files(row["control"]))
            for row in rows
        ]
        data = (protocol.prepare(each, settings, resources).data for each in experiments)
        measured = protocol.measure(motifs, data, settings, threads=1)
        ids = pl.DataFrame({"motif": [motif.id for motif in motifs]})
        return pl.concat(
            ids.with_columns(experiment=pl.lit(each.name), metric=pl.lit(metric), ours=values.value)
            for each, by_metric in zip(experiments, measured, strict=True)
            for metric, values in by_metric.items()
        )

    return run


@pytest.mark.parametrize(
    ("assay", "prefix"), [("chipseq", "auc$"), ("selex", "auc_top"), ("pbm", "pearson")]
)
def test_every_expected_value_is_met(shared, measure, assay, prefix):
    expected = pl.read_csv(shared / "expected" / "pairs.tsv.gz", separator="\t")
    expected = expected.filter(pl.col("metric").str.contains(prefix))
    motifs = read_motifs(shared / "motifs" / "check.meme")
    ours = measure(motifs, assay, expected["experiment"].to_list())
    both = expected.join(ours, on=["experiment", "motif", "metric"])
    assert len(both) == len(expected) > 400
    values = both["value"].to_numpy()
    tolerance = 1e-5 if assay == "pbm" else np.where(values > 0.99, 2e-5, 2e-4)
    missed = both.filter(~(np.abs(both["ours"].to_numpy() - values) <= tolerance))
    assert missed.is_empty(), missed


def test_the_papers_best_value_is_found_for_each_array_and_collection(shared, measure):
    published = pl.read_csv(shared / "expected" / "pbm_published_best.tsv", separator="\t")
    motifs = [
        motif
        for name in published["collection"].unique()
        for motif in read_motifs(shared / "motifs" / f"{name}.meme.gz", name)
    ]
    ours = measure(motifs, "pbm", published["experiment"].to_list())
    collections = [motif.collection for motif in motifs] * published["experiment"].n_unique()
    ours = ours.with_columns(collection=pl.Series(collections)).with_columns(
        best=pl.col("ours").max().over("experiment", "collection")
    )
    both = published.join(ours, on=["experiment", "collection", "motif"])
    assert len(both) == len(published) == 33
    np.testing.assert_allclose(both["ours"], both["value"], atol=1e-5, rtol=0)
    np.testing.assert_allclose(both["best"], both["value"], atol=1e-5, rtol=0)
