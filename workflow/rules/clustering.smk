# Clusters of all the study's motifs, each represented by its best performer.

clustering = study.step(
    "clustering",
    "motifarena.clustering.stage:run",
    after=[study.steps["tables"]],
    uses=study.config.clustering,
)


rule cluster_motifs:
    input:
        clustering.inputs,
    output:
        clustering.receipt,
    log:
        clustering.log,
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(20),
    params:
        job=clustering.command,
    shell:
        "{params.job:q}"
