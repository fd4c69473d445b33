"""From a results folder to `report.html`."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from motifarena.io.files import StrPath
from motifarena.report.page import Section, write_page
from motifarena.report.views import browse, choice, families, patterns
from motifarena.report.views.details import detail_data
from motifarena.report.views.methods import methods
from motifarena.report.views.tables import ReportTables
from motifarena.results.folder import Results
from motifarena.study.stages import FURTHER_STAGES
from motifarena.study.stages.report import ReportSettings
from motifarena.study.work import Work

if TYPE_CHECKING:
    from motifarena.study.job import Job

VIEWS = {
    "Browse": (browse.genes, browse.motifs, browse.experiments),
    "The choice": (choice.library, choice.certainty, choice.left_out),
    "Patterns": (
        patterns.origins,
        families.families,
        families.motif_map,
        patterns.agreement,
        patterns.properties,
    ),
}


def run(job: "Job") -> list[Path]:
    # A stage that has left the config may still have its tables in the folder.
    stages = [stage for stage in FURTHER_STAGES if getattr(job.config, stage)]
    return [_write(job.results, job.folder / "report.html", job.config.report, stages)]


def write_report(
    results: StrPath, output: StrPath | None = None, settings: ReportSettings | None = None
) -> Path:
    """Write the report of a results folder, by default into it, and return its path.

    Without `settings`, it keeps those of the study's last run.
    """
    folder = Path(results)
    stages = [stage for stage in FURTHER_STAGES if any((folder / stage).glob("*.parquet"))]
    path = Path(output or folder / "report.html")
    return _write(Results(folder), path, settings or _settings_of_last_run(folder), stages)


def _settings_of_last_run(folder: Path) -> ReportSettings:
    work = Work(folder)
    if not work.plan.exists():
        return ReportSettings()
    survey, _ = work.read_plan()
    return ReportSettings.checked(**survey["config"]["report"])


def _write(results: Results, path: Path, settings: ReportSettings, stages: list[str]) -> Path:
    found = ReportTables(results)
    groups = {group: [view(found) for view in views] for group, views in VIEWS.items()}
    groups["Further stages"] = [part for name in stages for part in _stage(results.folder, name)]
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
