# Contestants that are no matrices, and the held-out part on which trained ones meet all others.

from motifarena.errors import InputError
from motifarena.study import home
from motifarena.study.digests import labelled
from motifarena.study.held_out import plan_held_out
from motifarena.study.job import Job
from motifarena.study.roster import roster_of

PROGRAMS = {
    name: entry
    for name, entry in roster_of(study.survey).models.items()
    if entry.is_program
}
for name, entry in PROGRAMS.items():
    if (
        entry.conda
        and DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method
    ):
        raise InputError(f"models.{name}.conda: run with `--sdm conda` to use it")
    label = labelled(name)
    SCORES = f"scores/{label}/{{assay}}/{{batch}}"

    rule:
        name:
            f"run_{label}".replace("-", "_")
        input:
            settings_and_files(WORK / f"{SCORES}.settings.json"),
            work_of(WORK / f"{SCORES}.settings.json", batch="batch"),
        output:
            directory(WORK / SCORES),
        log:
            LOGS / f"{SCORES}.log",
        benchmark:
            BENCHMARKS / f"{SCORES}.tsv"
        conda:
            entry.environment
        threads: entry.threads
        resources:
            **{"mem_mb": growing(4000), "runtime": growing(120), **entry.resources},
        # The environment is the model's, so the step that calls it runs from outside.
        params:
            motifarena=lambda wildcards, threads: home.MOTIFARENA,
        shell:
            "{params.motifarena} step run-model {input.batch:q} --settings {input.settings:q}"
            " --output {output:q} --threads {threads} 2> {log:q}"


rule score_model:
    input:
        settings_and_files(WORK / "model_shards/{assay}/{batch}.settings.json"),
        work_of(
            WORK / "model_shards/{assay}/{batch}.settings.json",
            batch="batch",
            scores="scores",
        ),
    output:
        WORK / "model_shards/{assay}/{batch}.parquet",
    log:
        LOGS / "model_shards/{assay}/{batch}.log",
    benchmark:
        BENCHMARKS / "model_shards/{assay}/{batch}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step score-model {input.batch:q} --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


if held := plan_held_out(study, tiles):
    HELD_OUT = [f"held_out/{name}" for name in first_tables(held)]

    rule hold_out:
        input:
            settings_and_files(
                WORK / "held_out_parts/{assay}/{batch}-{digest}.settings.json"
            ),
            batch=WORK / "prepared/{assay}/{batch}",
        output:
            directory(WORK / "held_out_parts/{assay}/{batch}-{digest}"),
        log:
            LOGS / "held_out_parts/{assay}/{batch}-{digest}.log",
        benchmark:
            BENCHMARKS / "held_out_parts/{assay}/{batch}-{digest}.tsv"
        conda:
            ENVIRONMENT
        resources:
            mem_mb=growing(2500),
            runtime=growing(60),
        params:
            motifarena=command,
        shell:
            "{params.motifarena} step hold-out {input.batch:q} --settings {input.settings:q}"
            " --output {output:q} 2> {log:q}"

    use rule score as score_held_out_part with:
        input:
            collection=WORK / "collections/{collection}.parquet",
            batch=WORK / "held_out_parts/{assay}/{batch}",
            settings=WORK
            / "held_out_shards/{assay}/{batch}/{collection}-{digest}.settings.json",
        output:
            WORK / "held_out_shards/{assay}/{batch}/{collection}-{digest}.parquet",
        log:
            LOGS / "held_out_shards/{assay}/{batch}/{collection}-{digest}.log",
        benchmark:
            BENCHMARKS / "held_out_shards/{assay}/{batch}/{collection}-{digest}.tsv"

    use rule write_tables as write_held_out_tables with:
        input:
            motifs=MOTIFS,
            shards=shards_of(held),
            batches=[batch.prepared.path for batch in held.batches],
            annotations=files_of(held.tables),
            settings=held.tables.settings_file,
        output:
            results(*HELD_OUT),
        log:
            LOGS / "held_out_tables.log",
        benchmark:
            BENCHMARKS / "held_out_tables.tsv"

    use rule rank_motifs as rank_held_out with:
        input:
            stored(*HELD_OUT),
            settings=study.step(
                "held_out_ranks", {"folder": "held_out"}, after=["held_out_tables"]
            ).settings_file,
        output:
            results(
                *tables(
                    "held_out/ranks",
                    "held_out/best_per_gene",
                    "held_out/best_per_experiment",
                    "held_out/leaderboard",
                )
            ),
            results("held_out/best_per_gene.tsv", "held_out/best_per_experiment.tsv"),
        log:
            LOGS / "held_out_ranks.log",
        benchmark:
            BENCHMARKS / "held_out_ranks.tsv"

    use rule compare_leaders as compare_held_out with:
        input:
            stored(*HELD_OUT),
            batches=[batch.prepared.path for batch in held.batches],
            settings=study.step(
                "held_out_differences",
                {"folder": "held_out"},
                after=["held_out_tables"],
            ).settings_file,
        output:
            results("held_out/differences.parquet"),
        log:
            LOGS / "held_out_differences.log",
        benchmark:
            BENCHMARKS / "held_out_differences.tsv"


rule compare_models:
    input:
        TABLES,
        stored("library.parquet", *(HELD_OUT if held else ())),
        settings=study.step(
            "gains",
            {"held_out": bool(held)},
            after=["tables", "analyses", *(["held_out_tables"] if held else [])],
        ).settings_file,
    output:
        results("model_gains.parquet"),
    log:
        LOGS / "gains.log",
    benchmark:
        BENCHMARKS / "gains.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step compare-models --settings {input.settings:q} 2> {log:q}"
