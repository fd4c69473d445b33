# New motifs from part of each experiment, set against the collections on the rest.

from motifarena.discovery.plan import plan_discovery

learning, held_out, comparing = plan_discovery(study, tiles, study.config.discovery)


rule discover_motifs:
    input:
        settings_and_files(WORK / "discovered/{assay}/{batch}-{digest}.settings.json"),
        batch=WORK / "prepared/{assay}/{batch}",
    output:
        directory(WORK / "discovered/{assay}/{batch}-{digest}"),
    log:
        LOGS / "discovered/{assay}/{batch}-{digest}.log",
    benchmark:
        BENCHMARKS / "discovered/{assay}/{batch}-{digest}.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step discover {input.batch:q} --settings {input.settings:q}"
        " --output {output:q} --threads {threads} 2> {log:q}"


rule score_held_out:
    input:
        motifs=MOTIFS,
        discovered=WORK / "discovered/{assay}/{batch}",
        settings=WORK / "held_out/{assay}/{batch}-{digest}.settings.json",
    output:
        WORK / "held_out/{assay}/{batch}-{digest}.parquet",
    log:
        LOGS / "held_out/{assay}/{batch}-{digest}.log",
    benchmark:
        BENCHMARKS / "held_out/{assay}/{batch}-{digest}.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step score-held-out {input.motifs:q} {input.discovered:q}"
        " --settings {input.settings:q} --output {output:q} --threads {threads} 2> {log:q}"


rule compare_discovered:
    input:
        TABLES,
        discovered=[job.path for job in learning],
        held_out=[f"{job.path}.parquet" for job in held_out],
        settings=comparing.settings_file,
    output:
        results(*tables("discovery/motifs", "discovery/pairs", "discovery/comparison")),
        results("discovery/comparison.tsv", "discovery/discovered.meme"),
    log:
        LOGS / "discovery.log",
    benchmark:
        BENCHMARKS / "discovery.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step compare-discovered --settings {input.settings:q}"
        " --threads {threads} 2> {log:q}"
