# The closing summary. It fails if an experiment has, but only after all results are written.

closing = study.step("closing", "motifarena.cli.closing:run", after=study.published)


rule summarise:
    input:
        closing.inputs,
    output:
        closing.receipt,
    log:
        closing.log,
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=closing.command,
    shell:
        "{params.job:q}"
