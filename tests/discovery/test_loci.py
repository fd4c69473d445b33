import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifarena.discovery.loci import agreeing
from motifarena.genomics.prepared import Contrast, Intensities
from motifarena.genomics.splits import SplitPart

INTERVALS = st.lists(st.tuples(st.sampled_from("12"), st.integers(0, 60), st.integers(1, 25)))
PARTS = SplitPart(False, 0.3, 0), SplitPart(True, 0.3, 0)


def peaks_of(intervals, prefix=""):
    rows = [(prefix + name, start, start + size, start) for name, start, size in intervals]
    schema = {"sequence": str, "start": int, "end": int, "centre": int}
    return pl.DataFrame(rows, schema, orient="row")


@given(INTERVALS, INTERVALS)
def test_agreeing_peaks_are_those_that_overlap(ours, theirs):
    expected = [
        (name, start, size)
        for name, start, size in ours
        if any(name == n and start < s + z and s < start + size for n, s, z in theirs)
    ]
    assert agreeing(peaks_of(ours, "chr"), peaks_of(theirs)).equals(peaks_of(expected, "chr"))


def test_no_list_learns_from_a_base_that_another_holds_out(rng):
    one, other = ([("1", int(at), 1) for at in rng.integers(5e6, size=4000)] for _ in range(2))
    learnt = PARTS[0].peaks(peaks_of(one, "chr"), reach=600)["centre"].to_numpy()
    held_out = PARTS[1].peaks(peaks_of(other), reach=600)["centre"].to_numpy()
    assert np.abs(learnt[:, None] - held_out).min() > 2 * 600
    assert len(held_out) / 4000 == pytest.approx(0.28, abs=0.06)
    assert len(learnt) / 4000 == pytest.approx(0.67, abs=0.06)


def test_a_sequence_falls_in_one_part_wherever_it_occurs(simulate):
    probes = simulate(2000, 20)
    array = Intensities(probes, np.arange(2000.0))
    learnt = PARTS[0].array(array)
    held_out = PARTS[1].contrast(Contrast(probes.take(np.arange(2000)[::-1]), probes))
    assert sorted(learnt.probes.strings() + held_out.positives.strings()) == sorted(
        probes.strings()
    )
    assert set(held_out.positives.strings()) == set(held_out.controls.strings())
    assert learnt.probes.strings() == probes.take(learnt.log_intensities.astype(int)).strings()
    assert len(held_out.positives) == pytest.approx(600, abs=60)
    assert SplitPart(False, 0.3, 1).array(array).probes.strings() != learnt.probes.strings()
