"""Simulated experiments, in which the true motif is known."""

import numpy as np
import pytest

from motifarena.assays.registry import ASSAYS
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.sequences import Sequences, decode, encode
from motifarena.models.motif import Motif
from motifarena.models.pwm import occupancy
from motifarena.refinement.gene import refine_gene
from motifarena.refinement.parts import SplitExperiment


class Simulation:
    def __init__(self):
        self.rng = np.random.default_rng(0)

    def motif(self, word, strength=0.85, name=""):
        """N is a blank column."""
        cells = np.vstack([(1 - strength) / 3 + (4 * strength - 1) / 3 * np.eye(4), [0.25] * 4])
        return Motif(word, cells[encode(word)], name, collection="known")

    def sites(self, motif, count):
        limits = motif.frequencies.cumsum(axis=1)[:, :3]
        return (self.rng.random((count, len(motif), 1)) > limits).sum(axis=2)

    def random(self, count, length=120, gc=0.5):
        shares = [(1 - gc) / 2, gc / 2, gc / 2, (1 - gc) / 2]
        return self.rng.choice(4, (count, length), p=shares).astype(np.uint8)

    def peaks(self, *planted, count=500, gc=0.5, name="peaks"):
        """Each of `planted` gives sites for so many sequences; the first lie in the middle."""

        def part():
            rows = self.random(count, gc=gc)
            for start, source in zip([55, 20], planted, strict=False):
                sites = source(count) if callable(source) else self.sites(source, count)
                rows[:, start : start + sites.shape[1]] = sites
            return Contrast(Sequences.from_rows(rows), Sequences.from_rows(self.random(count)))

        return SplitExperiment(name, "chipseq", ASSAYS["chipseq"].settings(), part(), part())

    def array(self, motif, count=3000, per_gc=0.0):
        def part():
            probes = Sequences.from_rows(self.random(count, 35))
            signal = np.log(occupancy([motif], probes)[0]) if motif else 0
            gc = np.isin(probes.rows, (1, 2)).sum(axis=1)
            return Intensities(probes, signal + per_gc * gc + self.rng.normal(size=count))

        return SplitExperiment("array", "pbm", ASSAYS["pbm"].settings(), part(), part())

    def refine(self, start, *experiments, collections=(), is_credible=lambda _: True):
        return refine_gene(
            "GENE",
            start,
            experiments,
            is_credible=is_credible,
            own=[],
            collections=collections,
            ensemble_motifs=3,
            split={"held_out": 0.5, "seed": 0},
        )


@pytest.fixture
def simulate():
    return Simulation()


@pytest.fixture(scope="session")
def with_partner():
    """The refinement of a gene whose peaks also hold a stronger motif of another."""
    simulate = Simulation()
    own, partner = simulate.motif("TTATCAGT", 0.8), simulate.motif("CCGGAAGCGC", 0.9, "ETS")
    decoys = [simulate.motif(decode(word)) for word in simulate.random(30, 9)]
    return simulate.refine(own, simulate.peaks(own, partner), collections=[*decoys, partner])
