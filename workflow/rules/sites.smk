# Sites in a genome, and the accuracy of each collection on the sites known there.

import os

sites = study.config.sites
sites_genome = study.genome_job(sites.genome)


def sites_inputs(*files):
    """What both jobs use, with the state of these further files."""
    is_file = os.path.isfile(str(sites.background))
    given = [sites.regions, is_file and sites.background, *files]
    return [sites.background, [study.fingerprint(file) for file in given if file]]


if sites.scan != "none":
    site_scan = study.step(
        "scan",
        "motifarena.sites.stage:scan",
        after=[
            sites_genome,
            study.steps["motifs"],
            *([study.steps["analyses"]] if sites.scan == "library" else []),
        ],
        uses=[sites.scan, sites.pvalue, sites.clusters, sites_inputs()],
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
            sites_inputs(
                sites.known,
                *sites.motifs.values(),
                *sites.predictions.values(),
                *sites.shuffled_predictions.values(),
            ),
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
