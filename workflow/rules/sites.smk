# Sites in a genome, and the accuracy of each collection on the sites known there.

sites = study.config.sites
sites_genome = study.genome_job(sites.genome)
sites_common = [sites.background, *map(study.fingerprint, sites.scanned_files())]

if sites.scan != "none":
    site_scan = study.step(
        "scan",
        "motifarena.sites.stage:scan",
        after=[
            sites_genome,
            study.steps["motifs"],
            *([study.steps["analyses"]] if sites.scan == "library" else []),
        ],
        uses=[sites.scan, sites.pvalue, sites.clusters, sites_common],
    )

    rule scan_genome:
        input:
            site_scan.inputs,
        output:
            site_scan.receipt,
        log:
            site_scan.log,
        conda:
            ENVIRONMENT
        threads: 8
        resources:
            mem_mb=growing(2000),
            runtime=growing(60),
        params:
            job=site_scan.command,
        shell:
            "{params.job:q}"


if sites.known:
    site_accuracy = study.step(
        "sites",
        "motifarena.sites.stage:judge",
        after=[sites_genome, study.steps["tables"]],
        uses=[
            sites.model_dump(exclude={"scan", "pvalue", "clusters"}),
            study.config.seed,
            sites_common,
            *map(study.fingerprint, sites.judged_files()),
        ],
    )

    rule judge_sites:
        input:
            site_accuracy.inputs,
        output:
            site_accuracy.receipt,
        log:
            site_accuracy.log,
        conda:
            ENVIRONMENT
        threads: 4
        resources:
            mem_mb=growing(4000),
            runtime=growing(60),
        params:
            job=site_accuracy.command,
        shell:
            "{params.job:q}"
