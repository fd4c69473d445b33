import numpy as np
import pytest

from motifarena.errors import InputError
from motifarena.forest.inputs import Source, kind_of, read_examples
from motifarena.forest.motifs import one_motif
from motifarena.genomics.genome import Genome
from motifarena.genomics.sequences import UNKNOWN, decode, reverse_complement
from motifarena.genomics.splits import held_out
from motifarena.study.stages.forest import ModelSettings


@pytest.fixture
def read(world, tmp_path):
    def examples(rows, factor="", genome=world.genome, **options):
        path = tmp_path / "given.txt"
        path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        source = Source([path], genome and Genome(genome), factor)
        return read_examples(source, kind_of(path), ModelSettings(**options), 0)

    return examples


def bed(count, name="TF", spacing=1000, length=12):
    return [("chr1", at, at + length, name) for at in range(1000, 1000 + count * spacing, spacing)]


def test_sites_keep_their_flanks_and_negatives_lie_apart(read, world):
    forward = [(*row, 0, "+") for row in bed(12) + bed(2)]
    examples = read([*forward, ("1", 20_000, 20_012, "tf", 0, "-")])
    assert (examples.factor, examples.labels.sum(), len(examples.rows)) == ("TF", 13, 143)
    assert (examples.rows[0] == world.codes[1000 - 23 : 1012 + 23]).all()
    assert (examples.rows[12] == reverse_complement(world.codes[20_000 - 23 : 20_012 + 23])).all()
    text, covered = decode(world.codes), np.zeros(len(world.codes), int)
    for row in [*examples.rows[:12], reverse_complement(examples.rows[12]), *examples.rows[13:]]:
        covered[text.index(decode(row)) :][: len(row)] += 1
    assert covered.max() == 1


def test_a_negative_is_searched_and_cut_short_as_its_site_is(read):
    examples = read([("chr1", 2, 14, "TF"), ("chr1", 500, 530, "TF"), *bed(10)])
    unknown = (examples.rows == UNKNOWN).reshape(11, 12, -1)
    assert unknown[0, 0].sum() > unknown[0, 2].sum() > unknown[0, 1].sum() == 0
    assert (unknown == unknown[0]).all()
    assert (examples.reaches.reshape(11, 12) == [3, 12, *[3] * 10]).all()


def test_overlapping_sites_and_their_negatives_stay_on_one_side(read):
    chain = [("chr1", at, at + 12, "TF") for at in (100, 150, 200)]
    examples = read([*chain, *bed(20)])
    assert len(set(examples.groups[:3])) == 1
    assert len(set(examples.groups)) == 21
    tests = np.array(list(held_out(examples.groups, 10, np.random.default_rng(0))))
    assert (tests.sum(axis=0) == 2).all()
    assert tests.mean(axis=1) == pytest.approx(0.2, abs=0.1)
    assert not any(set(examples.groups[test]) & set(examples.groups[~test]) for test in tests)


def test_fasta_records_that_overlap_are_grouped_and_need_no_genome(read, world):
    records = [world.codes[at : at + 60] for at in range(0, 12_000, 1000)]
    records.append(reverse_complement(world.codes[20:85]))
    examples = read([(f">r\n{decode(record)}",) for record in records], genome=None)
    assert examples.groups[:13].tolist() == [*range(12), 0]
    assert (examples.width, examples.flank) == (16, 11)
    assert sorted(examples.rows[13]) == sorted(examples.rows[0])
    assert (examples.rows[13] != examples.rows[0]).any()


def test_the_best_peaks_are_searched_about_their_summits(read, world):
    peaks = [(*row[:3], ".", 0, ".", row[1], -1, -1, 70) for row in bed(20, length=300)]
    examples = read(peaks, top_peaks=10, flank=2)
    assert (examples.labels.sum(), set(examples.reaches)) == (10, {50})
    assert (examples.rows[0] == world.codes[20_070 - 60 : 20_070 + 60]).all()


def test_a_factor_is_picked_by_name_but_ids_are_no_factors(read):
    assert read([*bed(10, "CRP"), *bed(15, "Fis")], "fis").labels.sum() == 15
    wide = [*bed(20, "CRP", length=80), *bed(25, "Fis", length=80)]
    assert read(wide, "Fis", slack=0).labels.sum() == 25
    assert read(bed(10, "site"), "CRP").factor == "CRP"
    assert read([(*row[:3], f"site{row[1]}") for row in bed(12)]).labels.sum() == 12


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (bed(9), {}, "TF has only 9 distinct sites: a forest needs at least 10"),
        (bed(3) * 4, {}, "only 3 distinct sites"),
        (bed(12, spacing=5), {}, "make only 1 separate loci"),
        (bed(10, "CRP") + bed(10, "Fis"), {}, "holds several factors: .* one of CRP, Fis"),
        (bed(10, "CRP") + bed(10, "Fis"), {"factor": "FNR"}, "has no site of FNR"),
        (bed(12, spacing=10_000), {}, "5 of the 12 rows lie outside .* another assembly"),
        (bed(12), {"genome": None}, "needs a genome"),
        ([(">a\nACGTAC",)] * 12, {"width": 10}, "shorter than the motif's 10 bases"),
        ([(">a\nNNNNNNNNNNNN",)] * 12, {}, "have no A, C, G or T"),
        (bed(600, spacing=100), {}, "too little sequence outside the sites"),
    ],
)
def test_unusable_sites_get_a_clear_message(read, rows, options, message):
    with pytest.raises(InputError, match=message):
        read(rows, **options)


def test_a_motif_is_picked_from_a_collection_by_gene_or_id(tmp_path):
    rows = "A [1 2 3 4]\nC [1 1 1 1]\nG [4 3 2 1]\nT [1 1 1 1]\n"
    path = tmp_path / "motifs.jaspar"
    path.write_text("".join(f">{name}\n{rows}" for name in ("M1 MAX", "M2 MAX::MYC", "M3 SRF")))
    assert [one_motif(path, factor).id for factor in ("max", "m2")] == ["M1", "M2"]
    with pytest.raises(InputError, match="holds 3 motifs, 0 of them for CTCF"):
        one_motif(path, "CTCF")
