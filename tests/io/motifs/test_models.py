"""Dinucleotide matrices, and what TF-MoDISco, ProBound and the IBIS challenge leave."""

import json
import sys
from itertools import product

import h5py
import numpy as np
import pytest

from motifarena import InputError, occupancy, read_motifs, write_motifs
from motifarena.io.motifs.formats.dinucleotide import PAIRS
from motifarena.io.motifs.names import without_repeat
from motifarena.models.properties import consensus
from tests.reference import random_dinucleotide_pwms, random_motifs

WEIGHTS = np.random.default_rng(0).normal(size=(6, 16)).round(3)
COUNTS = np.random.default_rng(0).multinomial(200, [1 / 16] * 16, 6)


@pytest.fixture
def read(tmp_path):
    def read(text, name="motifs.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return read_motifs(tmp_path / name)

    return read


def lines(rows, gap="\t"):
    return "".join(gap.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (">d\n" + lines(WEIGHTS), "a.txt"),
        (lines(WEIGHTS, ",").replace("\n", "\r\n"), "d.dpwm"),
        ("A title\n>d\n" + lines(WEIGHTS, " ").replace("\n", "\n\n"), "a.DPWM"),
        (">d\n" + lines(WEIGHTS.T), "a.dpwm"),
        (">d\n" + lines([PAIRS[::-1], *WEIGHTS[:, ::-1]], ";").lower(), "a.txt"),
        (">d\n" + lines([["Pos", *PAIRS], *([at, *row] for at, row in enumerate(WEIGHTS))]), "a"),
    ],
)
def test_layouts_of_dinucleotide_weights(read, text, name):
    (motif,) = read(text, name)
    assert (motif.id, motif.kind, len(motif)) == ("d", "dinucleotide", 7)
    np.testing.assert_array_equal(motif.weights, WEIGHTS)


def test_four_rows_of_sixteen_are_bases_unless_something_says_otherwise(read):
    four = lines(COUNTS[:4])
    assert [len(motif) for motif in read(">a\n" + four)] == [16]
    assert [len(motif) for motif in read(">a\n" + four, "a.dpcm")] == [5]
    assert [len(motif) for motif in read(">A_HUMAN.H11DI.0.A\n" + four)] == [5]
    assert [len(motif) for motif in read(f">a\n{four}>b\n{lines(COUNTS)}")] == [5, 7]
    assert [len(motif) for motif in read(f">a\n{four}>b\n{lines(COUNTS[:4, :9])}")] == [16, 9]


