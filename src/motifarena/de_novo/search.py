"""The search: seed, grow, test on unseen sequences, refine, erase the sites, and start again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from motifarena.de_novo import MAX_WIDTH, MOTIFS, PVALUE, WIDEST
from motifarena.de_novo.seeds import enriched_words, is_part_of
from motifarena.de_novo.statistics import permutation_test
from motifarena.errors import InputError
from motifarena.genomics.sequences import concatenate
from motifarena.genomics.shuffle import shuffle_dinucleotides
from motifarena.metrics.roc import auc
from motifarena.models.fitting import MIN_WIDTH
from motifarena.models.fitting.em import Grower, Model
from motifarena.models.fitting.objectives import pearson, smooth_auc
from motifarena.models.fitting.pool import Pool
from motifarena.models.fitting.refinement import refine
from motifarena.models.fitting.training_set import TrainingSet, erase_sites, split
from motifarena.models.motif import Matrix, Motif, reverse_complement
from motifarena.models.properties import consensus
from motifarena.parallel import Progress

DRAFTS = 5
"""How many unlike words are grown for each motif."""
SHUFFLED = 1000
"""A smaller set is shuffled several times over, to come near this many shuffled sequences."""
ENOUGH_POSITIVES = 300
"""More positives than this do not loosen the refinement's penalty any further."""
FURTHER_PENALTY = 5
"""A further motif separates less, so it must be held more firmly against fading to composition."""
ARRAY_PENALTY = 0.01


class Discovery(NamedTuple):
    """A motif, and how its first draft did on sequences that were kept from it."""

    motif: Motif
    auc: float
    pvalue: float
    significant: bool


@dataclass
class LabelledPools:
    """Positives, and the negatives that a motif must beat: the controls, and their shuffles."""

    training_set: TrainingSet
    rng: np.random.Generator

    @cached_property
    def positives(self) -> Pool:
        return Pool(self.training_set.positives)

    @cached_property
    def negatives(self) -> list[Pool]:
        positives, controls = self.training_set.positives, self.training_set.controls
        copies = min(max(SHUFFLED // len(positives), 1), 10)
        shuffled = Pool(shuffle_dinucleotides(concatenate([positives] * copies), self.rng))
        return [shuffled] if controls is None else [Pool(controls), shuffled]

    def aucs(self, matrix: Matrix) -> list[float]:
        ours, fraction = self.positives.score(4 * matrix), self.training_set.top_fraction
        return [auc(ours, negative.score(4 * matrix), fraction) for negative in self.negatives]

    def merit(self, model: Model) -> float:
        return min(self.aucs(model.matrix))

    def pvalue(self, model: Model) -> float:
        """Against the set of negatives that is beaten least.

        The scores are the model's log-likelihood ratios, which notice a site that is rare.
        """
        ours, *theirs = (
            np.log(1 - model.bound + model.bound * pool.score(4 * model.matrix))
            for pool in (self.positives, *self.negatives)
        )
        return max(permutation_test(ours, each) for each in theirs)


def find_motifs(
    training_set: TrainingSet,
    *,
    motifs: int = MOTIFS,
    max_width: int = MAX_WIDTH,
    pvalue: float = PVALUE,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Discovery]:
    """The significant motifs, best first; with none, the best candidate, marked as such."""
    if motifs < 1 or not 0 < pvalue < 1 or not MIN_WIDTH <= max_width <= WIDEST:
        raise InputError(
            f"ask for at least 1 motif, a p-value between 0 and 1, and a width of {MIN_WIDTH} to "
            f"{WIDEST}, not {motifs}, {pvalue} and {max_width}"
        )
    rng = np.random.default_rng(seed)
    training_set = training_set.sample(rng)
    # A motif as wide as a read would miss every site that is off its centre.
    typical = int(np.median(training_set.positives.lengths))
    max_width = max(MIN_WIDTH, min(max_width, typical * 3 // 4))
    found = []
    rounds = islice(_discoveries(training_set, max_width, pvalue, rng, threads), motifs)
    for rank, each in enumerate(rounds, 1):
        found.append(each._replace(motif=replace(each.motif, id=f"{rank}-{consensus(each.motif)}")))
        if progress:
            progress(rank, motifs)
    return found


def _discoveries(
    training_set: TrainingSet,
    max_width: int,
    pvalue: float,
    rng: np.random.Generator,
    threads: int | None,
) -> Iterator[Discovery]:
    """Ends at the first round with no significant motif, so further rounds need no correction."""
    earlier: list[Matrix] = []
    while True:
        learning, testing = (LabelledPools(part, rng) for part in split(training_set))
        drafts = _drafts(learning, earlier, max_width, threads)
        # The tested sequences have a say in the choice, so each p-value pays for all the drafts.
        tested = [(min(1.0, len(drafts) * testing.pvalue(each)), each) for each in drafts]
        passed = [each for each in tested if each[0] <= pvalue]
        if not passed and (earlier or not tested):
            return
        whole = LabelledPools(training_set, rng)
        chance, draft = max(passed or tested, key=lambda each: whole.merit(each[1]))
        # Left to run, expectation-maximisation can wander off to a repeat that controls have too.
        model = max(draft, Grower(whole.positives, max_width).settle(draft), key=whole.merit)
        sites = max(1, round(model.bound * len(training_set.positives)))
        name = "" if passed else "not_significant"
        matrix = _purine_strand(_refine(model.matrix, whole, max_width, is_first=not earlier))
        motif = Motif("", matrix, name, sites, evalue=chance)
        yield Discovery(motif, testing.aucs(draft.matrix)[0], chance, bool(passed))
        if not passed:
            return
        earlier.append(model.matrix)
        training_set = erase_sites(training_set, model.matrix, rng)


def _drafts(
    pools: LabelledPools, earlier: list[Matrix], max_width: int, threads: int | None
) -> list[Model]:
    """Grow the most enriched words that are no part of an earlier motif, or of each other."""
    grower = Grower(pools.positives, max_width)
    drafts: list[Model] = []
    for word in enriched_words(pools.positives, pools.negatives, max_width, threads):
        known = [*earlier, *(draft.matrix for draft in drafts)]
        if len(drafts) < DRAFTS and not any(is_part_of(word, matrix) for matrix in known):
            drafts.append(grower.from_word(word))
    return drafts


def _refine(matrix: Matrix, pools: LabelledPools, max_width: int, is_first: bool) -> Matrix:
    training_set = pools.training_set
    if training_set.array:
        objective = pearson(training_set.array.log_intensities)
        return refine(matrix, Pool(training_set.array.probes), objective, ARRAY_PENALTY, max_width)
    sets = [pool.sequences for pool in (pools.positives, *pools.negatives)]
    objective = smooth_auc([len(each) for each in sets], training_set.top_fraction, pools.rng)
    penalty = 1 / min(len(training_set.positives), ENOUGH_POSITIVES)
    penalty *= 1 if is_first else FURTHER_PENALTY
    return refine(matrix, Pool(concatenate(sets)), objective, penalty, max_width)


def _purine_strand(matrix: Matrix) -> Matrix:
    """The strand richer in A and G, so that a motif reads alike from any data: GATAA, GGAAG."""
    a, c, g, t = matrix.sum(axis=0)
    return matrix if a + g >= c + t else reverse_complement(matrix).copy()
