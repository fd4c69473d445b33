"""Training and evaluating from users' files."""

from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.forest.analysis import ForestEvaluation, evaluate_examples
from motifarena.forest.examples import Examples
from motifarena.forest.inputs import Source, kind_of, read_examples
from motifarena.forest.motifs import best_motif, one_motif
from motifarena.forest.structure import structure_tables
from motifarena.forest.training import FORESTS, Trainer
from motifarena.genomics.genome import Genome
from motifarena.io import sources
from motifarena.io.files import StrPath
from motifarena.models.forest.model import ForestModel
from motifarena.models.motif import Motif
from motifarena.parallel import Progress
from motifarena.results.folder import Results
from motifarena.study.stages.forest import ModelSettings


def train_forest(
    sites: StrPath,
    genome: StrPath | None = None,
    *,
    factor: str = "",
    motif: Motif | StrPath | None = None,
    results: StrPath | None = None,
    kind: str = "full",
    seed: int = 0,
    threads: int | None = None,
    **options: Any,
) -> ForestModel:
    """Train one model on all of a factor's known sites, peaks or FASTA sequences.

    They are aligned by `motif`, or by the factor's best motif in a study's `results`, or else by a
    motif built from them. `options` are the fields of `ModelSettings`.
    """
    if kind not in FORESTS:
        raise InputError(f"the kind of model must be one of {', '.join(FORESTS)}")
    settings = _settings(options)
    examples = _examples(sites, genome, factor, motif, results, settings, seed)
    trainer = Trainer(examples, structure_tables(settings.tables), seed)
    model = trainer.grow(kind, settings.trees, threads)
    if not model.features:
        raise InputError(f"no feature of the {kind!r} model tells the sites from negatives", sites)
    return model


def evaluate_forest(
    sites: StrPath,
    genome: StrPath | None = None,
    *,
    factor: str = "",
    motif: Motif | StrPath | None = None,
    results: StrPath | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> ForestEvaluation:
    """Compare a PWM and four forests on held-out sites. The arguments are `train_forest`'s."""
    settings = _settings(options)
    examples = _examples(sites, genome, factor, motif, results, settings, seed)
    return evaluate_examples(examples, settings, seed, threads, progress)


def _settings(options: dict[str, Any]) -> ModelSettings:
    tables = [str(path) for path in sources.expand(options.get("tables") or [])]
    return ModelSettings.checked(**options | {"tables": tables})


def _examples(
    sites: StrPath,
    genome: StrPath | None,
    factor: str,
    motif: Motif | StrPath | None,
    results: StrPath | None,
    settings: ModelSettings,
    seed: int,
) -> Examples:
    kind = kind_of(sites)
    if motif is None and results is None and kind == "peaks" and factor:
        results = "results" if Path("results", "best_per_gene.parquet").exists() else None
    if motif is None and results is not None:
        motif = best_motif(Results(results), factor)
    elif motif is not None and not isinstance(motif, Motif):
        motif = one_motif(motif, factor)
    opened = None if genome is None else Genome(sources.one_file(genome))
    source = Source([sites], opened, factor, motif)
    return read_examples(source, kind, settings, seed)
