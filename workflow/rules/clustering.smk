# Clusters of all the study's motifs, each represented by its best performer.

from motifarena.study.stages.clustering import FILES as CLUSTERING_FILES


rule cluster_motifs:
    input:
        TABLES,
        settings=study.step("clustering", study.sections("clustering")).settings_file,
    output:
        results(*(f"clustering/{name}" for name in CLUSTERING_FILES)),
    log:
        LOGS / "clustering.log",
    benchmark:
        BENCHMARKS / "clustering.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step cluster --settings {input.settings:q}"
        " --threads {threads} 2> {log:q}"
