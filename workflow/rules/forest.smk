# Random forests beside a PWM, for each experiment and each factor of the known sites.

from motifarena.forest.plan import plan_forests

forest_growing, forest_tables = plan_forests(study)


rule grow_forests:
    input:
        forest_growing.inputs,
    output:
        forest_growing.receipt,
    log:
        forest_growing.log,
    conda:
        ENVIRONMENT
    threads: 5
    resources:
        mem_mb=growing(4000),
        runtime=growing(60),
    params:
        job=forest_growing.command,
    shell:
        "{params.job:q}"


rule gather_forests:
    input:
        forest_tables.inputs,
    output:
        forest_tables.receipt,
    log:
        forest_tables.log,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        job=forest_tables.command,
    shell:
        "{params.job:q}"
