# New motifs from part of each experiment, set against the collections on the rest.

from motifarena.discovery.plan import plan_discovery

discover, judge_collections, discovery = plan_discovery(study)


rule discover_motifs:
    input:
        discover.inputs,
    output:
        discover.receipt,
    log:
        discover.log,
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        job=discover.command,
    shell:
        "{params.job:q}"


rule judge_collections:
    input:
        judge_collections.inputs,
    output:
        judge_collections.receipt,
    log:
        judge_collections.log,
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        job=judge_collections.command,
    shell:
        "{params.job:q}"


rule compare_discovered:
    input:
        discovery.inputs,
    output:
        discovery.receipt,
    log:
        discovery.log,
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(4000),
        runtime=growing(30),
    params:
        job=discovery.command,
    shell:
        "{params.job:q}"
