import numpy as np
import polars as pl
import pytest

from benchmarks.folders import write_folder, write_selection
from motifarena import Motif
from motifarena.models.motif import reverse_complement
from motifarena.report.build import write_report
from motifarena.study.annotations import Annotations


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Results and report of simulated values, in which 15 motifs of another gene outrank YY1's."""
    rng = np.random.default_rng(1)

    def matrix(length=10):
        return rng.dirichlet([0.15] * 4, length)

    yy1, gata, ctcf = matrix(), matrix(18), matrix(14)
    motifs = [
        Motif("MA1", yy1, "YY1", collection="db"),
        Motif("MA2", reverse_complement(yy1), "YY1", collection="db"),
        Motif("MA3", np.round(yy1 * 97), "YY1", 97, has_counts=True, collection="db"),
        Motif("G1", gata[:6], "GATA", collection="db"),
        *(Motif(f"G{n}", gata[:n], f"GATA{n}", collection="db") for n in range(7, 18)),
        *(Motif(f"C{n}", ctcf * 0.9 + matrix(14) / 10, "CTCF", collection="db") for n in range(15)),
        Motif("G1", matrix(), "SRF", 20, collection="other"),
    ]

    def values(**good):
        auc = [good.get(m.id, good.get(m.name, 0.48)) for m in motifs]
        return {"auc": np.array(auc)}

    own = {"MA1": 0.619486, "MA2": 0.80, "MA3": 0.78}
    experiments = [
        ("CTCF_a", "chipseq", ["CTCF"], values(CTCF=0.9)),
        *((f"SRF_{n}", "chipseq", ["SRF"], values(SRF=0.8 + n / 100)) for n in range(9)),
        ("YY1_a", "chipseq", ["YY1"], values(CTCF=0.85, **own)),
        ("YY1_b", "chipseq", ["YY1"], values(CTCF=0.85, **own | {"MA2": 0.82})),
        ("YY1_c", "pbm", ["YY1"], {"pearson": values(CTCF=0.99, **own)["auc"] - 0.4}),
    ]
    results = write_folder(tmp_path_factory.mktemp("study"), motifs, Annotations(), experiments)
    write_selection(results)
    assert results.table("library").filter(pl.col("gene") == "YY1")["motif"].to_list() == ["MA2"]
    write_report(results.folder)
    return results
