import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from motifarena.genomics.sequences import UNKNOWN, Sequences
from motifarena.kernels import windows
from motifarena.kernels._windows import count_windows
from motifarena.kernels.windows import WindowFinder


def random_sequences(rng, lengths, unknown=0.005):
    codes = rng.integers(4, size=sum(lengths), dtype=np.uint8)
    codes[rng.random(len(codes)) < unknown] = UNKNOWN
    return Sequences(codes, np.cumsum([0, *lengths]))


def plain_scores(matrix, codes):
    """The starts and scores of the windows that hold no unknown base."""
    if len(codes) < len(matrix):
        return np.empty(0, int), np.empty(0, int)
    views = sliding_window_view(codes, len(matrix))
    starts = np.flatnonzero((views != UNKNOWN).all(axis=1))
    return starts, matrix[np.arange(len(matrix)), views[starts]].sum(axis=1)


def plain_hits(matrices, thresholds, sequences):
    return sorted(
        (sequence, start, index, score)
        for sequence in range(len(sequences))
        for index, matrix in enumerate(matrices)
        for start, score in zip(*plain_scores(matrix, sequences[sequence]), strict=True)
        if score >= thresholds[index]
    )


def found_hits(matrices, thresholds, sequences, threads=1):
    found = WindowFinder(matrices, thresholds).find(sequences.codes, sequences.offsets, threads)
    return list(zip(*(column.tolist() for column in found), strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_hits_equal_a_plain_search(backend, seed):
    rng = np.random.default_rng(seed)
    sequences = random_sequences(rng, [0, 1, 9000 + seed, 0, 7, 130, 128, 33 + seed])
    widths = [1, 2, 3, 128, *rng.integers(4, 40, size=3 * seed)]
    spread = [3, 1000, 60_000][seed % 3]
    matrices = [rng.integers(-spread, spread, size=(width, 4)) for width in widths]
    # Thresholds that some window meets exactly, from the best window to the median one.
    thresholds = [
        np.quantile(plain_scores(matrix, sequences[2])[1], quantile, method="lower")
        for matrix, quantile in zip(
            matrices, rng.choice([1, 0.999, 0.99, 0.5], len(widths)), strict=True
        )
    ]
    assert found_hits(matrices, thresholds, sequences) == plain_hits(
        matrices, thresholds, sequences
    )


@pytest.mark.parametrize("length", range(6, 40, 3))
def test_windows_flush_with_either_end_are_found(backend, length):
    poly_c = np.tile([0, 1, 0, 0], (6, 1))
    hits = found_hits([poly_c], [6], Sequences.from_strings(["C" * length]))
    assert [start for _, start, _, _ in hits] == list(range(length - 5))


def test_thresholds_beyond_the_range_of_scores(backend):
    sequences = Sequences.from_strings(["ACGNT"])
    matrix = np.array([[1, 2, 3, 4]])
    assert found_hits([matrix], [5], sequences) == []
    assert [hit[3] for hit in found_hits([matrix], [-(10**12)], sequences)] == [1, 2, 3, 4]
    assert found_hits([matrix], [0], Sequences.from_strings([""])) == []


def test_crowded_spans_are_split_and_lose_nothing(monkeypatch):
    monkeypatch.setattr(windows, "BATCH_HITS", 100)
    rng = np.random.default_rng(0)
    sequences = random_sequences(rng, [700, 301])
    matrices, thresholds = list(rng.integers(9, size=(5, 10, 4))), [30] * 5
    assert found_hits(matrices, thresholds, sequences, threads=3) == plain_hits(
        matrices, thresholds, sequences
    )
    batches = WindowFinder(matrices, thresholds).batches(sequences.codes, sequences.offsets)
    assert max(len(batch.start) for batch in batches) < 200


def test_scores_too_spread_to_be_kept_exactly_are_refused():
    with pytest.raises(ValueError, match="may span at most"):
        WindowFinder([np.array([[0, 0, 0, 1 << 24]])], [0])


def test_windows_are_counted_between_unknown_bases():
    sequences = random_sequences(np.random.default_rng(0), [0, 3, 500, 12, 40], unknown=0.05)
    counts = count_windows(sequences.codes, sequences.offsets, 12)
    for width in range(1, 13):
        matrix = np.zeros((width, 4), int)
        plain = sum(len(plain_scores(matrix, sequences[i])[0]) for i in range(len(sequences)))
        assert counts[width] == plain
