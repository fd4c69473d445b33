# The report, after every stage that writes results.

reporting = study.step(
    "report",
    "motifarena.report.build:run",
    after=study.published,
    uses=study.config.report,
)


rule write_report:
    input:
        reporting.inputs,
    output:
        reporting.receipt,
    log:
        reporting.log,
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        job=reporting.command,
    shell:
        "{params.job:q}"
