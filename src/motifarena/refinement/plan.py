"""The stage's jobs: one for each gene, and one that gathers them."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from motifarena.results.versions import REFINEMENT_VERSION
from motifarena.study.config import Config
from motifarena.study.job import Job
from motifarena.study.parts import split_settings
from motifarena.study.plan import Study
from motifarena.study.stages.refinement import RefinementSettings


class RefinementPlan:
    def __init__(self, study: Study, motifs: Job, settings: RefinementSettings) -> None:
        self.study, self.motifs, self.settings = study, motifs, settings
        study.steps.append("refinement")

    def inputs(self, checkpoint: Callable[[], Any]) -> dict[str, Any]:
        """Of the rule that gathers the genes, once a checkpoint has chosen where each starts.

        A gene's settings hold its start and its own rows, so no other row has it fitted again.
        """
        study, starts = self.study, json.loads(Path(checkpoint().output[0]).read_bytes())
        genes = [self._job(starts[gene]) for gene in starts if self._is_wanted(gene)]
        used = study.sections("refinement", "held_out", "seed")
        step = study.step("refinement", used, after=["analyses", *genes])
        study.write_settings([*genes, step])
        return {"genes": [job.path for job in genes], "settings": step.settings_file}

    def _is_wanted(self, gene: str) -> bool:
        return self.settings.genes is None or gene.upper() in map(str.upper, self.settings.genes)

    def _job(self, start: dict[str, Any]) -> Job:
        study, names, label = self.study, start["names"], start["gene"][:60]
        assays = {study.survey.rows[name]["assay"] for name in names}
        settings = start | gene_settings(study.config, assays, self.settings)
        return study.job_on(names, "refined", settings, after=[self.motifs], label=label)


def gene_settings(config: Config, assays: set[str], settings: RefinementSettings) -> dict[str, Any]:
    return {
        "splits": {assay: split_settings(config, assay) for assay in sorted(assays)},
        "held_out": config.held_out,
        "seed": config.seed,
        "pseudocount": config.pseudocount,
        "ensemble_motifs": settings.ensemble_motifs,
        "version": REFINEMENT_VERSION,
    }
