import numpy as np
import pytest

from motifarena.assays.chipseq import ChipSeq, ChipseqSettings
from motifarena.assays.experiment import Experiment, Resources
from motifarena.errors import InputError
from motifarena.genomics.sequences import decode
from motifarena.models.motif import Motif

rng = np.random.default_rng(0)
# Simulated: each stretch of 1,000 bases has a GC content of its own.
CONTIG = "".join(
    decode(rng.choice(4, 1000, p=[0.5 - half, half, half, 0.5 - half]).astype(np.uint8))
    for half in rng.uniform(0.15, 0.35, 300)
)


@pytest.fixture
def run(tmp_path):
    """Prepares a text, or peaks given as (contig, centre), best first."""
    (tmp_path / "genome.fa").write_text(f">1\n{CONTIG}\n")

    def write(name, content):
        if not isinstance(content, str):
            content = "".join(
                f"{contig}\t{at}\t{at + 1}\tp{rank}\t{-rank}\n"
                for rank, (contig, at) in enumerate(content)
            )
        (tmp_path / name).write_text(content)
        return (tmp_path / name,)

    def run(peaks, control=None, genome=tmp_path / "genome.fa", **settings):
        controls = write("control", control) if control else ()
        experiment = Experiment("e", "chipseq", write("peaks", peaks), controls=controls)
        settings = ChipseqSettings(**{"min_peaks": 1} | settings)
        return ChipSeq().prepare(experiment, settings, Resources(0, genome, tmp_path / "cache"))

    return run


def spaced(count):
    return [("chr1", 1000 * (index + 1)) for index in range(count)]


def test_aligned_reads_are_not_taken_for_peaks(run):
    def bed(score):
        places = range(1000, 201_000, 199)
        return "".join(f"1\t{at}\t{at + 50}\t.\t{score(at)}\t{'+-'[at % 2]}\n" for at in places)

    reads, peaks = bed(lambda at: at % 61), bed(lambda at: at)
    assert run(reads.replace("-", "+")).summary.status == "ok"
    with pytest.raises(InputError, match="aligned reads"):
        run(reads)
    assert run(reads, format="bed").summary.status == run(peaks).summary.status == "ok"


@pytest.mark.parametrize(("width", "first"), [(250, 876), (5, 998)])
def test_windows_lie_on_the_centre_and_controls_beside_it(run, width, first):
    contrast, _ = run(spaced(3), top_peaks=1, width=width, shifts=[425, -425])
    assert contrast.positives.strings() == [CONTIG[first : first + width]]
    assert contrast.controls.strings() == [CONTIG[first + by :][:width] for by in (425, -425)]


def test_stray_peaks_give_way_and_are_counted(run):
    strays = [("chrUn", 5000), ("chr1", 123), ("chr1", len(CONTIG) - 625)]
    edges = [("chr1", 124), ("chr1", len(CONTIG) - 626)]
    contrast, summary = run(strays + edges + spaced(40) + strays, top_peaks=30)
    assert summary[:8] == ("ok", "", 48, 30, 3, 30, "shifted", "score")
    assert contrast.positives.strings()[0] == CONTIG[:250]
    assert contrast.controls.strings()[1] == CONTIG[-250:]


def test_too_many_strays_mean_another_assembly(run):
    assert run([("chr2", 500), *spaced(9)]).summary.n_dropped == 1
    with pytest.raises(
        InputError, match=r"1 of the 9 best .* has no chr2 \(it has 1\): .* another assembly"
    ):
        run([("chr2", 500), *spaced(8)])


def test_whole_genome_peaks_do_not_fit_the_partial_genome(shared, tmp_path):
    peaks = shared / "formats/peaks/REST_whole_genome.narrowPeak.gz"
    resources = Resources(0, shared / "chipseq/GRCh37_20_X.fa.gz", tmp_path)
    with pytest.raises(InputError, match="another assembly"):
        ChipSeq().prepare(Experiment("REST", "chipseq", (peaks,)), ChipseqSettings(), resources)


def test_a_short_list_is_skipped(run):
    data, summary = run(spaced(99), min_peaks=100)
    assert (data, summary.status, summary.n_read) == (None, "skipped", 99)
    assert run(spaced(100), min_peaks=100).summary.status == "ok"


def test_only_peaks_need_a_genome(run):
    texts = [CONTIG[:80], CONTIG[100:130]]
    contrast, summary = run("".join(f">a\n{text}\n" for text in texts), genome=None)
    assert (contrast.positives.strings(), summary.control_kind) == (texts, "dinucleotide-shuffled")
    assert list(map(sorted, contrast.controls.strings())) == list(map(sorted, texts))
    assert contrast.controls.strings() != texts
    with pytest.raises(InputError, match="needs a genome"):
        run(spaced(3), genome=None)


