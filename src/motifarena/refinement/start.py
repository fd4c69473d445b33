"""Discovering a motif to start from, for a gene that the collections do not serve."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from motifarena.assays.registry import ASSAYS
from motifarena.de_novo import MOTIFS
from motifarena.de_novo.search import find_motifs
from motifarena.errors import InputError
from motifarena.metrics.evidence import Evidence, critical_z
from motifarena.models.fitting.training_set import training_set_of
from motifarena.models.motif import Motif
from motifarena.models.properties import information_content
from motifarena.models.pwm import Pwms
from motifarena.refinement.matrices import COLLECTION
from motifarena.refinement.parts import SplitExperiment, fewest_examples
from motifarena.results.known_motifs import MIN_BITS, KnownMotifs

SEARCHED = 3
"""How many of the gene's experiments, the largest first."""


def discovered_start(
    gene: str, experiments: Sequence[SplitExperiment], known: KnownMotifs, seed: int
) -> Motif | None:
    """The first motif of a training part that is credibly bound by the factor itself."""
    for experiment in sorted(experiments, key=lambda each: -fewest_examples(each.training))[
        :SEARCHED
    ]:
        with suppress(InputError):  # Too few distinct sequences.
            training_set = training_set_of(experiment.training, experiment.settings.top_fraction)
            for found in find_motifs(training_set, seed=seed, threads=1):
                if found.significant and _is_direct(found.motif, gene, experiment, known):
                    named = f"{gene}.discovered"
                    return replace(found.motif, id=named, name=gene, collection=COLLECTION)
    return None


def _is_direct(motif: Motif, gene: str, experiment: SplitExperiment, known: KnownMotifs) -> bool:
    """A motif that nothing vouches for needs strong evidence. In peaks, it must be no partner's."""
    assay, settings = ASSAYS[experiment.assay], experiment.settings
    evidence = assay.evidence or Evidence.of_scale(settings.landmarks)
    if known.is_credible(motif, gene):
        least = evidence.weak
    elif known.references(gene).are_own or (experiment.has_peaks and known.resembles(motif)):
        return False
    else:
        least = evidence.strong
    [measures] = assay.measure_with_evidence(
        Pwms([motif], threads=1), [experiment.training], settings
    )
    measured = measures[evidence.metric or settings.all_metrics[0]]
    is_significant = evidence.z(measured)[0] > critical_z(MOTIFS * SEARCHED)
    return bool(
        is_significant and measured.value[0] >= least and information_content(motif) >= MIN_BITS
    )
