# The closing summary. It fails if an experiment has, but only after all results are written.

closing = study.step("closing", "motifarena.cli.closing:run", after=study.published)


rule summarise:
    input:
        closing.inputs,
    output:
        closing.receipt,
    log:
        closing.log,
    conda:
        ENVIRONMENT
    localrule: True
    retries: 0
    params:
        job=closing.command,
    shell:
        "{params.job:q}"