def test_counts_frequencies_and_weights_without_a_negative_one(read):
    expected = np.log((COUNTS + np.log(200) / 16) / ((200 + np.log(200)) / 16))
    for name in ("a.dpcm", "a.txt", "a.dpwm"):
        np.testing.assert_allclose(read(lines(COUNTS), name)[0].weights, expected)
    assert read(lines(COUNTS / 200), "a.dppm")[0].nsites == 100
    np.testing.assert_array_equal(read(lines(WEIGHTS + 5), "a.dpwm")[0].weights, WEIGHTS + 5)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (lines(WEIGHTS), "a.dpcm", "negative counts"),
        (lines(WEIGHTS[:, :4]), "a.dpwm", "a row of 16 numbers"),
        (lines([*WEIGHTS, WEIGHTS[0, 1:]]), "a.dpwm", "this row has 15 numbers"),
        (lines(WEIGHTS * 1000), "a.dpwm", "natural logarithms"),
        (lines(WEIGHTS - 1e7), "a.dpwm", "natural logarithms"),
        (lines(np.tile(WEIGHTS, (22, 1))), "a.dpwm", "133 positions"),
    ],
)
def test_bad_dinucleotide_matrices(read, text, name, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(">a\n" + text, name)
    assert refusal.value.line


def test_hocomocos_candidates_keep_their_ids_and_name_their_genes(read):
    identifier = "TYY1_HUMAN~DIHL~TYY1_HUMAN.H10DI.A"
    motifs = read(f">{identifier}\n{lines(WEIGHTS)}" * 2)
    assert [(without_repeat(motif.id), motif.name) for motif in motifs] == [(identifier, "YY1")] * 2


def test_writing_loses_nothing_or_refuses(read, tmp_path):
    rng, texts = np.random.default_rng(1), ["ACGTTGCAACGGATCCAT"]
    (counted,), (pwm,) = read(">c GATA1\n" + lines(COUNTS)), random_motifs(rng, [5])
    motifs = [*random_dinucleotide_pwms(rng, [5, 2]), counted, pwm]
    write_motifs(motifs, tmp_path / "all.dpwm")
    ratios = occupancy(tmp_path / "all.dpwm", texts) / occupancy(motifs, texts)
    np.testing.assert_allclose(ratios.ravel(), [1, 1, 1, 4**5])
    write_motifs([counted], tmp_path / "one.dpcm")
    (again,) = read_motifs(tmp_path / "one.dpcm")
    assert (again.name, again.dinucleotides.tolist()) == ("GATA1", COUNTS.tolist())
    for name, cause in {"a.meme": "cannot hold the dinucleotide", "a.dpcm": "no counts"}.items():
        with pytest.raises(InputError, match=cause):
            write_motifs(motifs, tmp_path / name)


def test_both_formats_of_modisco_give_the_same_motifs(shared):
    new, old = (read_motifs(f"{shared}/models/modisco_{kind}_*") for kind in ("lite", "old"))
    assert [motif.matrix.tolist() for motif in new] == [motif.matrix.tolist() for motif in old]
    assert (len(new), new[0].nsites, old[0].nsites) == (5, 918, 918)
    assert new[0].id == "modisco_lite_MAX.pos_patterns.pattern_0"
    assert "CACGTG" in consensus(new[0])


def test_modiscos_patterns_come_in_order_and_cut_to_what_contributes(tmp_path):
    frequencies, contributions = np.random.default_rng(2).dirichlet([1] * 4, 30), np.zeros((30, 4))
    contributions[[2, 10, 15, 25], 0] = -0.2, -0.4, -1, -0.1
    with h5py.File(tmp_path / "modisco.h5", "w") as file:
        for number in range(11):
            pattern = file.create_group(f"neg_patterns/pattern_{number}")
            pattern["sequence"], pattern["contrib_scores"] = frequencies, contributions
            pattern["seqlets/n_seqlets"] = [number + 1]
    motifs = read_motifs(tmp_path / "modisco.h5")
    assert [motif.nsites for motif in motifs] == [*range(1, 12)]
    np.testing.assert_array_equal(motifs[0].matrix, frequencies[6:20])


def test_bad_hdf5(read, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is not HDF5"):
        read("text", "a.h5")
    for key, cause in {"weights": "no patterns", "pos_patterns/pattern_0/x": "not as TF"}.items():
        with h5py.File(tmp_path / "a.h5", "w") as file:
            file[key] = [1]
        with pytest.raises(InputError, match=cause):
            read_motifs(tmp_path / "a.h5")
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match=r"motifarena\[modisco\]"):
        read_motifs(tmp_path / "a.h5")


def fit(bases, pairs=(), letters="ACGT", **layout):
    modes = [{"mononucleotide": []}, {"mononucleotide": [*bases.flat], "dinucleotide": [*pairs]}]
    model = {"modelSettings": {"letterOrder": letters}, "coefficients": {"bindingModes": modes}}
    return json.dumps(model, **layout) + "\n"


def test_probounds_last_model_counts(shared):
    (motif,) = read_motifs(shared / "models/out.Bcd.models.json")
    assert (motif.id, len(motif), consensus(motif)[3:9]) == ("out.Bcd.models", 12, "GGATTA")
    assert np.log(motif.matrix[0, 1] / motif.matrix[0, 0]) == pytest.approx(0.1952028261445)


def test_probounds_dinucleotide_terms_and_letters(read):
    rng = np.random.default_rng(3)
    bases, pairs, letters = rng.normal(size=(3, 5)), rng.normal(size=(2, 5, 5)), "CGmAT"
    (motif,) = read(fit(bases, [[*pairs.flat], [0] * 25], letters, indent=2))
    differences = []
    for word in product("ACGT", repeat=3):
        (a, b, c), (x, y, z) = map(letters.index, word), map("ACGT".index, word)
        theirs = bases[0, a] + bases[1, b] + bases[2, c] + pairs[0, a, b] + pairs[1, b, c]
        differences.append(motif.weights[0, 4 * x + y] + motif.weights[1, 4 * y + z] - theirs)
    assert np.ptp(differences) < 1e-12


@pytest.mark.parametrize(
    ("last", "cause"),
    [
        (fit(np.ones(12))[:-9], "cut short"),
        (fit(np.ones(11)), "no fitted ProBound model"),
        (fit(np.ones(12), [[1] * 32, [1] * 16]), "not neighbours"),
        (fit(np.ones(12), letters="KRDE"), "not of DNA"),
    ],
)
def test_bad_probound_models(read, last, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(fit(np.ones(12)) + last)
    assert refusal.value.line == 2


def test_an_ibis_submission_names_the_factor_first(shared, caplog):
    motifs = read_motifs(shared / "models/ibis_submission.txt")
    assert (len(motifs), motifs[0].id, motifs[0].name) == (108, "MYPOP_H_c3_G20_M1_C5", "MYPOP")
    assert len({motif.name for motif in motifs}) < len({motif.id for motif in motifs}) == 108


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["GABPA first", "GABPA second"], ["GABPA", "GABPA"]),
        (["GABPA GABPA_1", "SP1 motif2"], ["GABPA", "SP1"]),
        (["M0001 GABPA", "M0002 SP1"], ["GABPA", "SP1"]),
        (["ETS GABPA", "KLF SP1"], ["GABPA", "SP1"]),
    ],
)
def test_only_the_words_tell_a_submission_from_a_plain_file(read, headings, names):
    text = "".join(f">{heading}\n" + "0.1 0.2 0.3 0.4\n" * 5 + "\n" for heading in headings)
    assert [motif.name for motif in read(text)] == names
