from hypothesis import given
from hypothesis import strategies as st

from motifarena.study.digests import cut_batches


@given(st.sets(st.text(), max_size=60), st.integers(1, 8))
def test_batches_hold_each_name_once_and_are_bounded(names, size):
    batches = cut_batches(names, size)
    assert [name for batch in batches for name in batch] == sorted(names)
    assert all(0 < len(batch) <= 2 * size for batch in batches)


def test_an_added_name_disturbs_about_one_batch():
    names = [f"experiment{number}" for number in range(400)]
    before = set(map(tuple, cut_batches(names, 8)))
    new = [len(set(map(tuple, cut_batches([*names, f"{n}b"], 8))) - before) for n in names[::8]]
    assert 40 < len(before) < 80
    assert max(new) <= 3
    assert sum(new) / len(new) < 1.3
