# Sites in a genome, and the accuracy of each collection on the sites known there.

from motifarena.sites.plan import plan_evaluation, plan_scan

sites = study.config.sites


if sites.scan != "none":
    scanning = plan_scan(study, tiles.motifs, sites)

    rule scan_genome:
        input:
            motifs=MOTIFS,
            library=stored("library.parquet") if sites.scan == "library" else [],
            files=files_of(scanning),
            settings=scanning.settings_file,
        output:
            results(*(f"sites/{name}" for name in sites.scan_results())),
        log:
            LOGS / "scan.log",
        benchmark:
            BENCHMARKS / "scan.tsv"
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            mem_mb=growing(2000),
            runtime=growing(60),
        params:
            motifarena=command,
        shell:
            "{params.motifarena} step scan {input.motifs:q} --settings {input.settings:q}"
            " --threads {threads} 2> {log:q}"


if sites.known:
    evaluating = plan_evaluation(study, sites)

    rule evaluate_sites:
        input:
            TABLES,
            files=files_of(evaluating),
            settings=evaluating.settings_file,
        output:
            results("sites/accuracy.parquet", "sites/accuracy.tsv"),
        log:
            LOGS / "site_accuracy.log",
        benchmark:
            BENCHMARKS / "site_accuracy.tsv"
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            mem_mb=growing(4000),
            runtime=growing(60),
        params:
            motifarena=command,
        shell:
            "{params.motifarena} step evaluate-sites --settings {input.settings:q}"
            " --threads {threads} 2> {log:q}"
