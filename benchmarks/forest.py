"""Training, evaluating and predicting with forests. Their accuracy is in forest_accuracy.py."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from benchmarks.timing import SHARED, row, time_call, time_command
from motifarena.forest.api import train_forest
from motifarena.forest.predict import predict_sites
from motifarena.io.fasta import read_fasta
from motifarena.models.forest.trees import flatten

SITES, ECOLI = SHARED / "sites" / "ecoli_sites.bed", SHARED / "sites" / "ecoli_K12.fa.gz"
PEAKS = SHARED / "chipseq" / "CTCF_GM12878.narrowPeak.gz"
HUMAN = SHARED / "chipseq" / "GRCh37_20_X.fa.gz"


def command(job, *arguments, against=""):
    cost = time_command("forest", *arguments)
    row(job, f"{cost.wall:.1f} s ({cost.cpu:.1f} s CPU), {cost.megabytes:,.0f} MB", against)


def time_commands(folder):
    model, found = folder / "model.npz", folder / "found.bed"
    for factor, count in (("LexA", 45), ("CRP", 290), ("Fis", 228)):
        arguments = (SITES, "-g", ECOLI, "--factor", factor, "-o", model)
        job = f"`forest train`, {count} sites of {factor}, with selection"
        command(job, "train", *arguments, against="target: 60 s for 250 sites")
    job = "`forest predict`, *E. coli*, Fis (the weakest motif)"
    command(job, "predict", model, ECOLI, "-o", found, against="target: 10 s")
    arguments = (SITES, "-g", ECOLI, "--factor", "LexA", "--report", folder / "page.html")
    command("`forest evaluate`, 45 sites, ten splits, with the page", "evaluate", *arguments)
    motif = ("--motif", SHARED / "motifs" / "jaspar.meme.gz", "--factor", "CTCF")
    arguments = (PEAKS, "-g", HUMAN, *motif, "--top-peaks", 2000, "-o", model)
    command("`forest train`, 2,000 CTCF peaks", "train", *arguments)
    job = "`forest predict`, 133 Mb of the human genome, CTCF"
    command(job, "predict", model, HUMAN, "-o", found)


def time_functions():
    models = []
    training = time_call(lambda: models.append(train_forest(SITES, ECOLI, factor="CRP")), repeats=1)
    row("`train_forest`, 290 sites", f"{training.wall:.1f} s ({training.cpu:.1f} s CPU)")
    genome = read_fasta(ECOLI)
    scan = time_call(lambda: predict_sites(models[0], genome), repeats=1)
    row("`predict_sites`, *E. coli*, CRP", f"{scan.wall:.2f} s ({scan.cpu:.2f} s CPU)")


def time_trees():
    values = np.random.default_rng(0).normal(size=(40, 50_000)).astype(np.float32)
    rows = np.ascontiguousarray(values.T)
    forest = RandomForestClassifier(100, min_samples_leaf=3, random_state=0)
    forest.fit(rows[:2000], rows[:2000, :5].sum(axis=1) > 3)
    trees = flatten([tree.tree_ for tree in forest])
    ours = time_call(lambda: trees.score(values)).cpu
    peer = time_call(lambda: forest.predict_proba(rows)).cpu
    against = f"scikit-learn {peer:.2f} s: {peer / ours:.1f} times ours"
    row("100 trees on 50,000 simulated windows", f"{ours:.2f} s CPU", against)


def main():
    with tempfile.TemporaryDirectory() as folder:
        time_commands(Path(folder))
    time_functions()
    time_trees()


if __name__ == "__main__":
    main()
