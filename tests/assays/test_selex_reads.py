"""Untrimmed reads, on simulated ligands."""

import random
from functools import partial

import pytest

from motifarena import InputError
from motifarena.assays.evaluate import prepare_experiment

BEFORE, AFTER, SITE = "GTA", "ACAGATGGTCTTAGCCG", "TGACCGGAAGTC"


def inserts(seed, count=600, length=20, share=0.0, offsets=range(9)):
    rng, made = random.Random(seed), []
    for _ in range(count):
        read, at = "".join(rng.choices("ACGT", k=length)), rng.choice(offsets)
        made.append(read[:at] + SITE + read[at + len(SITE) :] if rng.random() < share else read)
    return made


def misread(text, rate, rng):
    return "".join(rng.choice("ACGT".replace(b, "")) if rng.random() < rate else b for b in text)


def barcoded(reads, barcodes):
    return [barcodes[at % len(barcodes)] + "TC" + read + AFTER for at, read in enumerate(reads)]


@pytest.fixture
def prepare(tmp_path):
    def run(reads, library=None, **options):
        for name, each in {"reads": reads, "library": library or []}.items():
            (tmp_path / name).write_text("\n".join(each))
        control = tmp_path / "library" if library else ()
        return prepare_experiment(tmp_path / "reads", "selex", control=control, **options)

    return run


def parts(prepared):
    return prepared.data.flank5, set(prepared.data.positives.strings()), prepared.data.flank3


@pytest.mark.parametrize("errors", [0, 0.01])
@pytest.mark.parametrize("share", [0, 0.9])
@pytest.mark.parametrize("library", [None, "trimmed", "untrimmed"])
@pytest.mark.parametrize(("before", "after"), [(BEFORE, AFTER), ("", AFTER), ("TCGGAC", "")])
def test_constant_bases_become_the_flanks(prepare, before, after, library, share, errors):
    rng, clean, control = random.Random(0), inserts(1, share=share), library and inserts(2)

    def raw(reads):
        return [misread(before, errors, rng) + read + misread(after, errors, rng) for read in reads]

    found = prepare(raw(clean), raw(control) if library == "untrimmed" else control)
    assert parts(found) == (before, set(clean), after)
    assert found.data.controls.strings() == prepare(clean, control).data.controls.strings()


@pytest.mark.parametrize("offsets", [[0], [8], [4], [0, 1, 2], range(9)])
@pytest.mark.parametrize("share", [0.6, 0.8, 0.9])
def test_a_late_cycle_is_not_taken_for_constant_bases(prepare, share, offsets):
    reads = inserts(1, share=share, offsets=offsets)
    assert parts(prepare(reads)) == ("", set(reads), "")
    raw = [BEFORE + read + AFTER for read in reads]
    assert parts(prepare(raw)) == (BEFORE, set(reads), AFTER)


@pytest.mark.parametrize(
    "evidence", [{"library": inserts(2)}, {"name": "X_TT20NGA"}, {"trim5": 0}, {"flank5": "AAAA"}]
)
def test_a_motif_at_the_end_of_every_read_stays_given_any_evidence(prepare, evidence):
    reads = inserts(1, share=1, offsets=[0])
    assert parts(prepare(reads, **evidence))[1] == set(reads)


def test_the_misreadings_of_a_few_clones_are_not_constant_bases(prepare):
    rng = random.Random(0)
    reads = [misread(clone, 0.05, rng) for clone in inserts(1, count=2, length=30) * 500]
    assert parts(prepare(reads)) == ("", set(reads), "")


def test_a_name_places_the_insert_and_extends_the_flanks(prepare):
    reads = inserts(1, share=1, offsets=[0])
    found = prepare([f"TCGGGG{read}GGTATC" for read in reads], name="ELK3_TCGGGG20NGGT")
    assert parts(found) == ("ACGCTCTTCCGATCTCGGGG", set(reads), "GGTATCGTATGCCGTCTTCT")


def test_a_flank_picks_a_barcode_or_pools_them(prepare):
    reads = inserts(1)
    raw = barcoded(reads, ["CCAGCT", "CCACGT", "CCAGCT"])
    with pytest.raises(InputError, match=r"mix 2 barcodes \(CCAGCTTC.*CCACGTTC.*must say which"):
        prepare(raw)
    pooled = prepare(raw, flank5="CCANNTTC")
    assert parts(pooled) == ("CCAGCTTC", set(reads), AFTER)
    assert "2 barcodes pooled" in pooled.summary.read_as
    assert parts(prepare(raw, flank5="ACGTTC")) == ("CCACGTTC", set(reads[1::3]), AFTER)


def test_a_whole_lane_must_be_split(prepare):
    reads, barcodes = inserts(1, count=2400), inserts(3, count=24, length=8)
    with pytest.raises(InputError, match=r"mix 24 barcodes.*must say which"):
        prepare(barcoded(reads, barcodes))
    assert parts(prepare(barcoded(reads, barcodes), flank5=barcodes[0] + "TC"))[1] == {*reads[::24]}


def test_constant_bases_between_random_ones_need_to_be_stated(prepare):
    reads, tags = inserts(1), inserts(2, length=10)
    raw = [read + AFTER + tag for read, tag in zip(reads, tags, strict=True)]
    with pytest.raises(InputError, match=r"17 of the 47 positions.*`trim5` and `trim3`"):
        prepare(raw)
    assert parts(prepare(raw, trim3=27)) == ("", set(reads), AFTER)


def test_an_adapter_at_no_fixed_place_is_refused(prepare):
    raw = [
        (read[at % 9 :] + "AGATCGGAAGAGCACACGTCTGAAC")[:36] for at, read in enumerate(inserts(1))
    ]
    with pytest.raises(InputError, match=r"adapter|barcodes"):
        prepare(raw)


def test_flanks_that_the_reads_contradict_are_refused(prepare):
    with pytest.raises(InputError, match="unlike the flanks given"):
        prepare([BEFORE + read + AFTER for read in inserts(1)], flank3="TTTT")


def test_a_second_mate_is_left_out(tmp_path):
    for mate in (1, 2):
        (tmp_path / f"x_Cycle3_R{mate}.txt").write_text("\n".join(inserts(mate)))
    assert parts(prepare_experiment(tmp_path, "selex"))[1] == set(inserts(1))


def test_real_reads_with_two_barcodes(shared):
    library, selected = sorted((shared / "reads").glob("ExdHox_*"))
    for control in ((), library):
        read = partial(prepare_experiment, selected, "selex", control=control, max_reads=5000)
        with pytest.raises(InputError, match="mix 2 barcodes"):
            read()
        data = read(flank3="CCAGCTG").data
        assert (data.flank5, data.flank3) == ("TGG", "CCAGCTGTCGTATGCCG")
        assert data.positives.rows.shape == data.controls.rows.shape == (5000, 16)


def test_a_library_of_another_insert_length_is_refused(prepare):
    reads, library = inserts(1, length=30), inserts(2)
    with pytest.raises(InputError, match="nearly all reads have 30 bases, not the 20"):
        prepare(reads + inserts(3, count=30), library)
    with pytest.raises(InputError, match="inserts of 30 bases and its control of 20"):
        prepare(*([read + AFTER for read in each] for each in (reads, library)), trim3=len(AFTER))
