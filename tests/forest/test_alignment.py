from dataclasses import replace

import numpy as np
import pytest

from motifarena.forest.alignment import fit_aligner
from motifarena.forest.examples import Examples
from motifarena.genomics.sequences import decode, encode, reverse_complement
from motifarena.models.logodds import log_odds
from motifarena.models.motif import Motif
from motifarena.models.properties import consensus


def examples_with(word, reach, motif=None):
    """Sixty sites anywhere within reach, on either strand, and their negatives."""
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 4, (660, 8 + 2 * (reach + 3)), np.uint8)
    for row, start in zip(rows, rng.integers(3, 4 + 2 * reach, 60), strict=False):
        row[start : start + len(word)] = encode(word)
    rows[::2] = reverse_complement(rows[::2])
    numbers = np.arange(660)
    return Examples("", "", rows, np.full(660, reach), numbers < 60, numbers % 60, 8, 3, motif)


@pytest.mark.parametrize("reach", [0, 3, 40])
def test_a_motif_is_built_from_sites_on_both_strands(reach):
    aligner, aligned, _ = fit_aligner(examples_with("TTGACGGA", reach))
    found = consensus(Motif("", aligner.pwm))
    assert "TGACGG" in found or "CCGTCA" in found
    core = "TGACGG" if "TGACGG" in found else "CCGTCA"
    assert (
        sum(decode(window[3:-3]).find(core) == found.find(core) for window in aligned[0][:60]) > 55
    )


def test_every_row_gets_its_best_placement_whatever_its_label():
    motif = Motif("", np.random.default_rng(1).random((8, 4)))
    examples = replace(examples_with("TTGACGGA", 5, motif), reaches=np.arange(660) % 6)
    aligner, aligned, _ = fit_aligner(examples)
    weights = log_odds(motif.counts(), aligner.background)
    for row, reach, window in zip(examples.rows, examples.reaches, aligned.windows, strict=True):
        starts = range(5 - reach, 6 + reach)
        options = [side[at : at + 14] for side in (row, reverse_complement(row)) for at in starts]
        best = max(options, key=lambda option: weights[np.arange(8), option[3:-3]].sum())
        assert (window == best).all()
    assert (aligner.align(examples.strands, examples.reaches).windows == aligned.windows).all()


def test_a_training_site_is_scored_by_a_pwm_that_lacks_it():
    examples = examples_with("", 2, Motif("", np.random.default_rng(1).random((8, 4))))
    _, aligned, _ = fit_aligner(examples)
    own = examples.groups == 7
    without = fit_aligner(examples.take(~(own & examples.labels)))[0]
    unseen = without.align(examples.strands[own], examples.reaches[own])
    assert aligned.pwm_scores[own] == pytest.approx(unseen.pwm_scores)