def fasta(*texts):
    return "".join(f">s\n{text}\n" for text in texts)


def test_a_given_control_is_used(run):
    for control in ([("1", 124)], fasta(CONTIG[:250])):
        contrast, summary = run(spaced(2), control=control)
        assert (contrast.controls.strings(), summary.message) == ([CONTIG[:250]], "")
        assert "cut" not in summary.read_as


def test_the_longer_side_is_cut_about_its_centre(run):
    contrast, summary = run(fasta(CONTIG[:300]), control=fasta(CONTIG[500:600]))
    assert contrast.positives.strings() == [CONTIG[100:200]]
    assert summary.read_as == (
        "FASTA; the control as FASTA; positives average 300 known bases and controls 100, "
        "so both were cut about their centres to 100"
    )
    contrast, _ = run(spaced(1), control=fasta(CONTIG[:450]))
    assert contrast.controls.strings() == [CONTIG[100:350]]
    contrast, _ = run(spaced(1), control=fasta(CONTIG[:101]))
    assert contrast.positives.strings() == [CONTIG[950:1051]]


def test_controls_too_short_to_hold_a_site_are_refused(run):
    for positives in (spaced(2), fasta(CONTIG[:250])):
        with pytest.raises(InputError, match=r"average 250 known bases and controls 6, .* or none"):
            run(positives, control=fasta("ACGTAC"))


@pytest.mark.parametrize("as_peaks", [False, True])
@pytest.mark.parametrize(
    ("lengths", "masked"), [((100, 101), 0), ((60, 240), 0), ((300, 900), 0), ((250, 251), 100)]
)
def test_lengths_give_no_motif_an_auc(run, as_peaks, lengths, masked):
    rng = np.random.default_rng(1)
    centres, starts = rng.integers(1000, len(CONTIG) - 1000, (2, 1500))
    sizes = rng.integers(*lengths, len(starts))
    controls = [
        CONTIG[at:][: size - masked] + "N" * masked for at, size in zip(starts, sizes, strict=True)
    ]
    regions = fasta(*(CONTIG[at:][: rng.integers(200, 300)] for at in centres))
    contrast, _ = run([("1", at) for at in centres] if as_peaks else regions, fasta(*controls))
    motifs = [Motif("", rng.dirichlet([sharpness] * 4, 8)) for sharpness in (0.3, 1, 30)]
    (measured,) = ChipSeq().measure(motifs, [contrast], ChipseqSettings(), threads=1)
    assert measured["auc"].value == pytest.approx([0.5] * 3, abs=0.04)


def test_a_genome_that_is_masked_beside_the_peaks_is_refused(run, tmp_path):
    def masked(count):
        bases = list(CONTIG)
        for _, at in spaced(count):
            bases[at + 400 : at + 600] = "N" * 200
        (path := tmp_path / f"{count}.fa").write_text(f">1\n{''.join(bases)}\n")
        return path

    assert run(spaced(200), genome=masked(5)).summary.status == "ok"
    with pytest.raises(InputError, match="250 known bases on average and the controls 200"):
        run(spaced(200), genome=masked(50))


def test_a_genome_given_as_peaks_is_refused(run):
    with pytest.raises(InputError, match="is it the genome"):
        run(f">1\n{CONTIG * 4}\n")


def test_further_controls_are_made_only_when_asked_for(run):
    def gc(text):
        return (text.count("G") + text.count("C")) / len(text)

    rich = [peak for peak in spaced(298) if gc(CONTIG[peak[1] - 124 :][:250]) > 0.58]
    assert not run(rich).data.further_controls
    contrast, _ = run(rich, metrics=["auc_gc_matched", "auc_dinucleotide"])
    matched = contrast.further_controls["auc_gc_matched"].strings()
    wanted = sorted(map(gc, contrast.positives.strings()))
    assert sorted(map(gc, set(matched))) == pytest.approx(wanted, abs=0.025)
    for start in map(CONTIG.index, matched):
        assert all(start + 250 <= at - 124 or start >= at + 126 for _, at in rich)
    shuffled = contrast.further_controls["auc_dinucleotide"].strings()
    assert [text.count("CG") for text in shuffled] == [
        text.count("CG") for text in contrast.positives.strings()
    ]


def test_a_control_is_read_as_stated_for_it_alone(run):
    peaks, control = "chr1\t1001\t1001\n", "chr1\t5000\t5002\n"
    for stated, centre in (({}, 5001), ({"control_first_base": 1}, 5000)):
        contrast, _ = run(peaks, control=control, width=9, first_base=1, **stated)
        assert contrast.positives.strings() == [CONTIG[996:1005]]
        assert contrast.controls.strings() == [CONTIG[centre - 4 :][:9]]
