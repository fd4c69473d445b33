"""The stage's jobs: one for each experiment, and one for the known sites."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from motifarena.errors import InputError
from motifarena.results.versions import FOREST_VERSION
from motifarena.study.job import Job
from motifarena.study.parts import split_settings
from motifarena.study.plan import Study
from motifarena.study.stages.forest import ForestSettings, ModelSettings


class ForestPlan:
    def __init__(self, study: Study, settings: ForestSettings) -> None:
        self.study, self.settings = study, settings
        self.names = _experiments(study, settings)
        study.steps.append("forest")
        self.tables = study.survey.files(settings.tables)
        self.known = [self._known_sites(settings.sites)] if settings.sites else []
        if not self.names and not self.known:
            raise InputError("forest: needs `sites`, or a ChIP-seq experiment in the sheet")

    def inputs(self, checkpoint: Callable[[], Any]) -> dict[str, Any]:
        """Of the rule that gathers the forests, once a checkpoint has chosen their motifs.

        A forest's settings hold its motif, so it is trained again only if that has changed.
        """
        study = self.study
        chosen = json.loads(Path(checkpoint().output[0]).read_bytes()) if self.names else {}
        split = split_settings(study.config, "chipseq")
        split["protocol"]["metrics"] = []  # So that a further metric trains no forest again.
        training = [
            study.job_on(
                [name],
                "forests",
                self._settings(start=chosen.get(name), **split),
                self.tables,
            )
            for name in self.names
        ] + self.known
        used = {"forest": self.settings.model_dump(mode="json"), "seed": study.config.seed}
        step = study.step("forest", used, after=[*(["tables"] if self.names else []), *training])
        study.write_settings([*training, step])
        return {"forests": [job.path for job in training], "settings": step.settings_file}

    def _known_sites(self, source: str) -> Job:
        study = self.study
        genomes = [study.genome(self.settings.genome)] if study.config.genomes else []
        settings = self._settings(sites=source, factors=self.settings.factors)
        files = [*study.survey.files([source]), *self.tables]
        return study.job("forests", "known_sites", settings, files=files, genomes=genomes)

    def _settings(self, **own: Any) -> dict[str, Any]:
        model = self.settings.model_dump(mode="json", include=set(ModelSettings.model_fields))
        return {"model": model, "seed": self.study.config.seed, "version": FOREST_VERSION, **own}


def _experiments(study: Study, settings: ForestSettings) -> list[str]:
    chipseq = [name for name, row in study.survey.rows.items() if row["assay"] == "chipseq"]
    if settings.experiments is None:
        return [] if settings.sites else chipseq
    for name in settings.experiments:
        if name not in chipseq:
            raise InputError(f"forest.experiments: the sheet has no ChIP-seq experiment {name!r}")
    return list(dict.fromkeys(settings.experiments))
