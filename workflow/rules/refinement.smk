# Each gene's motif, fitted again to all its experiments and tested on their held-out parts.

from motifarena.refinement.plan import RefinementPlan
from motifarena.study.stages.refinement import REFINEMENT_TABLES

refinements = RefinementPlan(study, tiles.motifs, study.config.refinement)


# A checkpoint, so that a change in the library refits only the genes whose start it changes.
checkpoint choose_refinement_starts:
    input:
        stored(*tables("genes", "library", "experiment_quality")),
    output:
        WORK / "refinement_starts.json",
    log:
        LOGS / "refinement_starts.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        motifarena=command,
        results=lambda wildcards: RESULTS,
    shell:
        "{params.motifarena} step choose-refinement-starts {params.results:q}"
        " --output {output:q} 2> {log:q}"


rule refine_gene:
    input:
        settings_and_files(WORK / "refined/{dataset}.settings.json"),
        motifs=MOTIFS,
    output:
        directory(WORK / "refined/{dataset}"),
    log:
        LOGS / "refined/{dataset}.log",
    benchmark:
        BENCHMARKS / "refined/{dataset}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(20),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step refine {input.motifs:q} --settings {input.settings:q}"
        " --output {output:q} 2> {log:q}"


rule gather_refined:
    input:
        **after_checkpoint(refinements, "choose_refinement_starts", "genes"),
        library=RESULTS / "library.meme",
    output:
        results(
            *tables(*(f"refinement/{name}" for name in REFINEMENT_TABLES)),
            "refinement/gains.tsv",
            "refinement/refined.meme",
            "refinement/refined.dpwm",
        ),
    log:
        LOGS / "refinement.log",
    benchmark:
        BENCHMARKS / "refinement.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        motifarena=command,
    shell:
        "{params.motifarena} step gather-refined {input.library:q} {input.genes:q}"
        " --settings {input.settings:q} 2> {log:q}"


# Which genes have an ensemble is known only once they are fitted. This makes each a target.
rule ensemble:
    input:
        stored("refinement/genes.parquet"),
    output:
        update(RESULTS / "refinement/ensembles/{gene}.npz"),
    log:
        LOGS / "ensembles/{gene}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "ls {output:q} &> {log:q}"
