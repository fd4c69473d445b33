# Ranks and best motifs, then the analyses. The t-SNE is slow, so it runs beside them.

ranking = study.step(
    "selection", "motifarena.selection.stage:rank", after=[study.steps["tables"]]
)
analyses = study.step(
    "analyses",
    "motifarena.selection.stage:analyse",
    after=[study.steps["tables"]],
    uses=study.config.selection,
)
embedding = study.step(
    "embedding",
    "motifarena.selection.stage:embed",
    after=[study.steps["tables"]],
    uses=study.config.seed,
)


rule rank_motifs:
    input:
        ranking.inputs,
    output:
        ranking.receipt,
    log:
        ranking.log,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(20),
    params:
        job=ranking.command,
    shell:
        "{params.job:q}"


rule analyse:
    input:
        analyses.inputs,
    output:
        analyses.receipt,
    log:
        analyses.log,
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        job=analyses.command,
    shell:
        "{params.job:q}"


rule embed_motifs:
    input:
        embedding.inputs,
    output:
        embedding.receipt,
    log:
        embedding.log,
    conda:
        ENVIRONMENT
    threads: 3
    resources:
        mem_mb=growing(1500),
        runtime=growing(20),
    params:
        job=embedding.command,
    shell:
        "{params.job:q}"
