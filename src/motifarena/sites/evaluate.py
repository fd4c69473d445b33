"""Evaluating motifs and other tools' predictions against known sites."""

import logging
import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from motifarena.errors import InputError
from motifarena.genomics.intervals import Spans
from motifarena.genomics.sequences import UNKNOWN, decode
from motifarena.genomics.shuffle import shuffle_bases, shuffle_known
from motifarena.io.files import StrPath, atomic
from motifarena.io.motifs.read import MotifSource, as_motifs
from motifarena.models.motif import Motif
from motifarena.models.scanning.background import BackgroundSpec, read_background
from motifarena.parallel import Progress, thread_map
from motifarena.results.site_accuracy import TOOL, accuracy_table, around_best, rank_tools
from motifarena.sites.chunks import region_chunks
from motifarena.sites.defaults import LOOSER, LOOSEST, PVALUES, STRICTER
from motifarena.sites.file_counts import count_file
from motifarena.sites.known import assign, read_known
from motifarena.sites.learning import learn_by_fold
from motifarena.sites.motif_counts import Contestant
from motifarena.sites.regions import Regions

LEARNT = "cross-validated"
# A very short motif finds nothing at all at the usual thresholds.
_MAY_BE_TOO_STRICT = (pl.col("open_end") == "looser") | (
    (pl.col("kind") == "single") & (pl.col("accuracy") == 0)
)

log = logging.getLogger(__name__)


def evaluate_sites(
    known: StrPath,
    fasta: StrPath,
    motifs: MotifSource | Mapping[str, MotifSource] | None = None,
    predictions: StrPath | Mapping[str, StrPath] | None = None,
    *,
    shuffled_predictions: Mapping[str, StrPath] | None = None,
    learn: bool = False,
    factor: str | None = None,
    regions: StrPath | None = None,
    pvalues: Sequence[float] | None = None,
    background: BackgroundSpec = "fimo",
    seed: int = 0,
    cache: StrPath | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """The accuracy of each tool on each factor's known sites, and its mean, at each threshold.

    A tool is a collection of `motifs`, which is scanned here, or a file of `predictions`; name
    several in a mapping. With `learn`, or with no tool, motifs are also learnt from the sites.
    Without `pvalues`, each tool gets the usual ones, and more until its accuracy has peaked.
    """
    collections, files = _collections(motifs), _files(predictions)
    learn, controls = learn or not (collections or files), shuffled_predictions or {}
    _check_names([*collections, *files, *[LEARNT] * learn], controls.keys() - files.keys())
    if pvalues is not None and not (pvalues and all(0 < each <= LOOSEST for each in pvalues)):
        raise InputError(f"each p-value must be above 0 and at most {LOOSEST}")
    scanned = sorted(set(pvalues or (*PVALUES, *STRICTER)), reverse=True)
    # A looser threshold costs a file nothing, but it costs a collection another scan.
    looser = () if pvalues else LOOSER
    in_files, bases = [*looser[::-1], *scanned], read_background(background)
    studied = Regions(fasta, regions, cache)
    sites = read_known(known, studied, factor)

    names = {motif.id: motif.name for each in collections.values() for motif in each}
    others = [
        confusion
        for tool, path in files.items()
        for confusion in count_file(tool, path, controls.get(tool), sites, studied, in_files, names)
    ]
    contestants = [
        Contestant(tool, gene, entry, scanned, bases)
        for tool, each in collections.items()
        for gene, chosen in assign([(motif.id, motif.name) for motif in each], sites, tool).items()
        for entry in [[each[index]] for index in chosen] or [[]]
    ]
    for gene, spans in sites.items() if learn else ():
        learnt = learn_by_fold(spans, studied, bases)
        if not learnt:
            log.warning("%s has too few sites, or too near each other, to learn from", gene)
        contestants.append(Contestant(LEARNT, gene, learnt, scanned, bases))

    counts = {gene: len(spans.starts) for gene, spans in sites.items()}
    searched = _run(contestants, sites, studied, seed, threads, progress)

    def tabulate() -> pl.DataFrame:
        own = [confusion for contestant in contestants for confusion in contestant.confusions()]
        return accuracy_table(own + others, counts, searched)

    table = tabulate()
    for pvalue in looser:
        rising = rank_tools(table).filter(_MAY_BE_TOO_STRICT).select(TOOL)
        if again := [each for each in contestants if each.loosen(pvalue, rising.rows())]:
            _run(again, sites, studied, seed, threads, progress)
            table = tabulate()
    return table if pvalues else around_best(table, PVALUES)


def write_shuffled(
    fasta: StrPath, path: StrPath, *, regions: StrPath | None = None, seed: int = 0
) -> None:
    """The shuffled sequence that `evaluate_sites` uses, as FASTA for other tools to search."""
    rng = np.random.default_rng(seed)
    with atomic(path) as draft, draft.open("w", encoding="utf-8") as stream:
        for chunk in region_chunks(Regions(fasta, regions)):
            shuffled = shuffle_known(shuffle_bases, chunk.sequences, rng)
            for index, name in enumerate(shuffled.names):
                stream.write(f">{name}_{chunk.origins[index]}_shuffled\n")
                text = decode(shuffled[index])
                stream.writelines(f"{text[at : at + 80]}\n" for at in range(0, len(text), 80))


def _run(
    contestants: Sequence[Contestant],
    sites: Mapping[str, Spans],
    studied: Regions,
    seed: int,
    threads: int | None,
    progress: Progress | None,
) -> int:
    """Let every contestant search the regions. Returns how many of its bases are known."""
    rng, searched = np.random.default_rng(seed), 0
    for chunk in region_chunks(studied, progress):
        real = chunk.sequences
        searched += int(np.count_nonzero(real.codes != UNKNOWN))
        if contestants:
            compete = partial(
                Contestant.compete,
                real=real,
                shuffled=shuffle_known(shuffle_bases, real, rng),
                origins=studied.origins(*chunk),
                known=sites,
            )
            thread_map(compete, contestants, threads)
    return searched


def _collections(
    motifs: MotifSource | Mapping[str, MotifSource] | None,
) -> dict[str, Sequence[Motif]]:
    if isinstance(motifs, Mapping):
        return {tool: as_motifs(source) for tool, source in motifs.items()}
    return {} if motifs is None else {"motifs": as_motifs(motifs)}


def _files(predictions: StrPath | Mapping[str, StrPath] | None) -> Mapping[str, StrPath]:
    if isinstance(predictions, str | os.PathLike):
        return {Path(predictions).name: predictions}
    return predictions or {}


def _check_names(tools: Sequence[str], strays: set[str]) -> None:
    for tool in tools:
        if tools.count(tool) > 1:
            raise InputError(f"two tools are named {tool!r}")
    if strays:
        raise InputError(f"{min(strays)!r} has shuffled predictions but no real ones")
