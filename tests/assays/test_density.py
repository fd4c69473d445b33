from dataclasses import replace

import numpy as np
import pysam
import pytest

from motifarena import evaluate, read_motifs
from motifarena.assays.evaluate import prepare_experiment
from motifarena.errors import InputError
from motifarena.genomics.genome import Genome
from motifarena.genomics.read_ends import ReadEnds
from motifarena.kernels._alignments import count_before
from motifarena.metrics.evidence import critical_z
from motifarena.models.motif import Motif
from motifarena.models.pwm import Pwms
from motifarena.models.scanning import best_sites
from motifarena.models.scanning.weights import fimo_weights

WORD, SIZE = "GATTACAGGCATGT", 300_000
SITES = np.arange(3000, SIZE - 3000, 4000)
MOTIF = Motif("m", np.eye(4)[["ACGT".index(base) for base in WORD]] * 0.88 + 0.03)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """Fragments of 150 bases on planted sites, as BED, BAM and CRAM, and an input."""
    folder, rng = tmp_path_factory.mktemp("density"), np.random.default_rng(0)
    bases = rng.choice(list("ACGT"), SIZE)
    bases[SITES[:, None] + np.arange(len(WORD))] = list(WORD)
    (folder / "g.fa").write_text(f">1\n{''.join(bases)}\n")
    noise = rng.integers(200, SIZE - 200, (2, 4000))
    bound = SITES.repeat(30) + rng.integers(-30, 40, 30 * len(SITES))
    reads = {}
    for name, middles in {"chip": np.r_[bound, noise[0]], "input": noise[1]}.items():
        reverse = rng.random(len(middles)) < 0.5
        starts = np.where(reverse, middles + 75 - 36, middles - 75)
        reads[name] = sorted(zip(starts.tolist(), reverse.tolist(), strict=True))
        rows = (f"chr1\t{s}\t{s + 36}\t.\t0\t{'+-'[r]}\n" for s, r in reads[name])
        (folder / f"{name}.bed").write_text("".join(rows))
    rows = [
        f"r\t{16 * r}\t1\t{s + 1}\t40\t36M\t*\t0\t0\t{''.join(bases[s : s + 36])}\t*\n"
        for s, r in reads["chip"]
    ]
    for name, length in {"chip": SIZE, "other": SIZE + 500, "whole": 3 * SIZE}.items():
        (folder / f"{name}.sam").write_text(f"@SQ\tSN:1\tLN:{length}\n" + "".join(rows))
    for kind in ("bam", "cram"):
        output, genome = str(folder / f"chip.{kind}"), str(folder / "g.fa")
        pysam.view("-o", output, "-T", genome, str(folder / "chip.sam"), catch_stdout=False)
        whole = (folder / f"chip.{kind}").read_bytes()
        (folder / f"cut.{kind}").write_bytes(whole[:-38])
    return folder, reads


def plain(reads):
    middles = np.array([s + 35 - 75 if r else s + 75 for s, r in set(reads)])
    distances = np.abs(middles[:, None] - (SITES + len(WORD) // 2))
    near, far = (distances <= 100).sum(), ((distances > 500) & (distances <= 1000)).sum()
    return np.log2((near + 1) / (far * 201 / 1000 + 1))


@pytest.mark.parametrize("name", ["chip.bed", "chip.bam", "chip.cram", "whole.sam"])
def test_matches_a_plain_reference(simulated, name, monkeypatch):
    monkeypatch.setattr("motifarena.io.alignments._BATCH", 1000)
    folder, reads = simulated
    given = {"genome": folder / "g.fa", "top_sites": len(SITES), "fragment": 150}
    table = evaluate([MOTIF], folder / name, "density", control=folder / "input.bed", **given)
    assert table["value"][0] == pytest.approx(plain(reads["chip"]) - plain(reads["input"]))


def test_the_fragment_length_is_found_only_where_it_shows(simulated):
    folder = simulated[0]
    chip, control = (
        prepare_experiment(folder / f"{name}.bed", "density", genome=folder / "g.fa")
        for name in ("chip", "input")
    )
    assert chip.data.fragment == pytest.approx(150, abs=5)
    assert "assumed" in control.summary.read_as


@pytest.mark.parametrize(("fragment", "spread"), [(80, 15), (250, 60)])
def test_the_fragment_length_is_precise_with_few_reads(fragment, spread):
    rng, sites = np.random.default_rng(0), np.arange(300).repeat(5) * 10_000
    for _ in range(10):
        plus, minus = (
            np.sort(sites + rng.normal(at, spread, 1500).astype(int)) for at in (0, fragment)
        )
        found = ReadEnds(plus, minus, 0).fragment_length()
        assert found == pytest.approx(fragment, abs=12)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("other.sam", "another assembly"), ("cut.bam", "truncated"), ("cut.cram", "truncated")],
)
def test_faulty_alignments_are_refused_by_cause(simulated, name, cause):
    with pytest.raises(InputError, match=cause):
        prepare_experiment(simulated[0] / name, "density", genome=simulated[0] / "g.fa")


