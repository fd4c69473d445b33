# The report comes after every step that writes results, and the closing summary after that.

ALL_TABLES = stored(*study.outputs)
reporting = study.step(
    "report",
    study.sections("report") | {"stages": further, "steps": list(study.steps)},
    after=study.steps,
)


rule write_report:
    input:
        ALL_TABLES,
        settings=reporting.settings_file,
    output:
        results("report.html"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step report --settings {input.settings:q}"
        " --threads {threads} 2> {log:q}"


# It fails if an experiment has, but only after all results are written.
rule summarise:
    input:
        ALL_TABLES,
        stored("report.html"),
    output:
        WORK / "summary.txt",
    log:
        LOGS / "summary.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    params:
        logs=lambda wildcards: [f"{LOGS}/{step}.log" for step in study.steps],
        motifarena=command,
        results=lambda wildcards: RESULTS,
    shell:
        "{params.motifarena} step summarise {params.results:q} {params.logs:q}"
        " 2> {log:q} | tee {output:q}"
