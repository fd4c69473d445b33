"""Ensembles, on simulated peaks."""

import numpy as np
import pytest

from motifarena import InputError, Sequences, load_ensemble
from motifarena.genomics.sequences import reverse_complement
from motifarena.models.files import load_model


def test_it_names_the_partner_and_keeps_its_gain_apart(with_partner):
    assert with_partner.ensemble_motifs.row(0)[:4] == ("other", "known", "CCGGAAGCGC", "ETS")
    after = dict(with_partner.gains["model", "after"].rows())
    assert after["ensemble"] > after["own_ensemble"] + 0.03 > after["matrix"] + 0.03


def test_a_saved_one_scores_alike_on_either_strand(with_partner, simulate, tmp_path):
    with_partner.ensemble.save(tmp_path / "GENE.npz")
    loaded, rows = load_model(tmp_path / "GENE.npz"), simulate.random(50)
    expected = with_partner.ensemble(Sequences.from_rows(rows))
    assert (loaded.kind, loaded.factor) == ("ensemble", "GENE")
    assert loaded(Sequences.from_rows(reverse_complement(rows))) == pytest.approx(expected)


def test_any_sequence_has_a_score_that_is_its_own(with_partner):
    texts = ["", "A", "NNNNNNNNNNNNNNNN", "TTATCAGT", "ACGT" * 500]
    scores = with_partner.ensemble(Sequences.from_strings(texts))
    assert np.isfinite(scores).all()
    assert scores == pytest.approx(
        [with_partner.ensemble(Sequences.from_strings([x]))[0] for x in texts]
    )


@pytest.mark.parametrize("name", ["slopes", "means", "deviations", "motif0"])
@pytest.mark.parametrize("damage", [lambda array: array[..., :-1], lambda array: array * np.nan])
def test_a_damaged_file_is_refused(with_partner, tmp_path, name, damage):
    path = tmp_path / "GENE.npz"
    with_partner.ensemble.save(path)
    arrays = dict(np.load(path))
    np.savez(path, **arrays | {name: damage(arrays[name])})
    with pytest.raises(InputError, match="is damaged"):
        load_ensemble(path)
