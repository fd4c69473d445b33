# Downloads, motifs and genomes. What is quick runs locally and first, so that a mistake in a
# file stops the run before any cluster time is spent.

downloading = study.steps["download"]
collecting = study.steps["collect"]
annotating = study.steps["motifs"]
indexing = study.steps["genome"]


rule download:
    input:
        downloading.inputs,
    output:
        downloading.receipt,
    log:
        downloading.log,
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=downloading.command,
    shell:
        "{params.job:q}"


rule read_collection:
    input:
        collecting.inputs,
    output:
        collecting.receipt,
    log:
        collecting.log,
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=collecting.command,
    shell:
        "{params.job:q}"


rule annotate_motifs:
    input:
        annotating.inputs,
    output:
        annotating.receipt,
    log:
        annotating.log,
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=annotating.command,
    shell:
        "{params.job:q}"


rule index_genome:
    input:
        indexing.inputs,
    output:
        indexing.receipt,
    log:
        indexing.log,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        job=indexing.command,
    shell:
        "{params.job:q}"
