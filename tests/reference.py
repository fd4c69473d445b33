"""Plain NumPy versions of the benchmark's numbers, and random inputs to compare them on."""

import numpy as np
from scipy.stats import mannwhitneyu

from motifarena import DinucleotidePwm, Motif, Sequences


def window_probabilities(motif, codes, pseudocount=1e-4):
    """(2, ..., windows): both strands of (..., length) codes."""
    if isinstance(motif, DinucleotidePwm):
        return np.exp(dinucleotide_scores(motif.weights, codes))
    cells = motif.matrix / motif.matrix.sum(axis=1, keepdims=True) + pseudocount
    cells /= cells.sum(axis=1, keepdims=True)
    count = max(0, codes.shape[-1] - len(cells) + 1)
    products = np.ones((2, *codes.shape[:-1], count))
    for strand, matrix in enumerate((cells, cells[::-1, ::-1])):
        for offset, column in enumerate(matrix):
            products[strand] *= np.append(column, 0)[codes[..., offset : offset + count]]
    return products


def dinucleotide_scores(weights, codes):
    """(2, ..., windows): the reverse strand's come from reading the complement backwards."""
    padded = np.pad(weights.reshape(-1, 4, 4), [(0, 0), (0, 1), (0, 1)], constant_values=-np.inf)
    count = max(0, codes.shape[-1] - len(weights))

    def forward(bases):
        pairs = (
            row[bases[..., at:][..., :count], bases[..., at + 1 :][..., :count]]
            for at, row in enumerate(padded)
        )
        return sum(pairs)

    complement = np.array([3, 2, 1, 0, 4])[codes]
    return np.stack([forward(codes), forward(complement[..., ::-1])[..., ::-1]])


def sum_occupancy(motif, codes, pseudocount=1e-4):
    return window_probabilities(motif, codes, pseudocount).sum(axis=(0, -1))


def best_share(scores, fraction):
    return np.sort(scores)[-round(fraction * len(scores)) :]


def auc(positives, controls, fraction=1.0):
    positives, controls = best_share(positives, fraction), best_share(controls, fraction)
    statistic = mannwhitneyu(positives, controls, method="asymptotic").statistic
    return statistic / len(positives) / len(controls)


def random_motifs(rng, lengths, spread=0.5):
    """The lower the `spread`, the sharper the motifs."""
    matrices = (rng.dirichlet([spread] * 4, length) for length in lengths)
    return [Motif(f"m{index}", matrix) for index, matrix in enumerate(matrices)]


def random_dinucleotide_pwms(rng, lengths, deviation=0.7):
    weights = (rng.normal(0, deviation, (length - 1, 16)) for length in lengths)
    return [DinucleotidePwm.of(f"d{index}", each) for index, each in enumerate(weights)]


def consensus_motif(word, blur=0.0):
    """With no `blur` many sums are equal, and rounding alone would order them in the reference."""
    noise = blur * np.random.default_rng(0).random((len(word), 4))
    return Motif(word, np.eye(4)[Sequences.from_strings([word]).codes] + noise)


def random_rows(rng, count, length, planted="", share=0.3):
    rows = rng.integers(4, size=(count, length), dtype=np.uint8)
    site = Sequences.from_strings([planted]).codes
    for row in rows[: int(share * count) if planted else 0]:
        start = rng.integers(length - len(site) + 1)
        row[start : start + len(site)] = site
    return rows
