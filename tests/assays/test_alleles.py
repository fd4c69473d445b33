import numpy as np
import pytest
from scipy.stats import rankdata

from motifarena import evaluate, read_motifs
from motifarena.errors import InputError
from motifarena.metrics.concordance import concordance
from motifarena.models.motif import Motif
from motifarena.models.pwm import occupancy

MOTIF = Motif("m", np.eye(4)[[2, 0, 3, 0, 0, 2]] * 0.88 + 0.03)


def plain(differences):
    ranks = rankdata(np.abs(differences))
    return (ranks[differences > 0].sum() + ranks[differences == 0].sum() / 2) / ranks.sum()


def test_value_is_the_share_of_ranks_and_its_error_the_spread():
    differences = np.random.default_rng(0).normal(0.4, 1, (400, 150)).round(1)
    found = concordance(differences)
    assert found.value == pytest.approx([plain(row) for row in differences])
    assert np.linalg.norm(found.terms, axis=1).mean() == pytest.approx(found.value.std(), rel=0.1)


@pytest.mark.parametrize(("gene", "value"), [("CTCF", 0.86), ("SPI1", 0.78)])
def test_the_factor_leads_its_real_alleles(shared, gene, value):
    motifs = read_motifs([shared / f"motifs/{name}.meme.gz" for name in ("jaspar", "hocomoco")])
    stronger, weaker = (shared / f"alleles/{gene}_{side}.fa.gz" for side in ("stronger", "weaker"))
    best = evaluate(motifs, stronger, "alleles", control=weaker, threads=1).row(0, named=True)
    assert gene in f"{best['motif']} {best['name']}".upper()
    assert best["value"] == pytest.approx(value, abs=0.01)


@pytest.fixture
def variants(tmp_path):
    """A genome, and rows of substitutions, insertions and deletions with their two sequences."""
    rng = np.random.default_rng(1)
    text = "".join(rng.choice(list("ACGT"), 5000))
    (tmp_path / "g.fa").write_text(f">1\n{text}\n")
    rows, pairs = [], []
    for number, start in enumerate(range(100, 4900, 100)):
        ref = text[start : start + 1 + 2 * (number % 3 == 0)]
        alt = ref[0] if len(ref) > 1 else [ref + "GATAAG", "CGTA"["ACGT".index(ref)]][number % 2]
        sides = [
            text[start - 50 : start] + each + text[start + len(ref) :][:50] for each in (ref, alt)
        ]
        rows.append(["chr1", start + 1, ref, alt, ["REF", alt.lower()][number % 5 > 1]])
        pairs.append(sides[::-1] if number % 5 > 1 else sides)
    return rows, pairs


def measure(folder, rows):
    lines = [["#CHROM", "POS", "REF", "ALT", "Preferred allele"], *rows]
    (folder / "v.csv").write_text("".join(",".join(map(str, row)) + "\r\n" for row in lines))
    return evaluate([MOTIF], folder / "v.csv", "alleles", genome=folder / "g.fa")["value"][0]


def test_a_table_matches_a_plain_reference(variants, tmp_path):
    rows, pairs = variants
    stronger, weaker = (np.log(occupancy([MOTIF], side)[0]) for side in zip(*pairs, strict=True))
    assert measure(tmp_path, rows) == pytest.approx(plain(stronger - weaker))


@pytest.mark.parametrize(("move", "cause"), [(-1, "count from 1"), (7, "another assembly")])
def test_reference_bases_are_checked(variants, tmp_path, move, cause):
    with pytest.raises(InputError, match=cause):
        measure(tmp_path, [[name, at + move, *rest] for name, at, *rest in variants[0]])


@pytest.mark.parametrize(
    ("cut", "cause"), [(slice(1, None), "partner"), (slice(None, None, -1), "unlike")]
)
def test_fasta_files_must_pair_up(variants, tmp_path, cut, cause):
    stronger, weaker = zip(*variants[1], strict=True)
    for name, texts in {"s.fa": stronger, "w.fa": weaker[cut]}.items():
        (tmp_path / name).write_text("".join(f">x\n{text}\n" for text in texts))
    with pytest.raises(InputError, match=cause):
        evaluate([MOTIF], tmp_path / "s.fa", "alleles", control=tmp_path / "w.fa")
