"""Refinement: what its models gain on data that the whole study never saw, and their CPU time.

A study of chromosome 20 of the cell lines, and of one array design, chooses and refines the motifs.
Chromosome X, the other design and CTCF's alleles test them.

python -m benchmarks.refinement [FOLDER]    keeps the study there, and goes on from what it holds
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import yaml

from benchmarks.timing import SHARED, row, time_command
from motifarena import Results, evaluate, load_ensemble, read_motifs
from motifarena.assays.evaluate import prepare_experiment
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import concatenate
from motifarena.genomics.splits import SplitPart
from motifarena.models.function import Functions
from motifarena.models.pwm import Pwms
from motifarena.refinement.gene import refine_gene
from motifarena.refinement.parts import SplitExperiment

GENOME = SHARED / "chipseq/GRCh37_20_X.fa.gz"
INDIRECT = "EP300"


def gene_of(path):
    return path.name.split("_")[0].upper()


def write_chromosome(peaks, chromosome, folder):
    path = folder / chromosome / peaks.name.removesuffix(".gz")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with gzip.open(peaks, "rt") as lines:
            path.write_text("".join(line for line in lines if line.split()[0] == chromosome))
    return path


def run_study(folder, assay, files):
    sheet = pl.DataFrame(
        {"experiment": path.name.split(".")[0], "assay": assay, "gene": gene_of(path)}
        | {"path": str(path)}
        for path in files
    )
    folder.mkdir(parents=True, exist_ok=True)
    sheet.write_csv(folder / "experiments.tsv", separator="\t")
    collections = "jaspar", "hocomoco", "cisbp"
    config = {
        "motifs": {name: str(SHARED / f"motifs/{name}.meme.gz") for name in collections},
        "motif_genes": str(SHARED / "motifs/motif_genes.tsv"),
        "families": str(SHARED / "motifs/families_tfclass.tsv"),
        "experiments": "experiments.tsv",
        "genomes": {"GRCh37": str(GENOME)},
        "refinement": {},
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    time_command("run", "config.yaml", "--cores", 1, cwd=folder)
    return folder / "results"


def models_by_gene(results):
    """The recommended motif, the refined one and the dinucleotide PWM."""
    before, after = (
        {gene: motif for motif in read_motifs(results / name) for gene in motif.name.split(",")}
        for name in ("library.meme", "refinement/refined.meme")
    )
    pairs = {motif.id: motif for motif in read_motifs(results / "refinement/refined.dpwm")}
    return {gene: [before[gene], after[gene], pairs[gene]] for gene in before}


def value(prepared, models, metric):
    measure = prepared.assay.measure_with_evidence
    return measure(models, [prepared.data], prepared.settings)[0][metric].value


def summary(values, sign="+"):
    """The error is that of the mean over genes."""
    error = values.std(ddof=1) / np.sqrt(len(values))
    return (
        f"mean {values.mean():{sign}.3f} ± {error:.3f}, median {np.median(values):{sign}.3f}, "
        f"least {values.min():{sign}.3f}"
    )


def report_gains(what, values):
    for column, model in enumerate(["refined matrix", "dinucleotide PWM"], 1):
        gains = values[:, column] - values[:, 0]
        against = f"recommended motif: {summary(values[:, 0], '')}"
        row(f"{what} of {len(values)} genes: gain of the {model}", summary(gains), against)


def peaks(folder):
    lists = sorted((SHARED / "cell_lines").glob("*.narrowPeak.gz"))
    results = run_study(folder, "chipseq", [write_chromosome(x, "chr20", folder) for x in lists])
    models, by_gene = models_by_gene(results), []
    for gene in sorted(models.keys() - {INDIRECT}):
        ensemble = Functions([load_ensemble(results / f"refinement/ensembles/{gene}.npz")])
        values = []
        for path in (write_chromosome(x, "chrX", folder) for x in lists if gene_of(x) == gene):
            test = prepare_experiment(path, "chipseq", genome=GENOME, metrics=["auc_gc_matched"])
            kinds = Pwms(models[gene], threads=1), ensemble
            metrics = "auc", "auc_gc_matched"
            values.append([np.hstack([value(test, x, name) for x in kinds]) for name in metrics])
        by_gene.append(np.mean(values, axis=0))
        print(gene, by_gene[-1].round(3).tolist(), file=sys.stderr)
    for controls, values in zip(["", ", GC-matched"], np.swapaxes(by_gene, 0, 1), strict=True):
        report_gains(f"AUC on chrX{controls},", values)
        row(f"AUC on chrX{controls}: the ensemble", summary(values[:, 3], ""))

    stronger, weaker = (SHARED / f"alleles/CTCF_{name}.fa.gz" for name in ("stronger", "weaker"))
    before, after = (evaluate([m], stronger, "alleles", control=weaker) for m in models["CTCF"][:2])
    row(
        "CTCF's alleles: the refined matrix",
        f"{after['value'][0]:.3f} ± {after['se'][0]:.3f}",
        f"recommended motif: {before['value'][0]:.3f}",
    )
    genes = Results(results).table("refinement/genes")
    largest = genes["gene"][genes["experiments"].list.len().arg_max()]
    cost = time_command("refine", largest, cwd=folder)
    row(
        f"`refine {largest}`: 7 peak lists and 4,972 motifs, all three models",
        f"{cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB",
        f"`--version`: {time_command('--version').cpu:.2f} CPU s",
    )


def arrays(folder, learnt, tested):
    results = run_study(folder, "pbm", sorted((SHARED / "dream5").glob(f"*_{learnt}.txt.gz")))
    models, values = models_by_gene(results), []
    for path in sorted((SHARED / "dream5").glob(f"*_{tested}.txt.gz")):
        if matrices := models.get(gene_of(path)):
            test = prepare_experiment(path, "pbm")
            values.append(value(test, Pwms(matrices, threads=1), "partial_r"))
            print(gene_of(path), values[-1].round(3).tolist(), file=sys.stderr)
    report_gains(f"Partial r on {tested}, learnt on {learnt},", np.array(values))


def shuffled(experiment, rng):
    """With its intensities permuted, or its positives and controls dealt out anew."""
    data, parts = experiment.data, [SplitPart(is_held_out, 0.3, 0) for is_held_out in (False, True)]
    if isinstance(data, Intensities):
        data = Intensities(data.probes, rng.permutation(data.log_intensities))
        parted = [part.array(data) for part in parts]
    else:
        both = concatenate([data.positives, data.controls])
        data = Contrast(*map(both.take, np.array_split(rng.permutation(len(both)), 2)))
        parted = [part.contrast(data) for part in parts]
    return SplitExperiment("", experiment.assay.name, experiment.settings, *parted)


def shuffled_labels(*studies):
    rng, won = np.random.default_rng(0), []
    for study in studies:
        sheet = pl.read_csv(study / "experiments.tsv", separator="\t")
        for gene, (start, *_) in models_by_gene(study / "results").items():
            rows = sheet.filter(gene=gene)["path", "assay"].rows()
            prepared = (prepare_experiment(*each, genome=GENOME) for each in rows)
            found = refine_gene(
                gene,
                start,
                [shuffled(each, rng) for each in prepared],
                is_credible=lambda _: True,
                own=[],
                collections=[],
                ensemble_motifs=0,
                split={"held_out": 0.3, "seed": 0},
            )
            won.append(found.wins("matrix") or found.wins("dinucleotide"))
    row("Genes whose motif is replaced on shuffled labels", f"{sum(won)} of {len(won)}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        arrays(folder / "HK", "HK", "ME")
        arrays(folder / "ME", "ME", "HK")
        peaks(folder / "peaks")
        shuffled_labels(folder / "HK", folder / "peaks")


if __name__ == "__main__":
    main()
