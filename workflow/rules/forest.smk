# Random forests beside a PWM, for each experiment and each factor of the known sites.

from motifarena.forest.plan import ForestPlan
from motifarena.study.stages.forest import FOREST_TABLES

forests = ForestPlan(study, study.config.forest)


# A checkpoint, so that a change in the ranks retrains only the forests whose motif it changes.
checkpoint choose_forest_motifs:
    input:
        stored(*tables("motifs", "recommendations", "best_per_experiment")),
    output:
        WORK / "forest_motifs.json",
    log:
        LOGS / "forest_motifs.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        motifarena=command,
        results=lambda wildcards: RESULTS,
    shell:
        "{params.motifarena} step choose-forest-motifs {params.results:q}"
        " --output {output:q} 2> {log:q}"


rule train_forest:
    input:
        settings_and_files(WORK / "forests/{dataset}.settings.json"),
    output:
        directory(WORK / "forests/{dataset}"),
    log:
        LOGS / "forests/{dataset}.log",
    benchmark:
        BENCHMARKS / "forests/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 5
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step train-forest --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule gather_forests:
    input:
        **after_checkpoint(forests, "choose_forest_motifs", "forests"),
    output:
        results(
            *tables(*(f"forest/{name}" for name in FOREST_TABLES)),
            "forest/summary.tsv",
        ),
    log:
        LOGS / "forest.log",
    benchmark:
        BENCHMARKS / "forest.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step gather-forests {input.forests:q} --settings {input.settings:q} 2> {log:q}"


# The models' names are known only once they are trained. This makes each a target all the same.
rule forest_model:
    input:
        stored("forest/models.parquet"),
    output:
        update(RESULTS / "forest/models/{dataset}.npz"),
    log:
        LOGS / "forest_models/{dataset}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "ls {output:q} &> {log:q}"
