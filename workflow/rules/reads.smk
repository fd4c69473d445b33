# From FASTQ, BAM or CRAM to peaks. Reads that are refused leave their cause in each later folder,
# so they fail their experiments and no job. docs/reads.md says how the resources were sized.

from motifarena.reads.plan import plan_gathering

read_tables, READ_RESULTS = plan_gathering(study, tiles)


rule trim_reads:
    input:
        settings_and_files(WORK / "reads/trimmed/{dataset}.settings.json"),
    output:
        temp(directory(WORK / "reads/trimmed/{dataset}")),
    log:
        LOGS / "reads/trimmed/{dataset}.log",
    benchmark:
        BENCHMARKS / "reads/trimmed/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step trim-reads --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule index_for_bwa:
    input:
        settings_and_files(WORK / "reads/bwa/{dataset}.settings.json"),
    output:
        directory(WORK / "reads/bwa/{dataset}"),
    log:
        LOGS / "reads/bwa/{dataset}.log",
    benchmark:
        BENCHMARKS / "reads/bwa/{dataset}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(6000),
        runtime=growing(180),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step index-for-bwa --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


rule map_reads:
    input:
        settings_and_files(WORK / "reads/mapped/{dataset}.settings.json"),
    output:
        temp(directory(WORK / "reads/mapped/{dataset}")),
    log:
        LOGS / "reads/mapped/{dataset}.log",
    benchmark:
        BENCHMARKS / "reads/mapped/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=growing(16000),
        runtime=growing(240),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step map-reads --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule filter_reads:
    input:
        settings_and_files(WORK / "reads/filtered/{dataset}.settings.json"),
    output:
        directory(WORK / "reads/filtered/{dataset}"),
    log:
        LOGS / "reads/filtered/{dataset}.log",
    benchmark:
        BENCHMARKS / "reads/filtered/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(3000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step filter-reads --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule call_peaks:
    input:
        settings_and_files(WORK / "reads/peaks/{dataset}.settings.json"),
    output:
        directory(WORK / "reads/peaks/{dataset}"),
    log:
        LOGS / "reads/peaks/{dataset}.log",
    benchmark:
        BENCHMARKS / "reads/peaks/{dataset}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(12000),
        runtime=growing(90),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step call-peaks --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


rule gather_reads:
    input:
        TABLES,
        peaks=[job.path for job in study.peaks.values()],
        sites=read_tables.sites,
        settings=read_tables.settings_file,
    output:
        results(*READ_RESULTS),
    log:
        LOGS / "reads.log",
    benchmark:
        BENCHMARKS / "reads.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step gather-reads --settings {input.settings:q} 2> {log:q}"
