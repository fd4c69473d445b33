"""Keeping a run from writing over its own inputs, or over other files that are not its results."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from motifarena.errors import InputError
from motifarena.study.config import Config
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.work import Work

_RESULTS = ("*.parquet", "best_per_*.tsv", "library.meme", "smallest_library.meme", "report.html")
_RESULTS_OF_A_STAGE = ("*.parquet", "*.tsv", "*.meme", "*.transfac", "*.nwk", "*.html", "models/*")


def overwrites(config: Config, inputs: Iterable[Path]) -> list[InputError]:
    """A problem for each file that the run would destroy."""
    work = Work(config.results)
    for path in (work.results, *work.results.parents):
        if path.is_file():
            return [InputError("is a file, and `results` needs a folder", path)]
    named = sorted(_named_like_results(config))
    written = (
        path for each in work.folder.glob("published/*.receipt") for path in work.files(each)
    )
    replaced = {path.resolve() for path in (*named, *written)}
    if lost := [path for path in dict.fromkeys(inputs) if path.resolve() in replaced]:
        cause = "this run would overwrite it: copy it out of the results"
        return [InputError(cause, path) for path in lost]
    if work.plan.exists() or (work.results / "experiments.parquet").exists():
        return []
    cause = "is not a study's, and the results could replace it: move it, or change `results`"
    return [InputError(cause, path) for path in named]


def _named_like_results(config: Config) -> Iterator[Path]:
    stages = [stage for stage in FURTHER_STAGES if getattr(config, stage)]
    patterns = [*_RESULTS, *(f"{stage}/{each}" for stage in stages for each in _RESULTS_OF_A_STAGE)]
    for pattern in patterns:
        yield from Path(config.results).glob(pattern)
