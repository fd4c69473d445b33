"""The search: seed, grow, test on unseen sequences, refine, erase the sites, and start again."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motifarena.discovery.evidence import Evidence, erase_sites, split
from motifarena.discovery.growth import MIN_WIDTH, Grower, Model
from motifarena.discovery.objectives import pearson, smooth_auc
from motifarena.discovery.pool import Pool
from motifarena.discovery.refinement import refine
from motifarena.discovery.seeds import enriched_words, is_part_of
from motifarena.discovery.statistics import auc, rank_test
from motifarena.motifs.motif import Matrix, Motif
from motifarena.motifs.properties import consensus
from motifarena.parallel import Progress
from motifarena.sequences.encoding import Sequences, concatenate
from motifarena.sequences.shuffle import shuffle_dinucleotides

DRAFTS = 5
"""How many unlike words are grown for each motif."""
SHUFFLED = 1000
"""A smaller set is shuffled several times over, to come near this many shuffled sequences."""
FIRMEST_EVIDENCE = 1000
"""More positives than this do not loosen the refinement's penalty any further."""
ARRAY_STIFFNESS = 0.003


class Discovery(NamedTuple):
    """A motif, and how its first draft did on sequences that were kept from it."""

    motif: Motif
    auc: float
    pvalue: float
    significant: bool


@dataclass
class Contest:
    """Positives, and the rivals that a motif must beat: the controls, and their own shuffles."""

    evidence: Evidence
    rng: np.random.Generator

    @cached_property
    def positives(self) -> Pool:
        return Pool(self.evidence.positives)

    @cached_property
    def rivals(self) -> list[Pool]:
        positives, controls = self.evidence.positives, self.evidence.controls
        copies = min(max(SHUFFLED // len(positives), 1), 10)
        shuffled = Pool(shuffle_dinucleotides(concatenate([positives] * copies), self.rng))
        return [shuffled] if controls is None else [Pool(controls), shuffled]

    def aucs(self, matrix: Matrix) -> list[float]:
        ours = self.positives.weigh(4 * matrix)
        return [auc(ours, rival.weigh(4 * matrix)) for rival in self.rivals]

    def merit(self, model: Model) -> float:
        return min(self.aucs(model.matrix))

    def pvalue(self, matrix: Matrix) -> float:
        """Against the rival that is beaten least."""
        ours = self.positives.weigh(4 * matrix)
        return max(rank_test(ours, rival.weigh(4 * matrix)) for rival in self.rivals)


def find_motifs(
    evidence: Evidence,
    *,
    motifs: int,
    max_width: int,
    pvalue: float,
    seed: int,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Discovery]:
    """The significant motifs, best first; with none, the best candidate, marked as such.

    Stopping at the first that fails keeps the chance of any false motif under `pvalue`.
    """
    rng = np.random.default_rng(seed)
    evidence = evidence.sample(rng)
    # A motif as wide as a read would miss every site that is off its centre.
    typical = int(np.median(evidence.positives.lengths))
    max_width = max(MIN_WIDTH, min(max_width, typical * 3 // 4))
    found: list[Discovery] = []
    earlier: list[Matrix] = []
    while len(found) < motifs:
        learning, testing = (Contest(part, rng) for part in split(evidence))
        drafts = _drafts(learning, earlier, max_width, threads)
        if not drafts:
            break
        whole = Contest(evidence, rng)
        draft = max(drafts, key=whole.merit)
        # The tested sequences had a say in that choice, so the p-value pays for every draft.
        chance = min(1.0, len(drafts) * testing.pvalue(draft.matrix))
        if chance > pvalue and found:
            break
        # Left to run, expectation-maximisation can wander off to a repeat that controls have too.
        model = max(draft, Grower(whole.positives, max_width).settle(draft), key=whole.merit)
        matrix = _refine(model.matrix, whole, max_width)
        motif = Motif("", matrix, nsites=max(1, round(model.bound * len(evidence.positives))))
        motif = replace(motif, id=f"{len(found) + 1}-{consensus(motif)}")
        found.append(Discovery(motif, testing.aucs(draft.matrix)[0], chance, chance <= pvalue))
        if progress:
            progress(len(found), motifs)
        if chance > pvalue:
            break
        earlier.append(model.matrix)
        evidence = erase_sites(evidence, model.matrix, rng)
    return found


def _drafts(
    contest: Contest, earlier: list[Matrix], max_width: int, threads: int | None
) -> list[Model]:
    """Grow the most enriched words that are no part of an earlier motif, or of each other."""
    grower = Grower(contest.positives, max_width)
    drafts: list[Model] = []
    for word in enriched_words(contest.positives, contest.rivals, max_width, threads):
        known = [*earlier, *(draft.matrix for draft in drafts)]
        if len(drafts) < DRAFTS and not any(is_part_of(word, matrix) for matrix in known):
            drafts.append(grower.from_word(word))
    return drafts


def _refine(matrix: Matrix, contest: Contest, max_width: int) -> Matrix:
    evidence = contest.evidence
    if evidence.array:
        objective = pearson(evidence.array.log_intensities)
        return refine(matrix, Pool(evidence.array.probes), objective, ARRAY_STIFFNESS, max_width)
    pools = [contest.positives, *contest.rivals]
    sets = [_best_share(pool, matrix, evidence.top_fraction) for pool in pools]
    positives, *rivals = map(len, sets)
    objective = smooth_auc(positives, rivals, contest.rng)
    stiffness = 1 / min(positives, FIRMEST_EVIDENCE)
    return refine(matrix, Pool(concatenate(sets)), objective, stiffness, max_width)


def _best_share(pool: Pool, matrix: Matrix, fraction: float) -> Sequences:
    if fraction == 1:
        return pool.sequences
    order = np.argsort(-pool.weigh(4 * matrix), kind="stable")
    return pool.sequences.take(order[: max(1, round(fraction * len(pool)))])
