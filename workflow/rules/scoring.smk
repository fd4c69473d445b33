# Batches of experiments are prepared, scored in tiles of one collection each, and gathered.
# A digest already covers a job's inputs, so remaking one of those is no reason to redo the job.

preparing = study.steps["prepare"]
scoring = study.steps["score"]
gathering = study.steps["tables"]


rule prepare:
    input:
        ancient(preparing.inputs),
    output:
        preparing.receipt,
    log:
        preparing.log,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2500),
        runtime=growing(60),
    params:
        job=preparing.command,
    shell:
        "{params.job:q}"


rule score:
    input:
        ancient(scoring.inputs),
    output:
        scoring.receipt,
    log:
        scoring.log,
    conda:
        ENVIRONMENT
    # Threads help only where there are too few tiles to fill a machine.
    threads: 4 if len(scoring.digests) < 50 else 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(60),
    params:
        job=scoring.command,
    shell:
        "{params.job:q}"


rule write_tables:
    input:
        gathering.inputs,
    output:
        gathering.receipt,
    log:
        gathering.log,
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(15),
    params:
        job=gathering.command,
    shell:
        "{params.job:q}"
