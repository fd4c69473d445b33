"""The stage's jobs. Learning is apart from judging, so that a new collection does not repeat it."""

from motifarena.errors import InputError
from motifarena.results.versions import DISCOVERY_VERSION, SCORING_VERSION
from motifarena.study.plan import Batch, Step, Study, Task
from motifarena.study.stages.discovery import DiscoverySettings


def plan_discovery(study: Study) -> tuple[Step, Step, Step]:
    settings = study.config.discovery or DiscoverySettings()
    for name in settings.agree_with:
        if name not in study.survey.rows or study.survey.rows[name]["assay"] != "chipseq":
            raise InputError(f"discovery.agree_with: the sheet has no ChIP-seq experiment {name!r}")
    learning = [_learning(study, batch, settings) for batch in study.batches]
    discover = study.scatter("discover", "motifarena.discovery.learning:run", learning)
    judging = [
        Task(batch, [learnt, study.steps["motifs"]], (study.config.pseudocount, SCORING_VERSION))
        for batch, learnt in zip(study.batches, discover.digests, strict=True)
    ]
    judge = study.scatter("judge_collections", "motifarena.discovery.stage:judge", judging)
    after = [discover, judge, study.steps["tables"]]
    return discover, judge, study.step("discovery", "motifarena.discovery.stage:run", after)


def _learning(study: Study, batch: Batch, settings: DiscoverySettings) -> Task:
    second_lists = {
        name: study.fingerprint(source)
        for name, source in settings.agree_with.items()
        if name in batch.names
    }
    uses = (
        settings.model_dump(exclude={"agree_with"}),
        second_lists,
        study.config.protocol(batch.assay),
        study.config.seed,
        DISCOVERY_VERSION,
    )
    return Task(batch, [study.prepare_job(batch.names[0])], uses)
