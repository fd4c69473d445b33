"""The tables of docs/forest.md, in about five CPU-minutes. Give `ecoli` or `chipseq` to get one."""

import sys

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score

from benchmarks.timing import SHARED
from motifarena.forest import evaluation
from motifarena.forest.alignment import fit_aligner
from motifarena.forest.inputs import Source, read_examples
from motifarena.forest.motifs import one_motif
from motifarena.forest.structure import published_tables
from motifarena.genomics.genome import Genome
from motifarena.genomics.splits import held_out
from motifarena.models.logodds import log_odds
from motifarena.study.stages.forest import ModelSettings

SEED = 0
ECOLI = ("CRP", "Fis", "IHF", "ArcA", "LexA", "PurR", "FlhDC", "AraC")
LARGE = 5
CHIPSEQ = {
    "CTCF_GM12878": "MA0139.1",
    "CEBPB_A549": "MA0466.2",
    "FOXA1_HepG2": "MA0148.3",
    "MAX_GM12878": "MA0058.3",
    "SPI1_GM12878": "MA0080.4",
}
COLUMNS = (
    "Set | Sites | PWM | Dependencies | Structure | Both | Full | Gain | Wide PWM | AUC | "
    "Sensitivity | False positives"
)


def wide_pwm(examples, splits):
    """The average precision of a PWM that spans the forests' whole window, on the same splits."""
    precisions = []
    for is_test in held_out(examples.groups, splits, np.random.default_rng([SEED, 1])):
        training, test = examples.take(~is_test), examples.take(is_test)
        aligner, aligned, _ = fit_aligner(training)
        counts = np.eye(5)[aligned.windows[training.labels], :4].sum(axis=0)
        weights = log_odds(counts, aligner.background)
        scores = weights[
            np.arange(len(weights)), aligner.align(test.strands, test.reaches).windows
        ].sum(axis=1)
        precisions.append(average_precision_score(test.labels, scores))
    return np.mean(precisions)


def measure(source, kind, settings):
    """Print a set's row, and return the full model's gain."""
    examples = read_examples(source, kind, settings, SEED)
    scores = evaluation.held_out_scores(examples, published_tables(), settings, SEED)
    splits, curves = evaluation.measure_splits(scores), evaluation.pooled_curves(scores)
    summary = evaluation.summarise(splits, curves, settings.fpr)
    pwm, full = (
        summary.row(by_predicate=pl.col("model") == m, named=True) for m in ("pwm", "full")
    )
    cells = [
        source.factor,
        examples.labels.sum(),
        *(f"{value:.3f}" for value in summary["average_precision"]),
        f"{full['gain']:+.3f} ± {full['gain_se']:.3f}",
        f"{wide_pwm(examples, settings.splits):.3f}",
        f"{pwm['auc']:.3f} / {full['auc']:.3f}",
        f"{full['sensitivity']:.2f}",
        f"{pwm['fpr']:.1%} / {full['fpr']:.1%}",
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return full["gain"]


def ecoli():
    sites, genome = SHARED / "sites/ecoli_sites.bed", Genome(SHARED / "sites/ecoli_K12.fa.gz")
    gains = [measure(Source([sites], genome, name), "sites", ModelSettings()) for name in ECOLI]
    print(f"\nMean gain of the {LARGE} large sets: {np.mean(gains[:LARGE]):+.3f}\n")


def chipseq():
    genome = Genome(SHARED / "chipseq/GRCh37_20_X.fa.gz")
    for name, motif_id in CHIPSEQ.items():
        motif = one_motif(SHARED / "motifs/jaspar.meme.gz", motif_id)
        peaks = SHARED / "chipseq" / f"{name}.narrowPeak.gz"
        measure(Source([peaks], genome, name, motif), "peaks", ModelSettings(splits=5))


if __name__ == "__main__":
    for table in (ecoli, chipseq):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            print(f"| {COLUMNS} |\n|{'---|' * len(COLUMNS.split('|'))}")
            table()
