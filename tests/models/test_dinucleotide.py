from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl
import pytest

from motifarena import (
    DinucleotidePwm,
    Sequences,
    cluster_motifs,
    occupancy,
    read_fasta,
    read_motifs,
    scan,
    write_clustering,
)
from motifarena.assays.contrast import measure_contrast
from motifarena.assays.evaluate import prepare_experiment
from motifarena.assays.intensities import measure_arrays
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import encode
from motifarena.kernels.occupancy import SCALE
from motifarena.models.pwm import Pwms
from motifarena.results.folder import motif_table, motifs_of
from tests.kernels.test_reads import FLANKS, touching_windows
from tests.reference import (
    auc,
    dinucleotide_scores,
    random_dinucleotide_pwms,
    random_motifs,
    random_rows,
    sum_occupancy,
)

FURTHER = ["auprc", "auc_best_hit", "centrality", "partial_r", "site_centrality", "site_offset"]


def test_the_matrix_holds_the_bases_of_all_words_in_proportion_to_their_odds():
    (motif,) = random_dinucleotide_pwms(np.random.default_rng(0), [5])
    words = np.array(list(product(range(4), repeat=5)))
    odds = np.exp(dinucleotide_scores(motif.weights, words)[0, :, 0])
    expected = [np.bincount(column, odds) / odds.sum() for column in words.T]
    np.testing.assert_allclose(motif.frequencies, expected)
    assert motif.best_score == pytest.approx(np.log(odds.max()))


def test_both_kinds_mix_in_one_call_and_in_one_table():
    rng = np.random.default_rng(1)
    motifs = [
        *random_motifs(rng, [6]),
        *random_dinucleotide_pwms(rng, [6, 2]),
        *random_motifs(rng, [5]),
    ]
    texts = ["ACGTTGCAACNGGATCCAT", "acgtt", ""]
    expected = [[sum_occupancy(motif, encode(text)) for text in texts] for motif in motifs]
    np.testing.assert_allclose(occupancy(motifs, texts), expected, 1e-12)
    np.testing.assert_allclose(occupancy(motifs_of(motif_table(motifs)), texts), expected, 1e-12)


@pytest.mark.parametrize(
    ("length", "flanks", "fractions", "further"),
    [(120, ("", ""), (), FURTHER), (20, FLANKS, (0.1, 0.5), FURTHER[:2])],
)
def test_a_rewritten_pwm_gets_the_same_values(length, flanks, fractions, further):
    rng = np.random.default_rng(2)
    count = 120_000 // length
    sides = random_rows(rng, count, length, "CACGTG"), random_rows(rng, count, length)
    contrast = Contrast(*map(Sequences.from_rows, sides), *flanks)
    motifs = random_motifs(rng, [4, 9, 9, 17])
    both = Pwms([*motifs, *map(DinucleotidePwm.from_motif, motifs)])
    for name, measured in measure_contrast(both, contrast, fractions, further).items():
        np.testing.assert_allclose(measured.value[4:], measured.value[:4], atol=2e-4, err_msg=name)


def test_on_an_array_it_correlates_as_the_reference_does():
    rng = np.random.default_rng(3)
    rows, motifs = random_rows(rng, 6000, 41), random_dinucleotide_pwms(rng, [5, 14, 22], 2)
    logs = [np.log(sum_occupancy(motif, rows)) for motif in motifs]
    signal = logs[1] + rng.normal(0, 4, len(rows))
    (found,) = measure_arrays(Pwms(motifs), [Intensities(Sequences.from_rows(rows), signal)])
    np.testing.assert_allclose(found["pearson"].value, np.corrcoef(signal, logs)[0, 1:], atol=1e-5)


def test_counts_become_hocomocos_weights(shared):
    counts, weights = (read_motifs(shared / f"models/CTCF.{end}")[0] for end in ("dpcm", "dpwm"))
    np.testing.assert_allclose(counts.weights, weights.weights, atol=1e-12)
    assert (counts.name, counts.nsites, len(counts)) == ("CTCF", 500, 23)


def test_best_hits_are_those_of_sarus(shared):
    (motif,) = read_motifs(shared / "models/CTCF.dpwm")
    sequences = read_fasta(shared / "alleles/CTCF_stronger.fa.gz")
    lines = (shared / "models/CTCF_sarus_best_hits.txt").read_text().splitlines()
    scores, starts, strands = zip(*(line.split("\t") for line in lines[1::2]), strict=True)
    scores, starts, found = np.array(scores, float), np.array(starts, int), {}

    def work(batch):
        found["scores"] = np.log(batch.best_hits()[0] / SCALE[np.float64]) + motif.best_score
        found["starts"] = batch.best_starts()[0].copy()

    Pwms([motif]).bind([sequences]).each(work)
    np.testing.assert_allclose(found["scores"], scores, atol=1e-10)
    np.testing.assert_array_equal(found["starts"], starts)

    hits = scan(motif, shared / "alleles/CTCF_stronger.fa.gz", pvalue=1)
    sarus = pl.DataFrame({"sequence": sequences.names, "start": starts, "strand": strands})
    same = sarus.join(hits, on=sarus.columns, maintain_order="left")
    np.testing.assert_allclose(same["score"], scores, atol=0.05)


@pytest.mark.parametrize("experiment", ["chipseq/CTCF_GM12878.narrowPeak.gz", "selex/EGR1_*"])
def test_real_aucs_are_within_the_bounds(shared, experiment):
    motifs = [read_motifs(shared / f"models/{name}.dpwm")[0] for name in ("CTCF", "EGR1", "MAX")]
    assay = experiment.partition("/")[0]
    options = (
        {"genome": shared / "chipseq/GRCh37_20_X.fa.gz"}
        if assay == "chipseq"
        else {"max_reads": 8000}
    )
    prepared = prepare_experiment(str(shared / experiment), assay, **options)
    contrast, fraction = prepared.data, (*prepared.settings.fractions, 1.0)[0]
    flanks = contrast.flank5, contrast.flank3
    found = prepared.measure(motifs).unique("motif", keep="first")
    for motif in motifs:
        sides = (each.rows for each in (contrast.positives, contrast.controls))
        sums = [touching_windows(motif, rows, flanks).sum(axis=(0, 2)) for rows in sides]
        value = found.filter(motif=motif.id)["value"].item()
        assert value == pytest.approx(auc(*sums, fraction), abs=2e-5)


def test_clustering_takes_the_frequencies_of_bases_and_says_so(tmp_path, caplog):
    motifs = random_motifs(np.random.default_rng(4), [9, 12])
    twins = [replace(DinucleotidePwm.from_motif(motif), id=f"d{motif.id}") for motif in motifs]
    clustering = cluster_motifs([*motifs, *twins])
    write_clustering(clustering, tmp_path / "out")
    assert len(read_motifs(tmp_path / "out/representatives.meme")) == 2
    assert "only the frequencies of single bases" in caplog.text
