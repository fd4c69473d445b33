"""Discovering motifs in files."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from motifarena.de_novo import MAX_WIDTH, MOTIFS, PVALUE
from motifarena.de_novo.search import Discovery, find_motifs
from motifarena.errors import InputError
from motifarena.genomics.lengths import match_lengths
from motifarena.genomics.sequences import Sequences, concatenate
from motifarena.io.fasta import read_fasta
from motifarena.io.records import record_marker
from motifarena.io.sources import Source, expand
from motifarena.models.fitting.training_set import TrainingSet, training_set_of
from motifarena.parallel import Progress


def discover(
    source: Source | Sequences,
    control: Source | Sequences = (),
    *,
    motifs: int = MOTIFS,
    max_width: int = MAX_WIDTH,
    pvalue: float = PVALUE,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    **experiment: Any,
) -> list[Discovery]:
    """The significant motifs of some sequences, peaks, reads or probes, best first.

    If none is significant, the list holds at most the best candidate, with `significant` false.
    `experiment` is the `assay` (else told from the file), a second peak list to `agree_with`, and
    any option of `evaluate`, such as `genome`, `select` or `top_peaks`.
    """
    if experiment or not (_is_plain(source) and _is_plain(control)):
        if isinstance(source, Sequences) or isinstance(control, Sequences):
            raise InputError("sequences in memory go only with FASTA, and with no assay's options")
        training_set = _read_experiment(expand(source), control, seed=seed, **experiment)
    else:
        training_set = TrainingSet(_read_plain(source))
        if isinstance(control, Sequences) or control:
            sets = training_set.positives, _read_plain(control)
            positives, controls, _ = match_lengths(*sets, np.random.default_rng([seed, 4]))
            training_set = TrainingSet(positives, controls)
    return find_motifs(
        training_set,
        motifs=motifs,
        max_width=max_width,
        pvalue=pvalue,
        seed=seed,
        threads=threads,
        progress=progress,
    )


def _is_plain(source: Source | Sequences) -> bool:
    """A pipe is taken for FASTA, since a look at its first line would use that line up."""
    return isinstance(source, Sequences) or all(
        path.is_fifo() or record_marker(path) == ">" for path in expand(source)
    )


def _read_plain(source: Source | Sequences) -> Sequences:
    if isinstance(source, Sequences):
        return source
    if not (files := sorted(expand(source))):
        raise InputError("no file of sequences was given")
    return concatenate([read_fasta(path) for path in files])


def _read_experiment(
    files: list[Path], control: Source, assay: str = "", agree_with: Source = (), **options: Any
) -> TrainingSet:
    # Plain FASTA needs none of these, and they take longer to import than its motifs to find.
    from motifarena.assays.evaluate import prepare_experiment
    from motifarena.assays.registry import ASSAYS, assay_holding, assay_name
    from motifarena.discovery.loci import PEAK_WIDTH, shared_peaks
    from motifarena.io.sniff import content_of

    if not files:
        raise InputError("no file of sequences was given")
    assay = assay_name(assay) if assay else assay_holding(content_of(files[0]))
    takes_peaks = "peaks" in ASSAYS[assay].contents
    if takes_peaks:
        options.setdefault("width", PEAK_WIDTH)
    if agree_with:
        if not takes_peaks or record_marker(files[0]):
            raise InputError("holds no peaks, so it cannot agree with a peak list", files[0])
        options["choose"] = partial(shared_peaks, second_list=agree_with)
    prepared = prepare_experiment(files, assay, control=control, **options)
    return training_set_of(prepared.data, prepared.settings.top_fraction)
