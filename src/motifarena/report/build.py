"""From a results folder to `report.html`."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from motifarena.io.files import StrPath
from motifarena.report.page import Section, write_page
from motifarena.report.views import browse, choice, families, patterns
from motifarena.report.views.details import detail_data
from motifarena.report.views.leaderboard import leaderboard
from motifarena.report.views.methods import methods
from motifarena.report.views.models import other_models
from motifarena.report.views.tables import ReportTables
from motifarena.results.folder import Results
from motifarena.results.publishing import retire
from motifarena.study.last_run import read_last_run
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.stages.report import ReportSettings

if TYPE_CHECKING:
    from motifarena.study.job import Job

ANSWER = "The answer"
VIEWS = {
    ANSWER: (browse.genes, choice.library, browse.experiments, browse.motifs, leaderboard),
    "How sure": (choice.certainty, choice.left_out),
    "The paper’s analyses": (
        patterns.origins,
        families.families,
        families.motif_map,
        patterns.agreement,
        patterns.properties,
    ),
}


def run(job: "Job") -> None:
    """As the last step, it also removes the results of those that have left the config."""
    retire(job.results, [*job.settings["steps"], job.step])
    settings = ReportSettings.model_validate(job.settings["report"])
    _write(Results(job.results), job.output / "report.html", settings, job.settings["stages"])


def write_report(
    results: StrPath, output: StrPath | None = None, settings: ReportSettings | None = None
) -> Path:
    """Write the report of a results folder, by default into it, and return its path.

    Without `settings`, it keeps those of the study's last run.
    """
    study = Results(results)
    study.check_finished()
    stages = [stage for stage in FURTHER_STAGES if any((study.folder / stage).glob("*.parquet"))]
    path = Path(output or study.folder / "report.html")
    return _write(study, path, settings or _settings_of_last_run(study.folder), stages)


def _settings_of_last_run(folder: Path) -> ReportSettings:
    last = read_last_run(folder)
    return ReportSettings.checked(**last["survey"]["config"]["report"] if last else {})


def _write(results: Results, path: Path, settings: ReportSettings, stages: list[str]) -> Path:
    found = ReportTables(results)
    groups = {group: [view(found) for view in views] for group, views in VIEWS.items()}
    groups[ANSWER] += other_models(found)
    if results.has("reads/quality"):
        groups["Reads"] = _stage(results.folder, "reads")
    for name in stages:
        group = ANSWER if name == "refinement" else "Further stages"
        groups.setdefault(group, []).extend(_stage(results.folder, name))
    groups["About"] = [methods(found, stages)]
    sections = [
        replace(part, group=part.group or group)
        for group, parts in groups.items()
        for part in parts
    ]
    write_page(path, settings.title, sections, detail_data(found, settings))
    return path


def _stage(folder: Path, name: str) -> list[Section]:
    return list(import_module(f"motifarena.report.{name}").section(folder / name))