def test_curves_use_the_sites_that_measuring_found(simulated, monkeypatch):
    folder = simulated[0]
    prepared = prepare_experiment(folder / "chip.bam", "density", genome=folder / "g.fa")
    (afresh,) = replace(prepared, _sites={}).curves(MOTIF)
    prepared.measure([Motif("other", MOTIF.matrix[:8]), MOTIF])
    monkeypatch.delattr(best_sites, "Scanner")
    assert prepared.curves(MOTIF)[0].y.tolist() == afresh.y.tolist()


def test_reads_are_counted_as_a_binary_search_would():
    rng, offsets = np.random.default_rng(3), (-50, 0, 1, 700)
    for reads, sites in [(0, 5), (5, 0), (3000, 40), (40, 3000)]:
        ends, places = (np.sort(rng.integers(0, 2000, n)) for n in (reads, sites))
        expected = [ends.searchsorted(places + offset).tolist() for offset in offsets]
        assert count_before(ends, places, offsets).tolist() == expected


def test_best_sites_are_those_of_scoring_every_window(simulated, monkeypatch):
    monkeypatch.setattr(best_sites, "_CHUNK", 9000)
    genome, rng = Genome(simulated[0] / "g.fa"), np.random.default_rng(2)
    motifs = [Motif(str(n), rng.dirichlet([0.3] * 4, n)) for n in (5, 9, 14)]
    codes, found = genome.fetch("1", 1000, SIZE - 1000), best_sites.best_sites(motifs, genome, 12)
    for sites, weights in zip(found, fimo_weights(motifs, np.full(4, 0.25)), strict=True):
        width = len(weights.matrix)
        windows = np.lib.stride_tricks.sliding_window_view(codes, width)
        strands = weights.matrix, weights.matrix[::-1, ::-1]
        scores = np.array([each[np.arange(width), windows].sum(axis=1) for each in strands])
        first = genome.origins["1"] + 1000 + width // 2
        by_bin = np.full(SIZE, -(10**9))
        np.maximum.at(by_bin, (first + np.arange(len(windows))) // 200, scores.max(axis=0))
        assert scores[sites % 2, sites // 2 - first].tolist() == sorted(by_bin)[:-13:-1]


def test_ctcf_leads_on_real_reads_and_nothing_on_their_input(shared, tmp_path):
    motifs = read_motifs(shared / "motifs/jaspar.meme.gz")
    chip, control = (shared / f"reads/CTCF_{name}.bed.gz" for name in ("chip", "input"))
    genome = shared / "chipseq/GRCh37_20_X.fa.gz"
    prepared = [
        prepare_experiment(path, "density", genome=genome, control=inputs)
        for path, inputs in [(chip, ()), (chip, control), (control, ())]
    ]
    assay, data = prepared[0].assay, [each.data for each in prepared]
    *bound, unbound = (
        each["log2_enrichment"]
        for each in assay.measure_models(Pwms(motifs, threads=1), data, prepared[0].settings)
    )
    for measured in bound:
        best = np.nanargmax(measured.value)
        assert motifs[best].name == "CTCF"
        assert assay.evidence.z(measured)[best] > critical_z(len(motifs))
    significant = assay.evidence.z(unbound) > critical_z(len(motifs))
    assert not (significant & (unbound.value > assay.evidence.weak)).any()
