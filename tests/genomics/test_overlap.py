import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from motifarena.genomics.intervals import IntervalSet, Spans, merge, overlapping_pairs

SPANS = st.lists(st.builds(lambda a, n: range(a, a + n), st.integers(-5, 60), st.integers(1, 25)))


def spans_of(ranges):
    return Spans(*np.array([(r.start, r.stop) for r in ranges], np.int64).reshape(-1, 2).T)


@given(SPANS)
def test_merging_joins_what_overlaps_and_not_what_abuts(ranges):
    unions, union_of = merge(spans_of(ranges))
    assert (unions.starts[1:] >= unions.ends[:-1]).all()
    for number, (start, end) in enumerate(zip(*unions, strict=True)):
        members = [ranges[row] for row in np.flatnonzero(union_of == number)]
        assert set().union(*members) == set(range(start, end))
        assert all(any(at in r and at + 1 in r for r in members) for at in range(start, end - 1))


@given(SPANS, SPANS)
def test_pairs_are_those_that_share_bases(ours, theirs):
    theirs = sorted(theirs, key=lambda each: each.start)
    every = [(i, j, len({*a} & {*b})) for i, a in enumerate(ours) for j, b in enumerate(theirs)]
    found = overlapping_pairs(spans_of(ours), spans_of(theirs))
    assert list(zip(*found, strict=True)) == [pair for pair in every if pair[2]]


@given(SPANS, SPANS)
def test_a_set_is_met_only_on_its_own_contig_however_that_is_spelt(ours, theirs):
    starts, ends = spans_of(theirs)
    names = pl.Series(["chrM"] * len(theirs), dtype=pl.String)
    covered = IntervalSet(pl.DataFrame({"sequence": names, "start": starts, "end": ends}))
    expected = [any({*a} & {*b} for b in theirs) for a in ours]
    assert covered.overlaps(["MT"] * len(ours), *spans_of(ours)).tolist() == expected
    assert not covered.overlaps(["chr1"] * len(ours), *spans_of(ours)).any()
