# Downloads, motifs and genomes. What is quick runs locally and first, so that a mistake in a
# file stops the run before any cluster time is spent.

from motifarena.io.cache import cache_home


rule download:
    output:
        cache_home() / "{folder,[0-9a-f]{16}}/{file,[^/]+}",
    log:
        LOGS / "downloads/{folder}/{file}.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        url=lambda wildcards, output: study.survey.urls.get(output[0]),
        motifarena=command,
    shell:
        "{params.motifarena} step download {params.url:q} 2> {log:q}"


rule read_collection:
    input:
        settings_and_files(WORK / "collections/{collection}.settings.json"),
    output:
        WORK / "collections/{collection}.parquet",
    log:
        LOGS / "collections/{collection}.log",
    benchmark:
        BENCHMARKS / "collections/{collection}.tsv"
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step read-collection --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


rule annotate_motifs:
    input:
        settings_and_files(WORK / "motifs/all-{digest}.settings.json"),
        collections=[f"{job.path}.parquet" for job in tiles.collections],
    output:
        WORK / "motifs/all-{digest}.parquet",
    log:
        LOGS / "motifs/all-{digest}.log",
    benchmark:
        BENCHMARKS / "motifs/all-{digest}.tsv"
    priority: 1
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step annotate {input.collections:q}"
        " --settings {input.settings:q} --output {output:q} 2> {log:q}"


rule index_genome:
    input:
        settings_and_files(WORK / "genomes/{genome}.settings.json"),
    output:
        directory(WORK / "genomes/{genome}"),
    log:
        LOGS / "genomes/{genome}.log",
    benchmark:
        BENCHMARKS / "genomes/{genome}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step index-genome --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"
