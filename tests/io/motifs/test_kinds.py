"""What a matrix's numbers are: recognised, stated, or refused."""

import numpy as np
import pytest
from Bio import motifs as biopython

from motifarena import InputError, read_motifs
from motifarena.io.motifs.read import as_motifs


def best_at_zero(shares):
    return np.log(shares / shares.max(axis=1, keepdims=True))


def centred(shares):
    return np.log(shares) - np.log(shares).mean(axis=1, keepdims=True)


def matrices():
    rng = np.random.default_rng(0)
    return [rng.dirichlet([spread] * 4, length) for spread in (0.5, 5) for length in range(6, 20)]


@pytest.fixture
def saved(tmp_path):
    def save(matrix):
        np.savetxt(tmp_path / "m", matrix, "%.8f", header="A C G T", comments="")
        return tmp_path / "m"

    return save


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("probabilities", lambda shares: shares),
        ("counts", lambda shares: 17.3 * shares),
        ("counts", lambda shares: shares * np.linspace(200, 900, len(shares))[:, None]),
        ("affinities", lambda shares: np.exp(best_at_zero(shares))),
        ("log-odds", lambda shares: np.log2(4 * shares)),
    ],
)
def test_a_kind_is_recognised_and_stated(saved, kind, make):
    for shares in matrices():
        read_as, path = {}, saved(make(shares))
        (motif,) = read_motifs(path, read_as=read_as)
        np.testing.assert_allclose(motif.frequencies, shares, atol=1e-6)
        assert read_as == {f"plain matrices; {kind}": [str(path)]}


@pytest.mark.parametrize(
    ("kind", "make"),
    [
        ("energies", lambda shares: -best_at_zero(shares)),
        ("energies", lambda shares: -centred(shares)),
        ("energies", lambda shares: -np.log(shares)),
        ("log-affinities", best_at_zero),
        ("log-affinities", centred),
        ("counts", lambda shares: shares * np.linspace(0.1, 2, len(shares))[:, None]),
    ],
)
def test_other_numbers_are_refused_until_their_kind_is_stated(saved, kind, make):
    for shares in matrices():
        path = saved(make(shares))
        with pytest.raises(InputError, match=f"`{kind}:FILE`"):
            read_motifs(path)
        np.testing.assert_allclose(read_motifs(f"{kind}:{path}")[0].frequencies, shares, atol=1e-6)


def test_whole_penalties_are_not_counts(saved):
    for penalties in ([[0, 2, 2, 2], [2, 2, 0, 2]] * 4, [[0, 1, 3, 2], [4, 4, 0, 2]] * 4):
        with pytest.raises(InputError, match="neither counts"):
            read_motifs(saved(penalties))


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ("energy", "`energy:` is neither a format .*meme.* nor a kind .*energies"),
        ("counts:energies", "cannot be both"),
        ("counts", "negative values, which counts cannot be"),
        ("meme", "holds no motif"),
    ],
)
def test_a_wrong_statement_is_refused(saved, stated, cause):
    with pytest.raises(InputError, match=cause):
        read_motifs(f"{stated}:{saved(centred(matrices()[0]))}")


def test_a_kind_is_stated_in_the_config_and_on_the_command_line(saved, cli, tmp_path):
    saved(-best_at_zero(matrices()[0]))
    (tmp_path / "reads").write_text("\n".join(f"ACGTAC{a}GG{b}" for a in "ACGT" for b in "ACGT"))
    (tmp_path / "sheet").write_text("experiment,assay,gene,path\nx,selex,A,reads\n")
    (tmp_path / "c.yaml").write_text("motifs: {fits: 'energies:m'}\nexperiments: sheet\n")
    said = "m: read as plain matrices; energies"
    assert said in cli("evaluate", "energies:m", "-a", "selex", "reads").stderr
    assert said in cli("check", "c.yaml").stdout


def test_biopythons_motifs_are_taken():
    motif = biopython.create(["TACAA", "TACGC", "TACAC", "AACCC"])
    motif.name, motif.pseudocounts = "SRF", 0.5
    counts = np.array([motif.counts[base] for base in "ACGT"]).T
    (ours,) = as_motifs(motif)
    assert (ours.id, ours.nsites, ours.matrix.tolist()) == ("SRF", 4, counts.tolist())
    for each in as_motifs([motif.pwm, motif.pssm]):
        np.testing.assert_allclose(each.frequencies, (counts + 0.5) / 6)


def test_relative_dissociation_constants_are_no_counts(tmp_path):
    (path := tmp_path / "a").write_text("1 18.4 92.1 46.5\n22.7 1 9.3 91.2\n3.1 2.2 1 4.9\n")
    with pytest.raises(InputError, match="neither counts"):
        read_motifs(path)
